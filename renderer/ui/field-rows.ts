import type { Json } from '#broker/contract';
import { t } from '../i18n/index.ts';

export const FIELD_TYPES = ['string', 'number', 'boolean', 'json'] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

/** One header or argument as it is typed. */
export interface FieldRow {
  name: string;
  type: FieldType;
  text: string;
}

/** An argument that a form offers by name. */
export interface KnownField {
  name: string;
  type: FieldType;
  help: string;
  unit?: string;
  choices?: readonly string[];
}

export function toRows(table: Readonly<Record<string, unknown>> = {}): FieldRow[] {
  return Object.entries(table).map(([name, value]) => {
    if (typeof value === 'string') return { name, type: 'string', text: value };
    const type = typeof value === 'number' ? 'number' : typeof value === 'boolean' ? 'boolean' : 'json';
    return { name, type, text: JSON.stringify(value) };
  });
}

function valueOf({ name, type, text }: FieldRow): Json {
  if (type === 'string') return text;
  if (type === 'boolean') return text === 'true';
  if (type === 'number') {
    if (text.trim() === '' || !Number.isFinite(Number(text))) throw new Error(t('ui.fields.invalid.number', { name }));
    return Number(text);
  }
  try {
    return JSON.parse(text) as Json;
  } catch (cause) {
    throw new Error(t('ui.fields.invalid.json', { name }), { cause });
  }
}

/** The rows as a JSON table. Blank rows are left out; a wrong one throws an error that names it. */
export function toTable(rows: readonly FieldRow[]): Record<string, Json> {
  const table = new Map<string, Json>();
  for (const row of rows) {
    if (row.name === '' && row.text === '') continue;
    if (row.name === '') throw new Error(t('ui.fields.invalid.unnamed'));
    if (table.has(row.name)) throw new Error(t('ui.fields.invalid.twice', { name: row.name }));
    table.set(row.name, valueOf(row));
  }
  return Object.fromEntries(table);
}
