import type { Consumer } from '../../queue/consumer.ts';
import type { Entry } from '../../queue/entry.ts';
import type { Stream } from '../../queue/stream.ts';
import { type ChunkSink, firstOffsetOf, type Start, valueFilter } from '../../queue/streams/reading.ts';
import type { Session } from '../session.ts';
import type { ConsumerGroup, Member } from './consumer-group.ts';

/** A client that has not answered an update by then is closed, or its whole group would wait for ever. */
const UPDATE_TIMEOUT_MS = 60_000;

/** A time is in milliseconds since 1970. */
export type StreamPosition = 'first' | 'last' | 'next' | { offset: number } | { time: number };

/** A front end writes these for the subscriptions of one session. */
export interface SubscriptionSink {
  /** The entries are good only during the call, and hold `count` messages. */
  chunk(subscription: StreamSubscription, entries: Entry[], count: number): void;
  /** A single active consumer is told that it is, or no longer is, the one. Its answer goes to `answered`. */
  updated(subscription: StreamSubscription, isActive: boolean, answered: (from?: StreamPosition) => void): void;
}

/** As in RabbitMQ, an offset or a time that is still to come means the next message. */
export function startAt({ nextOffset, lastChunkOffset }: Stream, from: StreamPosition): Start {
  if (typeof from === 'string')
    return { fromOffset: { first: 0, last: lastChunkOffset, next: nextOffset }[from], fromTime: 0 };
  if ('offset' in from) return { fromOffset: Math.min(from.offset, nextOffset), fromTime: 0 };
  return from.time > Date.now() ? { fromOffset: nextOffset, fromTime: 0 } : { fromOffset: 0, fromTime: from.time };
}

/** A consumer that is given a stream in chunks, as far as its credit goes, and acknowledges nothing. */
export class StreamSubscription implements ChunkSink, Member {
  readonly id: number;
  readonly stream: Stream;
  readonly consumer: Consumer;
  readonly properties: ReadonlyMap<string, string>;
  readonly wants: ChunkSink['wants'];
  group: ConsumerGroup | undefined;
  /** This is the last offset that it was given or, before any, the one that it starts at. */
  offset = 0;
  readonly #session: Session;
  readonly #sink: SubscriptionSink;
  readonly #from: StreamPosition;
  /** It runs while an update awaits its answer. */
  #deadline: NodeJS.Timeout | undefined;

  constructor(
    session: Session,
    sink: SubscriptionSink,
    stream: Stream,
    consumer: Consumer,
    { id, from, properties }: { id: number; from: StreamPosition; properties: ReadonlyMap<string, string> },
  ) {
    this.id = id;
    this.stream = stream;
    this.consumer = consumer;
    this.properties = properties;
    this.#session = session;
    this.#sink = sink;
    this.#from = from;
    const values = [...properties].flatMap(([name, value]) => (name.startsWith('filter.') ? value : []));
    this.wants = values.length > 0 ? valueFilter(values, properties.get('match-unfiltered') === 'true') : () => true;
  }

  /** So many messages are newer than the last that it was given. */
  get lag(): number {
    return this.consumer.active
      ? Math.max(0, this.stream.nextOffset - this.offset - Math.sign(this.consumer.counts.delivered))
      : 0;
  }

  /** In a group it stands by until it has been chosen and has said where to start. */
  begin(group: ConsumerGroup | undefined): void {
    this.#read(group ? undefined : this.#from);
    (this.group = group)?.join(this);
  }

  addCredit(chunks: number): void {
    this.#session.subscriptions.grant(this.consumer, this.consumer.credit + chunks);
  }

  update(isActive: boolean): void {
    const { client } = this.#session;
    this.#read(undefined);
    clearTimeout(this.#deadline);
    const reason = `a consumer update was not answered within the limit of ${UPDATE_TIMEOUT_MS} ms`;
    const deadline = (this.#deadline = setTimeout(() => client.close(reason), UPDATE_TIMEOUT_MS).unref());
    this.#sink.updated(this, isActive, (from) => {
      if (deadline !== this.#deadline) return;
      this.#stopWaiting();
      if (!isActive) return this.group?.steppedDown(this);
      this.#read(from ?? this.#from);
      this.stream.dispatch();
    });
  }

  deliver(entries: Entry[], count: number): void {
    const { stream, consumer } = this;
    const { counts, deliveries, vhost } = this.#session;
    this.#sink.chunk(this, entries, count);
    counts.deliveredNoAck += count;
    this.offset = firstOffsetOf(entries[0] as Entry) + count - 1;
    deliveries.lastTag += count;
    for (const entry of entries) {
      if (entry.message.traceId === 0) continue;
      Object.assign(entry, {
        consumer,
        session: this.#session,
        deliveryTag: deliveries.lastTag - this.offset + entry.sequence,
      });
      vhost.observer.delivered?.(stream, entry, true);
    }
  }

  ended(): void {
    this.#stopWaiting();
    this.group?.leave(this);
  }

  #stopWaiting(): void {
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
  }

  #read(from: StreamPosition | undefined): void {
    const start = from && startAt(this.stream, from);
    if (start) this.offset = this.stream.offsetAt(start);
    this.stream.readChunks(this.consumer, this, start);
    if (from === 'next') this.#session.client.broker.observer.startedAtNext?.(this.consumer);
  }
}
