<script lang="ts">
  import { formatNumber, t } from '../../i18n/index.ts';
  import type { GraphNode } from '../graph/graph.ts';
  import { nodeId } from '../graph/node-id.ts';
  import { travelKey } from '../playback/activity.ts';
  import type { Presence } from '../presence.ts';
  import { useCanvas } from '../state.svelte.ts';
  import Chips from './Chips.svelte';
  import ClientName from './ClientName.svelte';
  import { slotCount } from './slots.ts';

  interface Props {
    node: GraphNode;
    presence: Presence;
  }

  const { node, presence }: Props = $props();
  const canvas = useCanvas();

  const SLOTS_WIDTH = 105;
  const SLOTS_WIDTH_BESIDE_CREDIT = 80;
  const MOST_SHOWN_CREDIT = 9999;

  const { consumer, trouble } = $derived(presence);
  const held = $derived(
    canvas.animator.state?.queues
      .get(consumer?.queue ?? '')
      ?.messages.filter((message) => message.consumer === consumer?.id) ?? [],
  );
  const landed = $derived(
    held.filter(
      ({ id }) => !canvas.animator.activity.travelling.has(travelKey(id, nodeId('consumer', consumer?.id ?? ''))),
    ),
  );
  const filled = $derived(Math.max(0, (consumer?.counts.unacked ?? 0) - (held.length - landed.length)));
  const credit = $derived(consumer?.counts.credit);
  const slotsWidth = $derived(credit === undefined ? SLOTS_WIDTH : SLOTS_WIDTH_BESIDE_CREDIT);
  const room = $derived(credit === undefined ? (consumer?.prefetch ?? 0) : filled + credit);
  const free = $derived(Math.max(0, Math.min(room, slotCount(held.at(-1)?.id ?? 0, slotsWidth)) - filled));
  const detail = $derived.by(() => {
    if (trouble && !(consumer && trouble === 'connecting')) return t(`live.states.${trouble}`);
    if (!consumer) return t('live.consumer.unattached');
    if (!consumer.active) return t('live.consumer.standby');
    const got = formatNumber(consumer.counts.delivered);
    if (consumer.autoAck) return t('live.consumer.received', { got });
    const acked = formatNumber(consumer.counts.acked);
    // There is no room for two long numbers.
    return t(consumer.counts.delivered > 999 ? 'live.consumer.ackedOnly' : 'live.consumer.acked', { got, acked });
  });
</script>

<div class="title">
  <span class="avatar" style:background="#0d7340" aria-hidden="true">C</span>
  <ClientName name={node.label} />
</div>
<div class={['detail numeric truncate', trouble === 'failed' && 'bad']}>{detail}</div>
{#if consumer}
  <div class="row slots">
    {#if credit !== undefined}
      <Chips messages={landed} total={filled} width={slotsWidth} />
      {#each { length: free }, index (index)}<span class="slot"></span>{/each}
      <span
        class="detail numeric mode fine"
        title={t(consumer.readsChunks ? 'live.consumer.chunkCreditHelp' : 'live.consumer.creditHelp')}
      >
        {t('live.consumer.credit', { credit: credit > MOST_SHOWN_CREDIT ? `${MOST_SHOWN_CREDIT}+` : credit })}
      </span>
    {:else if consumer.autoAck}
      <span class="detail mode fine">{consumer.polling ? 'basic.get' : t('live.consumer.autoAck')}</span>
    {:else}
      <Chips messages={landed} total={filled} width={SLOTS_WIDTH} />
      {#each { length: free }, index (index)}<span class="slot"></span>{/each}
      <span class="detail numeric mode fine" title={t('live.consumer.prefetch')}>
        {consumer.polling
          ? 'get'
          : `${formatNumber(consumer.counts.unacked)}/${consumer.prefetch === 0 ? '∞' : consumer.prefetch}`}
      </span>
    {/if}
  </div>
{/if}

<style>
  .slots {
    gap: 3px;
    height: 18px;
    margin-top: 1px;
    overflow: hidden;
  }
  .slot {
    flex: 0 1 24px;
    height: 18px;
    border: 1px dashed var(--edge);
    border-radius: 5px;
  }
  .mode {
    margin-left: auto;
    white-space: nowrap;
  }
</style>
