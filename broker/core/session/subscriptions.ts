import { Refusal } from '../../fields/index.ts';
import { describe, generateName, isReplyAddress, REPLY_TO } from '../access/names.ts';
import type { Consumer } from '../queue/consumer.ts';
import type { Queue } from '../queue/queue.ts';
import { readableQueue } from '../topology/queue-operations.ts';
import { checkRoomForConsumer } from './limits.ts';
import type { Requests } from './request.ts';
import type { Session } from './session.ts';

/** A drain that waits for a slow client looks again at least this often. */
const LONGEST_DRAIN_WAIT_MS = 100;

/** Keeps a session's consumers, their prefetch or credit and direct reply-to, and answers single gets. */
export class Subscriptions {
  /** This is for the consumers that start from now on. */
  prefetch = 0;
  readonly #session: Session;
  #drains: Map<Consumer, NodeJS.Timeout> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  /** `done` is called before anything is delivered into the new room. */
  setPrefetch(count: number, shared: boolean, done?: () => void): void {
    const { deliveries } = this.#session;
    this.#session.carryOut({ action: 'prefetch', count, shared }, () => {
      // As in RabbitMQ, a per-consumer prefetch lifts the shared one.
      deliveries.sharedPrefetch = shared ? count : 0;
      if (!shared) this.prefetch = count;
      done?.();
      deliveries.wakeHeld();
    });
  }

  /** `done` is called before the first delivery. */
  subscribe(asked: Requests['subscribe'], done?: (consumer: Consumer) => void): void {
    const session = this.#session;
    const { consumers, vhost } = session;
    const { noAck, exclusive, credited, wants } = asked;
    const tag = asked.tag || generateName('amq.ctag-');
    session.carryOut({ action: 'subscribe', ...asked }, () => {
      if (consumers.has(tag))
        throw new Refusal('NOT_ALLOWED', `attempt to reuse consumer tag '${tag}'`, {
          rule: 'consumer-tag',
          value: tag,
        });
      checkRoomForConsumer(vhost.broker, consumers.size);
      const replies = asked.queue === REPLY_TO;
      const queue = replies ? this.#openReplyQueue(asked) : this.#readable(asked.queue, false);
      // A stream needs a prefetch of its own, and RabbitMQ 4.3 takes the shared one for it.
      const prefetch = this.prefetch || (queue.type === 'stream' ? session.deliveries.sharedPrefetch : 0);
      const args = replies ? queue.arguments : asked.arguments;
      const consumer = queue.subscribe(session, { tag, noAck, exclusive, credited, wants, prefetch, arguments: args });
      consumers.set(tag, consumer);
      done?.(consumer);
      queue.dispatch();
    });
  }

  /** Sets how many more messages a credited consumer may be given. It ends any drain that is under way. */
  grant(consumer: Consumer, credit: number): void {
    this.#stopDrain(consumer);
    consumer.credit = credit;
    consumer.queue.grants++;
    if (credit === 0) return;
    if (!consumer.noAck && credit + consumer.counts.unacked > consumer.creditWindow) {
      // Some clients write new credit just ahead of the settlement that freed it.
      if (consumer.counts.unacked > 0) queueMicrotask(() => this.#measureWindow(consumer));
      else this.#measureWindow(consumer);
    }
    consumer.queue.wake(consumer);
    consumer.queue.dispatch();
  }

  /** Once the consumer has had all that its credit and its queue allow, takes back the rest and says how much it was. */
  drain(consumer: Consumer, done: (unused: number) => void, waitMs = 1): void {
    const { vhost } = this.#session;
    this.#stopDrain(consumer);
    if (consumer.credit > 0 && !vhost.paused && consumer.queue.hasMoreFor(consumer) && consumer.overdue === 0) {
      const again = (): void => this.drain(consumer, done, Math.min(2 * waitMs, LONGEST_DRAIN_WAIT_MS));
      (this.#drains ??= new Map()).set(consumer, setTimeout(() => vhost.broker.guard(again), waitMs).unref());
      return;
    }
    const unused = consumer.credit;
    this.grant(consumer, 0);
    done(unused);
  }

  /** Ends a consumer, unless the broker has, and gives back what it holds, which counts against no delivery limit. */
  remove(consumer: Consumer): void {
    const { queue, tag } = consumer;
    const { consumers, deliveries } = this.#session;
    this.#session.carryOut({ action: 'cancel' }, () => {
      if (consumers.get(tag) === consumer) this.forget(consumer);
      queue.unsubscribe(consumer, 'closed');
      deliveries.conclude(deliveries.unacked.takeHeldBy(consumer), 'requeue');
      if (!queue.deleted) queue.dispatch();
    });
  }

  /** What the consumer holds stays unacked. An unknown tag is no error. */
  cancel(tag: string, done?: () => void): void {
    const session = this.#session;
    const consumer = session.consumers.get(tag);
    session.carryOut({ action: 'cancel' }, () => {
      if (!consumer) return;
      this.forget(consumer);
      consumer.queue.unsubscribe(consumer, 'cancel');
    });
    // An auto-delete queue goes with its last consumer.
    session.answerChange(consumer?.queue.deleted === true && consumer.queue.durable, done);
  }

  /** Returns whether there was a message, which has then gone to the sink. */
  get(queue: string, noAck: boolean): boolean {
    const session = this.#session;
    const entry = session.carryOut({ action: 'get', queue, noAck }, () =>
      this.#readable(queue, true).get(noAck, session),
    );
    if (!entry) session.counts.getEmpty++;
    return entry !== undefined;
  }

  cancelled(consumer: Consumer): void {
    this.forget(consumer);
    if (!this.#session.closed) this.#session.sink.cancelled(consumer);
  }

  activityChanged(consumer: Consumer): void {
    if (!this.#session.closed) this.#session.sink.activityChanged?.(consumer);
  }

  /** Drops a consumer from the session's own lists. Its queue is told by the caller. */
  forget(consumer: Consumer): void {
    const session = this.#session;
    session.consumers.delete(consumer.tag);
    session.deliveries.forget(consumer);
    this.#stopDrain(consumer);
    if (consumer.queue === session.replyQueue) session.replyQueue = undefined;
  }

  #measureWindow(consumer: Consumer): void {
    const window = consumer.credit + consumer.counts.unacked;
    if (window <= consumer.creditWindow || !consumer.queue.consumers.has(consumer)) return;
    consumer.creditWindow = window;
    this.#session.vhost.observer.consumerChanged?.(consumer);
  }

  #stopDrain(consumer: Consumer): void {
    clearTimeout(this.#drains?.get(consumer));
    this.#drains?.delete(consumer);
  }

  /** A reply address is no queue for anyone but its caller. */
  #readable(name: string, isGet: boolean): Queue {
    const { vhost, publisher, client } = this.#session;
    if (!isReplyAddress(name)) {
      const queue = readableQueue(vhost, publisher.requester, name);
      client.probe?.reading(queue);
      return queue;
    }
    const what = describe({ kind: 'queue', name, vhost });
    const facts = { rule: 'reply-to', kind: 'queue', name } as const;
    throw isGet
      ? new Refusal('NOT_IMPLEMENTED', `basic.get not supported by volatile ${what}`, facts)
      : new Refusal('PRECONDITION_FAILED', `only creator channel may consume from ${what}`, facts);
  }

  #openReplyQueue({ noAck, credited }: Requests['subscribe']): Queue {
    const session = this.#session;
    // A credited consumer is told its address and writes it on its requests itself, so a session may have many.
    if (credited && noAck) return session.vhost.topology.addReplyQueue(session.publisher.requester);
    const problem = noAck ? session.replyQueue && 'reply consumer already set' : 'reply consumer cannot acknowledge';
    if (problem) throw new Refusal('PRECONDITION_FAILED', problem, { rule: 'reply-to' });
    return (session.replyQueue = session.vhost.topology.addReplyQueue(session.publisher.requester));
  }
}
