import { setImmediate as nextTurn } from 'node:timers/promises';
import { longField, type Refusal } from '../../fields/index.ts';
import { describe, refusalAbout } from '../access/names.ts';
import { withDeliveryHeaders } from '../message/delivery-headers.ts';
import { type Message, NOTED } from '../message/message.ts';
import { STORED } from '../message/outcome.ts';
import { batchCount, isCompressed, noteOf } from '../message/stream-note.ts';
import { Timer } from '../scheduling/clock.ts';
import type { Consumer } from './consumer.ts';
import { Entry } from './entry.ts';
import { PageList } from './paging/page-list.ts';
import type { QueueSettings } from './queue-settings.ts';
import { Queue } from './queue.ts';
import { CHUNK_STEP_MS, ChunkClock } from './streams/chunk-clock.ts';
import { browseFrom, nextChunk, nextMessage, seek } from './streams/cursors.ts';
import {
  type ChunkSink,
  filterOf,
  firstOffsetOf,
  isBefore,
  type Reading,
  type Start,
  startOf,
} from './streams/reading.ts';
import { Segments } from './streams/segments.ts';
import { Tracking } from './streams/tracking.ts';

/** This much `Message.weight` is dropped, or passed over by a filter, before other clients get a turn. */
const MESSAGES_PER_TURN = 10_000;
const WEIGHT_OF_A_MS = MESSAGES_PER_TURN / 4;

/** An append-only queue. Consuming removes nothing: each consumer reads on from its own place. */
export class Stream extends Queue {
  readyBytes = 0;
  nextOffset = 0;
  /** The newest chunk begins at this offset. */
  lastChunkOffset = -1;
  readonly tracking: Tracking = new Tracking(this);
  readonly #pages = new PageList(this.vhost);
  readonly #readings = new Map<Consumer, Reading>();
  /** These may have room and something to read. One with no room is in neither set until it is woken. */
  readonly #awake = new Set<Consumer>();
  readonly #caughtUp = new Set<Consumer>();
  /** These read whole chunks, and have had all but the one that is still growing. */
  readonly #awaitingChunk = new Set<Consumer>();
  readonly #segments = new Segments();
  readonly #chunks = new ChunkClock(this.vhost.clock, () => {
    if (this.#awaitingChunk.size > 0) this.#wakeAll(this.#awaitingChunk);
  });
  readonly #timer = new Timer(this.vhost.clock, () => {
    this.enforce();
    this.dispatch();
  });
  #lastTime = 0;
  /** This many entries of dropped segments are still to be removed. */
  #pendingRemovals = 0;

  get ready(): number {
    return this.#pages.count + this.#segments.batched;
  }

  get readyStored(): number {
    return this.ready;
  }

  enqueue(message: Message): number {
    const { clock, messages } = this.vhost;
    const entry = new Entry(message);
    const count = batchCount(message) || 1;
    entry.sequence = this.nextOffset + count - 1;
    entry.time = this.#chunks.stamp(count, message.packedSize);
    messages.append(entry, this.ownerId, entry.time);
    this.counts.enqueued += count;
    this.#keep(entry, count, clock.now());
    if (this.#segments.hasRolled) this.enforce();
    if (this.#caughtUp.size + this.#awake.size > 0) this.#wakeAll(this.#caughtUp);
    return STORED;
  }

  /** A recovered vhost's clock shows the wall's time. */
  restore(entry: Entry): void {
    const note = entry.message.flags & NOTED ? noteOf(entry.message) : undefined;
    if (note?.sequence) this.tracking.noteSequence(note.sequence.reference, note.sequence.publishingId, entry.sequence);
    const count = note?.batch?.count ?? 1;
    // A chunk's offsets are consecutive, so one that damage has torn is delivered in parts.
    if (entry.time === this.#lastTime && entry.sequence - count >= this.nextOffset) entry.time += CHUNK_STEP_MS / 2;
    this.#keep(entry, count, entry.time);
  }

  release(most: number): number {
    let released = 0;
    let passedOver = 0;
    for (const consumer of this.#awake) {
      const reading = this.#readings.get(consumer) as Reading;
      while (released < most && passedOver < MESSAGES_PER_TURN && consumer.ready) {
        // What an expression costs is up to the consumer and the publisher, so it is timed, whether or not it matches.
        const start = consumer.wants ? performance.now() : 0;
        const work = reading.chunks
          ? this.#releaseChunk(consumer, reading, reading.chunks)
          : this.#releaseMessage(consumer, reading);
        if (consumer.wants) passedOver += (performance.now() - start) * WEIGHT_OF_A_MS;
        if (work > 0) released += work;
        else if (work < 0) passedOver -= work;
        else {
          (reading.chunks ? this.#awaitingChunk : this.#caughtUp).add(consumer);
          break;
        }
      }
      this.#awake.delete(consumer);
      if (released < most && passedOver < MESSAGES_PER_TURN) continue;
      // Its turn was cut short, and the others go first.
      this.#awake.add(consumer);
      if (released < most) this.#timer.by(this.vhost.clock.now());
      break;
    }
    return Math.min(released, most);
  }

  /** From now on the consumer is given whole chunks from `start`. Without a start, it stands by. */
  readChunks(consumer: Consumer, chunks: ChunkSink, start: Start | undefined): void {
    this.#stopReading(consumer);
    this.#readings.set(consumer, { fromOffset: 0, fromTime: 0, wants: chunks.wants, chunks, ...start });
    const wasActive = consumer.active;
    consumer.active = start !== undefined;
    if (consumer.active !== wasActive) this.vhost.observer.consumerChanged?.(consumer);
    this.wake(consumer);
  }

  /** Returns the offset of the first message from `start` on, which may be the one that is to come. */
  offsetAt(start: Start): number {
    const cursor = seek(this.#pages, start);
    const entry = cursor?.read();
    cursor?.release();
    return entry ? firstOffsetOf(entry) : this.nextOffset;
  }

  wake(consumer: Consumer): void {
    if (consumer.active && !this.#caughtUp.has(consumer)) this.#awake.add(consumer);
  }

  hasMoreFor(consumer: Consumer): boolean {
    return consumer.active && !this.#caughtUp.has(consumer);
  }

  availableTo(consumer: Consumer): number {
    const reading = this.#readings.get(consumer);
    return reading ? Math.max(0, this.nextOffset - (reading.nextOffset ?? this.offsetAt(reading))) : 0;
  }

  get(): never {
    throw this.unsupported(`basic.get not supported by stream queues ${describe(this)}`);
  }

  browse(skip: number): Iterable<Entry> {
    if (this.#segments.batched === 0) return this.#pages.browse(skip);
    return browseFrom(this.#pages, this.vhost.broker.pager.pool, this.nextOffset - this.ready + skip);
  }

  async empty(): Promise<void> {
    this.#timer.cancel();
    this.#pendingRemovals = this.#pages.count;
    while (this.#pendingRemovals > 0 && this.vhost.running) {
      this.#removePending();
      await nextTurn();
    }
    this.unload();
  }

  unload(): void {
    this.noteChange();
    this.#pages.clear();
  }

  outgoing({ message, sequence }: Entry): Message {
    return withDeliveryHeaders(message, [['x-stream-offset', longField(sequence)]]);
  }

  beyondRetention(settings: QueueSettings): number {
    return this.#segments.beyond(settings, this.vhost.clock.now()).reduce((sum, { messages }) => sum + messages, 0);
  }

  override retire(): void {
    super.retire();
    this.tracking.deleteAll();
  }

  unsupported(text: string): Refusal {
    return refusalAbout(this, 'NOT_IMPLEMENTED', 'unsupported-by-type', text);
  }

  protected attach(consumer: Consumer): void {
    if (consumer.prefetch === 0 && !consumer.credited) {
      const text = `consumer prefetch count is not set for stream ${describe(this)}`;
      throw refusalAbout(this, 'PRECONDITION_FAILED', 'stream-prefetch', text);
    }
    if (consumer.noAck && !consumer.credited)
      throw this.unsupported(`automatic acknowledgement not supported by stream ${describe(this)}`);
    const { clock } = this.vhost;
    const start = startOf(consumer.arguments.get('x-stream-offset'), this.nextOffset, clock.toWall(clock.now()));
    this.#readings.set(consumer, { wants: filterOf(consumer), ...start });
    consumer.active = true;
    this.#awake.add(consumer);
  }

  protected detach(consumer: Consumer): void {
    this.#stopReading(consumer)?.chunks?.ended();
  }

  /** Acks and rejects alike only make room in the consumer's window. */
  protected conclude(entry: Entry): void {
    entry.release();
  }

  protected enforce(): void {
    if (!this.vhost.running) return;
    const now = this.vhost.clock.now();
    const dropped = this.#segments.drop(this.settings, now);
    for (const { entries } of dropped) this.#pendingRemovals += entries;
    if (dropped.length > 0) this.tracking.keepSequencesBefore(dropped.at(-1)?.endOffset ?? 0);
    const expiry = this.#segments.nextExpiry(this.settings);
    if (expiry !== undefined) this.#timer.by(expiry);
    if (this.#pendingRemovals === 0) return;
    const removed = this.#removePending();
    this.vhost.observer.purged?.(this, removed);
    if (this.#pendingRemovals > 0) this.#timer.by(now);
  }

  #keep(entry: Entry, count: number, cameAt: number): void {
    this.noteChange();
    entry.redelivered = false;
    this.#pages.push(entry);
    this.nextOffset = entry.sequence + 1;
    if (entry.time !== this.#lastTime) this.lastChunkOffset = this.nextOffset - count;
    this.#lastTime = entry.time;
    this.readyBytes += entry.message.bodySize;
    this.#segments.add(this.settings, count, entry.message.packedSize, cameAt, this.nextOffset);
  }

  #wakeAll(consumers: Set<Consumer>): void {
    for (const consumer of consumers) this.#awake.add(consumer);
    consumers.clear();
    this.dispatch();
  }

  #stopReading(consumer: Consumer): Reading | undefined {
    const reading = this.#readings.get(consumer);
    reading?.cursor?.release();
    reading?.unpacking?.return(undefined);
    for (const consumers of [this.#readings, this.#awake, this.#caughtUp, this.#awaitingChunk])
      consumers.delete(consumer);
    return reading;
  }

  #removePending(): number {
    let count = 0;
    for (let weight = 0; count < this.#pendingRemovals && weight < MESSAGES_PER_TURN; count++) {
      const entry = this.#pages.shift(false) as Entry;
      weight += entry.message.weight;
      this.readyBytes -= entry.message.bodySize;
      this.forget(entry);
    }
    this.#pendingRemovals -= count;
    this.noteChange();
    return count;
  }

  /** Returns 1 for a delivery, the negative weight of a message that was passed over, or 0 at the end. */
  #releaseMessage(consumer: Consumer, reading: Reading): number {
    const entry = nextMessage(this.#pages, consumer, reading);
    if (!entry) return 0;
    const { message } = entry;
    if (isBefore(reading, entry.sequence, entry.time) || !reading.wants(message)) return -message.weight;
    // As in RabbitMQ, only a stream client is given a compressed batch.
    if (isCompressed(message)) {
      this.vhost.observer.batchSkipped?.(consumer, batchCount(message));
      return -message.weight;
    }
    if (consumer.wants?.(message) === false) return -message.weight;
    // The stream keeps the stored copy, whatever becomes of this delivery.
    entry.storeId = 0;
    this.deliver(consumer, entry);
    return 1;
  }

  /** Returns the weight of what it delivered, or that of what it passed over as a negative, or 0 at the end. */
  #releaseChunk(consumer: Consumer, reading: Reading, sink: ChunkSink): number {
    const entries = nextChunk(this.#pages, consumer, reading, this.#chunks.openTime);
    if (!entries) return 0;
    const { sequence: last, time } = entries.at(-1) as Entry;
    const weight = entries.reduce((sum, { message }) => sum + message.weight, 0);
    if (isBefore(reading, last, time) || !entries.some(({ message }) => reading.wants(message))) return -weight;
    const count = last + 1 - firstOffsetOf(entries[0] as Entry);
    consumer.credit--;
    consumer.counts.delivered += count;
    this.counts.deliveredNoAck += count;
    this.noteChange();
    sink.deliver(entries, count);
    return weight;
  }
}
