import { type Pair, string, stringOf, toField, toValue } from '../../fields/amqp10/index.ts';
import type { Field, Table } from '../../fields/index.ts';

/** A pair whose key is no short text, or whose value has no counterpart in a table, is left out. */
export function tableOf(pairs: Pair[]): Table {
  const table = new Map<string, Field>();
  for (const [key, value] of pairs) {
    const [name, field] = [stringOf(key), toField(value)];
    if (name !== undefined && field && Buffer.byteLength(name) <= 255) table.set(name, field);
  }
  return table;
}

export function pairsOf(table: Table): Pair[] {
  return [...table].flatMap(([name, field]): Pair[] => {
    const value = toValue(field);
    return value ? [[string(name), value]] : [];
  });
}
