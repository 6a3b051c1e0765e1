<script lang="ts">
  import type { ApiQueue } from '#broker/contract';
  import { formatNumber, t } from '../../i18n/index.ts';
  import type { Column } from '../../ui/index.ts';
  import { deleteQueue } from '../actions.ts';
  import {
    actionsColumn,
    type ListProps,
    numberColumn,
    rateColumn,
    textColumn,
    vhostColumn,
    word,
  } from '../columns.ts';
  import Features from '../Features.svelte';
  import { objectHref } from '../links.ts';
  import RowActions from '../RowActions.svelte';
  import ServerTable from '../ServerTable.svelte';
  import { setAside } from './set-aside.ts';

  const list: ListProps<ApiQueue> = $props();

  const columns: Column<ApiQueue>[] = $derived([
    textColumn('name', 'name', (queue: ApiQueue) => queue.name, { cell: name }),
    vhostColumn(),
    textColumn('type', 'type', (queue: ApiQueue) => queue.type),
    { id: 'features', label: word('features'), cell: features },
    numberColumn('messages_ready', 'ready', (queue: ApiQueue) => queue.messages_ready),
    numberColumn('messages_unacknowledged', 'unacked', (queue: ApiQueue) => queue.messages_unacknowledged),
    numberColumn('consumers', 'consumers', (queue: ApiQueue) => queue.consumers),
    rateColumn('publish', 'inRate'),
    rateColumn('deliver_get', 'outRate'),
    actionsColumn(rowActions),
  ]);
</script>

{#snippet name(queue: ApiQueue)}<a href={objectHref('queue', queue.vhost, queue.name)}>{queue.name}</a>
  {#each setAside(queue) as [label, count] (label)}<div class="small warn truncate">
      {label} · {formatNumber(count)}
    </div>{/each}{/snippet}
{#snippet features(queue: ApiQueue)}<Features of={queue} />{/snippet}
{#snippet rowActions(queue: ApiQueue)}
  {#if !queue.exclusive}<RowActions name={queue.name} ondelete={() => deleteQueue(queue)} />{/if}
{/snippet}

<ServerTable
  label={t('manage.section.queues')}
  {...list}
  {columns}
  href={(queue: ApiQueue) => objectHref('queue', queue.vhost, queue.name)}
  key={(queue: ApiQueue) => [queue.vhost, queue.name]}
  hint={t('manage.queues.hint')}
/>
