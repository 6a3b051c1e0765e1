<script lang="ts" generics="Row">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import type { Snippet } from 'svelte';
  import { formatNumber, t } from '../i18n/index.ts';
  import Pager from './Pager.svelte';
  import { filterRows, sortRows, type Column, type Sort } from './table.ts';

  interface Props {
    label: string;
    rows: readonly Row[];
    columns: readonly Column<Row>[];
    /** Rows that never change need none. */
    key?: (row: Row) => string | number;
    filterable?: boolean;
    filter?: string;
    sort?: Sort;
    page?: number;
    pageSize?: number;
    /** If this is set, the server filters, sorts and pages, and `rows` is one page that is shown as it is. */
    total?: number;
    /** This serves only the mouse, so give the keyboard a link or button in a cell too. */
    onrowclick?: (row: Row) => void;
    isSelected?: (row: Row) => boolean;
    actions?: Snippet;
    empty?: Snippet;
  }

  let {
    label,
    rows,
    columns,
    key,
    filterable = true,
    filter = $bindable(''),
    sort = $bindable(),
    page = $bindable(0),
    pageSize = 50,
    total,
    onrowclick,
    isSelected,
    actions,
    empty,
  }: Props = $props();

  const matching = $derived(total === undefined ? sortRows(filterRows(rows, columns, filter), columns, sort) : rows);
  const count = $derived(total ?? matching.length);
  const shownPage = $derived(Math.max(0, Math.min(page, Math.ceil(count / pageSize) - 1)));
  const shown = $derived(total === undefined ? matching.slice(shownPage * pageSize, (shownPage + 1) * pageSize) : rows);

  function sortBy(column: Column<Row>): void {
    sort = { id: column.id, descending: sort?.id === column.id ? !sort.descending : Boolean(column.numeric) };
    page = 0;
  }

  function text(value: string | number | undefined): string {
    return typeof value === 'number' ? formatNumber(value) : (value ?? '');
  }

  function clickRow(event: MouseEvent, row: Row): void {
    // A click that ends a selection of text is not meant for the row.
    if (!(event.target as Element).closest('a, button, input') && getSelection()?.isCollapsed !== false)
      onrowclick?.(row);
  }
</script>

<div class="stack">
  {#if filterable || actions}
    <div class="row wrap">
      {#if filterable}
        <input
          type="search"
          aria-label="{t('ui.filter')}: {label}"
          placeholder={t('ui.filter')}
          bind:value={filter}
          oninput={() => (page = 0)}
        />
      {/if}
      <span class="grow"></span>
      {@render actions?.()}
    </div>
  {/if}
  <div class="frame">
    {#if shown.length > 0}
      <table aria-label={label}>
        <thead>
          <tr>
            {#each columns as column (column.id)}
              {const order = $derived(
                sort?.id === column.id ? (sort.descending ? 'descending' : 'ascending') : undefined,
              )}
              <th class={{ numeric: column.numeric }} scope="col" aria-sort={order}>
                {#if column.value}
                  <button type="button" onclick={() => sortBy(column)}>
                    {column.label}
                    {#if order === 'descending'}<ArrowDown size={12} />{:else if order}<ArrowUp size={12} />{/if}
                  </button>
                {:else}
                  <span class={{ 'visually-hidden': column.hideLabel }}>{column.label}</span>
                {/if}
              </th>
            {/each}
          </tr>
        </thead>
        <tbody>
          {#each shown as row (key ? key(row) : row)}
            <tr
              class={{ clickable: onrowclick, selected: isSelected?.(row) }}
              onclick={(event) => clickRow(event, row)}
            >
              {#each columns as column (column.id)}
                <td class={{ numeric: column.numeric, mono: column.mono }}>
                  {#if column.cell}
                    {@render column.cell(row, column.id)}
                  {:else if column.href}
                    <a href={column.href(row)}>{text(column.value?.(row))}</a>
                  {:else}{text(column.value?.(row))}{/if}
                </td>
              {/each}
            </tr>
          {/each}
        </tbody>
      </table>
    {:else if empty && filter === ''}
      {@render empty()}
    {:else}
      <p class="muted nothing">{t(filter === '' ? 'ui.none' : 'ui.noMatch')}</p>
    {/if}
  </div>
  <Pager bind:page={() => shownPage, (next) => (page = next)} {pageSize} total={count} />
</div>

<style>
  input {
    width: 240px;
  }
  .frame {
    position: relative;
    overflow-x: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--surface);
  }
  table {
    width: 100%;
    font-size: 13px;
  }
  th,
  td {
    padding: 7px 12px;
  }
  th {
    color: var(--muted);
    font-size: 12px;
    font-weight: 560;
    white-space: nowrap;
  }
  th button {
    display: inline-flex;
    align-items: center;
    gap: 3px;
    padding: 0;
    border: 0;
    background: none;
  }
  th button:hover {
    text-decoration: underline;
  }
  th[aria-sort] {
    color: var(--text);
  }
  td {
    max-width: 340px;
    border-top: 1px solid var(--border);
    overflow-wrap: break-word;
  }
  /* The monospaced font sits higher on its line. */
  td.mono {
    padding-block: 8px 6px;
  }
  .numeric {
    text-align: right;
    white-space: nowrap;
  }
  .clickable {
    cursor: pointer;
  }
  tbody tr:hover {
    background: var(--page);
  }
  tbody tr.selected {
    background: var(--accent-soft);
  }
  .nothing {
    padding: 20px;
    text-align: center;
  }
</style>
