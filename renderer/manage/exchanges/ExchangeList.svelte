<script lang="ts">
  import type { ApiExchange } from '#broker/contract';
  import { isBuiltInExchange } from '../../canvas/graph/graph.ts';
  import { t } from '../../i18n/index.ts';
  import type { Column } from '../../ui/index.ts';
  import { deleteExchange } from '../actions.ts';
  import { actionsColumn, type ListProps, rateColumn, textColumn, vhostColumn, word } from '../columns.ts';
  import Features from '../Features.svelte';
  import { objectHref, objectLabel } from '../links.ts';
  import RowActions from '../RowActions.svelte';
  import ServerTable from '../ServerTable.svelte';

  const list: ListProps<ApiExchange> = $props();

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
  {...list}
  {columns}
  href={(exchange: ApiExchange) => objectHref('exchange', exchange.vhost, exchange.name)}
  key={(exchange: ApiExchange) => [exchange.vhost, exchange.name]}
  hint={t('manage.exchanges.hint')}
/>
