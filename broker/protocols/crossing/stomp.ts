import type { CrossingChange } from '../../contract/index.ts';
import { basicChanges, type Message } from '../../core/index.ts';
import {
  badRequest,
  ByteReader,
  type ByteWriter,
  PROPERTY,
  PROPERTY_LIST,
  PropertyIndex,
  TableScan,
  TYPE_NAMES,
  u32At,
} from '../../fields/index.ts';

/** Names and values are unescaped, and are Latin-1: a character stands for a byte, so that any bytes pass unharmed. */
export type StompHeaders = Map<string, string>;

/** The front end has read these from their headers. */
interface Checked {
  isPersistent: boolean;
  priority: number | undefined;
  timestamp: bigint | undefined;
  replyTo: string | undefined;
}

const HEADER_OF: Partial<Record<keyof typeof PROPERTY, string>> = {
  contentType: 'content-type',
  contentEncoding: 'content-encoding',
  deliveryMode: 'persistent',
  priority: 'priority',
  correlationId: 'correlation-id',
  replyTo: 'reply-to',
  expiration: 'expiration',
  messageId: 'amqp-message-id',
  timestamp: 'timestamp',
  type: 'type',
  userId: 'user-id',
  appId: 'app-id',
};
/** The header of each property, by its place. */
const HEADERS = PROPERTY_LIST.map(({ name }) => HEADER_OF[name]);
const PLACES = new Map(HEADERS.flatMap((header, place) => (header === undefined ? [] : [[header, place] as const])));
const REPLY_PREFIXES = /^\/(exchange|topic|queue|amq\/queue|reply-queue\/)/;
const flagAt = (place: number): number => 0x8000 >>> place;

const codeOf = (sign: string): number => sign.charCodeAt(0);
const [TEXT, INTEGER, LONG] = [codeOf('S'), codeOf('I'), codeOf('l')];
const [BACKSLASH, COLON, LF] = [codeOf('\\'), codeOf(':'), codeOf('\n')];
/** For each byte that must be escaped, the letter that follows the backslash. */
const ESCAPES = new Uint8Array(256);
for (const [sign = '', letter = ''] of ['\nn', '\rr', ':c', '\\\\']) ESCAPES[codeOf(sign)] = codeOf(letter);

export function writeLatin1(writer: ByteWriter, text: string): void {
  const at = writer.reserve(text.length);
  const { bytes } = writer;
  for (let done = 0; done < text.length; done++) bytes[at + done] = text.charCodeAt(done);
}

function writeShort(writer: ByteWriter, text: string, what: string): void {
  if (text.length > 255) throw badRequest(`${what} is longer than the limit of 255 bytes`);
  writer.u8(text.length);
  writeLatin1(writer, text);
}

function writeTable(writer: ByteWriter, headers: StompHeaders): void {
  const sizeAt = writer.reserve(4);
  for (const [name, value] of headers) {
    if (name === 'destination' || PLACES.has(name)) continue;
    writeShort(writer, name, "a header's name");
    writer.u8(TEXT);
    writer.u32(value.length);
    writeLatin1(writer, value);
  }
  writer.setSize(sizeAt);
}

/** Writes a SEND's headers as 0-9-1 properties. As in RabbitMQ, all others stay as headers, even `receipt`. */
export function writeProperties(writer: ByteWriter, headers: StompHeaders, checked: Checked): void {
  let flags = flagAt(PROPERTY.headers);
  for (const name of headers.keys()) flags |= flagAt(PLACES.get(name) ?? PROPERTY.headers);
  if (!checked.isPersistent) flags &= ~flagAt(PROPERTY.deliveryMode);
  writer.u16(flags);
  for (let place = 0; place < HEADERS.length; place++) {
    if (!(flags & flagAt(place))) continue;
    const header = HEADERS[place];
    if (header === undefined) writeTable(writer, headers);
    else if (place === PROPERTY.deliveryMode) writer.u8(2);
    else if (place === PROPERTY.priority) writer.u8(checked.priority ?? 0);
    else if (place === PROPERTY.timestamp) {
      const at = writer.reserve(8);
      writer.words.setBigUint64(at, checked.timestamp ?? 0n);
    } else writeShort(writer, (place === PROPERTY.replyTo ? checked.replyTo : headers.get(header)) ?? '', header);
  }
}

function writeEscaped(writer: ByteWriter, source: Buffer, start: number, end: number, last: number): void {
  let at = writer.reserve(2 * (end - start) + 1);
  const { bytes } = writer;
  for (let from = start; from < end; from++) {
    const byte = source[from] as number;
    const letter = ESCAPES[byte] as number;
    if (letter !== 0) bytes[at++] = BACKSLASH;
    bytes[at++] = letter || byte;
  }
  bytes[at++] = last;
  writer.length = at;
}

/** RabbitMQ passes on strings and two kinds of integer, and drops every other header. */
const isCarried = (type: number | undefined): boolean => type === TEXT || type === INTEGER || type === LONG;

function writeTableHeaders(writer: ByteWriter, bytes: Buffer, tableStart: number): void {
  for (const scan = new TableScan(new ByteReader(bytes, tableStart)); scan.next();) {
    const typeAt = scan.start + 1 + (bytes[scan.start] as number);
    const type = bytes[typeAt];
    if (!isCarried(type) || scan.isNamed('content-length')) continue;
    writeEscaped(writer, bytes, scan.start + 1, typeAt, COLON);
    if (type === TEXT) writeEscaped(writer, bytes, typeAt + 5, typeAt + 5 + u32At(bytes, typeAt + 1), LF);
    else writeLatin1(writer, `${type === LONG ? bytes.readBigInt64BE(typeAt + 1) : bytes.readInt32BE(typeAt + 1)}\n`);
  }
}

const index = new PropertyIndex();

/** Writes the lines of a MESSAGE that come from a 0-9-1 message's properties, in RabbitMQ's order. */
export function writeHeaders(writer: ByteWriter, { bytes, propertiesStart, propertiesEnd }: Message): void {
  index.scan(bytes, propertiesStart, propertiesEnd);
  if (index.has(PROPERTY.headers)) writeTableHeaders(writer, bytes, index.startOf(PROPERTY.headers));
  for (let place = HEADERS.length - 1; place >= 0; place--) {
    const header = index.has(place) ? HEADERS[place] : undefined;
    if (header === undefined) continue;
    const at = index.startOf(place);
    const first = bytes[at] as number;
    writeLatin1(writer, header);
    writer.u8(COLON);
    if (place === PROPERTY.deliveryMode) writeLatin1(writer, first === 2 ? 'true\n' : `${first}\n`);
    else if (place === PROPERTY.priority) writeLatin1(writer, `${first}\n`);
    else if (place === PROPERTY.timestamp) writeLatin1(writer, `${bytes.readBigUInt64BE(at)}\n`);
    else {
      if (place === PROPERTY.replyTo && !REPLY_PREFIXES.test(bytes.toString('latin1', at + 1, at + 1 + first)))
        writeLatin1(writer, '/reply-queue/');
      writeEscaped(writer, bytes, at + 1, at + 1 + first, LF);
    }
  }
}

/** The destination that a MESSAGE names, which is where it was sent and not what was subscribed to. */
export function destinationFor({ bytes, addressStart }: Message): string {
  const reader = new ByteReader(bytes, addressStart);
  const part = (): string =>
    bytes
      .toString('latin1', reader.skip(reader.u8()), reader.position)
      .replace(/[^ -\x7f]|[/%]/g, (sign) => `%${codeOf(sign).toString(16).toUpperCase().padStart(2, '0')}`);
  const [exchange, key] = [part(), part()];
  if (exchange === '') return `/queue/${key}`;
  if (exchange === 'amq.topic') return `/topic/${key}`;
  return key === '' ? `/exchange/${exchange}` : `/exchange/${exchange}/${key}`;
}

export function changesFromStomp(destination: string, { exchange, routingKey }: Message): CrossingChange[] {
  const value = Buffer.from(destination, 'latin1').toString();
  return [
    { field: 'destination', value, becomes: 'exchange', newValue: exchange },
    { field: 'destination', value, becomes: 'routing_key', newValue: routingKey },
  ];
}

export function changesToStomp(message: Message): CrossingChange[] {
  const { headers = [], replyTo, messageId } = message.properties;
  const changes: CrossingChange[] = [
    ...basicChanges(message),
    { field: 'routing_key', value: message.routingKey, becomes: 'destination', newValue: destinationFor(message) },
  ];
  if (messageId !== undefined) {
    const value = messageId.toString();
    changes.push({ field: 'message_id', value, becomes: 'amqp-message-id', newValue: value });
  }
  if (replyTo !== undefined && !REPLY_PREFIXES.test(replyTo.toString())) {
    const value = replyTo.toString();
    changes.push({ field: 'reply_to', value, becomes: 'reply-to', newValue: `/reply-queue/${value}` });
  }
  for (const [name, { type }] of headers)
    if (!isCarried(codeOf(type))) changes.push({ field: `headers.${name}`, value: TYPE_NAMES[type], becomes: null });
  return changes;
}
