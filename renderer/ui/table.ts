import type { Snippet } from 'svelte';

export interface Column<Row> {
  id: string;
  label: string;
  /** The column sorts and filters by this, and shows it unless it has a `cell`. */
  value?: (row: Row) => string | number;
  /** Makes the value a link. */
  href?: (row: Row) => string;
  /** It is told the column's id, so that one snippet can serve several. */
  cell?: Snippet<[row: Row, id: string]>;
  numeric?: boolean;
  mono?: boolean;
  hideLabel?: boolean;
}

export interface Sort {
  id: string;
  descending: boolean;
}

const collator = new Intl.Collator(undefined, { numeric: true });

export function filterRows<Row>(rows: readonly Row[], columns: readonly Column<Row>[], filter: string): readonly Row[] {
  const wanted = filter.trim().toLowerCase();
  if (wanted === '') return rows;
  const searched = columns.filter((column) => !column.numeric);
  return rows.filter((row) => searched.some(({ value }) => value && String(value(row)).toLowerCase().includes(wanted)));
}

export function sortRows<Row>(rows: readonly Row[], columns: readonly Column<Row>[], sort?: Sort): readonly Row[] {
  const value = columns.find((column) => column.id === sort?.id)?.value;
  if (!sort || !value) return rows;
  const direction = sort.descending ? -1 : 1;
  return rows.toSorted((first, second) => {
    const [a, b] = [value(first), value(second)];
    return (
      direction * (typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b)))
    );
  });
}
