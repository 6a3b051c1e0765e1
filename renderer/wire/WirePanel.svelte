<script lang="ts">
  import type { WireConnection, WireFrame } from '#broker/contract';
  import { api, resource } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { EmptyState, Notice, Select } from '../ui/index.ts';
  import FrameDetail from './FrameDetail.svelte';
  import SequenceDiagram from './SequenceDiagram.svelte';

  interface Props {
    vhost: string;
    /** The panel shows this client, as when one is selected on the canvas. */
    client?: string;
  }

  const { vhost, client }: Props = $props();

  let chosen = $derived(client);
  let channel = $state<number | null>(null);
  let frameIndex = $state(0);

  const connections = resource(() => api('GET /warren/wire/:vhost', { vhost }), 1000);
  const id = $derived((connections.value?.find((known) => known.id === chosen) ?? connections.value?.[0])?.id);
  const log = resource(
    async () => (id === undefined ? undefined : api('GET /warren/wire/:vhost/:client', { vhost, client: id })),
    1000,
  );

  const all = $derived(log.value?.frames ?? []);
  const channels = $derived([...new Set(all.map((frame) => frame.channel))].sort((a, b) => a - b));
  const shownChannel = $derived(channel !== null && channels.includes(channel) ? channel : null);
  const frames = $derived(all.filter((frame) => shownChannel === null || frame.channel === shownChannel));
  const selected = $derived(frames.find(({ index }) => index === frameIndex) ?? frames[0]);

  function labelOf({ name, peer, closedAt }: WireConnection): string {
    return `${closedAt === null ? name : t('wire.closed', { name })} · ${peer}`;
  }
</script>

{#if connections.error}
  <Notice tone="bad">{connections.error}</Notice>
{:else if id !== undefined}
  <div class="wire">
    <div class="sequence">
      <div class="pickers">
        <Select
          label={t('wire.connection')}
          hideLabel
          value={id}
          options={(connections.value ?? []).map((known) => ({ value: known.id, label: labelOf(known) }))}
          onchange={(value: string) => (chosen = value)}
        />
        <Select
          label={t('wire.channel')}
          hideLabel
          value={shownChannel}
          options={[
            { value: null, label: t('wire.allChannels') },
            ...channels.map((number) => ({ value: number, label: t('wire.channelNumber', { number }) })),
          ]}
          onchange={(value: number | null) => (channel = value)}
        />
      </div>
      <div class="frames">
        <SequenceDiagram
          {frames}
          {selected}
          onselect={(frame: WireFrame) => ([chosen, frameIndex] = [id, frame.index])}
        />
      </div>
    </div>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must take the keyboard) -->
    <section class="detail" tabindex="0" aria-label={selected?.name}>
      {#if selected}<FrameDetail frame={selected} protocol={log.value?.connection.protocol} />{/if}
    </section>
  </div>
{:else if connections.value}
  <EmptyState title={t('wire.empty')} body={t('wire.emptyBody')} />
{/if}

<style>
  .wire {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(300px, 2fr) minmax(0, 3fr);
    height: 100%;
  }
  .sequence {
    display: flex;
    flex-direction: column;
    border-right: 1px solid var(--border);
  }
  .pickers {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 6px;
    padding: 6px 8px;
  }
  .frames,
  .detail {
    min-height: 0;
    overflow: auto;
  }
  .detail {
    padding: 8px 14px;
    outline-offset: -2px;
  }
</style>
