import { ByteReader, type Text } from './byte-reader.ts';
import type { ByteWriter } from './byte-writer.ts';
import { TableScan } from './table-scan.ts';
import { type Field, readTable, type Table, writeField, writeTable } from './table.ts';

/** The properties of the basic class. Short strings are `Text`, since a correlation id, say, may be any bytes. */
export interface Properties {
  contentType?: Text;
  contentEncoding?: Text;
  headers?: Table;
  deliveryMode?: number;
  priority?: number;
  correlationId?: Text;
  replyTo?: Text;
  expiration?: Text;
  messageId?: Text;
  /** It is a bigint only past 2^53, where a time in nanoseconds lies. */
  timestamp?: number | bigint;
  type?: Text;
  userId?: Text;
  appId?: Text;
  clusterId?: Text;
}

type PropertyName = keyof Properties;

/** They are in wire order, each with the name that RabbitMQ's HTTP API and firehose use. */
export const PROPERTY_LIST = [
  { name: 'contentType', kind: 'text', apiName: 'content_type' },
  { name: 'contentEncoding', kind: 'text', apiName: 'content_encoding' },
  { name: 'headers', kind: 'table', apiName: 'headers' },
  { name: 'deliveryMode', kind: 'octet', apiName: 'delivery_mode' },
  { name: 'priority', kind: 'octet', apiName: 'priority' },
  { name: 'correlationId', kind: 'text', apiName: 'correlation_id' },
  { name: 'replyTo', kind: 'text', apiName: 'reply_to' },
  { name: 'expiration', kind: 'text', apiName: 'expiration' },
  { name: 'messageId', kind: 'text', apiName: 'message_id' },
  { name: 'timestamp', kind: 'timestamp', apiName: 'timestamp' },
  { name: 'type', kind: 'text', apiName: 'type' },
  { name: 'userId', kind: 'text', apiName: 'user_id' },
  { name: 'appId', kind: 'text', apiName: 'app_id' },
  { name: 'clusterId', kind: 'text', apiName: 'cluster_id' },
] as const satisfies { name: PropertyName; kind: string; apiName: string }[];

/** Each property's place in `PROPERTY_LIST`. */
export const PROPERTY = Object.fromEntries(PROPERTY_LIST.map(({ name }, index) => [name, index])) as Record<
  PropertyName,
  number
>;

const FIRST_FLAG = 0x8000;
const KNOWN_FLAGS = 0xfffc;

/** Finds where each property of a content header starts, so that only those a feature needs are decoded. */
export class PropertyIndex {
  #flags = 0;
  readonly #starts = new Int32Array(PROPERTY_LIST.length);

  /** Returns where the last property ends, and throws a frame error if that is past `end`. It does not look inside the headers. */
  scan(bytes: Buffer, start: number, end: number): number {
    const reader = new ByteReader(bytes, start, end);
    this.#flags = reader.u16() & KNOWN_FLAGS;
    for (let left = this.#flags; left !== 0;) {
      const index = Math.clz32(left) - 16;
      left ^= FIRST_FLAG >>> index;
      this.#starts[index] = reader.position;
      const kind = PROPERTY_LIST[index]?.kind;
      reader.skip(kind === 'octet' ? 1 : kind === 'text' ? reader.u8() : kind === 'table' ? reader.u32() : 8);
    }
    return reader.position;
  }

  has(property: number): boolean {
    return (this.#flags & (FIRST_FLAG >>> property)) !== 0;
  }

  startOf(property: number): number {
    return this.#starts[property] as number;
  }

  /** The property must be a short string, and present. */
  text(bytes: Buffer, property: number): Text {
    return new ByteReader(bytes, this.startOf(property)).shortText();
  }
}

const index = new PropertyIndex();

export const endOfProperties = (bytes: Buffer, start: number, end: number): number => index.scan(bytes, start, end);

function readTimestamp(reader: ByteReader): number | bigint {
  const value = reader.u64();
  return Number.isSafeInteger(value) ? value : reader.bytes.readBigUInt64BE(reader.position - 8);
}

export function decodeProperties(bytes: Buffer, start: number, end: number): Properties {
  index.scan(bytes, start, end);
  const reader = new ByteReader(bytes, start, end);
  const properties: Properties = {};
  PROPERTY_LIST.forEach(({ name, kind }, place) => {
    if (!index.has(place)) return;
    reader.position = index.startOf(place);
    if (kind === 'text') properties[name] = reader.shortText();
    else if (kind === 'table') properties[name] = readTable(reader);
    else if (kind === 'octet') properties[name] = reader.u8();
    else properties[name] = readTimestamp(reader);
  });
  return properties;
}

/** Decodes one header and nothing else. `name` is ASCII. */
export function decodeHeader(bytes: Buffer, start: number, end: number, name: string): Field | undefined {
  index.scan(bytes, start, end);
  if (!index.has(PROPERTY.headers)) return undefined;
  const scan = new TableScan(new ByteReader(bytes, index.startOf(PROPERTY.headers), end));
  while (scan.next()) if (scan.isNamed(name)) return scan.field();
  return undefined;
}

/** Decodes one short string and nothing else. `property` is its place in `PROPERTY_LIST`. */
export function decodeText(bytes: Buffer, start: number, end: number, property: number): Text | undefined {
  index.scan(bytes, start, end);
  return index.has(property) ? index.text(bytes, property) : undefined;
}

/** Gives the values of the properties and the headers that are not text, and decodes no other. */
export function fieldsOtherThanText(bytes: Buffer, start: number, end: number): Field[] {
  index.scan(bytes, start, end);
  const fields: Field[] = [];
  const readerAt = (property: number): ByteReader => new ByteReader(bytes, index.startOf(property), end);
  for (const property of [PROPERTY.deliveryMode, PROPERTY.priority])
    if (index.has(property)) fields.push({ type: 'B', value: readerAt(property).u8() });
  if (index.has(PROPERTY.timestamp))
    fields.push({ type: 'T', value: bytes.readBigUInt64BE(index.startOf(PROPERTY.timestamp)) });
  const scan = index.has(PROPERTY.headers) ? new TableScan(readerAt(PROPERTY.headers)) : undefined;
  while (scan?.next()) if (!scan.isText) fields.push(scan.field());
  return fields;
}

/** A header to set or, without a field, to remove. The name is ASCII. */
export type HeaderChange = readonly [name: string, field?: Field];

/** Writes encoded properties again with some headers changed, and decodes nothing. */
export function rewriteHeaders(
  writer: ByteWriter,
  bytes: Buffer,
  start: number,
  end: number,
  changes: readonly HeaderChange[],
  dropsExpiration = false,
): void {
  const reader = new ByteReader(bytes, start, end);
  const flags = reader.u16() & KNOWN_FLAGS;
  const has = (place: number): boolean => (flags & (FIRST_FLAG >>> place)) !== 0;
  for (let place = 0; place < PROPERTY.headers; place++) if (has(place)) reader.skip(reader.u8());
  const dropped = dropsExpiration ? flags & (FIRST_FLAG >>> PROPERTY.expiration) : 0;
  writer.u16((flags ^ dropped) | (FIRST_FLAG >>> PROPERTY.headers));
  writer.copy(bytes, start + 2, reader.position);
  const sizeAt = writer.reserve(4);
  for (const scan = has(PROPERTY.headers) ? new TableScan(reader) : undefined; scan?.next();)
    if (!changes.some((change) => scan.isNamed(change[0]))) writer.copy(bytes, scan.start, scan.end);
  for (const [name, field] of changes) {
    if (!field) continue;
    writer.shortText(name);
    writeField(writer, field);
  }
  writer.setSize(sizeAt);
  if (dropped !== 0) {
    index.scan(bytes, start, end);
    writer.copy(bytes, reader.position, (reader.position = index.startOf(PROPERTY.expiration)));
    reader.skip(reader.u8());
  }
  writer.copy(bytes, reader.position, end);
}

export function writeProperties(writer: ByteWriter, properties: Properties): void {
  const at = writer.reserve(2);
  let flags = 0;
  PROPERTY_LIST.forEach(({ name, kind }, place) => {
    const value = properties[name];
    if (value === undefined) return;
    flags |= FIRST_FLAG >>> place;
    if (kind === 'text') writer.shortText(value as Text);
    else if (kind === 'table') writeTable(writer, value as Table);
    else if (kind === 'octet') writer.u8(value as number);
    else {
      const start = writer.reserve(8);
      writer.bytes.writeBigUInt64BE(BigInt(value as number | bigint), start);
    }
  });
  writer.bytes.writeUInt16BE(flags, at);
}
