<script lang="ts">
  import type { Viewport } from '@xyflow/svelte';
  import { prefersReducedMotion } from 'svelte/motion';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { preferences } from '../../i18n/index.ts';
  import { boundsOf, type Box, type Point } from '../graph/geometry.ts';
  import type { Cue } from '../playback/animations.ts';
  import { useCanvas } from '../state.svelte.ts';
  import { Painter } from './paint.ts';

  interface Props {
    viewport: Viewport;
    width: number;
    height: number;
  }

  const { viewport, width, height }: Props = $props();
  const canvas = useCanvas();

  /** A moving target needs a generous radius. */
  const PICK_RADIUS = 20;
  /** The layer grows by this many pixels at a time. */
  const GRAIN = 32;

  const density = $derived(devicePixelRatio.current ?? 1);
  let chips: Painter['chips'] = [];

  export function messageAt({ x, y }: Point): number | undefined {
    return chips.findLast((chip) => Math.hypot(chip.x - x, chip.y - y) < PICK_RADIUS)?.message;
  }

  /** Gives the part of the view that the layer covers, in device pixels. */
  function frameOf(reach: Box | undefined): Box {
    const span = (start: number, size: number, shift: number, room: number): [number, number] => {
      const from = Math.max(0, Math.floor(((start * viewport.zoom + shift) * density) / GRAIN) * GRAIN);
      const to = Math.ceil((((start + size) * viewport.zoom + shift) * density) / GRAIN) * GRAIN;
      return [from, Math.max(1, Math.min(to, Math.ceil(room * density)) - from)];
    };
    if (!reach) return { x: 0, y: 0, width: 1, height: 1 };
    const [x, across] = span(reach.x, reach.width, viewport.x, width);
    const [y, down] = span(reach.y, reach.height, viewport.y, height);
    return { x, y, width: across, height: down };
  }

  function drive(element: HTMLCanvasElement): () => void {
    const context = element.getContext('2d');
    const style = getComputedStyle(element);
    const tokens: Record<string, string> = {};
    const token = (name: string): string =>
      (tokens[preferences.activeTheme + name] ??= style.getPropertyValue(`--${name}`));
    /** The browser composes the whole layer for each frame, so it covers only what has been drawn on since the last lull. */
    let reach: Box | undefined;
    let frame = frameOf(undefined);
    let placedAs = '';

    /** Gives true if the layer had to move. */
    function place(): boolean {
      frame = frameOf(reach);
      const [left, top, across, down] = [frame.x, frame.y, frame.width, frame.height].map(
        (pixels) => `${pixels / density}px`,
      );
      const placing = [left, top, across, down].join();
      if (placing === placedAs) return false;
      placedAs = placing;
      Object.assign(element, { width: frame.width, height: frame.height });
      Object.assign(element.style, { left, top, width: across, height: down });
      return true;
    }

    function paint(on: CanvasRenderingContext2D, cues: readonly Cue[], now: number): Painter {
      on.resetTransform();
      on.clearRect(0, 0, frame.width, frame.height);
      const scale = viewport.zoom * density;
      on.setTransform(scale, 0, 0, scale, viewport.x * density - frame.x, viewport.y * density - frame.y);
      const { graph, boxes, selection, animator } = canvas;
      const painter = new Painter(on, {
        graph,
        boxes,
        state: animator.state,
        token,
        selected: selection?.kind === 'message' ? selection.id : undefined,
        isStill: prefersReducedMotion.current,
        isDistant: viewport.zoom < 0.45,
      });
      painter.paint(cues, now);
      return painter;
    }

    canvas.animator.onframe = (cues: readonly Cue[], now: number): void => {
      if (!context) return;
      const painter = paint(context, cues, now);
      reach = cues.length === 0 ? undefined : boundsOf(reach ? [reach, ...painter.patches] : painter.patches);
      if (place()) paint(context, cues, now);
      chips = painter.chips;
      // The pixels say nothing to a test or a benchmark.
      const drawn = String(chips.length);
      if (element.dataset.messages !== drawn) element.dataset.messages = drawn;
    };
    return () => (canvas.animator.onframe = undefined);
  }
</script>

<canvas width="1" height="1" aria-hidden="true" data-messages="0" {@attach drive}></canvas>

<style>
  canvas {
    position: absolute;
    z-index: 4;

    pointer-events: none;
  }
</style>
