<script lang="ts">
  import type { ApiConsumer } from '#broker/contract';
  import { t } from '../../i18n/index.ts';
  import { Badge, type Column } from '../../ui/index.ts';
  import { argumentsLine } from '../arguments-text.ts';
  import { type ListProps, textColumn, word } from '../columns.ts';
  import { channelLabel, consumerHref, manageHref, objectHref } from '../links.ts';
  import ServerTable from '../ServerTable.svelte';

  const list: ListProps<ApiConsumer> = $props();

  const prefetch = ({ credit, prefetch_count }: ApiConsumer): string =>
    credit === undefined ? String(prefetch_count || t('manage.unlimited')) : t('manage.links.credit', { credit });

  const columns: Column<ApiConsumer>[] = $derived([
    textColumn('consumer_tag', 'consumerTag', (consumer: ApiConsumer) => consumer.consumer_tag, { cell: tag }),
    textColumn('channel_details.name', 'channel', (consumer: ApiConsumer) => channelLabel(consumer.channel_details), {
      href: (consumer) => manageHref('channels', consumer.channel_details.name),
    }),

    textColumn('queue.name', 'queue', (consumer: ApiConsumer) => consumer.queue.name, { cell: queue }),
    textColumn('queue.vhost', 'vhost', (consumer: ApiConsumer) => consumer.queue.vhost),
    textColumn('ack_required', 'ackMode', (consumer: ApiConsumer) =>
      t(consumer.ack_required ? 'manage.consumers.manual' : 'manage.consumers.auto'),
    ),
    textColumn('prefetch_count', 'prefetch', prefetch, { numeric: true }),
    { id: 'arguments', label: word('arguments'), cell: args, mono: true },
  ]);
</script>

{#snippet tag(consumer: ApiConsumer)}
  <a class="mono" href={consumerHref(consumer)}>{consumer.consumer_tag}</a>
  {#if consumer.exclusive}<Badge tone="warn">{word('exclusive')}</Badge>{/if}
  {#if !consumer.active}<Badge>{t('manage.consumers.waiting')}</Badge>{/if}
{/snippet}
{#snippet queue({ queue: { vhost, name } }: ApiConsumer)}<a href={objectHref('queue', vhost, name)}>{name}</a>{/snippet}
{#snippet args(consumer: ApiConsumer)}{argumentsLine(consumer.arguments)}{/snippet}

<ServerTable
  label={t('manage.section.consumers')}
  {...list}
  {columns}
  href={consumerHref}
  key={(consumer: ApiConsumer) => [consumer.channel_details.name, consumer.consumer_tag]}
  hint={t('manage.consumers.hint')}
/>
