<script lang="ts">
  import { formatNumber, t } from '../../i18n/index.ts';
  import { bindingLabel, routingType } from '../../ui/topology/names.ts';
  import { curveBetween, pathOf, type Box } from '../graph/geometry.ts';
  import type { Link } from '../graph/graph.ts';
  import { MOST_LABELS } from '../graph/labels.ts';
  import { FLOW_PER_SECOND } from '../playback/schedule.ts';
  import { useCanvas } from '../state.svelte.ts';
  import { flowOffset } from './flow.ts';

  interface Props {
    link: Link;
    from: Box;
    to: Box;
  }

  const { link, from, to }: Props = $props();
  const canvas = useCanvas();

  /** From afar, more labels than this only hide the links. */
  const MOST_FROM_AFAR = 40;

  const curve = $derived(curveBetween(from, to));
  const shape = $derived(pathOf(curve));
  const rate = $derived(canvas.rates.get(link.id) ?? 0);
  // While only a sample is drawn, slower links must show their rate too.
  const threshold = $derived((FLOW_PER_SECOND * canvas.animator.speed) / (canvas.isSampling ? 4 : 1));
  const isFlowing = $derived(rate >= threshold || (!canvas.can.trace && rate > 0));
  const source = $derived(link.bindings[0]?.source);
  const type = $derived(routingType(canvas.animator.structure?.exchanges.get(source ?? '')));

  /** The verdicts are on the message being inspected, or else on the one passing through. */
  const verdicts = $derived.by(() => {
    const { explanation, animator } = canvas;
    if (explanation)
      return link.bindings.map(({ id }) => explanation.bindings.find((verdict) => verdict.id === id)?.matched);
    if (isFlowing || source === undefined || !animator.activity.routing.has(source)) return [];
    return link.bindings.map(({ id }) => animator.activity.matched.has(id));
  });
  const verdict = $derived(verdicts.includes(true) ? 'matched' : verdicts.includes(false) && 'missed');
  const labelled = $derived(link.bindings.length > MOST_LABELS ? [] : link.bindings);
  const place = $derived(canvas.labels.get(link.id));
  // The links to and from programs are too short for a rate, which then goes above the program.
  const spot = $derived.by(() => {
    if (link.kind === 'publish') return { x: from.x + from.width - 34, y: from.y - 9 };
    if (link.kind === 'consume') return { x: to.x + 34, y: to.y - 9 };
    return place ?? curve[0];
  });
  const isSelected = $derived(canvas.selection?.kind === 'link' && canvas.selection.id === link.id);

  const isNear = $derived(canvas.selection?.kind === 'node' && [link.from, link.to].includes(canvas.selection.id));
  const isOfInterest = $derived(isSelected || isNear || verdict === 'matched');

  function select(): void {
    canvas.selection = { kind: 'link', id: link.id };
  }
</script>

{#snippet label(text: string, isMatched: boolean | undefined)}
  <button
    type="button"
    class={['label nopan', { matched: isMatched, missed: isMatched === false, selected: isSelected }]}
    title={text}
    onclick={select}
  >
    {#if isMatched !== undefined}<span
        role="img"
        aria-label={t(isMatched ? 'inspector.why.matched' : 'inspector.why.missed')}
      >
        {isMatched ? '✓' : '✕'}
      </span>{/if}
    <span class="truncate">{text}</span>
  </button>
{/snippet}

<svg class={[link.kind, verdict, { flowing: isFlowing, near: isNear }]} aria-hidden="true">
  <path class="line" d={shape} />
  {#if isFlowing}<path class="flow" stroke-dashoffset={canvas.animatesFlows ? flowOffset() : 0} d={shape} />{/if}
</svg>
{#if !place?.isCrowdedOut || isOfInterest}<div
    class={['labels', { above: !place, raised: isOfInterest, many: place && canvas.labels.size > MOST_FROM_AFAR }]}
    style:--widest="{place?.maxWidth}px"
    style:left="{spot.x}px"
    style:top="{spot.y}px"
  >
    {#each labelled as binding, index (binding.id)}
      {@render label(bindingLabel(binding, type), verdicts[index])}
    {/each}
    {#if link.bindings.length > MOST_LABELS}
      {@render label(
        t('live.bindings', { bindings: formatNumber(link.bindings.length) }),
        verdict ? verdict === 'matched' : undefined,
      )}
    {:else if link.kind === 'binding' && link.bindings.length === 0}
      <span class="label truncate">{canvas.graph.nodes.get(link.to)?.label}</span>
    {:else if link.kind === 'dead-letter' || link.kind === 'alternate'}
      <span class="aside">{t(`live.links.${link.kind}`)}</span>
    {/if}
    {#if isFlowing}<span class="rate numeric">
        {t('live.rate', { rate: rate < 1 ? '<1' : formatNumber(Math.round(rate)) })}
      </span>{/if}
  </div>{/if}

<style>
  svg {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: visible;
    fill: none;
  }
  .line {
    stroke: var(--edge);
    stroke-width: 1.5;
  }
  .near .line {
    stroke: var(--accent-line);
  }
  .dead-letter .line {
    stroke: var(--bad);
    stroke-dasharray: 2 4;
    stroke-linecap: round;
  }
  .alternate .line {
    stroke: var(--warn);
    stroke-dasharray: 7 4;
  }
  svg.matched .line {
    stroke: var(--good);
    stroke-width: 2.5;
  }
  svg.missed .line {
    stroke: var(--border-strong);
    stroke-dasharray: 4 5;
  }
  .flowing .line {
    stroke: var(--info);
    stroke-opacity: 0.2;
    stroke-width: 6;
    stroke-dasharray: none;
  }
  .flow {
    stroke: var(--info);
    stroke-width: 3;
    stroke-dasharray: 1 9;
    stroke-linecap: round;
  }
  .labels {
    position: absolute;
    z-index: 1;
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: 2px;
    translate: -50% -50%;
    white-space: nowrap;
  }

  .raised {
    z-index: 2;
  }
  .label {
    display: flex;
    gap: 4px;
    max-width: var(--widest);
    padding: 1px 8px;
    border: 1px solid var(--border-strong);
    border-radius: 11px;
    background: var(--surface);
    font: 11.5px/18px var(--mono);
    font-variant-ligatures: none;
    pointer-events: auto;
  }
  .label.matched {
    border-color: var(--good);
    background: var(--good-soft);
    color: var(--good);
  }
  .label.missed {
    background: var(--sunken);
    color: var(--muted);
  }
  .label:hover,
  .label.selected {
    border-color: var(--accent-line);
  }
  .aside,
  .rate {
    padding: 0 4px;
    border-radius: 4px;
    background: var(--page);
    color: var(--muted);
    font-size: 11px;
  }
  .rate {
    color: var(--info);
    font-weight: 650;
  }
  .labels:not(.above) .rate {
    position: absolute;
    bottom: 100%;
  }
  :global(.distant) .labels > * {
    font-size: 15px;
  }
  :global(.distant) .label {
    padding: 1px 6px;
  }
  :global(.distant) .many:not(.raised) {
    display: none;
  }
</style>
