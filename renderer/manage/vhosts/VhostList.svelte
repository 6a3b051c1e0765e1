<script lang="ts">
  import type { ApiVhost } from '#broker/contract';
  import type { Snippet } from 'svelte';
  import { session, urlOf } from '../../api/index.ts';
  import { t } from '../../i18n/index.ts';
  import { Badge, type Column } from '../../ui/index.ts';
  import { deleteVhost } from '../actions.ts';
  import { actionsColumn, numberColumn, rateColumn, textColumn, word } from '../columns.ts';
  import { manageHref } from '../links.ts';
  import RowActions from '../RowActions.svelte';
  import ServerTable from '../ServerTable.svelte';
  import VhostForm from './VhostForm.svelte';

  interface Props {
    actions?: Snippet;
  }

  const { actions }: Props = $props();
  const { isAdministrator } = $derived(session);

  let editing = $state.raw<ApiVhost>();
  const columns: Column<ApiVhost>[] = $derived([
    textColumn('name', 'name', (vhost: ApiVhost) => vhost.name, { cell: name }),
    textColumn('description', 'description', (vhost: ApiVhost) => vhost.description),
    numberColumn('messages_ready', 'ready', (vhost: ApiVhost) => vhost.messages_ready),
    numberColumn('messages_unacknowledged', 'unacked', (vhost: ApiVhost) => vhost.messages_unacknowledged),
    rateColumn('publish', 'inRate'),
    rateColumn('deliver_get', 'outRate'),
    ...(isAdministrator ? [actionsColumn(rowActions)] : []),
  ]);
</script>

{#snippet name(vhost: ApiVhost)}
  {#if isAdministrator}<a href={manageHref('vhosts', vhost.name)}>{vhost.name}</a>{:else}{vhost.name}{/if}
  {#if vhost.tracing}<Badge tone="warn">{word('firehose')}</Badge>{/if}
{/snippet}
{#snippet rowActions(vhost: ApiVhost)}<RowActions
    name={vhost.name}
    onedit={() => (editing = vhost)}
    ondelete={() => deleteVhost(vhost)}
  />{/snippet}

<ServerTable
  label={t('manage.section.vhosts')}
  url={urlOf('GET /vhosts')}
  {columns}
  {actions}
  href={isAdministrator ? (vhost: ApiVhost) => manageHref('vhosts', vhost.name) : undefined}
  key={(vhost: ApiVhost) => [vhost.name]}
  hint={t('manage.vhosts.hint')}
/>
{#if editing}<VhostForm vhost={editing} onclose={() => (editing = undefined)} />{/if}
