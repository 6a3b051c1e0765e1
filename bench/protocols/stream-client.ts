import type { OnReadOpts } from 'node:net';
import type { Duplex } from 'node:stream';
import { crc32 } from 'node:zlib';
import { ByteReader, ByteWriter, u16At, u32At } from '../../broker/fields/index.ts';
import * as codec from '../../broker/protocols/stream/codec/index.ts';
import {
  CHUNK,
  CODE,
  type CommandName,
  COMMANDS,
  PREFIX_BYTES,
  RESPONSE,
} from '../../broker/protocols/stream/codec/index.ts';
import { FrameParser } from '../../broker/protocols/stream/frame-parser.ts';

/** RabbitMQ's clients put this many messages in one publish. */
export const BATCH = 100;
const FILL = 0x5a;
/** A message is one data section, whose body starts with the message's number. */
const DATA_SECTION = Buffer.from([0, 0x53, 0x75, 0xb0]);
const BODY_AT = DATA_SECTION.length + 4;

/** One connection of the stream protocol, which publishes numbered messages or reads them, and checks each. */
export class StreamClient {
  sent = 0;
  confirmed = 0;
  received = 0;
  onIdle: () => void = () => undefined;
  readonly socket: Duplex;
  readonly failure: Promise<never>;
  readonly #parser = new FrameParser(this, Infinity);
  readonly #size: number;
  readonly #out = new ByteWriter();
  #answered: (code: number) => void = () => undefined;
  #template: Buffer | undefined;
  #fail: (error: Error) => void = () => undefined;

  private constructor(socket: Duplex, size: number) {
    this.#size = size;
    this.failure = new Promise((_, reject) => (this.#fail = reject));
    this.failure.catch(() => undefined);
    this.socket = socket;
    this.socket.on('error', this.#fail).on('close', () => this.#fail(new Error('the broker closed the connection')));
  }

  static async connect(dial: (onread: OnReadOpts) => Promise<Duplex>, size: number): Promise<StreamClient> {
    const buffer = Buffer.alloc(2 ** 20);
    const callback = (length: number): boolean => client.#receive(buffer.subarray(0, length));
    const client: StreamClient = new StreamClient(await dial({ buffer, callback }), size);
    return client;
  }

  async open(): Promise<this> {
    await this.call('PeerProperties', { properties: new Map() });
    await this.call('SaslHandshake', {});
    await this.call('SaslAuthenticate', { mechanism: 'PLAIN', response: Buffer.from('\0guest\0guest') });
    codec.writeRequest(this.#out, 'Tune', { frameMax: 2 ** 20, heartbeat: 0 });
    await this.call('Open', { virtualHost: '/' });
    return this;
  }

  async call<Name extends CommandName>(name: Name, fields: Omit<codec.Request<Name>, 'correlationId'>): Promise<void> {
    codec.writeRequest(this.#out, name, { correlationId: 1, ...fields } as unknown as codec.Request<Name>);
    this.#flush();
    const code = await Promise.race([new Promise<number>((resolve) => (this.#answered = resolve)), this.failure]);
    if (code !== CODE.ok) throw new Error(`${name} was answered with the code ${code}`);
  }

  /** Sends so many whole batches in one write. The numbers of the messages are also their publishing ids. */
  publish(batches: number): Promise<unknown> {
    const stride = 12 + BODY_AT + this.#size;
    const frameBytes = PREFIX_BYTES + 5 + BATCH * stride;
    if ((this.#template?.length ?? 0) < batches * frameBytes) this.#template = this.#encode(batches);
    const frames = (this.#template as Buffer).subarray(0, batches * frameBytes);
    for (let start = 0; start < frames.length; start += frameBytes) {
      for (let at = start + PREFIX_BYTES + 5; at < start + frameBytes; at += stride) {
        frames.writeUInt32BE(++this.sent, at + 4);
        frames.writeUInt32BE(this.sent, at + 12 + BODY_AT);
      }
    }
    return new Promise((resolve) => this.socket.write(frames, resolve));
  }

  frame(bytes: Buffer, start: number, end: number): boolean {
    const key = u16At(bytes, start + 4);
    const at = start + PREFIX_BYTES;
    if (key === COMMANDS.Deliver[0]) this.#readChunk(bytes, at + 1, end);
    else if (key === COMMANDS.PublishConfirm[0]) {
      for (let id = at + 5; id < end; id += 8)
        if (u32At(bytes, id + 4) !== ++this.confirmed) throw new Error('a confirm was lost or came out of order');
    } else if (key > RESPONSE) this.#answered(u16At(bytes, at + 4));
    else if (key !== COMMANDS.Tune[0]) throw new Error(`the broker sent ${codec.commandWithKey(key) ?? key}`);
    return true;
  }

  #encode(batches: number): Buffer {
    const writer = new ByteWriter();
    for (let left = batches; left > 0; left--) {
      const at = codec.beginFrame(writer, COMMANDS.Publish[0]);
      writer.u8(0);
      writer.u32(BATCH);
      for (let place = 0; place < BATCH; place++) {
        writer.u64(0);
        writer.u32(BODY_AT + this.#size);
        writer.append(DATA_SECTION);
        writer.longText(Buffer.alloc(this.#size, FILL));
      }
      writer.setSize(at);
    }
    return writer.view();
  }

  #readChunk(bytes: Buffer, at: number, end: number): void {
    if (crc32(bytes.subarray(at + CHUNK.data, end)) !== u32At(bytes, at + CHUNK.crc))
      throw new Error('a chunk was damaged');
    for (const chunk = new ByteReader(bytes, at + CHUNK.data, end); !chunk.done;) {
      const body = chunk.skip(chunk.u32()) + BODY_AT;
      const isWhole = chunk.position - body === this.#size && bytes[chunk.position - 1] === FILL;
      if (!isWhole || u32At(bytes, body) !== ++this.received) throw new Error('a message was lost, doubled or changed');
    }
    codec.writeRequest(this.#out, 'Credit', { subscriptionId: 0, credit: 1 });
  }

  #receive(chunk: Buffer): boolean {
    try {
      this.#parser.push(chunk);
      this.#parser.run();
      this.#parser.leaveChunk();
    } catch (error) {
      this.#fail(error as Error);
    }
    this.#flush();
    this.onIdle();
    return true;
  }

  #flush(): void {
    if (this.#out.length > 0) this.socket.write(Buffer.from(this.#out.view()));
    this.#out.length = 0;
  }
}
