<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import Upload from '@lucide/svelte/icons/upload';
  import { api, pickFile, readText, reasonOf, resource } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Button, Dialog, IconButton, Notice } from '../index.ts';

  interface Props {
    onchange: () => void;
    onclose: () => void;
  }

  const { onchange, onclose }: Props = $props();

  const files = resource(() => api('GET /warren/protos'));
  let failure = $state<string>();

  async function change(act: () => Promise<unknown>): Promise<void> {
    try {
      await act();
      failure = undefined;
    } catch (error) {
      failure = reasonOf(error);
    }
    files.refresh();
    onchange();
  }

  async function add(): Promise<void> {
    const file = await pickFile('.proto');
    if (file)
      await change(async () =>
        api('PUT /warren/protos/:name', { name: file.name, body: { source: await readText(file) } }),
      );
  }
</script>

<Dialog title={t('inspector.protos.title')} description={t('inspector.protos.about')} {onclose}>
  {#each files.value ?? [] as { name, types, missing } (name)}
    <div class="row">
      <div class="grow file">
        <strong class="mono">{name}</strong>
        <p class="small muted">{types.join(', ')}</p>
        {#if missing.length > 0}
          <p class="small warn">{t('inspector.protos.missing', { types: missing.join(', ') })}</p>
        {/if}
      </div>
      <IconButton
        icon={Trash}
        label={t('inspector.protos.remove', { name })}
        onclick={() => change(() => api('DELETE /warren/protos/:name', { name }))}
      />
    </div>
  {/each}
  {#if failure ?? files.error}<Notice tone="bad">{failure ?? files.error}</Notice>{/if}
  <div class="row"><Button icon={Upload} variant="primary" onclick={add}>{t('inspector.protos.add')}</Button></div>
</Dialog>

<style>
  .file {
    overflow-wrap: anywhere;
  }
</style>
