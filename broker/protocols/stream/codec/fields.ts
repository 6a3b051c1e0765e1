import { type ByteReader, type ByteWriter, Refusal } from '../../../fields/index.ts';
import { type CommandName, COMMANDS, RESPONSE } from './commands.ts';

/** A command's list or map has at most so many items, since each may be a stream to look up or to make. */
export const MOST_ITEMS = 10_000;
/** A text or a run of bytes with this length is null, which is read as empty. */
export const NULL_TEXT = 0xffff;
const NULL_BYTES = 0xffffffff;

const POSITIONS = [undefined, 'first', 'last', 'next'] as const;
export const AT_OFFSET = 4;
const AT_TIME = 5;

export type Position = (typeof POSITIONS)[number] | { offset: number } | { time: number };

interface Kind<T> {
  read(reader: ByteReader): T;
  write(writer: ByteWriter, value: T): void;
  /** A response that refuses has this for each field after its code. */
  none: T;
}

const kind = <T>(none: T, read: Kind<T>['read'], write: Kind<T>['write']): Kind<T> => ({ none, read, write });

const u8 = kind(
  0,
  (reader) => reader.u8(),
  (writer, value) => writer.u8(value),
);
const u16 = kind(
  0,
  (reader) => reader.u16(),
  (writer, value) => writer.u16(value),
);
const u32 = kind(
  0,
  (reader) => reader.u32(),
  (writer, value) => writer.u32(value),
);

const u64 = kind(
  0n,
  (reader) => reader.bytes.readBigUInt64BE(reader.skip(8)),
  (writer, value) => {
    const at = writer.reserve(8);
    writer.words.setBigUint64(at, value);
  },
);

const i64 = kind(
  0,
  (reader) => Number(BigInt.asIntN(64, u64.read(reader))),
  (writer, value) => u64.write(writer, BigInt(value)),
);

const text = kind(
  '',
  (reader) => {
    const size = reader.u16();
    return size === NULL_TEXT ? '' : reader.text(size).toString();
  },
  (writer, value) => {
    // A name that was not UTF-8 grows when it is sent back.
    const bytes = Buffer.from(value).subarray(0, 0x7fff);
    writer.u16(bytes.length);
    writer.append(bytes);
  },
);

const bytes = kind<Buffer>(
  Buffer.alloc(0),
  (reader) => {
    const size = reader.u32();
    return reader.binary(size === NULL_BYTES ? 0 : size);
  },
  (writer, value) => writer.longText(value),
);

const position = kind<Position>(
  undefined,
  (reader) => {
    const type = reader.u16();
    if (type === AT_OFFSET) return { offset: Number(u64.read(reader)) };
    if (type === AT_TIME) return { time: i64.read(reader) };
    if (type > AT_TIME) throw new Refusal('FRAME_ERROR', `there is no offset type ${type}`);
    return POSITIONS[type];
  },
  (writer, value) => {
    if (typeof value !== 'object') return writer.u16(POSITIONS.indexOf(value));
    writer.u16('offset' in value ? AT_OFFSET : AT_TIME);
    i64.write(writer, 'offset' in value ? value.offset : value.time);
  },
);

/** Clients leave out a last list that would be empty, count and all. */
function listOf<T>(item: Kind<T>): Kind<T[]> {
  return kind<T[]>(
    [],
    (reader) => {
      const count = reader.done ? 0 : reader.u32();
      if (count > MOST_ITEMS) throw new Refusal('FRAME_ERROR', `a list has more than the limit of ${MOST_ITEMS} items`);
      return Array.from({ length: count }, () => item.read(reader));
    },
    (writer, items) => {
      writer.u32(items.length);
      for (const one of items) item.write(writer, one);
    },
  );
}

function tuple<T extends unknown[]>(...parts: { [Place in keyof T]: Kind<T[Place]> }): Kind<T> {
  return kind(
    parts.map(({ none }) => none) as T,
    (reader) => parts.map((part) => part.read(reader)) as T,
    (writer, values) => parts.forEach((part, place) => part.write(writer, values[place])),
  );
}

function mapOf<T>(value: Kind<T>): Kind<ReadonlyMap<string, T>> {
  const pairs = listOf(tuple(text, value));
  return kind<ReadonlyMap<string, T>>(
    new Map(),
    (reader) => new Map(pairs.read(reader)),
    (writer, map) => pairs.write(writer, [...map]),
  );
}

export const KINDS = {
  u8,
  u16,
  u32,
  u64,
  code: u16,
  text,
  bytes,
  position,
  texts: listOf(text),
  map: mapOf(text),
  figures: mapOf(i64),
  versions: listOf(tuple<[key: number, lowest: number, highest: number]>(u16, u16, u16)),
  brokers: listOf(tuple<[reference: number, host: string, port: number]>(u16, text, u32)),
  leaders: mapOf(tuple<[code: number, leader: number, replicas: number[]]>(u16, u16, listOf(u16))),
};

export type Layout = Readonly<Record<string, keyof typeof KINDS>>;

type Fields<Of> = {
  -readonly [Name in keyof Of]: Of[Name] extends keyof typeof KINDS ? (typeof KINDS)[Of[Name]]['none'] : never;
};
export type Request<Name extends CommandName> = Fields<(typeof COMMANDS)[Name][1]>;
export type Response<Name extends CommandName> = Fields<(typeof COMMANDS)[Name][2]>;

export function readFields<Of extends Layout>(reader: ByteReader, layout: Of): Fields<Of> {
  const fields: Record<string, unknown> = {};
  for (const name in layout) fields[name] = KINDS[layout[name] as keyof typeof KINDS].read(reader);
  return fields as Fields<Of>;
}

/** Writes a frame's prefix. Pass what it returns to the writer's `setSize` once the frame is whole. */
export function beginFrame(writer: ByteWriter, key: number, version = 1): number {
  const at = writer.reserve(4);
  writer.u16(key);
  writer.u16(version);
  return at;
}

function writeFrame(writer: ByteWriter, key: number, layout: Layout, fields: Record<string, unknown>): void {
  const at = beginFrame(writer, key);
  for (const [name, kindName] of Object.entries(layout)) {
    const one: Kind<unknown> = KINDS[kindName];
    one.write(writer, fields[name] ?? one.none);
  }
  writer.setSize(at);
}

export function writeRequest<Name extends CommandName>(writer: ByteWriter, name: Name, fields: Request<Name>): void {
  writeFrame(writer, COMMANDS[name][0], COMMANDS[name][1], fields);
}

export function writeResponse<Name extends CommandName>(
  writer: ByteWriter,
  name: Name,
  fields: Partial<Response<Name>>,
): void {
  writeFrame(writer, COMMANDS[name][0] | RESPONSE, COMMANDS[name][2], fields);
}
