<script lang="ts">
  import { untrack } from 'svelte';
  import { api, loadColumns, resource, urlOf } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Dialog, Notice, Select, TextField } from '../../ui/index.ts';
  import { word } from '../columns.ts';
  import { changed, checkIsNew } from '../live-data.svelte.ts';
  import VhostSelect from '../VhostSelect.svelte';
  import { grantUrl, type Grant } from './grant.ts';

  interface Props {
    preset: Partial<Grant> & { vhost: string };
    isNew: boolean;
    isTopic?: boolean;
    onclose: () => void;
  }

  const { preset, isNew, isTopic = false, onclose }: Props = $props();

  const draft = $state({
    user: '',
    exchange: 'amq.topic',
    configure: '.*',
    write: '.*',
    read: '.*',
    ...untrack(() => preset),
  });
  const users = resource(() => loadColumns(urlOf('GET /users'), ['name']));
  const user = $derived(draft.user || (users.value?.[0]?.name ?? ''));
  const kind = $derived(isTopic ? 'topic' : 'vhost');

  async function submit(): Promise<void> {
    const { vhost, exchange } = draft;
    if (isNew) await checkIsNew(grantUrl({ vhost, user, exchange: isTopic ? exchange : undefined }));
    await api(`PUT /${isTopic ? 'topic-' : ''}permissions/:vhost/:user`, { vhost, user, body: draft });
    changed();
  }
</script>

<Dialog
  title={t(`manage.permissions.${kind}.formTitle`)}
  description={t(`manage.permissions.${kind}.formHelp`)}
  {onclose}
  onsubmit={submit}
>
  <div class="columns">
    <Select
      label={word('user')}
      disabled={!isNew}
      value={user}
      onchange={(name: string) => (draft.user = name)}
      options={(users.value ?? []).map(({ name }) => ({ value: name, label: name }))}
    />
    <VhostSelect disabled={!isNew} bind:value={draft.vhost} />
  </div>
  {#if isTopic}
    <TextField label={word('exchange')} required disabled={!isNew} bind:value={draft.exchange} />
  {:else}
    <TextField
      label={word('configure')}
      mono
      help={t('manage.permissions.vhost.configure')}
      bind:value={draft.configure}
    />
  {/if}
  <TextField label={word('write')} mono help={t(`manage.permissions.${kind}.write`)} bind:value={draft.write} />
  <TextField label={word('read')} mono help={t(`manage.permissions.${kind}.read`)} bind:value={draft.read} />
  {#if isTopic || !isNew}<Notice>{t(`manage.permissions.${kind}.cancels`)}</Notice>{/if}
</Dialog>
