import {
  type CloseCause,
  type Consumer,
  type Entry,
  type Outlet,
  Publisher,
  type Queue,
  settle,
  type Vhost,
} from '../../core/index.ts';
import { Refusal } from '../../fields/index.ts';
import { Assembler } from './assembler.ts';
import type { Fields, Method, MethodName } from './codec/index.ts';
import type { Confirms } from './confirms.ts';
import type { Connection } from './connection.ts';
import { Deliveries } from './deliveries.ts';
import { Publishing } from './publishing.ts';
import type { Transaction } from './transaction.ts';

/** The state of one channel, and its end. What each method does to it is in the `*-methods` files. */
export class Channel implements Outlet {
  readonly number: number;
  readonly connection: Connection;
  readonly vhost: Vhost;
  readonly counts = {
    delivered: 0,
    deliveredNoAck: 0,
    got: 0,
    gotNoAck: 0,
    getEmpty: 0,
    redelivered: 0,
    acked: 0,
    confirmed: 0,
  };
  readonly publisher: Publisher;
  readonly assembler: Assembler;
  readonly publishing = new Publishing(this);
  readonly deliveries = new Deliveries(this);
  readonly consumers = new Map<string, Consumer>();
  confirms: Confirms | undefined;
  transaction: Transaction | undefined;
  replyQueue: Queue | undefined;
  prefetch = 0;
  /** What an empty queue name stands for. */
  lastQueueName = '';
  /** A reply is waiting for the disk, and so is the channel's next frame. */
  waiting = false;
  closed = false;

  constructor(connection: Connection, vhost: Vhost, number: number) {
    this.connection = connection;
    this.vhost = vhost;
    this.number = number;
    this.publisher = new Publisher(vhost, { user: connection.user, connection, channel: this });
    this.assembler = new Assembler(this.publisher, connection);
  }

  get mode(): Outlet['mode'] {
    return this.confirms ? 'confirm' : this.transaction ? 'tx' : 'plain';
  }

  get globalPrefetch(): number {
    return this.deliveries.globalPrefetch;
  }

  get lastDeliveryTag(): number {
    return this.deliveries.lastTag;
  }

  get unackedCount(): number {
    return this.deliveries.unacked.size;
  }

  get unconfirmedCount(): number {
    return this.confirms?.outstanding ?? 0;
  }

  get uncommitted(): Outlet['uncommitted'] {
    return this.transaction?.size ?? { publishes: 0, acks: 0 };
  }

  unacked(): Iterable<Entry> {
    return this.deliveries.unacked;
  }

  accepts(consumer: Consumer): boolean {
    return this.deliveries.accepts(consumer);
  }

  deliver(consumer: Consumer, entry: Entry): void {
    this.deliveries.deliver(consumer, entry);
  }

  answerGet(queue: Queue, entry: Entry, noAck: boolean): void {
    this.deliveries.answerGet(queue, entry, noAck);
  }

  cancelled(consumer: Consumer): void {
    this.forget(consumer);
    if (this.connection.supports('consumer_cancel_notify'))
      this.send('basic.cancel', { consumerTag: consumer.tag, noWait: true });
  }

  forget(consumer: Consumer): void {
    this.consumers.delete(consumer.tag);
    this.deliveries.forget(consumer);
    if (consumer.queue === this.replyQueue) this.replyQueue = undefined;
  }

  send<N extends MethodName>(name: N, fields?: Partial<Fields<N>>): void {
    if (!this.closed) this.connection.output.method(this.number, name, fields);
  }

  /** Holds the channel's further methods until `wait` calls back, and then replies. */
  replyAfter(wait: (done: () => void) => void, reply: () => void): void {
    this.waiting = true;
    wait(() => {
      this.waiting = false;
      reply();
      this.connection.input.resume();
    });
  }

  /** Answers a change of topology, unless the client asked for no answer. A durable change is on disk first. */
  replyToChange<N extends MethodName>(method: Method, durable: boolean, name: N, fields?: Partial<Fields<N>>): void {
    if ('noWait' in method && method.noWait) return;
    if (!durable) return this.send(name, fields);
    const { definitions } = this.vhost.broker.store;
    this.replyAfter(
      (done) => definitions.synced(done),
      () => this.send(name, fields),
    );
  }

  /** An empty name means the last queue declared on the channel. */
  queueName(name: string): string {
    if (name !== '' || this.lastQueueName !== '') return name || this.lastQueueName;
    throw new Refusal('NOT_FOUND', 'no previously declared queue', { rule: 'no-last-queue' });
  }
}

/** A quorum queue takes messages back a consumer at a time, the oldest first, and then those of gets. */
const holderOf = ({ consumer }: Entry): number => consumer?.id ?? Number.MAX_SAFE_INTEGER;

/** Ends channels together: all stop consuming before any gives its messages back, so that none gets another's. */
export function closeChannels(channels: Channel[], cause: CloseCause): void {
  const queues = new Set<Queue>();
  for (const channel of channels) {
    channel.connection.broker.observer.channelClosing?.(channel, cause);
    channel.closed = true;
    channel.confirms?.abandon();
    channel.assembler.reset();
    for (const consumer of channel.consumers.values()) {
      channel.forget(consumer);
      consumer.queue.unsubscribe(consumer, 'closed');
      queues.add(consumer.queue);
    }
  }
  // `concat`, because `flatMap` takes a tenth of a second for a million.
  const held = ([] as Entry[]).concat(
    ...channels.flatMap(({ deliveries, transaction }) => [
      deliveries.unacked.take(0, true),
      transaction?.rollback() ?? [],
    ]),
  );
  if (held.some(({ queue }) => queue?.type === 'quorum')) held.sort((a, b) => holderOf(a) - holderOf(b));
  settle(held, 'closed');
  for (const queue of queues) if (!queue.deleted) queue.dispatch();
}
