import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Field, integerOf, longField, type Refusal, textOf } from '../../fields/index.ts';
import { describe, refusalAbout } from '../access/names.ts';
import { withDeliveryHeaders } from '../message/delivery-headers.ts';
import type { Message } from '../message/message.ts';
import { STORED } from '../message/outcome.ts';
import { Timer } from '../scheduling/clock.ts';
import { parseAgeMs } from './argument-checks.ts';
import type { Consumer } from './consumer.ts';
import { Entry } from './entry.ts';
import { type Cursor, PageList } from './paging/page-list.ts';
import type { QueueSettings } from './queue-settings.ts';
import { Queue } from './queue.ts';

/** This much `Message.weight` is dropped, or passed over by a filter, before other clients get a turn. */
const MESSAGES_PER_TURN = 10_000;

/** The unit of retention, as in RabbitMQ: the oldest segment goes whole, and the newest always stays. */
interface Segment {
  count: number;
  bytes: number;
  /** It is read from the vhost's clock, so that a pause ages nothing. */
  lastTime: number;
}

interface Reading {
  cursor?: Cursor;
  fromOffset: number;
  fromTime: number;
  /** Once it has read any message, this is the offset after the last one. */
  nextOffset?: number;
  wants: (message: Message) => boolean;
}

const isBefore = ({ fromOffset, fromTime }: Reading, offset: number, time: number): boolean =>
  offset < fromOffset || time < fromTime;

function filterOf({ arguments: args }: Consumer): Reading['wants'] {
  const field = args.get('x-stream-filter');
  // As in RabbitMQ, a filter of any other type is none.
  if (field?.type !== 'A' && field?.type !== 'S') return () => true;
  const words = (field.type === 'A' ? field.value : [field]).flatMap((item) => textOf(item) ?? []);
  const values = new Set<string | undefined>(words);
  if (args.get('x-stream-match-unfiltered')?.value === true) values.add(undefined);
  return (message) => values.has(textOf(message.header('x-stream-filter-value')));
}

/** An append-only queue. Consuming removes nothing: each consumer reads on from its own place. */
export class Stream extends Queue {
  readyBytes = 0;
  readonly #pages = new PageList(this.vhost);
  readonly #readings = new Map<Consumer, Reading>();
  /** These may have room and something to read. One with no room is in neither set until it is woken. */
  readonly #awake = new Set<Consumer>();
  readonly #caughtUp = new Set<Consumer>();
  readonly #segments: Segment[] = [];
  readonly #timer = new Timer(this.vhost.clock, () => {
    this.enforce();
    this.dispatch();
  });
  #segmentBytes = 0;
  #nextOffset = 0;
  /** This many messages of dropped segments are still to be removed. */
  #pendingRemovals = 0;

  get ready(): number {
    return this.#pages.count;
  }

  get readyStored(): number {
    return this.ready;
  }

  enqueue(message: Message): number {
    const { clock, messages } = this.vhost;
    const entry = new Entry(message);
    entry.sequence = this.#nextOffset;
    entry.time = clock.toWall(clock.now());
    messages.append(entry, this.ownerId, entry.time);
    this.counts.enqueued++;
    this.restore(entry, clock.now());
    for (const consumer of this.#caughtUp) this.#awake.add(consumer);
    this.#caughtUp.clear();
    if (this.#segments.at(-1)?.count === 1) this.enforce();
    this.dispatch();
    return STORED;
  }

  /** A recovered vhost's clock shows the wall's time. */
  restore(entry: Entry, cameAt = entry.time): void {
    this.noteChange();
    entry.redelivered = false;
    this.#pages.push(entry);
    this.#nextOffset = entry.sequence + 1;
    this.readyBytes += entry.message.bodySize;
    let segment = this.#segments.at(-1);
    if (!segment || segment.bytes >= this.settings.segmentBytes) {
      this.#segments.push((segment = { count: 0, bytes: 0, lastTime: 0 }));
    }
    segment.count++;
    segment.bytes += entry.message.packedSize;
    segment.lastTime = cameAt;
    this.#segmentBytes += entry.message.packedSize;
  }

  release(most: number): number {
    let released = 0;
    let passedOver = 0;
    for (const consumer of this.#awake) {
      const reading = this.#readings.get(consumer) as Reading;
      while (released < most && passedOver < MESSAGES_PER_TURN && consumer.ready) {
        const entry = this.#read(reading);
        if (!entry) {
          this.#caughtUp.add(consumer);
          break;
        }
        const missed = entry.sequence - (reading.nextOffset ?? entry.sequence);
        if (missed > 0 && consumer.counts.delivered > 0) this.vhost.observer.overtaken?.(consumer, missed);
        reading.nextOffset = entry.sequence + 1;
        if (isBefore(reading, entry.sequence, entry.time) || !reading.wants(entry.message))
          passedOver += entry.message.weight;
        else {
          // The stream keeps the stored copy, whatever becomes of this delivery.
          entry.storeId = 0;
          this.deliver(consumer, entry);
          released++;
        }
      }
      this.#awake.delete(consumer);
      if (released < most && passedOver < MESSAGES_PER_TURN) continue;
      // Its turn was cut short, and the others go first.
      this.#awake.add(consumer);
      if (released < most) this.#timer.by(this.vhost.clock.now());
      break;
    }
    return released;
  }

  wake(consumer: Consumer): void {
    if (consumer.active && !this.#caughtUp.has(consumer)) this.#awake.add(consumer);
  }

  hasMoreFor(consumer: Consumer): boolean {
    return consumer.active && !this.#caughtUp.has(consumer);
  }

  get(): never {
    throw this.unsupported(`basic.get not supported by stream queues ${describe(this)}`);
  }

  browse(skip: number): Iterable<Entry> {
    return this.#pages.browse(skip);
  }

  async empty(): Promise<void> {
    this.#timer.cancel();
    this.#pendingRemovals = this.ready;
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
    return this.#segments.slice(0, this.#segmentsBeyond(settings)).reduce((sum, { count }) => sum + count, 0);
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
    const start = this.#startOf(consumer.arguments.get('x-stream-offset'));
    this.#readings.set(consumer, { fromOffset: 0, fromTime: 0, wants: filterOf(consumer), ...start });
    consumer.active = true;
    this.#awake.add(consumer);
  }

  protected detach(consumer: Consumer): void {
    this.#readings.get(consumer)?.cursor?.release();
    for (const consumers of [this.#readings, this.#awake, this.#caughtUp]) consumers.delete(consumer);
  }

  /** Acks and rejects alike only make room in the consumer's window. */
  protected conclude(entry: Entry): void {
    entry.release();
  }

  protected enforce(): void {
    if (!this.vhost.running) return;
    const now = this.vhost.clock.now();
    for (const { bytes, count } of this.#segments.splice(0, this.#segmentsBeyond(this.settings))) {
      this.#segmentBytes -= bytes;
      this.#pendingRemovals += count;
    }
    if (this.#segments.length > 1) this.#timer.by((this.#segments[0] as Segment).lastTime + this.settings.maxAgeMs);
    if (this.#pendingRemovals === 0) return;
    const removed = this.#removePending();
    this.vhost.observer.purged?.(this, removed);
    if (this.#pendingRemovals > 0) this.#timer.by(now);
  }

  #segmentsBeyond({ maxBytes, maxAgeMs }: QueueSettings): number {
    const now = this.vhost.clock.now();
    let [beyond, bytes] = [0, this.#segmentBytes];
    for (; beyond < this.#segments.length - 1; beyond++) {
      const oldest = this.#segments[beyond] as Segment;
      if (bytes <= maxBytes && oldest.lastTime + maxAgeMs > now) break;
      bytes -= oldest.bytes;
    }
    return beyond;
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

  #startOf(field: Field | undefined): Partial<Reading> {
    const { clock } = this.vhost;
    const now = clock.toWall(clock.now());
    // As in RabbitMQ, a time that is still to come means the next message, but such an offset is waited for.
    if (field?.type === 'T') {
      const fromTime = Number(field.value) * 1000;
      return fromTime > now ? { fromOffset: this.#nextOffset } : { fromTime };
    }
    const word = textOf(field);
    const ageMs = parseAgeMs(word);
    if (ageMs) return { fromTime: now - ageMs };
    if (word === 'first') return {};
    return { fromOffset: integerOf(field) ?? this.#nextOffset - (word === 'last' ? 1 : 0) };
  }

  /** A reader that retention has overtaken goes on from the oldest message left. */
  #read(reading: Reading): Entry | undefined {
    if (!reading.cursor || !this.#pages.holds(reading.cursor)) {
      reading.cursor?.release();
      reading.cursor = this.#pages.cursor((page) => isBefore(reading, page.lastSequence, page.lastTime));
      reading.cursor?.skipWhile((entry) => isBefore(reading, entry.sequence, entry.time));
    }
    return reading.cursor?.read();
  }
}
