<script lang="ts">
  import type { ExchangeView } from '#broker/contract';
  import { formatNumber, t } from '../../i18n/index.ts';
  import { exchangeLabel } from '../../ui/topology/names.ts';
  import { useCanvas } from '../state.svelte.ts';

  interface Props {
    exchange: ExchangeView;
  }

  const { exchange }: Props = $props();
  const canvas = useCanvas();

  const SHORT_TYPES: Record<string, string> = {
    'x-delayed-message': 'delayed',
    'x-consistent-hash': 'hash',
    'x-modulus-hash': 'modulus',
    'x-local-random': 'random',
  };
  const isRouting = $derived(canvas.animator.activity.routing.has(exchange.name));
  const { delayed, dropped } = $derived(exchange.counts);
</script>

<svg viewBox="0 0 112 72" class={{ routing: isRouting }} aria-hidden="true">
  <path
    d="M26 1H86Q90 1 92 4.5L110 33Q111.5 36 110 39L92 67.5Q90 71 86 71H26Q22 71 20 67.5L2 39Q0.5 36 2 33L20 4.5Q22 1 26 1Z"
  />
</svg>
<div class="words">
  <strong class={['truncate', exchange.name.length > 11 && 'long']}>{exchangeLabel(exchange.name)}</strong>
  <span class="type">{SHORT_TYPES[exchange.type] ?? exchange.type}</span>
</div>
{#if delayed > 0}
  <span class="note detail">{t('live.exchange.holds', { held: formatNumber(delayed) })}</span>
{:else if dropped > 0}
  <span class="note detail">{t('live.exchange.dropped', { dropped: formatNumber(dropped) })}</span>
{/if}

<style>
  svg {
    position: absolute;
    inset: 0;
    overflow: visible;
  }
  path {
    fill: var(--accent-soft);
    stroke: var(--accent-line);
    stroke-width: var(--outline, 1.5);
  }
  .routing path {
    stroke-width: 2.5;
  }
  .words {
    position: relative;
    display: flex;
    flex-direction: column;
    justify-content: center;
    height: 100%;
    padding: 0 12px;
    text-align: center;
  }
  .long {
    font-size: 11px;
  }
  .type {
    color: var(--accent);
    font-size: 11.5px;
  }
  .note {
    position: absolute;
    top: calc(100% + 3px);
    left: 50%;
    padding: 0 4px;
    border-radius: 4px;
    background: var(--page);
    translate: -50% 0;
  }
  :global(.distant) .words > * {
    font-size: 15px;
  }
</style>
