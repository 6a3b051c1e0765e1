<script lang="ts">
  import type { ApiStreamConsumer, ApiStreamPublisher } from '#broker/contract';
  import { urlOf } from '../../api/index.ts';
  import { t, type TextKey } from '../../i18n/index.ts';
  import type { Column } from '../../ui/index.ts';
  import StreamTracking from '../../ui/topology/StreamTracking.svelte';
  import { word } from '../columns.ts';
  import { manageHref } from '../links.ts';
  import ServerTable from '../ServerTable.svelte';

  interface Props {
    vhost: string;
    queue: string;
  }

  const { vhost, queue }: Props = $props();

  type Row = ApiStreamPublisher | ApiStreamConsumer;

  const clientColumn = (): Column<Row> => ({
    id: 'connection_details.client_name',
    label: word('connection'),
    value: (row) => row.connection_details.client_name,
    href: (row) => manageHref('connections', row.connection_details.name),
  });

  function figure<Of>(field: keyof Of & string, label: TextKey): Column<Of> {
    return { id: field, label: t(label), value: (row) => Number(row[field]), numeric: true };
  }

  const publishers: Column<ApiStreamPublisher>[] = $derived([
    clientColumn(),
    { id: 'reference', label: word('name'), value: (row) => row.reference },
    figure('published', 'streams.published'),
    figure('confirmed', 'streams.confirmed'),
    figure('errored', 'streams.errored'),
  ]);

  const subscriptions: Column<ApiStreamConsumer>[] = $derived([
    clientColumn(),
    { id: 'properties.name', label: word('name'), value: (row) => row.properties.name ?? '' },
    { id: 'activity_status', label: t('streams.state'), value: (row) => t(`streams.status.${row.activity_status}`) },
    figure('consumed', 'streams.consumed'),
    figure('offset', 'streams.offset'),
    figure('offset_lag', 'streams.lag'),
    figure('credits', 'streams.credit'),
  ]);
</script>

<ServerTable
  label={t('streams.publishers')}
  url={urlOf('GET /stream/publishers/:vhost/:queue', { vhost, queue })}
  columns={publishers}
  key={(row: ApiStreamPublisher) => [row.connection_details.name, String(row.publisher_id)]}
  hint={t('streams.noPublishers')}
  embedded
/>
<ServerTable
  label={t('streams.subscriptions')}
  url={urlOf('GET /stream/consumers/:vhost/:queue', { vhost, queue })}
  columns={subscriptions}
  key={(row: ApiStreamConsumer) => [row.connection_details.name, String(row.subscription_id)]}
  hint={t('streams.noSubscriptions')}
  embedded
/>
<StreamTracking {vhost} {queue} />
