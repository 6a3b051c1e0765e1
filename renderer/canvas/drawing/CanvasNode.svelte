<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { Handle, Position, type NodeProps } from '@xyflow/svelte';
  import { formatNumber, t } from '../../i18n/index.ts';
  import { concerns, isAlert } from '../../ui/findings/findings.ts';
  import { startsJoins } from '../joins.ts';
  import { nodeLabel } from '../node-label.ts';
  import { presenceOf, protocolMark } from '../presence.ts';
  import { useCanvas } from '../state.svelte.ts';
  import ConsumerBody from './ConsumerBody.svelte';
  import ExchangeBody from './ExchangeBody.svelte';
  import ProducerBody from './ProducerBody.svelte';
  import QueueBody from './QueueBody.svelte';

  const { id }: NodeProps = $props();
  const canvas = useCanvas();

  const node = $derived(canvas.graph.nodes.get(id));
  const shown = $derived(canvas.animator.state);
  const queue = $derived(node?.kind === 'queue' ? shown?.queues.get(node.name) : undefined);
  const exchange = $derived(node?.kind === 'exchange' ? shown?.exchanges.get(node.name) : undefined);
  const isProgram = $derived(node?.kind !== 'group' && (node?.column === 'producer' || node?.column === 'consumer'));
  const presence = $derived(
    shown && isProgram ? presenceOf(id, shown, canvas.can.showPresent ? canvas.actors : undefined) : undefined,
  );
  const protocol = $derived(protocolMark(presence?.client));
  const isAway = $derived(presence?.trouble !== undefined && !['blocked', 'connecting'].includes(presence.trouble));
  const isSelected = $derived(canvas.selection?.kind === 'node' && canvas.selection.id === id);

  const subject = $derived(presence ? presence.client?.id : node?.name);
  const alerts = $derived.by(() => {
    const kind = node?.kind === 'queue' || node?.kind === 'exchange' ? node.kind : 'client';
    const findings = canvas.can.showPresent ? canvas.findings : shown?.findings;
    return subject === undefined
      ? 0
      : [...(findings?.values() ?? [])].filter(
          (finding) => isAlert(finding) && !finding.isOver && concerns(finding, kind, subject),
        ).length;
  });
  const groupDepth = $derived(
    node?.column === 'queue'
      ? node.members?.reduce((sum, { name }) => sum + (shown?.queues.get(name)?.counts.ready ?? 0), 0)
      : undefined,
  );
</script>

{#if node}
  <div
    class={['node', node.column, { group: node.members, away: isAway, selected: isSelected }]}
    role="group"
    aria-label="{t(`live.kinds.${node.column}`)} {nodeLabel(node)}"
  >
    <button
      type="button"
      class="cover"
      title={nodeLabel(node)}
      aria-label={t('live.inspect', { name: nodeLabel(node) })}
      aria-pressed={isSelected}
      onclick={() => (canvas.selection = { kind: 'node', id })}
    ></button>
    <div class="body">
      {#if node.members}
        <div class="title"><strong class="truncate">{node.label}</strong></div>
        <div class="detail">{t(`live.groups.${node.column}`, { members: formatNumber(node.members.length) })}</div>
        {#if groupDepth !== undefined}<div class="detail numeric">
            {t('live.queue.ready', { ready: formatNumber(groupDepth) })}
          </div>{/if}
      {:else if queue}
        <QueueBody {queue} />
      {:else if exchange}
        <ExchangeBody {exchange} />
      {:else if presence && node.column === 'producer'}
        <ProducerBody {node} {presence} />
      {:else if presence}
        <ConsumerBody {node} {presence} />
      {/if}
    </div>
    {#if protocol}<span class="protocol">{protocol}</span>{/if}
    {#if alerts > 0}<span class="alert" role="img" aria-label={t('live.alerts', { count: alerts })}>
        <TriangleAlert size={11} strokeWidth={2.5} />{alerts}
      </span>{/if}
    {#if canvas.can.edit && startsJoins(node.kind)}
      <Handle
        type="source"
        position={Position.Right}
        title={t('live.dragHint')}
        role="presentation"
        aria-label={undefined}
      />
    {/if}
  </div>
{/if}

<style>
  .node {
    position: relative;
    contain: size layout;
    width: 100%;
    height: 100%;
    font-size: 13px;
    line-height: 1.35;
  }
  .cover {
    position: absolute;
    inset: 0;
    width: 100%;
    border: 1px solid var(--border-strong);
    border-radius: 11px;
    background: var(--surface);
    box-shadow: var(--shadow);
  }
  .producer .cover {
    border-radius: 20px 9px 9px 20px;
  }
  .consumer .cover {
    border-radius: 9px 20px 20px 9px;
  }
  .node:hover .cover {
    border-color: var(--edge);
  }
  .node.selected .cover {
    border-color: var(--accent-line);
    box-shadow: 0 0 0 1.5px var(--accent-line);
  }
  .exchange.selected {
    --outline: 3.5;
  }
  .node.exchange:not(.group) .cover {
    border: 0;
    background: none;
    box-shadow: none;
  }
  .away .cover {
    border-style: dashed;
    background: var(--page);
    box-shadow: none;
  }
  .away {
    color: var(--muted);
  }
  .away :global(.avatar) {
    opacity: 0.45;
  }
  .group .cover {
    box-shadow:
      4px 4px 0 -1px var(--surface),
      4px 4px 0 0 var(--border-strong),
      8px 8px 0 -1px var(--surface),
      8px 8px 0 0 var(--border);
  }
  .body {
    position: relative;
    height: 100%;
    padding: 7px 10px;
    pointer-events: none;
  }
  .consumer .body {
    padding-top: 6px;
  }
  .group .body {
    display: flex;
    flex-direction: column;
    justify-content: center;
  }
  .exchange:not(.group) .body {
    padding: 0;
  }
  .body :global(button) {
    pointer-events: auto;
  }
  .body :global(strong) {
    font-weight: 620;
  }
  .body :global(.title) {
    display: flex;
    align-items: center;
    gap: 6px;
    min-height: 19px;
  }
  .body :global(.detail) {
    color: var(--muted);
    font-size: 11.5px;
    white-space: nowrap;
  }
  .body :global(.detail.bad) {
    color: var(--bad);
  }
  .body :global(.avatar) {
    flex: none;
    width: 18px;
    height: 18px;
    border-radius: 50%;
    color: #fff;
    font-size: 10.5px;
    font-weight: 700;
    line-height: 18px;
    text-align: center;
  }
  :global(.distant) .body {
    padding-top: 3px;
    font-size: 18px;
    line-height: 1.2;
    letter-spacing: -0.02em;
  }
  :global(.distant) .body :global(.detail) {
    font-size: 15px;
  }
  :global(.distant) .body :global(:is(.avatar, .fine)) {
    display: none;
  }
  .protocol {
    position: absolute;
    top: -9px;
    right: 14px;
    padding: 0 5px;
    border: 1px solid var(--border-strong);
    border-radius: 9px;
    background: var(--surface);
    color: var(--muted);
    font-size: 10px;
    font-weight: 650;
    white-space: nowrap;
    pointer-events: none;
  }
  .alert {
    position: absolute;
    top: -9px;
    left: 10px;
    display: flex;
    align-items: center;
    gap: 2px;
    padding: 0 5px;
    border: 1px solid var(--warn);
    border-radius: 9px;
    background: var(--warn-soft);
    color: var(--warn);
    font-size: 10.5px;
    font-weight: 650;
    pointer-events: none;
  }
  .node :global(.svelte-flow__handle) {
    width: 10px;
    height: 10px;
    border: 1.5px solid var(--edge);
    border-radius: 50%;
    background: var(--surface);
  }
  .node :global(.svelte-flow__handle::after) {
    position: absolute;
    inset: -7px;
    content: '';
  }
  .node:hover :global(.svelte-flow__handle) {
    width: 13px;
    height: 13px;
    border-color: var(--accent-line);
    background: var(--accent-soft);
  }
</style>
