import { isTagged, type Json, type JsonTable, readValue, type Value } from '#broker/contract';

export type Scalar = Exclude<Value, { type: 'array' | 'table' }>;

/** How one language writes each kind of AMQP field. */
export interface FieldWriter {
  /** `isNamed` is true when the scene names the type, as in `{ "!": "long", "value": 1 }`. */
  scalar: (value: Scalar, isNamed: boolean) => string;
  array: (items: string[]) => string;
  table: (entries: [name: string, value: string][], source: JsonTable) => string;
}

export function writeField(json: Json, write: FieldWriter): string {
  const field = readValue(json);
  if (field.type === 'array') return write.array(field.value.map((item) => writeField(item, write)));
  return field.type === 'table' ? writeTable(field.value, write) : write.scalar(field, isTagged(json));
}

export function writeTable(table: JsonTable, write: FieldWriter): string {
  return write.table(
    Object.entries(table).map(([name, inner]) => [name, writeField(inner, write)]),
    table,
  );
}
