import { isUtf8 } from 'node:buffer';
import {
  fitsType,
  type IntegerType,
  type Json,
  type JsonTable,
  readValue,
  ValueError,
  writeValue,
} from './json/value.ts';
import type { Text } from './byte-reader.ts';
import { badRequest } from './refusal.ts';
import { type Field, MAX_TABLE_DEPTH, type Table } from './table.ts';

export type { Json };

const LETTERS = {
  byte: 'b',
  unsignedbyte: 'B',
  short: 's',
  unsignedshort: 'u',
  int: 'I',
  unsignedint: 'i',
} as const satisfies Partial<Record<IntegerType, Field['type']>>;

/** Returns the integer as a field of a type narrower than a long, if that is such a type and it fits. */
export function narrowed(value: bigint, type: Field['type']): Field | undefined {
  const name = (Object.keys(LETTERS) as (keyof typeof LETTERS)[]).find((known) => LETTERS[known] === type);
  return name && fitsType(name, value) ? { type: LETTERS[name], value: Number(value) } : undefined;
}

const textOfBytes = (bytes: Buffer): Text => (isUtf8(bytes) ? bytes.toString() : bytes);

export function textToJson(text: Text): Json {
  return typeof text === 'string' ? text : writeValue({ type: 'bytestring', value: text.toString('base64') });
}

/** Returns the field in the exact form that `json/value.ts` describes. */
export function fieldToJson(field: Field): Json {
  switch (field.type) {
    case 'S':
      return textToJson(field.value);
    case 'x':
      return writeValue({ type: 'bytes', value: field.value.toString('base64') });
    case 'l':
      return writeValue({ type: 'long', value: field.value });
    case 'T':
      return writeValue({ type: 'timestamp', value: field.value });
    case 'f':
      return writeValue({ type: 'float', value: field.value });
    case 'd':
      return writeValue({ type: 'double', value: field.value });
    case 'D':
      return writeValue({ type: 'decimal', value: field.value });
    case 'A':
      return field.value.map(fieldToJson);
    case 'F':
      return writeValue({ type: 'table', value: tableToJson(field.value) });
    default:
      return field.value;
  }
}

export function tableToJson(table: Table): JsonTable {
  return Object.fromEntries([...table].map(([name, field]) => [name, fieldToJson(field)]));
}

/** JSON can hold half of a surrogate pair, which UTF-8 cannot. */
function encodable(text: string): string {
  if (!/\p{Cs}/u.test(text)) return text;
  throw badRequest(`${JSON.stringify(text.slice(0, 40))} holds half of a character`);
}

function fieldFromJson(json: Json, depth: number): Field {
  const { type, value } = readValue(json);
  switch (type) {
    case 'string':
      return { type: 'S', value: encodable(value) };
    case 'bytestring':
      return { type: 'S', value: textOfBytes(Buffer.from(value, 'base64')) };
    case 'bytes':
      return { type: 'x', value: Buffer.from(value, 'base64') };
    case 'boolean':
      return { type: 't', value };
    case 'void':
      return { type: 'V', value };
    case 'long':
      return { type: 'l', value };
    case 'timestamp':
      return { type: 'T', value };
    case 'float':
      return { type: 'f', value };
    case 'double':
      return { type: 'd', value };
    case 'decimal':
      return { type: 'D', value };
    case 'array':
    case 'table':
      if (depth >= MAX_TABLE_DEPTH) throw badRequest(`values are nested deeper than the limit of ${MAX_TABLE_DEPTH}`);
      return type === 'array'
        ? { type: 'A', value: value.map((item) => fieldFromJson(item, depth + 1)) }
        : { type: 'F', value: tableFromJson(value, depth) };
    default:
      return { type: LETTERS[type], value: Number(value) };
  }
}

/** The reverse of `tableToJson`. What it returns can be encoded. */
export function tableFromJson(object: object, depth = 0): Table {
  const table = new Map<string, Field>();
  for (const [name, json] of Object.entries(object as JsonTable)) {
    if (Buffer.byteLength(encodable(name)) > 255) {
      throw badRequest(`the name '${name.slice(0, 40)}...' is longer than 255 bytes`);
    }
    try {
      table.set(name, fieldFromJson(json, depth + 1));
    } catch (error) {
      throw error instanceof ValueError ? badRequest(`'${name}': ${error.message}`) : error;
    }
  }
  return table;
}
