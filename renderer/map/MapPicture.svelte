<script lang="ts">
  import type { MapLink, ServiceMap } from '#broker/contract';
  import { onDestroy, untrack } from 'svelte';
  import { reasonOf } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { Notice } from '../ui/index.ts';
  import { printable, ROW_PX, serviceName } from './cards.ts';
  import {
    type Drawing,
    LABEL_HEIGHT,
    LEGIBLE_SCALE,
    linkId,
    MapLayout,
    pathOf,
    scaleToFit,
    shapeOf,
  } from './layout.ts';
  import ServiceCard from './ServiceCard.svelte';

  interface Props {
    map: ServiceMap;
    /** This is the id of the service in focus. */
    centre: string | undefined;
    picture?: SVGSVGElement;
    onchoose: (id: string) => void;
  }

  let { map, centre, picture = $bindable(), onchoose }: Props = $props();

  const MOST_SCALE = 1.2;
  /** A map that would be smaller than this scrolls. */
  const LEAST_SCALE = LEGIBLE_SCALE - 0.1;
  const RESIZE_STEP_PX = 40;

  const layout = new MapLayout();
  onDestroy(() => layout.stop());

  let width = $state(0);
  let height = $state(0);
  let drawing = $state.raw<Drawing>();
  let failure = $state<string>();
  let pointed = $state<string>();
  let isArranging = false;
  let arranged: string | undefined;

  const wanted = $derived(
    [shapeOf(map), centre, ...[width, height].map((px) => Math.round(px / RESIZE_STEP_PX))].join(),
  );
  const scale = $derived(
    drawing
      ? Math.max(LEAST_SCALE, Math.min(MOST_SCALE, scaleToFit(drawing, { width: width - 2, height: height - 2 })))
      : 1,
  );
  const near = $derived(drawing?.cards.has(pointed ?? '') ? pointed : undefined);
  const isNear = ({ from, to }: MapLink): boolean => from === near || to === near;

  /** One layout runs at a time, and the changes that came meanwhile are taken together. */
  async function arrange(): Promise<void> {
    if (isArranging) return;
    isArranging = true;
    try {
      while (arranged !== wanted) {
        arranged = wanted;
        [drawing, failure] = [await layout.arrange(map, { width, height }, centre), undefined];
      }
    } catch (error) {
      failure = reasonOf(error);
    }
    isArranging = false;
  }

  $effect(() => {
    if (wanted && width > 0 && height > 0) void untrack(arrange);
  });

  function press(event: KeyboardEvent, id: string): void {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    onchoose(id);
  }

  function describe(link: MapLink): string {
    const lines = [
      link.kind === 'dead' ? t('map.deadLetters') : link.keys.join(', '),
      t('map.carried', { count: link.messages, queues: link.queues.join(', ') || '∅' }),
    ];
    return lines.map(printable).join('\n');
  }
</script>

<div class="room" bind:offsetWidth={width} bind:offsetHeight={height}>
  {#if failure}<Notice tone="bad">{failure}</Notice>{/if}
  {#if drawing}
    <svg
      bind:this={picture}
      role="group"
      aria-label={t('map.title')}
      viewBox="0 0 {drawing.width} {drawing.height}"
      width={drawing.width * scale}
      height={drawing.height * scale}
    >
      <rect class="paper" width={drawing.width} height={drawing.height} />
      {#each ['sent', 'dead', 'near'] as kind (kind)}
        <marker
          id="map-{kind}"
          markerUnits="userSpaceOnUse"
          markerWidth="8"
          markerHeight="8"
          refX="7"
          refY="4"
          orient="auto"
        >
          <path class="head {kind}" d="M0 0L8 4L0 8z" />
        </marker>
      {/each}
      {#each map.links as link (linkId(link))}
        {const wire = $derived(drawing.wires.get(linkId(link)))}
        {const kind = $derived(
          isNear(link) ? 'near' : link.kind === 'dead' || link.to === 'unrouted' ? 'dead' : 'sent',
        )}
        {#if wire}
          <g class={{ far: near !== undefined && !isNear(link) }}>
            <title>{describe(link)}</title>
            <path class="wire {kind}" d={pathOf(wire.points)} marker-end="url(#map-{kind})" />
            {#if wire.label}
              {const { x, y, lines } = $derived(wire.label)}
              {#each lines as line, row (row)}<text {x} y={y + row * LABEL_HEIGHT + ROW_PX - 1} font-size={ROW_PX}>
                  {line}
                </text>{/each}
            {/if}
          </g>
        {/if}
      {/each}
      {#each map.services as service (service.id)}
        {const card = $derived(drawing.cards.get(service.id))}
        {#if card}
          <g
            class="service"
            role="button"
            tabindex="0"
            aria-label={t('map.focusOn', { name: serviceName(service) })}
            transform="translate({card.x} {card.y})"
            onclick={() => onchoose(service.id)}
            onkeydown={(event) => press(event, service.id)}
            onpointerenter={() => (pointed = service.id)}
            onpointerleave={() => (pointed = undefined)}
            onfocus={() => (pointed = service.id)}
            onblur={() => (pointed = undefined)}
          >
            <ServiceCard {service} {card} isCentre={service.id === centre} />
          </g>
        {/if}
      {/each}
    </svg>
  {:else if !failure}
    <p class="muted">{t('ui.loading')}</p>
  {/if}
</div>

<style>
  .room {
    display: flex;
    height: 100%;
    overflow: auto;
    background: var(--page);
  }
  svg,
  p {
    flex: none;
    margin: auto;
  }
  .paper {
    fill: var(--page);
  }
  .sent {
    --ink: var(--muted);
  }
  .dead {
    --ink: var(--bad);
  }
  .near {
    --ink: var(--accent-line);
  }
  .head {
    fill: var(--ink);
  }
  .wire {
    fill: none;
    stroke: var(--ink);
    stroke-width: 1.1;
  }
  .wire.dead {
    stroke-dasharray: 3 3;
  }
  .wire.near {
    stroke-width: 2;
  }
  .far .wire {
    opacity: 0.25;
  }
  text {
    fill: var(--muted);
  }
  .service {
    outline: none;
    cursor: pointer;
  }
</style>
