<script lang="ts">
  import Circle from '@lucide/svelte/icons/circle-dot';
  import Square from '@lucide/svelte/icons/square';
  import { api, feed, resource, session } from '../api/index.ts';
  import { formatBytes, t } from '../i18n/index.ts';
  import { Button, Checkbox, NameField, Select, TextField } from '../ui/index.ts';
  import { recordings } from './state.svelte.ts';

  const vhost = $derived(session.chosenVhost);
  const choice = $state({ key: '', exchange: '', queue: '' });
  let flows = $state(true);
  let source = $state<'local' | 'attached'>('local');

  const remote = resource(async () =>
    session.isAdministrator ? api('GET /warren/remote', { query: { refresh: false } }) : undefined,
  );
  const firehose = $derived(remote.value?.attachment?.firehose);
  const given = $derived(Object.fromEntries(Object.entries(choice).filter(([, value]) => value !== '')));
  const isNarrowed = $derived(Object.keys(given).length > 0);
  const tapped = $derived(source === 'attached' ? firehose?.vhost : undefined);
  const topology = $derived(tapped === undefined ? feed.state : undefined);

  function start(): Promise<void> {
    return recordings.record(tapped ?? vhost, tapped !== undefined, { ...given, flows: flows && isNarrowed });
  }
</script>

<div class="card stack">
  {#if recordings.progress}
    {const { messages, bytes, ...rest } = $derived(recordings.progress)}
    <div class="row">
      <Circle size={16} class="bad" aria-hidden="true" />
      <span class="grow numeric">
        {t('recordings.running', { vhost: rest.vhost, count: messages, size: formatBytes(bytes) })}
      </span>
      <Button variant="primary" icon={Square} onclick={() => recordings.stop()}>{t('recordings.stop')}</Button>
    </div>
  {:else}
    <div class="row fields">
      <div class="columns grow">
        {#if firehose}
          <Select
            label={t('recordings.source')}
            options={[
              { value: 'local', label: t('recordings.local', { vhost }) },
              { value: 'attached', label: t('recordings.attached', { vhost: firehose.vhost }) },
            ]}
            bind:value={source}
          />
        {/if}
        <TextField label={t('messages.keyPattern')} placeholder="#" mono bind:value={choice.key} />
        <NameField
          label={t('live.kinds.exchange')}
          names={topology?.exchanges.keys() ?? []}
          bind:value={choice.exchange}
        />
        <NameField label={t('live.kinds.queue')} names={topology?.queues.keys() ?? []} bind:value={choice.queue} />
      </div>
      <Button variant="primary" icon={Circle} onclick={start}>{t('recordings.start')}</Button>
    </div>
    {#if isNarrowed}<Checkbox label={t('recordings.flows')} bind:checked={flows} />{/if}
  {/if}
</div>

<style>
  .fields {
    align-items: flex-end;
    gap: 12px;
  }
</style>
