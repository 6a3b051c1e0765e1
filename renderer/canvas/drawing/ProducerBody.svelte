<script lang="ts">
  import Send from '@lucide/svelte/icons/send-horizontal';
  import { formatNumber, t } from '../../i18n/index.ts';
  import { IconButton } from '../../ui/index.ts';
  import type { GraphNode } from '../graph/graph.ts';
  import type { Presence } from '../presence.ts';
  import { useCanvas } from '../state.svelte.ts';
  import ClientName from './ClientName.svelte';

  interface Props {
    node: GraphNode;
    presence: Presence;
  }

  const { node, presence }: Props = $props();
  const canvas = useCanvas();

  const { status, client, trouble } = $derived(presence);
  const carriers = $derived(
    [...canvas.graph.links.values()].flatMap((link) => (link.from === node.id ? link.carriers : [])),
  );
  const sent = $derived(
    carriers.reduce((sum, id) => sum + (canvas.animator.state?.publishers.get(id)?.counts.published ?? 0), 0),
  );
  const isIdle = $derived(!status && carriers.length === 0);
  const detail = $derived.by(() => {
    if (trouble && trouble !== 'closed') return t(`live.states.${trouble}`);
    if (isIdle) return t(trouble ? 'live.states.closed' : 'live.states.connected');
    return t(trouble ? 'live.producer.left' : 'live.producer.sent', {
      sent: formatNumber(status?.counts.sent ?? sent),
    });
  });
</script>

<div class="title">
  <span class="avatar" style:background={isIdle ? '#68625b' : '#2563eb'} aria-hidden="true">{isIdle ? '·' : 'P'}</span>
  <ClientName name={node.label} />
</div>
<div class="title foot">
  <span class={['detail numeric truncate grow', trouble === 'failed' && 'bad']}>
    {detail}{client?.tls ? ' · TLS' : ''}
  </span>
  {#if status && !trouble}
    <IconButton
      class="nodrag send"
      icon={Send}
      label={t('live.producer.send', { name: node.name })}
      onclick={() => canvas.actors.command(node.name, { type: 'send' })}
    />
  {/if}
</div>

<style>
  .foot {
    height: 22px;
  }
  .foot :global(.send) {
    height: 22px;
    margin-right: -4px;
    color: var(--accent);
    pointer-events: auto;
  }
</style>
