<script lang="ts" generics="Row">
  import type { Page } from '#broker/contract';
  import type { Snippet } from 'svelte';
  import { HttpError, loadPage, type Url } from '../api/index.ts';
  import { t } from '../i18n/index.ts';
  import { EmptyState, Notice, Table, type Column, type Sort } from '../ui/index.ts';
  import { live } from './live-data.svelte.ts';

  /** Shows a list of the management API. The broker filters, sorts and pages it, so its length does not matter here. */
  interface Props {
    label: string;
    url: Url<Row[]>;
    columns: Column<Row>[];
    key: (row: Row) => string[];
    /** A click anywhere in a row opens this page. */
    href?: (row: Row) => string;
    /** An empty list says this, to tell the user what to do next. */
    hint: string;
    /** Within a detail page, the list has a heading, and a filter only when it is long. */
    embedded?: boolean;
    actions?: Snippet;
  }

  const { label, url, columns, key, href, hint, embedded = false, actions }: Props = $props();

  let filter = $state('');
  let sort = $state<Sort>();
  let page = $state(0);
  const pageSize = $derived(embedded ? 10 : 50);

  async function loadRows(): Promise<Page<Row>> {
    const query = {
      page: page + 1,
      page_size: pageSize,
      name: filter.trim(),
      sort: sort?.id,
      sort_reverse: sort?.descending,
    };
    try {
      return await loadPage(url, query);
    } catch (error) {
      // The list has shrunk from under this page.
      if (error instanceof HttpError && error.status === 400) page = 0;
      throw error;
    }
  }

  const list = live(loadRows);
</script>

<section class="stack" aria-label={label}>
  {#if embedded}
    <div class="row">
      <h2 class="grow">{label}</h2>
      {@render actions?.()}
    </div>
  {/if}
  {#if list.error}<Notice tone="bad">{list.error}</Notice>{/if}
  {#if list.value}
    <Table
      {label}
      {columns}
      {pageSize}
      rows={list.value.items}
      total={list.value.filtered_count}
      key={(row) => JSON.stringify(key(row))}
      filterable={!embedded || list.value.total_count > pageSize || filter !== ''}
      actions={embedded ? undefined : actions}
      onrowclick={href && ((row) => location.assign(href(row)))}
      bind:filter
      bind:sort
      bind:page
    >
      {#snippet empty()}
        {#if embedded}<p class="muted hint">{hint}</p>{:else}<EmptyState
            title={t('manage.nothingYet')}
            body={hint}
          />{/if}
      {/snippet}
    </Table>
  {/if}
</section>

<style>
  .hint {
    padding: 12px 14px;
  }
</style>
