import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import {
  ByteReader,
  ByteWriter,
  type Properties,
  tableFromJson,
  u32At,
  writeProperties,
} from '../broker/fields/index.ts';
import {
  CONTENT_PREFIX_BYTES,
  decodeMethod,
  type Fields,
  FRAME_BODY,
  FRAME_END,
  FRAME_HEADER,
  FRAME_METHOD,
  FRAME_OVERHEAD_BYTES,
  FrameParser,
  type Method,
  methodId,
  type MethodName,
  PROTOCOL_HEADER,
  writeFramePrefix,
  writeHeaderFrame,
  writeMethodFrame,
} from '../broker/protocols/amqp091/codec/index.ts';

const CHANNEL = 1;
const FRAME_MAX = 65_536 * 2;
const BASIC_DELIVER = methodId('basic.deliver');
/** Every body starts with its number and ends with this byte. */
const LAST_BYTE = 0x5a;
/** All clients read into it, so that making buffers is not the limit. */
const READ_BUFFER = Buffer.allocUnsafeSlow(256 * 1024);

export interface Address {
  port: number;
  /** The certificate to trust, for a TLS port. */
  ca?: Buffer;
}

export interface Delivery {
  tag: number;
  number: number;
  size: number;
}

/**
 * Appends the frames of one publish, and returns where its number goes.
 * Encoding is done once and the bytes are sent again and again, so that the generator is not the limit.
 */
export function encodePublish(
  writer: ByteWriter,
  address: Partial<Fields<'basic.publish'>>,
  properties: Properties,
  size: number,
  frameMax = FRAME_MAX,
): number {
  const encoded = new ByteWriter();
  writeProperties(encoded, properties);
  writeMethodFrame(writer, CHANNEL, 'basic.publish', address);
  writeHeaderFrame(writer, CHANNEL, size, encoded.bytes, 0, encoded.length);
  let numberAt = 0;
  for (let left = size; left > 0;) {
    const piece = Math.min(left, frameMax - FRAME_OVERHEAD_BYTES);
    writeFramePrefix(writer, FRAME_BODY, CHANNEL, piece);
    const at = writer.reserve(piece);
    writer.bytes.fill(LAST_BYTE, at, at + piece);
    writer.u8(FRAME_END);
    numberAt ||= at;
    left -= piece;
  }
  return numberAt;
}

/** A client with one channel that does next to nothing for each message. */
export class WireClient {
  readonly socket: Socket;
  frameMax = FRAME_MAX;
  /** The object is reused. */
  onDelivery: (delivery: Delivery) => void = () => undefined;
  /** Confirms, and anything else that is no reply. */
  onMethod: (method: Method) => void = () => undefined;
  /** After each chunk. */
  onIdle: () => void = () => undefined;
  /** Rejects when the broker closes the channel or the connection, or sends something wrong. */
  readonly failure: Promise<never>;
  #fail: (error: Error) => void = () => undefined;
  readonly #replies: { resolve(method: Method): void; reject(error: Error): void }[] = [];
  #error: Error | undefined;
  readonly #delivery: Delivery = { tag: 0, number: 0, size: 0 };
  #received = 0;

  private constructor({ port, ca }: Address) {
    const parser = new FrameParser(this, Infinity);
    parser.splitsBodies = true;
    const receive = (size: number): true => {
      try {
        parser.push(READ_BUFFER.subarray(0, size));
        parser.run();
        parser.leaveChunk();
        this.onIdle();
      } catch (error) {
        this.#fail(error as Error);
      }
      return true;
    };
    const options = { host: '127.0.0.1', port, onread: { buffer: READ_BUFFER, callback: receive } };
    const socket = (this.socket = (ca ? connectTls({ ...options, ca }) : connect(options)).setNoDelay(true));
    this.failure = new Promise((_, reject) => (this.#fail = reject));
    this.failure.catch((error: unknown) => {
      this.#error = error as Error;
      for (const reply of this.#replies.splice(0)) reply.reject(this.#error);
    });
    socket.on('error', this.#fail).on('close', () => this.#fail(new Error('the broker closed the socket')));
  }

  static async connect(address: Address): Promise<WireClient> {
    const client = new WireClient(address);
    client.socket.write(PROTOCOL_HEADER);
    await client.#reply();
    const capabilities = { 'basic.nack': true, publisher_confirms: true };
    const login = { mechanism: 'PLAIN', response: Buffer.from('\0guest\0guest'), locale: 'en_US' };
    const tune = await client.call('connection.start-ok', {
      ...login,
      clientProperties: tableFromJson({ capabilities }),
    });
    const { channelMax, frameMax } = tune as Method<'connection.tune'>;
    client.frameMax = Math.min(frameMax, FRAME_MAX);
    client.send('connection.tune-ok', { channelMax, frameMax: client.frameMax });
    await client.call('connection.open', { virtualHost: '/' });
    await client.call('channel.open');
    return client;
  }

  send<N extends MethodName>(name: N, fields: Partial<Fields<N>> = {}): void {
    const writer = new ByteWriter(128);
    writeMethodFrame(writer, name.startsWith('connection.') ? 0 : CHANNEL, name, fields);
    this.socket.write(writer.view());
  }

  call<N extends MethodName>(name: N, fields: Partial<Fields<N>> = {}): Promise<Method> {
    this.send(name, fields);
    return this.#reply();
  }

  /** Resolves when the socket has taken the bytes, which may then be changed. */
  write(bytes: Buffer): Promise<void> {
    return new Promise((resolve, reject) => this.socket.write(bytes, (error) => (error ? reject(error) : resolve())));
  }

  async close(): Promise<void> {
    await this.call('connection.close', { replyCode: 200 });
    await once(this.socket.destroy(), 'close');
  }

  frame(type: number, _channel: number, bytes: Buffer, start: number, end: number): true {
    const delivery = this.#delivery;
    if (type === FRAME_BODY) {
      for (let at = start; this.#received + at - start < 4 && at < end; at++)
        delivery.number = delivery.number * 256 + (bytes[at] as number);
      this.#received += end - start;
      if (this.#received < delivery.size) return true;
      if (bytes[end - 1] !== LAST_BYTE) throw new Error(`the body of message ${delivery.number} was changed`);
      this.onDelivery(delivery);
    } else if (type === FRAME_HEADER) {
      delivery.size = u32At(bytes, start + CONTENT_PREFIX_BYTES - 4);
      delivery.number = this.#received = 0;
    } else if (type === FRAME_METHOD && u32At(bytes, start) === BASIC_DELIVER) {
      delivery.tag = new ByteReader(bytes, start + 5 + (bytes[start + 4] as number), end).u64();
    } else if (type === FRAME_METHOD) this.#method(decodeMethod(bytes, start, end));
    return true;
  }

  #method(method: Method): void {
    if (method.name === 'channel.close' || method.name === 'connection.close') throw new Error(method.replyText);
    const unasked = /^basic\.(ack|nack|cancel|return)$|blocked$/.test(method.name);
    if (unasked) this.onMethod(method);
    else this.#replies.shift()?.resolve(method);
  }

  #reply(): Promise<Method> {
    return new Promise((resolve, reject) =>
      this.#error ? reject(this.#error) : this.#replies.push({ resolve, reject }),
    );
  }
}
