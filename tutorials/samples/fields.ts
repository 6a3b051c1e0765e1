import type { Field, Table } from '../contract/index.ts';

/** How one language writes each kind of AMQP field. */
export interface FieldWriter {
  plain: (value: string | number | boolean | null) => string;
  /** A number whose wire type was named, as in `{ "!": "double", "value": 1 }`. */
  typed: (type: string, value: number) => string;
  array: (items: string[]) => string;
  table: (entries: [name: string, value: string][], source: Table) => string;
}

export function writeField(value: Field, write: FieldWriter): string {
  if (typeof value !== 'object' || value === null) return write.plain(value);
  if (Array.isArray(value)) return write.array(value.map((item) => writeField(item, write)));
  if (typeof value['!'] === 'string' && typeof value.value === 'number') return write.typed(value['!'], value.value);
  return write.table(
    Object.entries(value).map(([name, inner]) => [name, writeField(inner, write)]),
    value,
  );
}
