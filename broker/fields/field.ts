import type { Text } from './byte-reader.ts';
import type { Field, Table } from './table.ts';

/** RabbitMQ's names for the wire types, as its replies print them. */
export const TYPE_NAMES: Record<Field['type'], string> = {
  b: 'byte',
  B: 'unsignedbyte',
  s: 'short',
  u: 'unsignedshort',
  I: 'signedint',
  i: 'unsignedint',
  l: 'long',
  f: 'float',
  d: 'double',
  D: 'decimal',
  t: 'bool',
  S: 'longstr',
  x: 'binary',
  T: 'timestamp',
  A: 'array',
  F: 'table',
  V: 'void',
};

export const textField = (value: Text): Field => ({ type: 'S', value });
export const longField = (value: number): Field => ({ type: 'l', value: BigInt(value) });

/** The value of an integer of any width. */
export function integerOf(field: Field | undefined): number | undefined {
  return field && 'bBsuIil'.includes(field.type) ? Number(field.value) : undefined;
}

export function textOf(field: Field | undefined): string | undefined {
  return field?.type === 'S' ? field.value.toString() : undefined;
}

/**
 * A string that is equal for values which RabbitMQ holds equal. It compares values, not wire types: integers of
 * any width are alike, and so are text and its bytes, but 1 is neither 1.0 nor "1".
 */
export function fieldKey(field: Field): string {
  switch (field.type) {
    case 'S':
    case 'x':
      return `s${typeof field.value === 'string' ? field.value : bytesKey(field.value)}`;
    case 'f':
    case 'd':
      return `f${field.value}`;
    case 'D':
      return `D${field.value.digits}e${field.value.scale}`;
    case 'A':
      return `A${sized(field.value.map(fieldKey))}`;
    case 'F':
      return `F${tableKey(field.value)}`;
    default:
      return String(field.value);
  }
}

/** The order of the entries makes no difference. */
export function tableKey(table: Table): string {
  return sized([...table].map(([name, field]) => sized([name]) + fieldKey(field)).sort());
}

const sized = (parts: string[]): string => parts.map((part) => `${part.length}:${part}`).join('');

function bytesKey(bytes: Buffer): string {
  const text = bytes.toString();
  // No decoded text holds half a surrogate pair, so this form cannot equal any.
  return bytes.equals(Buffer.from(text)) ? text : `\ud800${bytes.toString('hex')}`;
}
