import { Refusal } from '../../fields/index.ts';
import type { Consumer } from '../queue/consumer.ts';
import type { Entry } from '../queue/entry.ts';
import { FifoQueue } from '../queue/fifo-queue.ts';
import type { Disposition, Queue } from '../queue/queue.ts';
import { settle } from '../queue/settlements.ts';
import type { Session } from './session.ts';
import { Unacked } from './unacked.ts';
import { Waitlist } from './waitlist.ts';

/** Unacked messages stay in memory, so under a memory alarm a session with this much gets no more until it acks. */
const MAX_UNACKED_UNDER_ALARM = 10_000;
const MAX_UNACKED_BYTES_UNDER_ALARM = 16 * 2 ** 20;

/** RabbitMQ's classic queues send this many deliveries ahead of a socket. Quorum queues fill the prefetch. */
const CLASSIC_AHEAD_OF_SOCKET = 200;

/** A quorum queue also times out what `basic.get` took. */
function timeoutMsOf({ queue, consumer }: Entry): number {
  if (queue?.type !== 'quorum') return Infinity;
  return consumer?.timeoutMs ?? queue.settings.consumerTimeoutMs;
}

/** Keeps a session's delivery tags, its unacked messages, and the limits that span its consumers. */
export class Deliveries {
  readonly unacked = new Unacked();
  lastTag = 0;
  sharedPrefetch = 0;
  readonly #session: Session;
  /** This counts unacked deliveries to consumers, which unlike gets count against a prefetch. */
  #consumed = 0;
  #consumedBytes = 0;
  /** A limit that spans the session holds these consumers back. */
  readonly #held = new Waitlist();
  #nextTimeoutAt = Infinity;
  /** So many deliveries in a row have found the socket congested. */
  #sentAhead = 0;
  #suspended = false;

  constructor(session: Session) {
    this.#session = session;
  }

  accepts(consumer: Consumer): boolean {
    const { client } = this.#session;
    if (client.stream.output.congested && !this.#sendsAhead(consumer)) client.waitingForSocket.add(consumer);
    else if (consumer.noAck ? this.#holdsBackAutoAck(consumer) : this.#atLimit()) this.#held.add(consumer);
    else return true;
    return false;
  }

  deliver(consumer: Consumer, entry: Entry): void {
    const { client, counts, sink } = this.#session;
    const message = consumer.queue.outgoing(entry);
    this.#sentAhead = client.stream.output.congested ? this.#sentAhead + 1 : 0;
    this.#tag(entry);
    client.probe?.delivering(consumer.queue, entry, consumer.noAck);
    sink.deliver(consumer, entry, message);
    if (consumer.noAck) {
      counts.deliveredNoAck++;
      return;
    }
    counts.delivered++;
    this.unacked.add(entry);
    this.#consumed++;
    this.#consumedBytes += message.bodySize;
    if (consumer.queue.type === 'quorum') this.#watch(this.#session.vhost.clock.now() + consumer.timeoutMs);
  }

  answerGet(queue: Queue, entry: Entry, noAck: boolean): void {
    const { client, counts, sink } = this.#session;
    client.probe?.delivering(queue, entry, noAck);
    counts[noAck ? 'gotNoAck' : 'got']++;
    this.#tag(entry);
    sink.got(entry, queue.outgoing(entry), queue.ready);
    if (noAck) return;
    this.unacked.add(entry);
    if (queue.type === 'quorum') this.#watch(this.#session.vhost.clock.now() + queue.settings.consumerTimeoutMs);
  }

  /** Ends the delivery with this tag or, with `multiple`, all up to it. In a transaction that waits for the commit. */
  settle(tag: number, multiple: boolean, disposition: Disposition): void {
    const entries = this.unacked.take(tag, multiple);
    const { publishing, client } = this.#session;
    const { transaction } = publishing;
    client.stream.input.spend(entries.length);
    if (transaction) transaction.settle(entries, disposition);
    else this.conclude(entries, disposition);
  }

  /** Ends whichever deliveries have a tag from `first` to `last`. `prepare` may first replace their messages. */
  settleRange(first: number, last: number, disposition: Disposition, prepare?: (entry: Entry) => void): void {
    const entries = this.unacked.takeRange(first, last);
    this.#session.client.stream.input.spend(entries.length);
    if (prepare) for (const entry of entries) if (entry.queue) prepare(entry);
    this.conclude(entries, disposition);
    for (const { queue, consumer } of entries)
      if (!queue && consumer?.overdue && --consumer.overdue === 0)
        this.#session.subscriptions.grant(consumer, consumer.credit);
  }

  /** Stops or restarts all the session's deliveries, for a protocol whose client has a window of its own for them. */
  suspend(suspended: boolean): void {
    this.#suspended = suspended;
    if (!suspended && !this.#held.isEmpty) this.wakeHeld();
  }

  /** Requeues all that is unacked. `done` is called before any of it is delivered again. */
  recover(done?: () => void): void {
    this.#session.carryOut({ action: 'recover' }, () => {
      done?.();
      this.conclude(this.unacked.take(0, true), 'requeue');
    });
  }

  conclude(entries: Entry[], disposition: Disposition): void {
    if (this.#session.client.probe?.settling(entries, disposition) === false) return this.unacked.restore(entries);
    let count = 0;
    let bytes = 0;
    for (const { consumer, message } of entries) {
      if (!consumer) continue;
      count++;
      bytes += message.bodySize;
    }
    if (disposition === 'ack') this.#session.counts.acked += entries.length;
    // The room is given back afterwards, or the queue that was acked would always take it ahead of those that wait.
    settle(entries, disposition);
    this.#consumed -= count;
    this.#consumedBytes -= bytes;
    if (!this.#held.isEmpty) this.wakeHeld();
  }

  wakeHeld(): void {
    this.#held.wake(() => !this.#atLimit());
  }

  forget(consumer: Consumer): void {
    this.#held.delete(consumer);
    this.#session.client.waitingForSocket.delete(consumer);
  }

  /** Throws if a delivery has timed out and there is no consumer to cancel, or its client cannot be told so. */
  tick(sleptMs: number): void {
    const { vhost } = this.#session;
    this.unacked.repack();
    if (this.#nextTimeoutAt === Infinity) return;
    // The client was asleep too.
    if (sleptMs > 0) for (const entry of this.unacked) entry.deliveredAt += sleptMs;
    const now = vhost.clock.now();
    if (now < this.#nextTimeoutAt) return;
    this.#nextTimeoutAt = Infinity;
    const overdue: Entry[] = [];
    for (const entry of this.unacked) {
      const dueAt = entry.deliveredAt + timeoutMsOf(entry);
      if (dueAt <= now) overdue.push(entry);
      else this.#watch(dueAt);
    }
    for (const entry of overdue) this.#timeOut(entry);
    const returned = overdue.map((entry) => entry.clone());
    // The tags stay valid, so that a late ack is no error; it just has no queue to tell.
    for (const entry of overdue) entry.queue = undefined;
    // A timeout does not count towards the delivery limit.
    settle(returned, 'requeue');
  }

  #timeOut(entry: Entry): void {
    const { client, sink, number } = this.#session;
    const { consumer, queue } = entry;
    const timeoutMs = timeoutMsOf(entry);
    client.broker.observer.consumerTimedOut?.(entry, timeoutMs);
    if (consumer?.credited && sink.timedOut) {
      consumer.overdue++;
      return sink.timedOut(entry);
    }
    if (consumer && sink.hearsCancels) return consumer.queue.unsubscribe(consumer, 'broker');
    const text = `delivery acknowledgement on channel ${number} timed out. Timeout value used: ${timeoutMs} ms. This timeout value can be configured, see consumers doc guide to learn more`;
    throw new Refusal('PRECONDITION_FAILED', text, {
      rule: 'consumer-timeout',
      kind: 'queue',
      name: queue?.name,
    });
  }

  #watch(dueAt: number): void {
    this.#nextTimeoutAt = Math.min(this.#nextTimeoutAt, dueAt);
  }

  /** A message that waited in its queue for a slow socket could expire or overflow, where RabbitMQ has delivered it. */
  #sendsAhead({ queue }: Consumer): boolean {
    const isAllowed = queue.type === 'quorum' || this.#sentAhead < CLASSIC_AHEAD_OF_SOCKET;
    return queue instanceof FifoQueue && queue.mayDrop && isAllowed && this.#session.client.stream.rescue();
  }

  #isWindowFull(): boolean {
    return this.sharedPrefetch > 0 && this.#consumed >= this.sharedPrefetch;
  }

  /** As in RabbitMQ, an auto-ack consumer takes no room in the window but waits while it is full. Replies never wait. */
  #holdsBackAutoAck({ queue }: Consumer): boolean {
    return this.#suspended || (this.#isWindowFull() && queue !== this.#session.replyQueue);
  }

  #atLimit(): boolean {
    if (this.#suspended || this.#isWindowFull()) return true;
    const heavy = this.#consumed >= MAX_UNACKED_UNDER_ALARM || this.#consumedBytes >= MAX_UNACKED_BYTES_UNDER_ALARM;
    return heavy && this.#session.vhost.broker.alarms.active.includes('memory');
  }

  #tag(entry: Entry): void {
    entry.session = this.#session;
    entry.deliveryTag = ++this.lastTag;
    if (entry.redelivered) this.#session.counts.redelivered++;
  }
}
