<script lang="ts">
  import type { ApiExchange } from '#broker/contract';
  import type { Snippet } from 'svelte';
  import type { Url } from '../../api/index.ts';
  import { isBuiltInExchange } from '../../canvas/graph/graph.ts';
  import { t } from '../../i18n/index.ts';
  import type { Column } from '../../ui/index.ts';
  import { deleteExchange } from '../actions.ts';
  import { actionsColumn, rateColumn, textColumn, vhostColumn, word } from '../columns.ts';
  import Features from '../Features.svelte';
  import { objectHref, objectLabel } from '../links.ts';
  import RowActions from '../RowActions.svelte';
  import ServerTable from '../ServerTable.svelte';

  interface Props {
    url: Url<ApiExchange[]>;
    actions?: Snippet;
  }

  const { url, actions }: Props = $props();

  const columns: Column<ApiExchange>[] = $derived([
    textColumn('name', 'name', (exchange: ApiExchange) => exchange.name, { cell: name }),
    vhostColumn(),
    textColumn('type', 'type', (exchange: ApiExchange) => exchange.type),
    { id: 'features', label: word('features'), cell: features },
    rateColumn('publish_in', 'inRate'),
    rateColumn('publish_out', 'outRate'),
    actionsColumn(rowActions),
  ]);
</script>

{#snippet name(exchange: ApiExchange)}<a href={objectHref('exchange', exchange.vhost, exchange.name)}>
    {objectLabel(exchange.name)}
  </a>{/snippet}
{#snippet features(exchange: ApiExchange)}<Features of={exchange} />{/snippet}
{#snippet rowActions(exchange: ApiExchange)}
  {#if !isBuiltInExchange(exchange.name)}<RowActions
      name={exchange.name}
      ondelete={() => deleteExchange(exchange)}
    />{/if}
{/snippet}

<ServerTable
  label={t('manage.section.exchanges')}
  {url}
  {columns}
  {actions}
  href={(exchange: ApiExchange) => objectHref('exchange', exchange.vhost, exchange.name)}
  key={(exchange: ApiExchange) => [exchange.vhost, exchange.name]}
  hint={t('manage.exchanges.hint')}
/>
