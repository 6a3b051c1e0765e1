import { ByteReader, type Text } from './byte-reader.ts';
import { ByteWriter } from './byte-writer.ts';
import { Refusal } from './refusal.ts';

/** Real headers nest two or three deep; the limit keeps every recursive walk off the end of the stack. */
export const MAX_TABLE_DEPTH = 64;

type NumberType = 'b' | 'B' | 's' | 'u' | 'I' | 'i' | 'f' | 'd';

/** A value with its wire type, in RabbitMQ's dialect of type letters. */
export type Field =
  | { type: NumberType; value: number }
  | { type: 'l' | 'T'; value: bigint }
  | { type: 't'; value: boolean }
  | { type: 'D'; value: { scale: number; digits: number } }
  | { type: 'S'; value: Text }
  | { type: 'x'; value: Buffer }
  | { type: 'A'; value: Field[] }
  | { type: 'F'; value: Table }
  | { type: 'V'; value: null };

export type Table = ReadonlyMap<string, Field>;

export const EMPTY_TABLE: Table = new Map();

const NUMBERS = {
  b: { size: 1, read: 'readInt8', write: 'writeInt8' },
  B: { size: 1, read: 'readUInt8', write: 'writeUInt8' },
  s: { size: 2, read: 'readInt16BE', write: 'writeInt16BE' },
  u: { size: 2, read: 'readUInt16BE', write: 'writeUInt16BE' },
  I: { size: 4, read: 'readInt32BE', write: 'writeInt32BE' },
  i: { size: 4, read: 'readUInt32BE', write: 'writeUInt32BE' },
  f: { size: 4, read: 'readFloatBE', write: 'writeFloatBE' },
  d: { size: 8, read: 'readDoubleBE', write: 'writeDoubleBE' },
} as const;

/** The size of a value, for each type that has but one. */
export const FIXED_SIZES: Partial<Record<string, number>> = {
  ...Object.fromEntries(Object.entries(NUMBERS).map(([type, { size }]) => [type, size])),
  ...{ t: 1, l: 8, L: 8, T: 8, D: 5, V: 0 },
};

export const unknownType = (code: number): Refusal =>
  new Refusal('FRAME_ERROR', `unknown field type ${code} in a table`);

/** A reader for the inside of a table or an array. */
export function nested(reader: ByteReader, depth: number): ByteReader {
  if (depth >= MAX_TABLE_DEPTH) {
    throw new Refusal('FRAME_ERROR', `tables and arrays are nested deeper than the limit of ${MAX_TABLE_DEPTH}`);
  }
  return reader.section(reader.u32());
}

export function readField(reader: ByteReader, depth: number): Field {
  const type = String.fromCharCode(reader.u8());
  switch (type) {
    case 'S':
      return { type, value: reader.text(reader.u32()) };
    case 't':
      return { type, value: reader.u8() !== 0 };
    case 'l':
    case 'L': // The specification's own letter for a signed 64-bit integer.
      return { type: 'l', value: reader.bytes.readBigInt64BE(reader.skip(8)) };
    case 'T':
      return { type, value: reader.bytes.readBigUInt64BE(reader.skip(8)) };
    case 'D':
      return { type, value: { scale: reader.u8(), digits: reader.u32() } };
    case 'x':
      return { type, value: reader.binary(reader.u32()) };
    case 'F':
      return { type, value: readTable(reader, depth) };
    case 'V':
      return { type, value: null };
    case 'A': {
      const value: Field[] = [];
      const items = nested(reader, depth);
      while (!items.done) value.push(readField(items, depth + 1));
      return { type, value };
    }
  }
  if (!(type in NUMBERS)) throw unknownType(type.charCodeAt(0));
  const { size, read } = NUMBERS[type as NumberType];
  return { type: type as NumberType, value: reader.bytes[read](reader.skip(size)) };
}

/** Reads the entries of a table that has no leading size. Of two with one name the first counts, as in RabbitMQ. */
export function readEntries(reader: ByteReader, depth = 0): Table {
  if (reader.position === reader.end) return EMPTY_TABLE;
  const table = new Map<string, Field>();
  while (!reader.done) {
    const name = reader.shortText();
    const field = readField(reader, depth + 1);
    // One character for each byte of a name that is not UTF-8, so that it still fits when written back.
    const key = typeof name === 'string' ? name : name.toString('ascii');
    if (!table.has(key)) table.set(key, field);
  }
  return table;
}

export function readTable(reader: ByteReader, depth = 0): Table {
  return readEntries(nested(reader, depth), depth);
}

export function writeField(writer: ByteWriter, field: Field): void {
  writer.u8(field.type.charCodeAt(0));
  switch (field.type) {
    case 'S':
    case 'x':
      return writer.longText(field.value);
    case 't':
      return writer.u8(Number(field.value));
    case 'l':
    case 'T':
      writer.u32(Number(BigInt.asUintN(32, field.value >> 32n)));
      return writer.u32(Number(BigInt.asUintN(32, field.value)));
    case 'D':
      writer.u8(field.value.scale);
      return writer.u32(field.value.digits);
    case 'F':
      return writeTable(writer, field.value);
    case 'V':
      return;
    case 'A': {
      const at = writer.reserve(4);
      for (const item of field.value) writeField(writer, item);
      return writer.setSize(at);
    }
    default: {
      const { size, write } = NUMBERS[field.type];
      const at = writer.reserve(size);
      writer.bytes[write](field.value, at);
    }
  }
}

export function writeTable(writer: ByteWriter, table: Table): void {
  const at = writer.reserve(4);
  for (const [name, field] of table) {
    writer.shortText(name);
    writeField(writer, field);
  }
  writer.setSize(at);
}

export function encodeTable(table: Table): Buffer {
  const writer = new ByteWriter();
  writeTable(writer, table);
  return writer.view();
}

export function decodeTable(bytes: Buffer): Table {
  return readTable(new ByteReader(bytes));
}
