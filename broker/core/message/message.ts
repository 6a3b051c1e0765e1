import {
  ByteReader,
  ByteWriter,
  decodeHeader,
  decodeProperties,
  decodeText,
  type Field,
  type HeaderChange,
  type Properties,
  PROPERTY,
  rewriteHeaders,
  type Text,
  textOf,
  u16At,
  u32At,
  writeProperties,
} from '../../fields/index.ts';
import type { BufferPool, Loan, PooledLoan } from './buffer-pool.ts';

export const PERSISTENT = 1;
/** The broker wrote its `x-death` header. One that a client sent is not interpreted. */
export const DIED = 2;
/** It has a CC or a BCC header. */
export const EXTRA_KEYS = 4;
export const PRIORITISED = 8;

/** The prefix holds the flags, the priority, and the sizes of address, properties and body. */
export const PACKED_PREFIX_BYTES = 12;

/** New messages share this writer, since making one costs more than the rest of composing a small message. */
const head = new ByteWriter();

function writeAddress(exchange: string, routingKey: Text): void {
  head.shortText(exchange);
  head.shortText(routingKey);
}

function fromHead(addressSize: number, body: Buffer): Message {
  const bytes = Buffer.concat([head.view(), body]);
  return new Message(bytes, undefined, 0, addressSize, head.length - addressSize, body.length);
}

/**
 * A message as places in a buffer: the bytes that came in, which are delivered as they are. The buffer is mostly a
 * borrowed one, so the bytes last only until the current event has been handled. Whoever needs them for longer calls
 * `hold`, or keeps `detached()`. All its copies share one `Message`; what differs between queues is in `Entry`.
 */
export class Message {
  // Each place starts as a number, so that V8 stores it as one.
  /** The address is the exchange and then the routing key, as two short strings. */
  addressStart = 0;
  addressEnd = 0;
  propertiesStart = 0;
  propertiesEnd = 0;
  bodyStart = 0;
  bodyEnd = 0;
  flags = 0;
  priority = 0;
  /** It comes from the `expiration` property, or is -1. It is known only until the message is in its queues. */
  ttlMs = -1;
  /** It is 0 unless the observer chose to follow the message. */
  traceId = 0;
  #bytes: Buffer;
  /** There is none if the buffer is never used again. */
  #loan: Loan | undefined;
  #properties: Properties | undefined;

  /** The parts lie end to end from `start`. */
  constructor(
    bytes: Buffer,
    loan: Loan | undefined,
    start: number,
    addressSize: number,
    propertiesSize: number,
    bodySize: number,
  ) {
    this.#bytes = bytes;
    this.#loan = loan;
    this.addressStart = start;
    this.propertiesStart = this.addressEnd = start + addressSize;
    this.bodyStart = this.propertiesEnd = start + addressSize + propertiesSize;
    this.bodyEnd = start + addressSize + propertiesSize + bodySize;
  }

  /** A `Publisher` must admit the new message before it is routed. */
  static compose(exchange: string, routingKey: Text, properties: Properties, body: Buffer): Message {
    head.length = 0;
    writeAddress(exchange, routingKey);
    const addressSize = head.length;
    writeProperties(head, properties);
    return fromHead(addressSize, body);
  }

  /** Reads what `pack` wrote, in place. */
  static unpack(reader: ByteReader, loan?: Loan): Message {
    const { bytes } = reader;
    const at = reader.skip(PACKED_PREFIX_BYTES);
    const start = at + PACKED_PREFIX_BYTES;
    const message = new Message(bytes, loan, start, u16At(bytes, at + 2), u32At(bytes, at + 4), u32At(bytes, at + 8));
    message.flags = bytes[at] as number;
    message.priority = bytes[at + 1] as number;
    reader.skip(message.bodyEnd - start);
    return message;
  }

  /** Throws rather than give another message's bytes. */
  get bytes(): Buffer {
    if (this.#loan?.ended) throw new Error('a message was read after its buffer had been given back');
    return this.#bytes;
  }

  get exchange(): string {
    return new ByteReader(this.bytes, this.addressStart).shortText().toString();
  }

  get routingKey(): string {
    return this.rawRoutingKey.toString();
  }

  /** A publisher's key need not be UTF-8. */
  get rawRoutingKey(): Text {
    const reader = new ByteReader(this.bytes, this.addressStart);
    reader.skip(reader.u8());
    return reader.shortText();
  }

  get properties(): Properties {
    return (this.#properties ??= decodeProperties(this.bytes, this.propertiesStart, this.propertiesEnd));
  }

  get expiration(): Text | undefined {
    return decodeText(this.bytes, this.propertiesStart, this.propertiesEnd, PROPERTY.expiration);
  }

  get contentType(): Text | undefined {
    return decodeText(this.bytes, this.propertiesStart, this.propertiesEnd, PROPERTY.contentType);
  }

  /** This is quicker than `properties`, for one header whose name is ASCII. */
  header(name: string): Field | undefined {
    return decodeHeader(this.bytes, this.propertiesStart, this.propertiesEnd, name);
  }

  get body(): Buffer {
    return this.bodyUpTo(Infinity);
  }

  /** Out of a borrowed buffer the bytes are copied, so that they never come to show another message. */
  bodyUpTo(mostBytes: number): Buffer {
    const view = this.#bodyView(mostBytes);
    return this.#loan ? Buffer.from(view) : view;
  }

  get bodySize(): number {
    return this.bodyEnd - this.bodyStart;
  }

  /** A small message weighs 1. Long tasks end each slice by weight, since a large one is more work to move. */
  get weight(): number {
    return 1 + (this.bodySize >>> 13);
  }

  get persistent(): boolean {
    return (this.flags & PERSISTENT) !== 0;
  }

  get packedSize(): number {
    const { addressStart, addressEnd, propertiesStart, propertiesEnd } = this;
    return PACKED_PREFIX_BYTES + addressEnd - addressStart + propertiesEnd - propertiesStart + this.bodySize;
  }

  /** Writes the form that pages and the log hold. */
  pack(writer: ByteWriter): void {
    const { bytes, addressStart, addressEnd, propertiesStart, propertiesEnd } = this;
    const at = writer.reserve(this.packedSize);
    const propertiesAt = at + PACKED_PREFIX_BYTES + addressEnd - addressStart;
    this.#packPrefix(writer, at);
    writer.put(at + PACKED_PREFIX_BYTES, bytes, addressStart, addressEnd);
    writer.put(propertiesAt, bytes, propertiesStart, propertiesEnd);
    writer.put(propertiesAt + propertiesEnd - propertiesStart, bytes, this.bodyStart, this.bodyEnd);
  }

  /** Keeps its bytes until what this returns is released. Out of a socket's chunk, that means moving them. */
  hold(): Loan | undefined {
    const loan = this.#loan;
    if (!loan || loan.writer) return loan?.hold();
    const room = loan.pool.lendRoom(this.packedSize);
    const start = room.writer.length + PACKED_PREFIX_BYTES;
    this.pack(room.writer);
    this.#moveTo(room, start);
    return room;
  }

  /** Packs a large message at the end of a buffer of its own, which the caller holds. */
  packed(pool: BufferPool): PooledLoan {
    const own = this.hold() as PooledLoan | undefined;
    const loan = own ?? pool.lend(this.packedSize);
    if (own) this.#packPrefix(own.writer, this.addressStart - PACKED_PREFIX_BYTES);
    else this.pack(loan.writer);
    return loan;
  }

  /** Copies the message to `writer`'s memory, or to its own, so that it lasts and keeps nothing else alive. */
  detached(writer = new ByteWriter(this.packedSize)): Message {
    const start = writer.length;
    this.pack(writer);
    const copy = Message.unpack(new ByteReader(writer.bytes, start));
    copy.traceId = this.traceId;
    return copy;
  }

  /** It works as `detached` does, but keeps no more than the start of a long body. */
  abridged(mostBodyBytes: number): Message {
    const start = Object.assign(new Message(this.bytes, undefined, 0, 0, 0, 0), this);
    start.bodyEnd = Math.min(this.bodyEnd, this.bodyStart + mostBodyBytes);
    return start.detached();
  }

  /** Reads `ttlMs` again, for a message that has waited somewhere and is about to enter a queue. */
  withTtl(): this {
    this.ttlMs = Number(this.expiration ?? -1);
    return this;
  }

  rewritten(properties: Properties): Message {
    const copy = this.#passOnTo(Message.compose(this.exchange, this.rawRoutingKey, properties, this.#bodyView()));
    copy.ttlMs = this.ttlMs;
    return copy;
  }

  /** Returns a copy with some headers set or removed. One that is sent to a new address loses its expiration. */
  withHeaders(changes: readonly HeaderChange[], to?: { exchange: string; routingKey: Text }): Message {
    head.length = 0;
    if (to) writeAddress(to.exchange, to.routingKey);
    else head.copy(this.bytes, this.addressStart, this.addressEnd);
    const addressSize = head.length;
    rewriteHeaders(head, this.bytes, this.propertiesStart, this.propertiesEnd, changes, to !== undefined);
    return this.#passOnTo(fromHead(addressSize, this.#bodyView()));
  }

  #bodyView(mostBytes = Infinity): Buffer {
    return this.bytes.subarray(this.bodyStart, Math.min(this.bodyEnd, this.bodyStart + mostBytes));
  }

  #passOnTo(copy: Message): Message {
    copy.flags = this.flags;
    copy.priority = this.priority;
    copy.traceId = this.traceId;
    return copy;
  }

  #packPrefix(writer: ByteWriter, at: number): void {
    writer.setU32(at, (this.flags << 24) | (this.priority << 16) | (this.addressEnd - this.addressStart));
    writer.setU32(at + 4, this.propertiesEnd - this.propertiesStart);
    writer.setU32(at + 8, this.bodySize);
  }

  #moveTo(loan: PooledLoan, start: number): void {
    const { bodySize } = this;
    const propertiesSize = this.propertiesEnd - this.propertiesStart;
    this.#bytes = loan.writer.bytes;
    this.#loan = loan;
    this.propertiesStart = this.addressEnd += start - this.addressStart;
    this.addressStart = start;
    this.bodyStart = this.propertiesEnd = this.propertiesStart + propertiesSize;
    this.bodyEnd = this.bodyStart + bodySize;
  }
}

/** Routing reads this much of a message. */
export type Routable = Pick<Message, 'flags' | 'properties'>;

export function extraKeys(message: Routable, headers = ['CC', 'BCC']): string[] {
  if (!(message.flags & EXTRA_KEYS)) return [];
  return headers.flatMap((name) => {
    const list = message.properties.headers?.get(name);
    return list?.type === 'A' ? list.value.flatMap((key) => textOf(key) ?? []) : [];
  });
}
