import {
  ByteReader,
  ByteWriter,
  decodeProperties,
  type Properties,
  type Text,
  writeProperties,
  u16At,
  u32At,
} from '../protocol/index.ts';

export const PERSISTENT = 1;
/** The broker wrote its `x-death` header. One that a client sent is not interpreted. */
export const DIED = 2;
/** It has a CC or a BCC header. */
export const EXTRA_KEYS = 4;
export const PRIORITISED = 8;

/** Flags, priority, and the sizes of address, properties and body. */
export const PACKED_PREFIX_BYTES = 12;

/** Where `compose` encodes. Making a writer costs more than the rest of composing a small message. */
const head = new ByteWriter();

/**
 * A message as places in a buffer: the bytes that came in, which are delivered as they are. The buffer may be a
 * socket chunk or a page shared with other messages, so whoever keeps a message for long keeps `detached()`.
 * All its copies share one `Message`; what differs between queues is in `Entry`.
 */
export class Message {
  bytes: Buffer;
  /** The address is the exchange and then the routing key, as two short strings. */
  addressStart: number;
  addressEnd: number;
  propertiesStart = 0;
  propertiesEnd = 0;
  bodyStart = 0;
  bodyEnd = 0;
  flags = 0;
  priority = 0;
  /** From the `expiration` property, or -1. Known only until the message is in its queues. */
  ttlMs = -1;
  /** 0 unless the observer chose to follow it. */
  traceId = 0;
  #properties: Properties | undefined;

  constructor(bytes: Buffer, addressStart: number, addressEnd: number) {
    this.bytes = bytes;
    this.addressStart = addressStart;
    this.addressEnd = addressEnd;
  }

  /** A new message. A `Publisher` must admit it before it is routed. */
  static compose(exchange: string, routingKey: Text, properties: Properties, body: Buffer): Message {
    head.length = 0;
    head.shortText(exchange);
    head.shortText(routingKey);
    const addressEnd = head.length;
    writeProperties(head, properties);
    const message = new Message(Buffer.concat([head.view(), body]), 0, addressEnd);
    message.#place(head.length - addressEnd, body.length);
    return message;
  }

  /** Reads what `pack` wrote, in place. */
  static unpack(reader: ByteReader): Message {
    const { bytes } = reader;
    const at = reader.skip(PACKED_PREFIX_BYTES);
    const message = new Message(bytes, reader.position, reader.position + u16At(bytes, at + 2));
    message.flags = bytes[at] as number;
    message.priority = bytes[at + 1] as number;
    message.#place(u32At(bytes, at + 4), u32At(bytes, at + 8));
    reader.skip(message.bodyEnd - reader.position);
    return message;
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

  /** A view, not a copy. */
  get body(): Buffer {
    return this.bytes.subarray(this.bodyStart, this.bodyEnd);
  }

  get bodySize(): number {
    return this.bodyEnd - this.bodyStart;
  }

  /** How much work it is to move, where a small message is 1. Long tasks end each slice by this, not by a count. */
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

  /** The form that pages and the log hold. */
  pack(writer: ByteWriter): void {
    const { bytes, addressStart, addressEnd, propertiesStart, propertiesEnd } = this;
    this.#packPrefix(writer);
    writer.copy(bytes, addressStart, addressEnd);
    writer.copy(bytes, propertiesStart, propertiesEnd);
    writer.copy(bytes, this.bodyStart, this.bodyEnd);
  }

  /** As `pack`, in a buffer of its own. A message that was gathered with room for the prefix is not copied again. */
  packed(): Buffer {
    const { bytes } = this;
    const inPlace = this.addressStart === PACKED_PREFIX_BYTES && bytes.buffer.byteLength === this.packedSize;
    const writer = new ByteWriter(inPlace ? PACKED_PREFIX_BYTES : this.packedSize);
    if (!inPlace) {
      this.pack(writer);
      return writer.bytes;
    }
    this.#packPrefix(writer);
    bytes.set(writer.bytes);
    return bytes;
  }

  /** The same message in `writer`'s memory, or in its own, so that it keeps nothing else alive. */
  detached(writer = new ByteWriter(this.packedSize)): Message {
    const start = writer.length;
    this.pack(writer);
    const copy = Message.unpack(new ByteReader(writer.bytes, start));
    copy.traceId = this.traceId;
    return copy;
  }

  /** The same message with other properties, and perhaps another address. */
  rewritten(properties: Properties, exchange = this.exchange, routingKey = this.rawRoutingKey): Message {
    const copy = Message.compose(exchange, routingKey, properties, this.body);
    copy.flags = this.flags;
    copy.priority = this.priority;
    copy.ttlMs = properties.expiration === undefined ? -1 : Number(properties.expiration);
    copy.traceId = this.traceId;
    return copy;
  }

  #packPrefix(writer: ByteWriter): void {
    const at = writer.reserve(PACKED_PREFIX_BYTES);
    writer.setU32(at, (this.flags << 24) | (this.priority << 16) | (this.addressEnd - this.addressStart));
    writer.setU32(at + 4, this.propertiesEnd - this.propertiesStart);
    writer.setU32(at + 8, this.bodySize);
  }

  #place(propertiesSize: number, bodySize: number): void {
    this.propertiesStart = this.addressEnd;
    this.bodyStart = this.propertiesEnd = this.propertiesStart + propertiesSize;
    this.bodyEnd = this.bodyStart + bodySize;
  }
}
