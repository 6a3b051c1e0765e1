<script lang="ts">
  import type { FlowMessage } from '#broker/contract';
  import { formatDuration, t } from '../../i18n/index.ts';
  import { MessageChip } from '../index.ts';
  import VisitFacts from './VisitFacts.svelte';
  import { barsOf, lanesOf, type Period, TIMED_PERCENT } from './waterfall.ts';

  interface Props {
    messages: FlowMessage[];
    current: number;
    period: Period;
    seesAcks: boolean;
    onopen: (id: number) => void;
  }

  const { messages, current, period, seesAcks, onopen }: Props = $props();

  const ticks = $derived(period.lengthMs > 0 ? [0, 0.25, 0.5, 0.75, 1] : [0]);
</script>

<div class="line small muted" aria-hidden="true">
  <div class="row legend">
    {#each ['waiting', 'working', 'failed'] as const as kind (kind)}<i class={kind}></i>{t(`flow.${kind}`)}{/each}
  </div>
  <div class="axis numeric">
    {#each ticks as share (share)}
      <span style:left="{share * TIMED_PERCENT}%">{formatDuration(share * period.lengthMs)}</span>
    {/each}
  </div>
</div>
{#each lanesOf(messages) as { service, rows } (service)}
  {const name = $derived(service ?? t('flow.undelivered'))}
  <div class="lane" role="group" aria-label={name}>
    <h3 class={['truncate', { muted: service === null }]} title={name}>{name}</h3>
    <ul class="plain-list">
      {#each rows as row, index (index)}
        {const { id, routingKey } = $derived(row.message)}
        <li class="line" aria-current={id === current || undefined}>
          <div class="row">
            <MessageChip number={id} onclick={() => onopen(id)} />
            <span class="mono truncate" title={routingKey}>{routingKey || t('inspector.noKey')}</span>
            <span class="small muted truncate" title={row.visit?.place}>{row.visit?.place}</span>
          </div>
          <div class="track" style:--step="{TIMED_PERCENT / 4}%">
            {#each barsOf(row, period) as { kind, left, width, isOpen }, place (place)}
              <i class={[kind, { isOpen }]} style:left="{left}%" style:width="{width}%"></i>
            {/each}
          </div>
          <div class="row facts-end"><VisitFacts {row} {seesAcks} /></div>
        </li>
      {/each}
    </ul>
  </div>
{/each}

<style>
  .line {
    display: grid;
    grid-template-columns: minmax(0, 28fr) minmax(0, 39fr) minmax(0, 33fr);
    gap: 14px;
    align-items: center;
    min-height: 26px;
    padding: 0 8px;
    border-radius: 6px;
  }
  [aria-current] {
    background: var(--page);
    box-shadow: inset 0 0 0 1px var(--border-strong);
  }
  .lane {
    padding: 3px 0 4px;
    border-top: 1px solid var(--border);
  }
  h3 {
    padding: 0 8px;
    font-size: 12.5px;
  }
  .facts-end {
    flex-wrap: wrap;
    justify-content: flex-end;
    gap: 0 6px;
  }
  .axis,
  .track {
    position: relative;
    align-self: stretch;
  }
  .axis span {
    position: absolute;
    top: 4px;
    translate: -50% 0;
    white-space: nowrap;
  }
  .track {
    background: repeating-linear-gradient(to right, var(--border) 0 1px, transparent 1px var(--step));
  }
  i {
    min-width: 3px;
    height: 12px;
    border-radius: 2px;
  }
  .track i {
    position: absolute;
    top: 50%;
    translate: 0 -50%;
  }
  /* The edge parts attempts that follow each other at once. */
  .track i:not(.waiting) {
    box-shadow: -1px 0 var(--surface);
  }
  .legend {
    gap: 5px;
    white-space: nowrap;
  }
  .legend i {
    flex: none;
    width: 14px;
  }
  .legend i:not(:first-child) {
    margin-left: 6px;
  }
  .waiting {
    height: 4px;
    background: var(--edge);
  }
  .working {
    background: var(--info);
  }
  .failed {
    background: repeating-linear-gradient(135deg, var(--bad) 0 3px, var(--bad-soft) 3px 5px);
  }
  .isOpen {
    mask-image: linear-gradient(to left, transparent, #000 20px);
  }
</style>
