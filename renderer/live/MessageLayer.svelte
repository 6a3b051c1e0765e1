<script lang="ts">
  import type { Viewport } from '@xyflow/svelte';
  import { prefersReducedMotion } from 'svelte/motion';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { preferences } from '../api/index.ts';
  import { useBench } from './bench.svelte.ts';
  import type { Point } from './geometry.ts';
  import { Painter } from './paint.ts';
  import type { Cue } from './score.ts';

  interface Props {
    viewport: Viewport;
    width: number;
    height: number;
  }

  const { viewport, width, height }: Props = $props();
  const bench = useBench();

  /** A moving target needs a generous one. */
  const REACH = 20;

  const density = $derived(devicePixelRatio.current ?? 1);
  let chips: Painter['chips'] = [];

  export function messageAt({ x, y }: Point): number | undefined {
    return chips.findLast((chip) => Math.hypot(chip.x - x, chip.y - y) < REACH)?.message;
  }

  function drive(canvas: HTMLCanvasElement): () => void {
    const context = canvas.getContext('2d');
    const style = getComputedStyle(canvas);
    const tokens: Record<string, string> = {};
    const token = (name: string): string =>
      (tokens[preferences.activeTheme + name] ??= style.getPropertyValue(`--${name}`));

    bench.player.onframe = (cues: readonly Cue[], now: number): void => {
      if (!context) return;
      context.resetTransform();
      context.clearRect(0, 0, canvas.width, canvas.height);
      const scale = viewport.zoom * density;
      context.setTransform(scale, 0, 0, scale, viewport.x * density, viewport.y * density);
      const { graph, boxes, selection, player } = bench;
      const selected = selection?.kind === 'message' ? selection.id : undefined;
      const painter = new Painter(context, {
        graph,
        boxes,
        state: player.state,
        token,
        selected,
        isStill: prefersReducedMotion.current,
        isDistant: viewport.zoom < 0.45,
      });
      painter.paint(cues, now);
      chips = painter.chips;
      // The pixels say nothing to a test or a benchmark.
      const drawn = String(chips.length);
      if (canvas.dataset.messages !== drawn) canvas.dataset.messages = drawn;
    };
    return () => (bench.player.onframe = undefined);
  }
</script>

<canvas width={width * density} height={height * density} aria-hidden="true" data-messages="0" {@attach drive}></canvas>

<style>
  canvas {
    position: absolute;
    z-index: 4;
    inset: 0;
    width: 100%;
    height: 100%;
    pointer-events: none;
  }
</style>
