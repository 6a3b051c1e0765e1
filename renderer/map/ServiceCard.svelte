<script lang="ts">
  import type { MapQueue, MapService } from '#broker/contract';
  import { t } from '../i18n/index.ts';
  import {
    type Card,
    deadLettersIn,
    HEAD_HEIGHT,
    MARK_WIDTH,
    PADDING,
    printable,
    ROW_HEIGHT,
    ROW_PX,
    serviceName,
    summaryOf,
    TIME_WIDTH,
    timingText,
    TITLE_PX,
  } from './cards.ts';

  interface Props {
    service: MapService;
    card: Card;
    isCentre: boolean;
  }

  const { service, card, isCentre }: Props = $props();

  const right = $derived(card.width - PADDING);
  const namesEnd = $derived(right - (card.hasTimes ? 2 * TIME_WIDTH : 0));
  const dead = $derived(deadLettersIn(service.queues));
  const isOffline = $derived(service.kind === 'service' && service.connections === 0);
  const baseline = (row: number): number => HEAD_HEIGHT + row * ROW_HEIGHT + ROW_PX - 1;
  const has = ({ folded }: MapQueue, role: string): boolean => folded.some((each) => each.role === role);

  function describe(queue: MapQueue): string {
    const folded = queue.folded.map(({ role, name, ready }) => t(`map.folded.${role}`, { name, ready }));
    const times = `${t('map.wait')} ${timingText(queue.wait)} · ${t('map.work')} ${timingText(queue.work)}`;
    return [queue.name, times, ...folded].map(printable).join('\n');
  }
</script>

<g>
  <title>{[...new Set([serviceName(service), ...service.clients.slice(0, 10)])].map(printable).join('\n')}</title>
  <rect class={['box', service.kind, { isCentre, isOffline }]} width={card.width} height={card.height} rx="8" />
  <text class="name" x={PADDING} y="19" font-size={TITLE_PX}>{card.title}</text>
  <g font-size={ROW_PX}>
    {#if service.connections > 1}<text class="end faint" x={namesEnd} y="19">×{service.connections}</text>{/if}
    {#if card.hasTimes}
      <text class="end faint" x={right - TIME_WIDTH} y="19">{t('map.wait')}</text>
      <text class="end faint" x={right} y="19">{t('map.work')}</text>
    {/if}
    {#each card.rows as { queue: name, text }, row (name)}
      {const queue = $derived(service.queues.find((each) => each.name === name))}
      {#if queue}
        <g transform="translate(0 {baseline(row)})">
          <title>{describe(queue)}</title>
          <text x={PADDING}>{text}</text>
          {#if has(queue, 'retry')}<text class="end faint" x={namesEnd - MARK_WIDTH}>↻</text>{/if}
          {#if has(queue, 'dead')}<text class={['end', deadLettersIn([queue]) > 0 ? 'alarm' : 'faint']} x={namesEnd}>
              ✕
            </text>{/if}
          {#if card.hasTimes}
            <text class="end" x={right - TIME_WIDTH}>{timingText(queue.wait)}</text>
            <text class="end" x={right}>{timingText(queue.work)}</text>
          {/if}
        </g>
      {/if}
    {:else}
      <text class="faint" x={PADDING} y={baseline(0)}>{summaryOf(service)}</text>
      {#if dead > 0}<text class="end alarm" x={right} y={baseline(0)}>✕</text>{/if}
    {/each}
    {#if card.more > 0}
      <text class="faint" x={PADDING} y={baseline(card.rows.length)}>{t('map.more', { count: card.more })}</text>
    {/if}
  </g>
</g>

<style>
  .box {
    fill: var(--surface);
    stroke: var(--edge);
  }
  .isOffline {
    stroke-dasharray: 4 3;
  }
  .unconsumed {
    fill: var(--warn-soft);
    stroke: var(--warn);
  }
  .unrouted {
    fill: var(--bad-soft);
    stroke: var(--bad);
  }
  .isCentre,
  :global([role='button']:is(:hover, :focus-visible)) .box {
    stroke: var(--accent-line);
    stroke-width: 2;
  }
  text {
    fill: var(--text);
  }
  .name {
    font-weight: 600;
  }
  .end {
    text-anchor: end;
  }
  .faint {
    fill: var(--muted);
  }
  .alarm {
    fill: var(--bad);
    font-weight: 700;
  }
</style>
