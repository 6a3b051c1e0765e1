import { type ByteWriter, integerOf, type Table } from '../../fields/index.ts';
import type { Message } from '../message/message.ts';
import type { SessionRef } from './client-refs.ts';
import type { Queue } from './queue.ts';

export interface Subscription {
  tag: string;
  noAck: boolean;
  exclusive: boolean;
  /** 0 is unlimited. */
  prefetch: number;
  arguments: Table;
  /** Its client grants deliveries by number, starting from none, and has no prefetch. Settling gives no credit back. */
  credited?: boolean;
  /** A stream passes over the messages that fail this. Other queues ignore it. */
  wants?: (message: Message) => boolean;
}

/** RabbitMQ's quorum queues make this of an unlimited prefetch. */
const QUORUM_PREFETCH = 2000;

export class Consumer implements Subscription {
  readonly id: number;
  readonly queue: Queue;
  readonly session: SessionRef;
  readonly tag: string;
  readonly noAck: boolean;
  readonly exclusive: boolean;
  readonly prefetch: number;
  readonly arguments: Table;
  readonly priority: number;
  readonly credited: boolean;
  readonly wants: Subscription['wants'];
  /** A credited consumer may be given so many more messages. */
  credit = 0;
  /** The most that its credit has ever let it hold unsettled, which is what a prefetch would have been. */
  creditWindow = 0;
  /** A credited consumer has yet to settle so many deliveries that timed out, and is given nothing until it has. */
  overdue = 0;
  readonly counts = { unacked: 0, delivered: 0, acked: 0 };
  /** It is false while it waits its turn on a single-active-consumer queue, and once it is cancelled. */
  active = false;
  /** These link it into its queue's `ReadyConsumers`. */
  next: Consumer | undefined;
  previous: Consumer | undefined;
  /** The front end keeps here the bytes that open every delivery to it. */
  opening: ByteWriter | undefined;
  readonly #window: number;

  constructor(queue: Queue, session: SessionRef, subscription: Subscription) {
    this.id = queue.vhost.broker.nextId();
    this.queue = queue;
    this.session = session;
    this.tag = subscription.tag;
    this.noAck = subscription.noAck;
    this.exclusive = subscription.exclusive;
    this.prefetch = subscription.prefetch;
    this.credited = subscription.credited ?? false;
    this.wants = subscription.wants;
    this.#window = this.prefetch || (queue.type === 'quorum' ? QUORUM_PREFETCH : 0);
    this.arguments = subscription.arguments;
    this.priority = integerOf(subscription.arguments.get('x-priority')) ?? 0;
  }

  get ready(): boolean {
    const hasRoom = this.credited
      ? this.credit > 0 && this.overdue === 0
      : this.#window === 0 || this.counts.unacked < this.#window;
    return hasRoom && this.session.deliveries.accepts(this);
  }

  /** Only quorum queues limit how long a consumer may hold a delivery, as in RabbitMQ 4.3. */
  get timeoutMs(): number {
    if (this.queue.type !== 'quorum') return Infinity;
    return integerOf(this.arguments.get('x-consumer-timeout')) ?? this.queue.settings.consumerTimeoutMs;
  }
}
