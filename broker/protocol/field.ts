import type { Text } from './byte-reader.ts';
import { AmqpError } from './error.ts';
import { type Field, MAX_TABLE_DEPTH, type Table } from './table.ts';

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

export type Json = string | number | boolean | null | Json[] | { [name: string]: Json };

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

/** Like `fieldKey`, for a table in any order. */
export function tableKey(table: Table): string {
  return sized([...table].map(([name, field]) => sized([name]) + fieldKey(field)).sort());
}

const sized = (parts: string[]): string => parts.map((part) => `${part.length}:${part}`).join('');

function bytesKey(bytes: Buffer): string {
  const text = bytes.toString();
  // No decoded text holds half a surrogate pair, so this form cannot equal any.
  return bytes.equals(Buffer.from(text)) ? text : `\ud800${bytes.toString('hex')}`;
}

/** The value as RabbitMQ's HTTP API shows it, without its wire type. */
export function fieldToJson(field: Field): Json {
  switch (field.type) {
    case 'S':
    case 'x':
      return field.value.toString();
    case 'l':
    case 'T':
      return Number(field.value);
    case 'D':
      return field.value.digits / 10 ** field.value.scale;
    case 'A':
      return field.value.map(fieldToJson);
    case 'F':
      return tableToJson(field.value);
    default:
      return field.value;
  }
}

export function tableToJson(table: Table): Record<string, Json> {
  return Object.fromEntries([...table].map(([name, field]) => [name, fieldToJson(field)]));
}

/** JSON can hold half of a surrogate pair, which UTF-8 cannot. */
function encodable(text: string): string {
  if (!/\p{Cs}/u.test(text)) return text;
  throw new AmqpError('PRECONDITION_FAILED', `${JSON.stringify(text.slice(0, 40))} holds half of a character`);
}

function fieldFromJson(value: unknown, depth: number): Field {
  if (typeof value === 'string') return textField(encodable(value));
  if (typeof value === 'boolean') return { type: 't', value };
  if (typeof value === 'number') {
    return Number.isInteger(value) && Math.abs(value) < 2 ** 63 ? longField(value) : { type: 'd', value };
  }
  if (typeof value !== 'object' || value === null) return { type: 'V', value: null };
  if (depth >= MAX_TABLE_DEPTH) {
    throw new AmqpError('PRECONDITION_FAILED', `values are nested deeper than the limit of ${MAX_TABLE_DEPTH}`);
  }
  if (Array.isArray(value)) return { type: 'A', value: value.map((item) => fieldFromJson(item, depth + 1)) };
  return { type: 'F', value: tableFromJson(value, depth) };
}

/** Types JSON as RabbitMQ's HTTP API does: a whole number becomes a 64-bit integer. What it returns can be encoded. */
export function tableFromJson(object: object, depth = 0): Table {
  const table = new Map<string, Field>();
  for (const [name, value] of Object.entries(object)) {
    if (Buffer.byteLength(encodable(name)) > 255) {
      throw new AmqpError('PRECONDITION_FAILED', `the name '${name.slice(0, 40)}...' is longer than 255 bytes`);
    }
    table.set(name, fieldFromJson(value, depth + 1));
  }
  return table;
}
