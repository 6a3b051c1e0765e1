<script lang="ts">
  import type { ApiChannel } from '#broker/contract';
  import { t } from '../../i18n/index.ts';
  import { Badge, type Column } from '../../ui/index.ts';
  import { type ListProps, numberColumn, rateColumn, textColumn, vhostColumn } from '../columns.ts';
  import { channelLabel, manageHref } from '../links.ts';
  import ServerTable from '../ServerTable.svelte';

  const list: ListProps<ApiChannel> = $props();

  const columns: Column<ApiChannel>[] = $derived([
    textColumn('name', 'name', (channel: ApiChannel) => channel.name, { cell: name }),
    vhostColumn(),
    textColumn('user', 'user', (channel: ApiChannel) => channel.user),
    numberColumn('consumer_count', 'consumers', (channel: ApiChannel) => channel.consumer_count),
    numberColumn('prefetch_count', 'prefetch', (channel: ApiChannel) => channel.prefetch_count),
    numberColumn('messages_unacknowledged', 'unacked', (channel: ApiChannel) => channel.messages_unacknowledged),
    numberColumn('messages_unconfirmed', 'unconfirmed', (channel: ApiChannel) => channel.messages_unconfirmed),
    rateColumn('publish', 'inRate'),
    rateColumn('deliver_get', 'outRate'),
  ]);
</script>

{#snippet name(channel: ApiChannel)}
  <a href={manageHref('channels', channel.name)}>{channelLabel(channel)}</a>
  {#if channel.confirm}<Badge tone="info">{t('manage.word.confirms')}</Badge>{/if}
  {#if channel.transactional}<Badge tone="info">{t('manage.word.transactional')}</Badge>{/if}
{/snippet}

<ServerTable
  label={t('manage.section.channels')}
  {...list}
  {columns}
  href={(channel: ApiChannel) => manageHref('channels', channel.name)}
  key={(channel: ApiChannel) => [channel.name]}
  hint={t('manage.channels.hint')}
/>
