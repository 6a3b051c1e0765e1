<script lang="ts">
  import { QUEUE_TYPES, type ApiVhost } from '#broker/contract';
  import { untrack } from 'svelte';
  import { api, urlOf } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Checkbox, Dialog, Select, TextField } from '../../ui/index.ts';
  import { word } from '../columns.ts';
  import { changed, checkIsNew } from '../live-data.svelte.ts';

  interface Props {
    /** The form edits this one, or else makes a new one. */
    vhost?: ApiVhost;
    onclose: () => void;
  }

  const { vhost, onclose }: Props = $props();

  const {
    name = '',
    description = '',
    tags = [],
    default_queue_type = 'classic',
    tracing = false,
  } = untrack(() => vhost) ?? {};
  const draft = $state({ name, description, tags: tags.join(', '), default_queue_type, tracing });

  async function save(): Promise<void> {
    if (!vhost) await checkIsNew(urlOf('GET /vhosts/:vhost', { vhost: draft.name }));
    await api('PUT /vhosts/:vhost', { vhost: draft.name, body: draft });
    changed();
  }
</script>

<Dialog title={vhost ? t('manage.editNamed', { name }) : t('manage.add.vhosts')} {onclose} onsubmit={save}>
  {#if !vhost}<TextField
      label={word('name')}
      required
      bind:value={draft.name}
      help={t('manage.vhosts.nameHelp')}
    />{/if}
  <TextField label={word('description')} bind:value={draft.description} />
  <TextField label={word('tags')} bind:value={draft.tags} help={t('manage.vhosts.tagsHelp')} />
  <Select
    label={word('defaultQueueType')}
    bind:value={draft.default_queue_type}
    options={QUEUE_TYPES.map((type) => ({ value: type, label: type }))}
  />
  <Checkbox label={word('firehose')} help={t('manage.vhosts.firehoseHelp')} bind:checked={draft.tracing} />
</Dialog>
