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
  import { t } from '../../i18n/index.ts';
  import { boundsOf, contains, type Point } from '../graph/geometry.ts';
  import { usePlainView } from '../plain-view.ts';
  import { useCanvas } from '../state.svelte.ts';
  import CanvasLink from './CanvasLink.svelte';
  import CanvasNode from './CanvasNode.svelte';
  import MessageLayer from './MessageLayer.svelte';

  interface Props {
    /** The user has dragged from one node to another. */
    onjoin: (from: string, to: string) => void;
  }

  const { onjoin }: Props = $props();
  const canvas = useCanvas();
  const isPlain = usePlainView();
  const flow = useSvelteFlow();

  const MIN_ZOOM = 0.08;
  const LEGIBLE_ZOOM = 0.36;
  /** Below this, nodes say less and in larger letters. */
  const DISTANT_ZOOM = 0.62;
  const NOTE_WIDTH = 160;
  const ARROWS: Partial<Record<string, Point>> = {
    ArrowLeft: { x: -1, y: 0 },
    ArrowRight: { x: 1, y: 0 },
    ArrowUp: { x: 0, y: -1 },
    ArrowDown: { x: 0, y: 1 },
  };
  const ARROW_STEP = 20;
  /** The padding keeps the picture clear of the toolbars. */
  const PADDING = { top: 68, bottom: 42, left: 18, right: 18 };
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
    nodes = [...canvas.boxes].map(([id, { x, y, ...size }]) => {
      const node = known.get(id) ?? { id, type: 'warren', data: {}, position: { x, y }, ...size };
      return node.position.x === x && node.position.y === y ? node : { ...node, position: { x, y } };
    });
  });

  /** By itself the view stops shrinking where nodes can still be told apart; asked to, it shows everything. */
  export function fit(smallest = MIN_ZOOM): void {
    isFollowing = true;
    const bounds = boundsOf(canvas.boxes.values());
    if (!bounds || width === 0) return;
    // The consumers' column is kept in view even while empty: queues say there that nobody reads them.
    const queues = [...canvas.graph.nodes.values()].flatMap(({ id, column }) =>
      column === 'queue' ? (canvas.boxes.get(id) ?? []) : [],
    );
    bounds.width = Math.max(bounds.width, ...queues.map(({ x, width: own }) => x + own + NOTE_WIDTH - bounds.x));
    const largest = canvas.isPresenting ? 1.8 : 1.15;
    // A plain view has no tools along its top, and under the editor needs the room.
    const { top, bottom, left, right } = isPlain() ? { ...PADDING, top: PADDING.left } : PADDING;
    const padding = { top: `${top}px`, bottom: `${bottom}px`, left: `${left}px`, right: `${right}px` } as const;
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

  function pan(x: number, y: number): void {
    if (x === 0 && y === 0) return;
    isFollowing = false;
    void flow.setViewport({ ...viewport, x: viewport.x + x, y: viewport.y + y });
  }

  /** Pans no further than it must, and only for a node that is not wholly in view. */
  function bringIntoView(id: string | undefined): void {
    const box = canvas.boxes.get(id ?? '');
    if (!box) return;
    const { x, y, zoom: scale } = viewport;
    const shift = (start: number, size: number, room: number, before: number, after: number): number => {
      if (start < 0) return before - start;
      return start + size > room ? room - after - start - size : 0;
    };
    pan(
      shift(x + box.x * scale, box.width * scale, width, PADDING.left, PADDING.right),
      shift(y + box.y * scale, box.height * scale, height, PADDING.top, PADDING.bottom),
    );
  }

  function isAllInView(): boolean {
    const { x, y, zoom: scale } = viewport;
    const view = { x: -x / scale, y: -y / scale, width: width / scale, height: height / scale };
    return [...canvas.boxes.values()].every(
      (box) => contains(view, box, -4) && contains(view, { x: box.x + box.width, y: box.y + box.height }, -4),
    );
  }

  let fitted = { layout: canvas.layout, size: '', at: 0 };
  $effect(() => {
    const now = { layout: canvas.layout, size: `${width} ${height}`, at: performance.now() };
    if (!isReady || canvas.boxes.size === 0) {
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

  // A view that follows the picture shows a new selection by itself, unless the picture is too large to fit.
  $effect(() => {
    const id = canvas.selection?.kind === 'node' && width > 0 ? canvas.selection.id : undefined;
    untrack(() => {
      if (!isFollowing || (viewport.zoom <= LEGIBLE_ZOOM && fitted.layout === canvas.layout)) bringIntoView(id);
    });
  });

  function nodeAt({ target }: Event): string | undefined {
    return (target as Element).closest<HTMLElement>('.svelte-flow__node')?.dataset.id;
  }

  function followFocus(event: FocusEvent): void {
    if ((event.target as Element).matches(':focus-visible')) bringIntoView(nodeAt(event));
  }

  function pressArrow(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const step = ARROW_STEP * (event.shiftKey ? 5 : 1);
    const id = nodeAt(event);
    const box = canvas.boxes.get(id ?? '');
    if (id === undefined || !box) return pan(-2 * step * arrow.x, -2 * step * arrow.y);
    isFollowing = false;
    canvas.moveNode(id, { x: box.x + step * arrow.x, y: box.y + step * arrow.y });
    canvas.keepPositions();
    bringIntoView(id);
  }

  function pointOf(event: MouseEvent | TouchEvent): Point {
    const pointer = 'changedTouches' in event ? event.changedTouches[0] : event;
    return flow.screenToFlowPosition({ x: pointer?.clientX ?? 0, y: pointer?.clientY ?? 0 });
  }

  const finishJoin: OnConnectEnd = (event, { fromNode }) => {
    const point = pointOf(event);
    const [target] = [...canvas.boxes].find(([, box]) => contains(box, point, 10)) ?? [];
    if (fromNode && target !== undefined && target !== fromNode.id) onjoin(fromNode.id, target);
  };

  let pressed: number | undefined;

  /** A message is picked where it was when the button went down, since it has moved on by the click. */
  function press(event: PointerEvent): void {
    pressed = nodeAt(event) === undefined ? layer?.messageAt(pointOf(event)) : undefined;
  }

  function pick(event: MouseEvent): void {
    if (pressed === undefined || event.detail === 0) return;
    event.stopPropagation();
    canvas.selection = { kind: 'message', id: pressed };
  }

  function drag({ targetNode }: { targetNode: Node | null }): void {
    isFollowing = false;
    if (targetNode) canvas.moveNode(targetNode.id, targetNode.position);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (the arrow keys pan it, and the keyboard reaches each message in the timeline) -->
<section
  aria-label={t('live.canvas')}
  class={{ distant: viewport.zoom < DISTANT_ZOOM }}
  bind:clientWidth={width}
  bind:clientHeight={height}
  onpointerdowncapture={press}
  onclickcapture={pick}
  tabindex="0"
  onkeydown={pressArrow}
  onfocusin={followFocus}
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
    onpaneclick={() => (canvas.selection = undefined)}
    onnodedrag={drag}
    onnodedragstop={() => canvas.keepPositions()}
    onconnectend={finishJoin}
  >
    <Background gap={20} size={1.4} bgColor="var(--page)" patternColor="var(--border-strong)" />
    <ViewportPortal target="back">
      {#each canvas.graph.links.values() as link (link.id)}
        {const from = $derived(canvas.boxes.get(link.from))}
        {const to = $derived(canvas.boxes.get(link.to))}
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
    outline: none;
  }
  section:focus-visible::after {
    position: absolute;
    z-index: 4;
    inset: 0;
    border: 2px solid var(--accent-line);
    content: '';
    pointer-events: none;
  }
  section :global(.svelte-flow__viewport-back) {
    z-index: 0;
  }
  /* The dots have a layer of their own, so that a changing count does not repaint them. */
  section :global(.svelte-flow__background) {
    will-change: transform;
  }
</style>
