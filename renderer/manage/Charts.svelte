<script lang="ts">
  import type { MessageStat, MessageStats, QueueTotals } from '#broker/contract';
  import type { Url } from '../api/index.ts';
  import { formatDuration, t } from '../i18n/index.ts';
  import { RateChart, Select } from '../ui/index.ts';
  import { word } from './columns.ts';
  import { HISTORY_SPANS, historyQuery, levelLine, rateLine, type HistorySpan, type Line } from './history.ts';
  import { find, live } from './live-data.svelte.ts';

  /** Charts the depth and the message rates of one object, or of the whole broker, from the broker's own samples. */
  interface Props {
    url: Url<Sampled>;
    rates: Extract<
      MessageStat,
      'publish' | 'deliver_get' | 'ack' | 'redeliver' | 'publish_in' | 'publish_out' | 'drop_unroutable'
    >[];
  }

  type Sampled = Partial<QueueTotals> & { queue_totals?: QueueTotals; message_stats?: MessageStats };

  const { url, rates }: Props = $props();

  const columns = 'message_stats,queue_totals,messages_ready_details,messages_unacknowledged_details';
  let span = $state.raw<HistorySpan>(HISTORY_SPANS[0]);
  const sampled = live(() => find(url, { ...historyQuery(span), columns }));

  const totals = $derived(sampled.value?.queue_totals ?? sampled.value);
  const depthLines = $derived([
    { label: word('ready'), ...levelLine(totals?.messages_ready_details) },
    { label: word('unacked'), ...levelLine(totals?.messages_unacknowledged_details) },
  ]);
  const rateLines = $derived(
    rates.map((stat) => ({
      label: t(`manage.rate.${stat}`),
      ...rateLine(sampled.value?.message_stats?.[`${stat}_details`]),
    })),
  );
</script>

{#snippet chart(label: string, lines: (Line & { label: string })[], hasChoice: boolean)}
  {const times = $derived(lines[0]?.times ?? [])}
  {#if times.length > 0}
    <section class="card stack tight" aria-label={label}>
      <div class="row heading">
        <h2 class="eyebrow grow">{label}</h2>
        {#if hasChoice}
          <Select
            label={t('manage.charts.span')}
            hideLabel
            bind:value={span}
            options={HISTORY_SPANS.map((value) => ({
              value,
              label: t('manage.charts.last', { span: formatDuration(value.seconds * 1000) }),
            }))}
          />
        {/if}
      </div>
      <RateChart {label} {times} series={lines} />
    </section>
  {/if}
{/snippet}

<div class="cards">
  {@render chart(t('manage.charts.depth'), depthLines, false)}
  {@render chart(t('manage.charts.rates'), rateLines, true)}
</div>

<style>
  .heading {
    min-height: 32px;
  }
</style>
