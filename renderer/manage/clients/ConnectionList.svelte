<script lang="ts">
  import type { ApiConnection } from '#broker/contract';
  import Unplug from '@lucide/svelte/icons/unplug';
  import type { Snippet } from 'svelte';
  import { formatBytes, t } from '../../i18n/index.ts';
  import { Badge, Button, type Column } from '../../ui/index.ts';
  import { actionsColumn, numberColumn, textColumn, vhostColumn } from '../columns.ts';
  import { manageHref } from '../links.ts';
  import ServerTable from '../ServerTable.svelte';
  import { closeConnection } from './actions.ts';

  interface Props {
    path: string;
    actions?: Snippet;
  }

  const { path, actions }: Props = $props();

  const perSecond = (bytes: number): string => `${formatBytes(bytes)}/s`;
  const columns = $derived<Column<ApiConnection>[]>([
    textColumn('client_name', 'name', (connection) => connection.client_name, { cell: name }),
    textColumn('name', 'address', (connection) => `${connection.peer_host}:${connection.peer_port}`, { mono: true }),
    vhostColumn(),
    textColumn('user', 'user', (connection) => connection.user),
    numberColumn('channels', 'channels', (connection) => connection.channels),
    textColumn('recv_oct_details.rate', 'fromClient', (connection) => perSecond(connection.recv_oct_details.rate), {
      numeric: true,
    }),
    textColumn('send_oct_details.rate', 'toClient', (connection) => perSecond(connection.send_oct_details.rate), {
      numeric: true,
    }),
    actionsColumn(close),
  ]);
</script>

{#snippet name(connection: ApiConnection)}
  <a href={manageHref('connections', connection.name)}>{connection.client_name}</a>
  {#if connection.ssl}<Badge tone="good">TLS</Badge>{/if}
  {#if connection.state === 'blocked'}<Badge tone="warn">{t('manage.connections.blocked')}</Badge>{/if}
{/snippet}
{#snippet close(connection: ApiConnection)}
  <Button
    variant="ghost"
    size="small"
    icon={Unplug}
    label={t('manage.connections.closeNamed', { name: connection.client_name })}
    onclick={() => closeConnection(connection)}
  />
{/snippet}

<ServerTable
  label={t('manage.section.connections')}
  {path}
  {columns}
  {actions}
  key={(connection) => [connection.name]}
  hint={t('manage.connections.hint')}
/>
