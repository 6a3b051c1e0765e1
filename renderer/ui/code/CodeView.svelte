<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import type { SampleFile, Subject } from '#tutorials/contract';
  import { api, resource, session } from '../../api/index.ts';
  import { preferences, t } from '../../i18n/index.ts';
  import { Button, CodeBlock, CopyButton, Notice, Select } from '../index.ts';
  import ClientSelect from './ClientSelect.svelte';
  import { saveProject } from './save-project.ts';

  interface Props {
    vhost: string;
    /** Opens the file that is about this, and marks its lines. */
    subject?: Subject;
    /** In a lesson, shows the programs that play this actor's part in the current step. */
    actor?: string;
  }

  const { vhost, subject, actor }: Props = $props();

  const REFRESH_MS = 1500;

  const project = resource(
    () => api('GET /warren/code/:vhost', { vhost, query: { client: preferences.client, actor } }),
    REFRESH_MS,
  );
  const files = $derived(project.value?.files ?? []);

  function linesIn(file: SampleFile | undefined): number[] {
    return file?.lines.find(([about]) => about === subject)?.[1] ?? [];
  }

  let picked = $state<{ path: string; subject: Subject | undefined }>();
  const file = $derived.by(() => {
    const chosen = files.find((candidate) => candidate.path === picked?.path);
    if (chosen && (picked?.subject === subject || linesIn(chosen).length > 0)) return chosen;
    return files.find((candidate) => linesIn(candidate).length > 0) ?? chosen ?? files[0];
  });
  // The lines are compared as text, so that a refresh with the same ones does not scroll back to them.
  const markedLines = $derived(linesIn(file).join());
  const marked = $derived(markedLines === '' ? [] : markedLines.split(',').map(Number));
</script>

{#snippet command(label: string, text: string)}
  <div class="stack tight command">
    <div class="row"><span class="eyebrow grow">{label}</span><CopyButton {text} /></div>
    <code>{text}</code>
  </div>
{/snippet}

<div class="code-view">
  <div class="stack side">
    <ClientSelect />
    {#if project.value && file}
      <Select
        label={t('code.file')}
        hideLabel
        bind:value={() => file.path, (name) => (picked = { path: name, subject })}
        options={files.map(({ path: value }) => ({ value, label: value.split('/').at(-1) ?? value }))}
      />
      <Button icon={Download} onclick={() => saveProject(vhost, actor)}>{t('code.save')}</Button>
      {@render command(t('code.install'), project.value.install)}
      {#if file.run}{@render command(t('code.run'), file.run)}{/if}
      {#if session.status.endpoint.password === null}<p class="small muted">{t('code.password')}</p>{/if}
    {/if}
  </div>
  <div class="source">
    {#if project.error}
      <Notice tone="bad">{project.error}</Notice>
    {:else if file}
      <CodeBlock code={file.code} language={file.language} label={file.path} {marked} />
    {/if}
  </div>
</div>

<style>
  .code-view {
    display: grid;
    grid-template-columns: 190px minmax(0, 1fr);
    grid-template-rows: minmax(0, 1fr);
    gap: 10px;
    height: 100%;
    padding: 8px;
  }
  .side {
    gap: 6px;
    padding: 2px;
    overflow: auto;
  }
  .side > :global(*) {
    flex: none;
  }
  .command {
    gap: 2px;
  }
  .command code {
    padding: 4px 6px;
    font-size: 11.5px;
  }
  .source :global(:is(.code, pre)) {
    height: 100%;
  }
</style>
