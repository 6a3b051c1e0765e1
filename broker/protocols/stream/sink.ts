import type { ConfirmRun, Consumer, Entry, SessionSink } from '../../core/index.ts';
import {
  Stream,
  type StreamPosition,
  type StreamSink,
  type StreamSubscription,
} from '../../core/session/streams/index.ts';
import { amqp10Changes } from '../crossing/amqp10.ts';
import { beginFrame, CODE, COMMANDS, type Response } from './codec/index.ts';
import type { Connection } from './connection.ts';
import { writeChunk } from './messages.ts';

/** A session gives a stream client chunks, and nothing is ever returned to it. */
function never(): never {
  throw new TypeError('the stream protocol has no frame for a single message');
}

/** Writes what the broker has to say to a stream client without being asked. */
export class Sink implements SessionSink, StreamSink {
  readonly hearsCancels = true;
  readonly deliver = never;
  readonly changesOut = amqp10Changes;
  readonly got = never;
  readonly returned = never;
  /** Version 2 also tells where the newest chunk begins. */
  deliverVersion = 1;
  readonly #connection: Connection;
  /** These await the client's answer, by correlation id. A subscription has only its latest here. */
  readonly #updates = new Map<number, { id: number; answered: (from?: StreamPosition) => void }>();
  #nextCorrelationId = 0;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  chunk({ id, stream }: StreamSubscription, entries: Entry[], count: number): void {
    const { output } = this.#connection.stream;
    const writer = output.begin();
    const at = beginFrame(writer, COMMANDS.Deliver[0], this.deliverVersion);
    writer.u8(id);
    if (this.deliverVersion === 2) writer.u64(stream.lastChunkOffset);
    writeChunk(writer, entries, count);
    writer.setSize(at);
    output.checkLevel();
  }

  updated({ id }: StreamSubscription, isActive: boolean, answered: (from?: StreamPosition) => void): void {
    if (this.#connection.client.state === 'closed') return;
    for (const [earlier, update] of this.#updates) if (update.id === id) this.#updates.delete(earlier);
    const correlationId = this.#nextCorrelationId++;
    this.#updates.set(correlationId, { id, answered });
    this.#connection.send('ConsumerUpdate', { correlationId, subscriptionId: id, active: Number(isActive) });
  }

  takeAnswer({ correlationId, offset }: Response<'ConsumerUpdate'>): void {
    const update = this.#updates.get(correlationId);
    this.#updates.delete(correlationId);
    update?.answered(offset);
  }

  unavailable({ name }: Stream): void {
    this.#connection.send('MetadataUpdate', { code: CODE.streamNotAvailable, stream: name });
  }

  confirmed(runs: readonly ConfirmRun[]): void {
    this.#connection.publishes.confirmed(runs);
  }

  cancelled({ queue }: Consumer): void {
    if (queue instanceof Stream) this.#connection.streams.lose(queue);
  }

  failed(cause: unknown): void {
    this.#connection.fail(cause);
  }

  ended(): void {
    this.#connection.streams.ended();
  }
}
