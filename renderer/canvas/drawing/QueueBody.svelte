<script lang="ts">
  import type { QueueView } from '#broker/contract';
  import { formatDuration, formatNumber, t } from '../../i18n/index.ts';
  import { nodeId } from '../graph/node-id.ts';
  import { useCanvas } from '../state.svelte.ts';
  import Chips from './Chips.svelte';

  interface Props {
    queue: QueueView;
  }

  const { queue }: Props = $props();
  const canvas = useCanvas();

  const { ready, unacked, retained = 0, delayed = 0 } = $derived(queue.counts);
  const isStream = $derived(queue.type === 'stream');
  const id = $derived(nodeId('queue', queue.name));
  const isServed = $derived(
    [...canvas.whole.links.values()].some(({ from, kind }) => kind === 'consume' && from === id),
  );
  /** The queues of MQTT clients all start alike, so only the client id and the QoS are shown. */
  const [, subscriber, qos] = $derived(/^mqtt-subscription-(.+)qos([01])$/.exec(queue.name) ?? []);
  const trait = $derived.by(() => {
    if (qos) return `MQTT QoS ${qos}`;
    if (queue.leader !== undefined) return `★ ${queue.leader.replace(/^rabbit@/, '')}`;
    if (queue.messageTtlMs !== null) return `TTL ${formatDuration(queue.messageTtlMs)}`;
    if (queue.maxLength !== null) return t('live.queue.max', { most: formatNumber(queue.maxLength) });
    if (queue.maxPriority !== null) return t('live.queue.priority');
    if (queue.type !== 'classic') return queue.type;
    if (queue.exclusive) return t('live.queue.exclusive');
    return t(
      queue.autoDelete ? 'live.queue.autoDelete' : queue.durable ? 'live.queue.durable' : 'live.queue.transient',
    );
  });
  const inOrder = $derived.by(() => {
    if (queue.maxPriority === null) return queue.messages;
    const { maxPriority } = queue;
    const rank = ({ id, consumer }: QueueView['messages'][number]): number =>
      consumer === null ? Math.min(maxPriority, canvas.feed.history?.summaries.get(id)?.priority ?? 0) : 256;
    return queue.messages.toSorted((a, b) => rank(b) - rank(a));
  });
</script>

<div class="title">
  <strong class="truncate grow" title={subscriber && queue.name}>{subscriber ?? queue.name}</strong><span
    class="detail truncate fine"
    style:max-width="60%"
    title={queue.leader && t('live.queue.leader')}
  >
    {trait}
  </span>
</div>
<div class="row track">
  <Chips messages={inOrder} total={isStream ? ready : ready + unacked + delayed} outlinesHeld />
</div>
<div class="detail numeric truncate">
  {#if retained > 0}<span class="warn">{t('live.queue.retained', { retained: formatNumber(retained) })}</span> ·{/if}
  {#if delayed > 0}{t('live.queue.delayed', { delayed: formatNumber(delayed) })} ·{/if}
  {t(
    isStream ? 'live.queue.kept' : retained + delayed > 0 && unacked === 0 ? 'live.queue.ready' : 'live.queue.counts',
    {
      ready: formatNumber(ready),
      unacked: formatNumber(unacked),
    },
  )}
</div>

{#if ready > 0 && !isServed && !isStream}<div class="unserved warn">
    {t('live.queue.unserved', { ready: formatNumber(ready) })}
  </div>{/if}

<style>
  .unserved {
    position: absolute;
    top: 50%;
    left: calc(100% + 14px);
    width: 150px;
    font-size: 11.5px;
    translate: 0 -50%;
  }
  .track {
    flex-direction: row-reverse;
    gap: 3px;
    height: 24px;
    margin: 3px 0;
    padding: 0 3px;
    overflow: hidden;
    border-radius: 7px;
    background: var(--sunken);
  }
  :global(.distant) .unserved {
    font-size: 15px;
  }
</style>
