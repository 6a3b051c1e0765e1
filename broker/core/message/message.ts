import {
  payloadOf,
  readSections,
  SECTION,
  type Sections,
  toProperties,
  ValueReader,
} from '../../fields/amqp10/index.ts';
import {
  ByteReader,
  ByteWriter,
  copyWords,
  decodeHeader,
  decodeProperties,
  decodeText,
  endOfProperties,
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
/** Its own bytes are the sections up to the annotations, and its body is the bare message and the footer. */
export const AMQP10 = 16;
/** Its own bytes are what MQTT has and 0-9-1 has not. */
export const MQTT = 32;
/**
 * It came by a protocol with a format of its own. Its properties start with an envelope, which is a 0-9-1 list of what
 * the broker acts on and adds, and go on with the protocol's own bytes.
 */
export const FOREIGN = AMQP10 | MQTT;
/** A note follows the routing key in its address. */
export const NOTED = 128;
const BASIC_FLAGS = PERSISTENT | DIED | EXTRA_KEYS | PRIORITISED;

/** The prefix holds the flags, the priority, and the sizes of address, properties and body. */
export const PACKED_PREFIX_BYTES = 12;

type TextProperty = 'contentType' | 'contentEncoding' | 'correlationId' | 'replyTo';

/** New messages share this writer, since making one costs more than the rest of composing a small message. */
const head = new ByteWriter();

function writeAddress(exchange: string, routingKey: Text): void {
  head.shortText(exchange);
  head.shortText(routingKey);
}

export function encodeAddress(exchange: string, routingKey: Text): Buffer {
  head.length = 0;
  writeAddress(exchange, routingKey);
  return Buffer.from(head.view());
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

  /** Copies `front`, which is an address and properties, and a body to a buffer that is good for the current event. */
  static assemble(
    pool: BufferPool,
    front: ByteWriter,
    addressSize: number,
    bytes: Buffer,
    start: number,
    end: number,
  ): Message {
    const size = PACKED_PREFIX_BYTES + front.length + end - start;
    const loan = pool.lendRoom(size);
    const { writer } = loan;
    const at = writer.reserve(size) + PACKED_PREFIX_BYTES;
    copyWords(front.words, 0, writer.words, at, front.length);
    writer.put(at + front.length, bytes, start, end);
    loan.release();
    return new Message(writer.bytes, loan, at, addressSize, front.length - addressSize, end - start);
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

  /** These, `header` and `body` are what a 0-9-1 consumer gets, whatever the format. */
  get properties(): Properties {
    return (this.#properties ??= this.flags & AMQP10 ? this.#converted() : this.envelope);
  }

  get envelope(): Properties {
    return decodeProperties(this.bytes, this.propertiesStart, this.propertiesEnd);
  }

  /** A foreign message's own bytes lie from here to `propertiesEnd`. */
  get nativeStart(): number {
    return endOfProperties(this.bytes, this.propertiesStart, this.propertiesEnd);
  }

  /** These are the sections of an AMQP 1.0 message as they were published. */
  get sections(): Sections {
    const annotated = readSections(new ValueReader(this.bytes, this.nativeStart, this.propertiesEnd));
    return readSections(new ValueReader(this.bytes, this.bodyStart, this.bodyEnd), annotated);
  }

  get expiration(): Text | undefined {
    return decodeText(this.bytes, this.propertiesStart, this.propertiesEnd, PROPERTY.expiration);
  }

  /** This is quicker than `properties`, for one of them. */
  property(name: TextProperty): Text | undefined {
    if (this.flags & AMQP10) return this.properties[name];
    return decodeText(this.bytes, this.propertiesStart, this.propertiesEnd, PROPERTY[name]);
  }

  /** This is quicker than `properties`, for one header whose name is ASCII. */
  header(name: string): Field | undefined {
    const field = decodeHeader(this.bytes, this.propertiesStart, this.propertiesEnd, name);
    return field ?? (this.flags & AMQP10 ? this.properties.headers?.get(name) : undefined);
  }

  get body(): Buffer {
    return this.bodyUpTo(Infinity);
  }

  /** Out of a borrowed buffer the bytes are copied, so that they never come to show another message. */
  bodyUpTo(mostBytes: number): Buffer {
    const view = this.#payload().subarray(0, mostBytes);
    return this.#loan ? Buffer.from(view) : view;
  }

  /** As in RabbitMQ, all of an AMQP 1.0 bare message counts, so this can be more than `payloadSize`. */
  get bodySize(): number {
    return this.bodyEnd - this.bodyStart;
  }

  /** This is the size of `body`. */
  get payloadSize(): number {
    return this.flags & AMQP10 ? this.#payload().length : this.bodySize;
  }

  /** A small message weighs 1. Long tasks end each slice by weight, since a large one is more work to move. */
  get weight(): number {
    return 1 + (this.bodySize >>> 13);
  }

  get persistent(): boolean {
    return (this.flags & PERSISTENT) !== 0;
  }

  /** The first of an MQTT message's own bytes is its retain flag. */
  get retained(): boolean {
    return (this.flags & MQTT) !== 0 && this.bytes[this.nativeStart] === 1;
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

  /** Returns it in the format of 0-9-1. */
  basic(): Message {
    if (this.flags & AMQP10) return this.abridged(Infinity);
    if (!(this.flags & FOREIGN)) return this;
    const view = Object.assign(new Message(this.bytes, this.#loan, 0, 0, 0, 0), this);
    view.propertiesEnd = this.nativeStart;
    view.flags &= ~FOREIGN;
    return view;
  }

  /** It is converted from AMQP 1.0, and has no more than the start of a long body. Its bytes last as long as this one's. */
  abridged(mostBodyBytes: number): Message {
    if (this.flags & AMQP10) {
      const { properties } = this;
      const payload = this.#payload();
      const addressSize = this.#copyAddress();
      writeProperties(head, properties);
      const body = payload.length > mostBodyBytes ? payload.subarray(0, mostBodyBytes) : payload;
      const copy = this.#passOnTo(fromHead(addressSize, body));
      copy.flags &= BASIC_FLAGS;
      return copy;
    }
    const start = Object.assign(new Message(this.bytes, this.#loan, 0, 0, 0, 0), this);
    start.bodyEnd = Math.min(this.bodyEnd, this.bodyStart + mostBodyBytes);
    return start;
  }

  /** Reads `ttlMs` again, for a message that has waited somewhere and is about to enter a queue. */
  withTtl(): this {
    this.ttlMs = Number(this.expiration ?? -1);
    return this;
  }

  /** Returns a copy with another envelope, which in 0-9-1 is all of the properties. */
  rewritten(envelope: Properties, native?: Buffer): Message {
    head.length = 0;
    head.copy(this.bytes, this.addressStart, this.addressEnd);
    const addressSize = head.length;
    writeProperties(head, envelope);
    if (native) head.append(native);
    else if (this.flags & FOREIGN) head.copy(this.bytes, this.nativeStart, this.propertiesEnd);
    const copy = this.#passOnTo(fromHead(addressSize, this.#bodyView()));
    copy.ttlMs = this.ttlMs;
    return copy;
  }

  /** Returns a copy with some headers set or removed. One that is sent to a new address loses its expiration. */
  withHeaders(changes: readonly HeaderChange[], to?: { exchange: string; routingKey: Text }): Message {
    head.length = 0;
    if (to) writeAddress(to.exchange, to.routingKey);
    const addressSize = to ? head.length : this.#copyAddress();
    rewriteHeaders(head, this.bytes, this.propertiesStart, this.propertiesEnd, changes, to !== undefined);
    const copy = this.#passOnTo(fromHead(addressSize, this.#bodyView()));
    copy.flags &= ~NOTED;
    return copy;
  }

  /** Starts `head` with its address and returns the size. A stream's note is no part of what a consumer is sent. */
  #copyAddress(): number {
    const { bytes, addressStart } = this;
    const keyAt = addressStart + 1 + (bytes[addressStart] as number);
    head.length = 0;
    head.copy(bytes, addressStart, keyAt + 1 + (bytes[keyAt] as number));
    return head.length;
  }

  #bodyView(): Buffer {
    return this.bytes.subarray(this.bodyStart, this.bodyEnd);
  }

  #payload(): Buffer {
    return this.flags & AMQP10 ? payloadOf(this.bytes, this.bodyStart, this.bodyEnd).bytes : this.#bodyView();
  }

  #converted(): Properties {
    const { code } = payloadOf(this.bytes, this.bodyStart, this.bodyEnd);
    return toProperties(this.sections, this.envelope, code !== SECTION.data);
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
