<script lang="ts">
  import {
    Background,
    getViewportForBounds,
    SvelteFlow,
    useSvelteFlow,
    ViewportPortal,
    type Node,
    type OnConnectEnd,
  } from '@xyflow/svelte';
  import '@xyflow/svelte/dist/base.css';
  import { untrack } from 'svelte';
  import { prefersReducedMotion } from 'svelte/motion';
  import { t } from '../i18n/index.ts';
  import { useBench } from './bench.svelte.ts';
  import CanvasLink from './CanvasLink.svelte';
  import CanvasNode from './CanvasNode.svelte';
  import { boundsOf, contains, type Point } from './geometry.ts';
  import MessageLayer from './MessageLayer.svelte';

  interface Props {
    /** The user has dragged from one node to another. */
    onjoin: (from: string, to: string) => void;
  }

  const { onjoin }: Props = $props();
  const bench = useBench();
  const flow = useSvelteFlow();

  const MIN_ZOOM = 0.08;
  const LEGIBLE_ZOOM = 0.36;
  const NOTE_WIDTH = 160;
  const nodeTypes = { warren: CanvasNode };

  let width = $state(0);
  let height = $state(0);
  let viewport = $state.raw({ x: 0, y: 0, zoom: 1 });
  let layer = $state<{ messageAt(point: Point): number | undefined }>();
  let isReady = $state(false);
  /** The view follows the picture until the user moves it. */
  let isFollowing = true;
  let hasFitted = false;

  let nodes = $state.raw<Node[]>([]);
  $effect.pre(() => {
    const known = new Map(untrack(() => nodes).map((node) => [node.id, node]));
    nodes = [...bench.boxes].map(([id, { x, y, ...size }]) => {
      const node = known.get(id) ?? { id, type: 'warren', data: {}, position: { x, y }, ...size };
      return node.position.x === x && node.position.y === y ? node : { ...node, position: { x, y } };
    });
  });

  /** By itself the view stops shrinking where nodes can still be told apart; asked to, it shows everything. */
  export function fit(smallest = MIN_ZOOM): void {
    isFollowing = true;
    const bounds = boundsOf(bench.boxes.values());
    if (!bounds || width === 0) return;
    // The consumers' column is kept in view even while empty: queues say there that nobody reads them.
    const queues = [...bench.graph.nodes.values()].flatMap(({ id, column }) =>
      column === 'queue' ? (bench.boxes.get(id) ?? []) : [],
    );
    bounds.width = Math.max(bounds.width, ...queues.map(({ x, width: own }) => x + own + NOTE_WIDTH - bounds.x));
    const largest = bench.isPresenting ? 1.8 : 1.15;
    const padding = { top: '58px', bottom: '42px', left: '18px', right: '18px' } as const;
    const duration = hasFitted && !prefersReducedMotion.current ? 220 : 0;
    hasFitted = true;
    void flow.setViewport(getViewportForBounds(bounds, width, height, smallest, largest, padding), {
      duration,
      interpolate: 'linear',
    });
  }

  export function zoom(factor: number): void {
    isFollowing = false;
    void flow.setZoom(viewport.zoom * factor);
  }

  function isAllInView(): boolean {
    const { x, y, zoom: scale } = viewport;
    const view = { x: -x / scale, y: -y / scale, width: width / scale, height: height / scale };
    return [...bench.boxes.values()].every(
      (box) => contains(view, box, -4) && contains(view, { x: box.x + box.width, y: box.y + box.height }, -4),
    );
  }

  let fitted = { layout: bench.layout, size: '', at: 0 };
  $effect(() => {
    const now = { layout: bench.layout, size: `${width} ${height}`, at: performance.now() };
    if (!isReady || bench.boxes.size === 0) {
      hasFitted = false;
      return;
    }
    untrack(() => {
      // Nodes that arrive together are fitted together; a later one moves the view only if it falls outside.
      const isDue = !hasFitted || now.size !== fitted.size || now.at - fitted.at < 800 || !isAllInView();
      if (now.layout === fitted.layout && !(isFollowing && isDue)) return;
      fitted = now;
      fit(LEGIBLE_ZOOM);
    });
  });

  function pointOf(event: MouseEvent | TouchEvent): Point {
    const pointer = 'changedTouches' in event ? event.changedTouches[0] : event;
    return flow.screenToFlowPosition({ x: pointer?.clientX ?? 0, y: pointer?.clientY ?? 0 });
  }

  const finishJoin: OnConnectEnd = (event, { fromNode }) => {
    const point = pointOf(event);
    const [target] = [...bench.boxes].find(([, box]) => contains(box, point, 10)) ?? [];
    if (fromNode && target !== undefined && target !== fromNode.id) onjoin(fromNode.id, target);
  };

  let pressed: number | undefined;

  /** A message is picked where it was when the button went down, since it has moved on by the click. */
  function press(event: PointerEvent): void {
    const isOnNode = (event.target as Element).closest('.svelte-flow__node');
    pressed = isOnNode ? undefined : layer?.messageAt(pointOf(event));
  }

  function pick(event: MouseEvent): void {
    if (pressed === undefined || event.detail === 0) return;
    event.stopPropagation();
    bench.selection = { kind: 'message', id: pressed };
  }

  function drag({ targetNode }: { targetNode: Node | null }): void {
    isFollowing = false;
    if (targetNode) bench.moveNode(targetNode.id, targetNode.position);
  }
</script>

<!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_noninteractive_element_interactions (the keyboard reaches each message in the timeline) -->
<section
  aria-label={t('live.canvas')}
  bind:clientWidth={width}
  bind:clientHeight={height}
  onpointerdowncapture={press}
  onclickcapture={pick}
>
  <SvelteFlow
    bind:nodes
    bind:viewport
    {nodeTypes}
    aria-label={t('live.canvas')}
    minZoom={MIN_ZOOM}
    maxZoom={2.5}
    nodesFocusable={false}
    elementsSelectable={false}
    disableKeyboardA11y
    clickConnect={false}
    zoomOnDoubleClick={false}
    nodeDragThreshold={4}
    deleteKey={[]}
    selectionKey={[]}
    panActivationKey={[]}
    proOptions={{ hideAttribution: true }}
    isValidConnection={() => false}
    oninit={() => (isReady = true)}
    onmove={(event) => (isFollowing &&= event === null)}
    onpaneclick={() => (bench.selection = undefined)}
    onnodedrag={drag}
    onconnectend={finishJoin}
  >
    <Background gap={20} size={1.4} bgColor="var(--page)" patternColor="var(--border-strong)" />
    <ViewportPortal target="back">
      {#each bench.graph.links.values() as link (link.id)}
        {const from = $derived(bench.boxes.get(link.from))}
        {const to = $derived(bench.boxes.get(link.to))}
        {#if from && to}<CanvasLink {link} {from} {to} />{/if}
      {/each}
    </ViewportPortal>
    <MessageLayer bind:this={layer} {viewport} {width} {height} />
  </SvelteFlow>
</section>

<style>
  section {
    --xy-connectionline-stroke: var(--accent-line);
    --xy-connectionline-stroke-width: 2;
    position: absolute;
    inset: 0;
  }
  section :global(.svelte-flow__viewport-back) {
    z-index: 0;
  }
  /* A layer of its own, so that a changing count does not repaint the dots. */
  section :global(.svelte-flow__background) {
    will-change: transform;
  }
</style>
