import { ByteWriter, type Properties, type Table } from '../broker/fields/index.ts';
import { type Method, writeMethodFrame } from '../broker/protocols/amqp091/codec/index.ts';
import { type Delivery, encodePublish, type WireClient } from './client.ts';

/** About this much goes to the socket in one write. */
const BATCH_BYTES = 128 * 1024;

export interface Messages {
  size: number;
  exchange: string;
  /** Used in turn. */
  keys: string[];
  /** Used in turn. */
  properties?: Properties[];
}

/** Sends numbered messages, from frames that were encoded beforehand. */
export class Producer {
  readonly client: WireClient;
  sent = 0;
  confirmed = 0;
  /** How many messages make one batch. */
  readonly batch: number;
  readonly #frames = new ByteWriter();
  readonly #starts: number[] = [];
  readonly #numberPlaces: number[] = [];
  /** Confirmed one by one, ahead of some that are not. */
  readonly #ahead = new Set<number>();

  constructor(client: WireClient, { size, exchange, keys, properties = [{}] }: Messages) {
    this.client = client;
    this.batch = Math.ceil(BATCH_BYTES / (size + 64));
    const count = Math.ceil(this.batch / (keys.length * properties.length)) * keys.length * properties.length;
    for (let place = 0; place < count; place++) {
      this.#starts.push(this.#frames.length);
      const address = { exchange, routingKey: keys[place % keys.length] };
      this.#numberPlaces.push(
        encodePublish(this.#frames, address, properties[place % properties.length] ?? {}, size, client.frameMax),
      );
    }
    client.onMethod = (method) => this.#confirm(method);
  }

  /** Sends at least one message and at most `most`. */
  send(most: number): Promise<void> {
    const first = this.sent % this.#starts.length;
    const end = Math.min(first + Math.min(most, this.batch), this.#starts.length);
    for (let place = first; place < end; place++) this.#frames.setU32(this.#numberPlaces[place] as number, ++this.sent);
    return this.client.write(
      this.#frames.bytes.subarray(this.#starts[first], this.#starts[end] ?? this.#frames.length),
    );
  }

  #confirm(method: Method): void {
    if (method.name !== 'basic.ack') throw new Error(`the broker sent ${method.name}`);
    if (method.multiple) this.confirmed = Math.max(this.confirmed, method.deliveryTag);
    else this.#ahead.add(method.deliveryTag);
    while (this.#ahead.delete(this.confirmed + 1)) this.confirmed++;
  }
}

export interface Consuming {
  /** `each` sends an ack for every message; `reject` a reject without requeue. */
  ack: 'auto' | 'each' | 'reject';
  prefetch?: number;
  arguments?: Table;
}

/** Counts and checks what arrives from one queue. */
export class Tally {
  count = 0;
  /** Of the messages' numbers, which with the count shows that none was lost or doubled. */
  sum = 0;
  #last = 0;

  async consume(
    client: WireClient,
    queue: string,
    how: Consuming,
    size: number,
    inOrder: boolean,
    onIdle: () => void,
  ): Promise<void> {
    const reply = new ByteWriter();
    if (how.ack !== 'auto') writeMethodFrame(reply, 1, how.ack === 'each' ? 'basic.ack' : 'basic.reject', {});
    let replies = new ByteWriter();
    client.onDelivery = (delivery) => {
      this.#check(delivery, size, inOrder);
      if (how.ack === 'auto') return;
      replies.copy(reply.bytes, 0, reply.length);
      // The tag ends before one octet of flags and the end marker.
      replies.setU32(replies.length - 6, delivery.tag);
    };
    client.onIdle = () => {
      if (replies.length > 0) {
        client.socket.write(replies.view());
        replies = client.socket.writableLength > 0 ? new ByteWriter() : replies;
        replies.length = 0;
      }
      onIdle();
    };
    if (how.prefetch) await client.call('basic.qos', { prefetchCount: how.prefetch });
    await client.call('basic.consume', { queue, noAck: how.ack === 'auto', arguments: how.arguments });
  }

  #check(delivery: Delivery, size: number, inOrder: boolean): void {
    if (delivery.size !== size) throw new Error(`message ${delivery.number} has ${delivery.size} bytes, not ${size}`);
    if (inOrder && delivery.number <= this.#last)
      throw new Error(`message ${delivery.number} came after ${this.#last}`);
    this.#last = delivery.number;
    this.count++;
    this.sum += delivery.number;
  }
}

const STALL_MS = 20_000;

/** Lets loops wait for any progress. It fails them when a client fails, or when nothing has happened for long. */
export class Progress {
  #waiting: (() => void)[] = [];
  #error: Error | undefined;
  #moved = true;
  readonly #watchdog = setInterval(() => {
    if (!this.#moved) this.#fail(new Error('stalled'));
    this.#moved = false;
  }, STALL_MS).unref();
  #abort: (error: Error) => void = () => undefined;
  /** Race what cannot be woken, such as a write, with this. */
  readonly failure = new Promise<never>((_, reject) => (this.#abort = reject));

  constructor() {
    this.failure.catch(() => undefined);
  }

  readonly notify = (): void => {
    this.#moved = true;
    if (this.#waiting.length > 0) for (const wake of this.#waiting.splice(0)) wake();
  };

  watch(client: Pick<WireClient, 'onIdle' | 'failure'>): void {
    client.onIdle = this.notify;
    client.failure.catch((error: unknown) => this.#fail(error as Error));
  }

  async until(done: () => boolean): Promise<void> {
    while (!done()) {
      if (this.#error) throw this.#error;
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
    }
  }

  stop(): void {
    clearInterval(this.#watchdog);
  }

  #fail(error: Error): void {
    this.#error ??= error;
    this.#abort(error);
    this.notify();
  }
}
