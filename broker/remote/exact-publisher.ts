import { once } from 'node:events';
import type { Writable } from 'node:stream';
import type { ChannelModel, ConfirmChannel } from 'amqplib';
import type { Message } from '../core/index.ts';
import { ByteWriter } from '../fields/index.ts';
import {
  FRAME_BODY,
  FRAME_OVERHEAD_BYTES,
  reserveFrame,
  writeHeaderFrame,
  writeMethodFrame,
} from '../protocols/amqp091/codec/index.ts';

const MOST_UNCONFIRMED = 1000;

/** amqplib puts its own words around the broker's. */
export const refusalText = ({ message }: Error): string => /with message "(.*)"$/s.exec(message)?.[1] ?? message;

interface Internals {
  ch: number;
  connection: { stream: Writable; frameMax: number };
  pushConfirmCallback(callback: (error: unknown) => void): void;
}

/**
 * Publishes messages with the very bytes that they have, as mandatory and with confirms. amqplib would encode the
 * properties again in its own way, so the frames are written here, whole, between its own.
 */
export class ExactPublisher {
  readonly counts = { confirmed: 0, refused: 0, returned: 0 };
  readonly channel: ConfirmChannel;
  /** Its reason is why the channel or the connection has gone. */
  readonly #life = new AbortController();
  #unconfirmed = 0;

  private constructor(model: ChannelModel, channel: ConfirmChannel) {
    const end = (error?: unknown): void => this.#life.abort(error ?? new Error('the connection was closed'));
    model.on('error', end).on('close', end);
    channel.on('error', end).on('return', () => this.counts.returned++);
    this.channel = channel;
  }

  static async open(model: ChannelModel): Promise<ExactPublisher> {
    return new ExactPublisher(model, await model.createConfirmChannel());
  }

  get signal(): AbortSignal {
    return this.#life.signal;
  }

  /** Resolves when there is room for another. `onConfirm` is told whether the broker took it. */
  async publish(
    message: Message,
    to: { exchange: string; routingKey: string | Buffer },
    onConfirm?: (isTaken: boolean) => void,
  ): Promise<void> {
    this.signal.throwIfAborted();
    const internals = this.channel as unknown as Internals;
    const { ch, connection } = internals;
    const { bytes, bodyStart, bodyEnd } = message;
    const writer = new ByteWriter(message.packedSize + 1024);
    writeMethodFrame(writer, ch, 'basic.publish', { ...to, routingKey: to.routingKey as string, mandatory: true });
    writeHeaderFrame(writer, ch, bodyEnd - bodyStart, bytes, message.propertiesStart, message.propertiesEnd);
    const most = connection.frameMax - FRAME_OVERHEAD_BYTES;
    for (let start = bodyStart; start < bodyEnd; start += most) {
      const size = Math.min(most, bodyEnd - start);
      writer.put(reserveFrame(writer, FRAME_BODY, ch, size), bytes, start, start + size);
    }
    // What is published in one turn leaves in one write.
    if (!connection.stream.writableCorked) {
      connection.stream.cork();
      setImmediate(() => connection.stream.uncork());
    }
    this.#unconfirmed++;
    internals.pushConfirmCallback((error) => {
      this.#unconfirmed--;
      if (!error) this.counts.confirmed++;
      else if (!this.signal.aborted) this.counts.refused++;
      onConfirm?.(!error);
    });
    if (!connection.stream.write(writer.view()))
      await this.#unlessEnded(once(connection.stream, 'drain', { signal: this.signal }));
    if (this.#unconfirmed >= MOST_UNCONFIRMED) await this.confirmed();
  }

  /** Resolves when the broker has answered every publish, either way. */
  async confirmed(): Promise<void> {
    await this.#unlessEnded(this.channel.waitForConfirms());
  }

  async #unlessEnded(waiting: Promise<unknown>): Promise<void> {
    // A nack is counted where it arrives, and any other failure is the signal's reason.
    await Promise.allSettled([waiting]);
    this.signal.throwIfAborted();
  }
}
