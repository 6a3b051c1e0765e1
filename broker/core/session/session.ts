import type { Consumer } from '../queue/consumer.ts';
import type { Entry } from '../queue/entry.ts';
import { DeliveryCounts } from '../queue/queue-counts.ts';
import type { Queue } from '../queue/queue.ts';
import { queuesOf, settle } from '../queue/settlements.ts';
import type { Requester, SessionRef } from '../queue/client-refs.ts';
import type { Vhost } from '../topology/vhost.ts';
import { LONG_WORK } from '../scheduling/slices.ts';
import type { Client } from './client.ts';
import { Declarations } from './declarations.ts';
import { Deliveries } from './deliveries.ts';
import { Publisher } from './publisher.ts';
import { Publishing } from './publishing.ts';
import { refusing, type SessionRequest } from './request.ts';
import type { CloseCause, SessionSink } from './sink.ts';
import { Subscriptions } from './subscriptions.ts';

/**
 * One of a client's lines of work, such as a 0-9-1 channel. A front end calls its four parts and hears back through
 * its sink. A call refuses by throwing a `Refusal`, before it changes anything, and the front end decides what ends.
 */
export class Session implements SessionRef {
  readonly number: number;
  readonly client: Client;
  readonly vhost: Vhost;
  readonly sink: SessionSink;
  readonly counts = Object.assign(new DeliveryCounts(), { confirmed: 0 });
  readonly publisher: Publisher;
  readonly declarations = new Declarations(this);
  readonly publishing = new Publishing(this);
  readonly subscriptions = new Subscriptions(this);
  readonly deliveries = new Deliveries(this);
  /** The key is the consumer's tag. */
  readonly consumers = new Map<string, Consumer>();
  replyQueue: Queue | undefined;
  /** An answer is waiting for the disk. The front end holds the session's next request until its input is resumed. */
  waiting = false;
  closed = false;

  constructor(client: Client, vhost: Vhost, number: number, sink: SessionSink) {
    this.client = client;
    this.vhost = vhost;
    this.number = number;
    this.sink = sink;
    this.publisher = new Publisher(vhost, { user: client.user, client, session: this });
  }

  /**
   * Whether a request about this queue must wait for it to finish taking back, or expiring, a great many messages.
   * If so, the input is resumed shortly.
   */
  mustWaitFor(queue: string, isGet: boolean): boolean {
    if (!this.vhost.queues.get(queue)?.isCatchingUp(isGet)) return false;
    setTimeout(() => this.client.stream.input.resume(), 1);
    return true;
  }

  close(cause: CloseCause): void {
    this.publishing.confirms?.seal();
    this.client.sessions.delete(this.number);
    closeSessions([this], cause);
  }

  /** Every request but a publish or a settlement passes through here. Earlier confirms go before its answer. */
  carryOut<Result>(request: SessionRequest, work: (vhost: Vhost, requester: Requester) => Result): Result {
    const { broker, stream } = this.client;
    stream.input.spend(LONG_WORK);
    this.publishing.confirms?.seal();
    broker.observer.requested?.(this, request);
    try {
      return work(this.vhost, this.publisher.requester);
    } catch (error) {
      throw refusing(request, error);
    }
  }

  /** Makes the session wait until the function that it returns is called, which then answers. */
  hold<Result = void>(answer: (result: Result) => void): (result: Result) => void {
    this.waiting = true;
    return (result) => {
      this.waiting = false;
      if (!this.closed) answer(result);
      this.client.stream.input.resume();
    };
  }

  /** Answers a change of topology, if an answer is wanted. A durable change is on disk first. */
  answerChange(isDurable: boolean, answer: (() => void) | undefined): void {
    if (answer && isDurable) this.vhost.broker.store.definitions.synced(this.hold(answer));
    else answer?.();
  }
}

/** Only a `Session` subscribes, though a queue declares no more of it than it needs. */
export function asSession(ref: SessionRef): Session {
  if (ref instanceof Session) return ref;
  throw new TypeError(`${ref.number} is not a session of the session layer`);
}

/** A quorum queue takes messages back a consumer at a time, the oldest first, and then those of gets. */
function byHolder(entries: Entry[]): Entry[] {
  const held = new Map<number, Entry[]>();
  for (const entry of entries) {
    const holder = entry.consumer?.id ?? Number.MAX_SAFE_INTEGER;
    if (!held.get(holder)?.push(entry)) held.set(holder, [entry]);
  }
  return joined([...held].sort(([a], [b]) => a - b).map(([, own]) => own));
}

/** `flat` takes a tenth of a second for a million entries, and `concat` only so many lists at once. */
function joined(lists: Entry[][]): Entry[] {
  if (lists.length <= 1) return lists[0] ?? [];
  return joined(lists.splice(0, lists.length >>> 1)).concat(joined(lists));
}

/** Ends sessions together: all stop consuming before any gives its messages back, so that none gets another's. */
export function closeSessions(sessions: Session[], cause: CloseCause): void {
  const queues = new Set<Queue>();
  for (const session of sessions) {
    session.client.broker.observer.sessionClosing?.(session, cause);
    session.closed = true;
    session.sink.ended(cause);
    session.publishing.confirms?.abandon();
    for (const consumer of session.consumers.values()) {
      session.subscriptions.forget(consumer);
      consumer.queue.unsubscribe(consumer, 'closed');
      queues.add(consumer.queue);
    }
  }
  const held = joined(
    sessions.flatMap(({ deliveries, publishing }) => [
      deliveries.unacked.take(0, true),
      ...publishing.transactions.map((transaction) => transaction.rollback()),
    ]),
  );
  const owners = queuesOf(held);
  settle([...owners].some(({ type }) => type === 'quorum') ? byHolder(held) : held, 'closed', owners);
  for (const queue of queues) if (!queue.deleted) queue.dispatch();
}
