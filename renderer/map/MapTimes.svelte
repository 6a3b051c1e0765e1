<script lang="ts">
  import type { FoldedQueue, MapTimes, ServiceMap } from '#broker/contract';
  import { formatDuration, t } from '../i18n/index.ts';
  import { Badge, type Column, Table } from '../ui/index.ts';
  import { serviceName } from './cards.ts';

  interface Props {
    map: ServiceMap;
  }

  interface Row extends MapTimes {
    service: string;
    queue: string;
    consumer: string;
    folded: FoldedQueue[];
  }

  const { map }: Props = $props();

  const TIMES = {
    waitMedian: ({ wait }: Row) => wait?.medianMs,
    waitP99: ({ wait }: Row) => wait?.p99Ms,
    workMedian: ({ work }: Row) => work?.medianMs,
    workP99: ({ work }: Row) => work?.p99Ms,
  };
  type TimeId = keyof typeof TIMES;

  const rows = $derived(
    map.services.flatMap((service) =>
      service.queues.flatMap(({ name: queue, consumers, ...whole }): Row[] => {
        const place = { service: serviceName(service), queue };
        if (consumers.length < 2) return [{ ...place, ...whole, consumer: consumers[0]?.name ?? '' }];
        const own = consumers.map(({ name, ...times }) => ({ ...place, ...times, consumer: name, folded: [] }));
        return [{ ...place, ...whole, consumer: t('map.allConsumers') }, ...own];
      }),
    ),
  );
  const columns = $derived<Column<Row>[]>([
    { id: 'service', label: t('map.columns.service'), value: (row) => row.service },
    { id: 'queue', label: t('live.kinds.queue'), value: (row) => row.queue, cell: queueCell },
    { id: 'consumer', label: t('live.kinds.consumer'), value: (row) => row.consumer },
    ...(['delivered', 'failed'] as const).map((id) => ({
      id,
      label: t(`map.columns.${id}`),
      value: (row: Row) => row[id],
      numeric: true,
    })),
    ...(Object.keys(TIMES) as TimeId[]).map((id) => ({
      id,
      label: t(`map.columns.${id}`),
      value: (row: Row) => TIMES[id](row) ?? -1,
      cell: timeCell,
      numeric: true,
    })),
  ]);
</script>

{#snippet queueCell({ queue, folded }: Row)}
  <span class="row wrap break-anywhere">
    {queue}
    {#each folded as { name, role, ready } (name)}
      <Badge tone={role === 'dead' && ready > 0 ? 'bad' : 'neutral'} title={t(`map.folded.${role}`, { name, ready })}>
        {role === 'dead' ? '✕' : '↻'}
        {name} · {ready}
      </Badge>
    {/each}
  </span>
{/snippet}

{#snippet timeCell(row: Row, id: string)}
  {const ms = $derived(TIMES[id as TimeId](row))}
  {ms === undefined ? '–' : formatDuration(ms)}
{/snippet}

<div><Table label={t('map.views.times')} {rows} {columns} pageSize={100} /></div>

<style>
  div {
    padding: 12px;
  }
</style>
