<script lang="ts">
  import { untrack } from 'svelte';
  import Plot from 'uplot';
  import 'uplot/dist/uPlot.min.css';
  import { formatNumber, formatTime, preferences } from '../i18n/index.ts';

  interface Props {
    label: string;
    /** Each value of a series has one time, in epoch milliseconds. */
    times: readonly number[];
    /** The legend shows a series' `figure`, or else its last value. */
    series: readonly {
      label: string;
      values: readonly (number | null)[];
      tone?: (typeof TONES)[number];
      figure?: number;
    }[];
    height?: number;
    format?: (value: number) => string;
    formatMoment?: (ms: number) => string;
  }

  const TONES = ['accent-line', 'info', 'good', 'bad', 'warn'] as const;
  const DASHES = [[], [6, 3], [2, 3], [8, 3, 2, 3]];

  const {
    label,
    times,
    series,
    height = 140,
    format = formatNumber,
    formatMoment = (ms) => formatTime(ms).slice(0, 8),
  }: Props = $props();

  let width = $state(0);
  let plot = $state.raw<Plot>();
  const tones = $derived(series.map((line, index) => line.tone ?? TONES[index % TONES.length]).join());

  function draw(element: HTMLElement): () => void {
    const style = getComputedStyle(element);
    const colour = (token: string) => (): string => style.getPropertyValue(`--${token}`);
    const axis = {
      stroke: colour('muted'),
      font: `11px ${style.fontFamily}`,
      ticks: { show: false },
      grid: { stroke: colour('border'), width: 1 },
    };
    const lines = tones.split(',').map((tone, index) => ({
      stroke: colour(tone),
      width: 2,
      dash: DASHES[index % DASHES.length],
      points: { show: false },
    }));
    const made = new Plot(
      {
        ...untrack(() => ({ width, height })),
        ms: 1,
        class: preferences.activeTheme,
        legend: { show: false },
        cursor: { show: false },
        scales: { y: { range: (_plot, _min, max) => [0, Math.max(1, max * 1.1)] } },
        axes: [
          {
            ...axis,
            size: 24,
            space: 80,
            grid: { show: false },
            values: (_plot, ticks) => ticks.map(formatMoment),
          },
          { ...axis, size: 58, values: (_plot, ticks) => ticks.map(format) },
        ],
        series: [{}, ...lines],
      },
      [[], ...lines.map(() => [])],
      element,
    );
    plot = made;
    return () => made.destroy();
  }

  $effect(() => plot?.setSize({ width, height }));
  $effect(() => plot?.setData([[...times], ...series.map((line) => [...line.values])]));
</script>

<figure aria-label={label} bind:clientWidth={width}>
  <div class="plot" style:height="{height}px" {@attach draw}></div>
  <figcaption class="row wrap small">
    {#each series as line, index (index)}
      <span class="row">
        <svg width="18" height="4" aria-hidden="true">
          <path
            d="M0 2h18"
            stroke="var(--{tones.split(',')[index]})"
            stroke-width="2"
            stroke-dasharray={DASHES[index % DASHES.length]?.join()}
          />
        </svg>
        <span class="muted">{line.label}</span>
        <strong class="numeric">{format(line.figure ?? line.values.at(-1) ?? 0)}</strong>
      </span>
    {/each}
  </figcaption>
</figure>

<style>
  figure {
    min-width: 0;
  }
  .plot {
    contain: inline-size;
    overflow: hidden;
  }
  figcaption {
    gap: 2px 14px;
  }
  figcaption span {
    gap: 5px;
  }
</style>
