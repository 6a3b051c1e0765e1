<script lang="ts">
  import type { ChartData } from '#tutorials/contract';
  import { formatNumber, t } from '../i18n/index.ts';
  import { RateChart } from '../ui/index.ts';

  interface Props {
    charts: readonly ChartData[];
    names: Record<string, string>;
  }

  const { charts, names }: Props = $props();

  const TONES = ['info', 'good', 'bad'] as const;

  function bars({ series }: ChartData): { id: string; value: number; share: number }[] {
    const latest = series.flatMap(({ id, points }) => points.slice(-1).map(([, value]) => ({ id, value })));
    const most = Math.max(1, ...latest.map(({ value }) => value));
    return latest.map((bar) => ({ ...bar, share: bar.value / most }));
  }
</script>

<section class="card stack tight" aria-labelledby="measured">
  <h3 id="measured" class="eyebrow">{t('learn.chart.title')}</h3>
  {#each charts as chart, index (index)}
    {const format = (value: number): string => t(`learn.chart.${chart.unit}`, { value: formatNumber(value) })}
    {#if chart.kind === 'lines'}
      <RateChart
        label={t('learn.chart.title')}
        height={112}
        times={chart.series[0]?.points.map(([seconds]) => seconds * 1000) ?? []}
        series={chart.series.map(({ id, points }, place) => ({
          tone: TONES[place],
          label: t('learn.chart.peak', { name: names[id] ?? id }),
          figure: Math.max(0, ...points.map(([, value]) => value)),
          values: points.map(([, value]) => value),
        }))}
        {format}
        formatMoment={(ms) => t('learn.chart.seconds', { value: formatNumber(ms / 1000) })}
      />
    {:else}
      <dl class="stack tight">
        {#each bars(chart) as { id, value, share } (id)}
          <div class="bar small" style:--share={share}>
            <dt>{names[id]}</dt>
            <dd class="numeric">{format(value)}</dd>
          </div>
        {/each}
      </dl>
    {/if}
  {/each}
</section>

<style>
  .card {
    padding: 11px 12px;
    box-shadow: none;
  }
  .bar {
    display: grid;
    grid-template-columns: 1fr auto;
  }
  .bar::after {
    content: '';
    grid-column: 1 / -1;
    width: max(3px, calc(var(--share) * 100%));
    height: 8px;
    border-radius: 4px;
    background: var(--accent-line);
    transition: width 300ms;
  }
  dd {
    font-weight: 650;
  }
</style>
