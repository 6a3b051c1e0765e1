import type { MessageStat, MessageStats } from '#broker/contract';
import type { Snippet } from 'svelte';
import type { Url } from '../api/index.ts';
import { t, type TextKey } from '../i18n/index.ts';
import type { Column } from '../ui/index.ts';

/** The page that shows a list decides these, and the list hands them on to its `ServerTable`. */
export interface ListProps<Row> {
  url: Url<Row[]>;
  embedded?: boolean;
  actions?: Snippet;
}

type Word = TextKey extends infer Key ? (Key extends `manage.word.${infer Name}` ? Name : never) : never;

/** A field has the same name in a table's heading, a detail page and a form. */
export function word(name: Word): string {
  return t(`manage.word.${name}`);
}

/** `field` is the API's name for what the column sorts by. */
export function textColumn<Row>(
  field: string,
  name: Word,
  value: (row: Row) => string,
  more?: Partial<Column<Row>>,
): Column<Row> {
  return { id: field, label: word(name), value, ...more };
}

export function numberColumn<Row>(field: string, name: Word, value: (row: Row) => number | undefined): Column<Row> {
  return { id: field, label: word(name), value: (row) => value(row) ?? 0, numeric: true };
}

export function rateColumn<Row extends { message_stats: MessageStats }>(counter: MessageStat, name: Word): Column<Row> {
  const details = `${counter}_details` as const;
  return numberColumn(`message_stats.${details}.rate`, name, (row) => row.message_stats[details]?.rate);
}

export function vhostColumn<Row extends { vhost: string }>(): Column<Row> {
  return textColumn('vhost', 'vhost', (row) => row.vhost);
}

export function actionsColumn<Row>(cell: Column<Row>['cell']): Column<Row> {
  return { id: 'actions', label: word('actions'), hideLabel: true, numeric: true, cell };
}

export function yesNo(value: boolean): string {
  return t(value ? 'ui.yes' : 'ui.no');
}
