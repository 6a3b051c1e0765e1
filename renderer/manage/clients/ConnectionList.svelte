<script lang="ts">
  import { protocolTitle, type ApiConnection } from '#broker/contract';
  import Unplug from '@lucide/svelte/icons/unplug';
  import { formatBytes, t } from '../../i18n/index.ts';
  import { Badge, IconButton, type Column } from '../../ui/index.ts';
  import { closeConnection } from '../actions.ts';
  import { actionsColumn, type ListProps, numberColumn, textColumn, vhostColumn } from '../columns.ts';
  import { manageHref } from '../links.ts';
  import ServerTable from '../ServerTable.svelte';

  const list: ListProps<ApiConnection> = $props();

  function trafficColumn(counter: 'recv_oct' | 'send_oct', name: 'fromClient' | 'toClient'): Column<ApiConnection> {
    const perSecond = (connection: ApiConnection): string => `${formatBytes(connection[`${counter}_details`].rate)}/s`;
    return textColumn(`${counter}_details.rate`, name, perSecond, { numeric: true });
  }

  const columns: Column<ApiConnection>[] = $derived([
    textColumn('client_name', 'name', (connection: ApiConnection) => connection.client_name, { cell: name }),
    textColumn('name', 'address', (connection: ApiConnection) => `${connection.peer_host}:${connection.peer_port}`, {
      mono: true,
    }),
    textColumn('protocol', 'protocol', (connection: ApiConnection) => protocolTitle(connection.protocol)),
    vhostColumn(),
    textColumn('user', 'user', (connection: ApiConnection) => connection.user),
    numberColumn('channels', 'channels', (connection: ApiConnection) => connection.channels),
    trafficColumn('recv_oct', 'fromClient'),
    trafficColumn('send_oct', 'toClient'),
    actionsColumn(close),
  ]);
</script>

{#snippet name(connection: ApiConnection)}
  <a href={manageHref('connections', connection.name)}>{connection.client_name}</a>
  {#if connection.ssl}<Badge tone="good">TLS</Badge>{/if}
  {#if connection.state === 'blocked'}<Badge tone="warn">{t('manage.connections.blocked')}</Badge>{/if}
{/snippet}
{#snippet close(connection: ApiConnection)}
  <IconButton
    icon={Unplug}
    label={t('manage.connections.closeNamed', { name: connection.client_name })}
    onclick={() => closeConnection(connection)}
  />
{/snippet}

<ServerTable
  label={t('manage.section.connections')}
  {...list}
  {columns}
  href={(connection: ApiConnection) => manageHref('connections', connection.name)}
  key={(connection: ApiConnection) => [connection.name]}
  hint={t('manage.connections.hint')}
/>
