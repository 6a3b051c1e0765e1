import { Refusal } from '../../fields/index.ts';
import { describe, generateName, isReplyAddress, REPLY_TO } from '../access/names.ts';
import type { Consumer } from '../queue/consumer.ts';
import type { Queue } from '../queue/queue.ts';
import { readableQueue } from '../topology/queue-operations.ts';
import { checkRoomForConsumer } from './limits.ts';
import type { Requests } from './request.ts';
import type { Session } from './session.ts';

/** Keeps a session's consumers, their prefetch and direct reply-to, and answers single gets. */
export class Subscriptions {
  /** This is for the consumers that start from now on. */
  prefetch = 0;
  readonly #session: Session;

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
    const { noAck, exclusive } = asked;
    const tag = asked.tag || generateName('amq.ctag-');
    session.carryOut({ action: 'subscribe', ...asked }, () => {
      if (consumers.has(tag))
        throw new Refusal('NOT_ALLOWED', `attempt to reuse consumer tag '${tag}'`, {
          rule: 'consumer-tag',
          value: tag,
        });
      checkRoomForConsumer(vhost.broker, consumers.size);
      const replies = asked.queue === REPLY_TO;
      const queue = replies ? this.#openReplyQueue(noAck) : this.#readable(asked.queue, false);
      // A stream needs a prefetch of its own, and RabbitMQ 4.3 takes the shared one for it.
      const prefetch = this.prefetch || (queue.type === 'stream' ? session.deliveries.sharedPrefetch : 0);
      const args = replies ? queue.arguments : asked.arguments;
      const consumer = queue.subscribe(session, { tag, noAck, exclusive, prefetch, arguments: args });
      consumers.set(tag, consumer);
      done?.(consumer);
      queue.dispatch();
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

  /** Drops a consumer from the session's own lists. Its queue is told by the caller. */
  forget(consumer: Consumer): void {
    const session = this.#session;
    session.consumers.delete(consumer.tag);
    session.deliveries.forget(consumer);
    if (consumer.queue === session.replyQueue) session.replyQueue = undefined;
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

  #openReplyQueue(noAck: boolean): Queue {
    const session = this.#session;
    const problem = noAck ? session.replyQueue && 'reply consumer already set' : 'reply consumer cannot acknowledge';
    if (problem) throw new Refusal('PRECONDITION_FAILED', problem, { rule: 'reply-to' });
    return (session.replyQueue = session.vhost.topology.addReplyQueue(session.publisher.requester));
  }
}
