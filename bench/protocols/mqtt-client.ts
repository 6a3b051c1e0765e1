import type { Duplex } from 'node:stream';
import { generate } from 'mqtt-packet';
import { ByteWriter, u16At, u32At } from '../../broker/fields/index.ts';
import { LAST_PACKET_ID, nameOf, PacketParser, PUBACK, PUBLISH } from '../../broker/protocols/mqtt/codec/index.ts';

const WRITE_BYTES = 128 * 1024;

export interface MqttTerms {
  size: number;
  qos: 0 | 1;
  /** A publisher uses these in turn. */
  topics: string[];
}

/** One MQTT 3.1.1 connection. A publisher numbers its messages, and a subscriber checks each and acks each by itself. */
export class MqttClient {
  readonly socket: Duplex;
  readonly failure: Promise<never>;
  onIdle: () => void = () => undefined;
  isReady = false;
  sent = 0;
  acked = 0;
  received = 0;
  readonly #terms: MqttTerms;
  readonly #filter: string | undefined;
  readonly #parser = new PacketParser(this, Infinity);
  readonly #batch = new ByteWriter();
  /** Each packet of the batch ends here, in its payload. */
  readonly #ends: number[] = [];
  #replies = new ByteWriter();

  /** With a filter it subscribes, in a persistent session. */
  constructor(socket: Duplex, terms: MqttTerms, filter?: string) {
    this.#terms = terms;
    this.#filter = filter;
    this.socket = socket;
    this.failure = new Promise((_, reject) => {
      this.socket.on('error', reject).on('close', () => reject(new Error('the broker hung up')));
      this.socket.on('data', (chunk: Buffer) => {
        try {
          this.#receive(chunk);
        } catch (error) {
          this.socket.destroy(error as Error);
        }
      });
    });
    const { size, qos, topics } = terms;
    while (this.#batch.length < WRITE_BYTES) {
      for (const topic of topics) {
        const payload = Buffer.alloc(size);
        this.#batch.append(generate({ cmd: 'publish', topic, payload, qos, messageId: 1, dup: false, retain: false }));
        this.#ends.push(this.#batch.length);
      }
    }
    this.socket.write(
      generate({ cmd: 'connect', clientId: filter ? 'subscriber' : 'publisher', clean: !filter, keepalive: 0 }),
    );
  }

  async send(most: number): Promise<void> {
    const { size, qos } = this.#terms;
    const [batch, ends] = [this.#batch, this.#ends];
    const first = this.sent % ends.length;
    const last = Math.min(first + most, ends.length) - 1;
    for (let place = first; place <= last; place++) {
      const end = ends[place] as number;
      if (qos === 1) batch.words.setUint16(end - size - 2, (this.sent % LAST_PACKET_ID) + 1);
      batch.setU32(end - 4, ++this.sent);
    }
    // The batch is written anew for a later call, so the socket must be done with it.
    await new Promise((resolve) => this.socket.write(batch.bytes.subarray(ends[first - 1] ?? 0, ends[last]), resolve));
  }

  packet(bytes: Buffer, at: number, start: number, end: number): true {
    const first = bytes[at] as number;
    if (first >> 4 === PUBLISH) this.#check(first, bytes, start, end);
    else if (first >> 4 === PUBACK) this.acked++;
    else if (bytes[end - 1] !== (nameOf(first) === 'SUBACK' ? this.#terms.qos : 0))
      throw new Error(`the broker sent ${nameOf(first)} ${bytes[end - 1]}`);
    else if (nameOf(first) === 'SUBACK' || !this.#filter) this.isReady = true;
    else {
      const subscriptions = [{ topic: this.#filter, qos: this.#terms.qos }];
      this.#replies.append(generate({ cmd: 'subscribe', messageId: 1, subscriptions }));
    }
    return true;
  }

  #receive(chunk: Buffer): void {
    this.#parser.push(chunk);
    this.#parser.run();
    if (this.#replies.length > 0) this.socket.write(this.#replies.view());
    if (this.socket.writableLength > 0) this.#replies = new ByteWriter();
    this.#replies.length = 0;
    this.onIdle();
  }

  #check(first: number, bytes: Buffer, start: number, end: number): void {
    const { size, qos } = this.#terms;
    const idAt = start + 2 + u16At(bytes, start);
    const number = u32At(bytes, end - 4);
    if (number !== ++this.received || end - idAt !== size + 2 * qos || (first & 15) !== 2 * qos)
      throw new Error(`message ${number} with flags ${first & 15} came in place of message ${this.received}`);
    if (qos === 1) this.#replies.u32((PUBACK << 28) | (2 << 16) | u16At(bytes, idAt));
  }
}
