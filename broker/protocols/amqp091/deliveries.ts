import {
  type Consumer,
  type Entry,
  FifoQueue,
  type Message,
  type Queue,
  settle,
  type Verdict,
} from '../../core/index.ts';
import { ByteWriter, copyWords, Refusal } from '../../fields/index.ts';
import type { Channel } from './channel.ts';
import { FRAME_METHOD, methodId, reserveFrame } from './codec/index.ts';
import { Unacked } from './unacked.ts';
import { Waitlist } from './waitlist.ts';

const BASIC_DELIVER = methodId('basic.deliver');
const BASIC_GET_OK = methodId('basic.get-ok');
/** Unacked messages stay in memory, so under a memory alarm a channel with this much gets no more until it acks. */
const MAX_UNACKED_UNDER_ALARM = 10_000;
const MAX_UNACKED_BYTES_UNDER_ALARM = 16 * 2 ** 20;

/** How many deliveries RabbitMQ's classic queues send ahead of a channel's socket. Quorum queues fill the prefetch. */
const CLASSIC_AHEAD_OF_SOCKET = 200;

/** A delivery tag, and whether the message is redelivered. */
const TAG_AND_FLAG_BYTES = 9;

/** What comes before the delivery tag in a method frame. */
function opening(id: number, consumerTag?: string): ByteWriter {
  const writer = new ByteWriter();
  writer.u32(id);
  if (consumerTag !== undefined) writer.shortText(consumerTag);
  return writer;
}

const GET_OK = opening(BASIC_GET_OK);

/** A quorum queue also times out what `basic.get` took. */
function timeoutMsOf({ queue, consumer }: Entry): number {
  if (queue?.type !== 'quorum') return Infinity;
  return consumer?.timeoutMs ?? queue.settings.consumerTimeoutMs;
}

/** What a channel sends to its client: delivery tags, the unacked messages, and the limits that span its consumers. */
export class Deliveries {
  readonly unacked = new Unacked();
  lastTag = 0;
  globalPrefetch = 0;
  readonly #channel: Channel;
  /** Unacked deliveries to consumers, which unlike gets count against a prefetch. */
  #consumed = 0;
  #consumedBytes = 0;
  /** Consumers that a channel-wide limit holds back. */
  readonly #held = new Waitlist();
  #nextTimeoutAt = Infinity;
  /** Deliveries in a row that found the socket congested. */
  #sentAhead = 0;

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  accepts(consumer: Consumer): boolean {
    const { connection } = this.#channel;
    if (connection.stream.output.congested && !this.#sendsAhead(consumer)) connection.waitingForSocket.add(consumer);
    else if (consumer.noAck ? this.#holdsBackAutoAck(consumer) : this.#atLimit()) this.#held.add(consumer);
    else return true;
    return false;
  }

  deliver(consumer: Consumer, entry: Entry): void {
    const { number, connection, counts } = this.#channel;
    const message = consumer.queue.outgoing(entry);
    this.#sentAhead = connection.stream.output.congested ? this.#sentAhead + 1 : 0;
    this.#writeMethod((consumer.opening ??= opening(BASIC_DELIVER, consumer.tag)), entry, message, 0);
    connection.output.content(number, message);
    if (consumer.noAck) {
      counts.deliveredNoAck++;
      return;
    }
    counts.delivered++;
    this.unacked.add(entry);
    this.#consumed++;
    this.#consumedBytes += message.bodySize;
    if (consumer.queue.type === 'quorum') this.#watch(this.#channel.vhost.clock.now() + consumer.timeoutMs);
  }

  answerGet(queue: Queue, entry: Entry, noAck: boolean): void {
    const { number, connection, counts } = this.#channel;
    const message = queue.outgoing(entry);
    counts[noAck ? 'gotNoAck' : 'got']++;
    const countAt = this.#writeMethod(GET_OK, entry, message, 4);
    connection.output.begin().setU32(countAt, queue.ready);
    connection.output.content(number, message);
    if (noAck) return;
    this.unacked.add(entry);
    if (queue.type === 'quorum') this.#watch(this.#channel.vhost.clock.now() + queue.settings.consumerTimeoutMs);
  }

  /** An ack, nack or reject. */
  settle(tag: number, multiple: boolean, verdict: Verdict): void {
    const entries = this.unacked.take(tag, multiple);
    const { transaction, connection } = this.#channel;
    connection.input.spend(entries.length);
    if (transaction) transaction.settle(entries, verdict);
    else this.conclude(entries, verdict);
  }

  conclude(entries: Entry[], verdict: Verdict): void {
    let count = 0;
    let bytes = 0;
    for (const { consumer, message } of entries) {
      if (!consumer) continue;
      count++;
      bytes += message.bodySize;
    }
    if (verdict === 'ack') this.#channel.counts.acked += entries.length;
    // The room is given back afterwards, or the queue that was acked would always take it ahead of those that wait.
    settle(entries, verdict);
    this.#consumed -= count;
    this.#consumedBytes -= bytes;
    if (!this.#held.isEmpty) this.wakeHeld();
  }

  wakeHeld(): void {
    this.#held.wake(() => !this.#atLimit());
  }

  forget(consumer: Consumer): void {
    this.#held.delete(consumer);
    this.#channel.connection.waitingForSocket.delete(consumer);
  }

  /** Throws if a delivery has timed out and there is no consumer to cancel, or its client cannot be told so. */
  tick(sleptMs: number): void {
    const { vhost } = this.#channel;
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
    const { vhost, connection, number } = this.#channel;
    const { consumer, queue } = entry;
    const timeoutMs = timeoutMsOf(entry);
    connection.broker.observer.consumerTimedOut?.(entry, timeoutMs);
    if (consumer && connection.supports('consumer_cancel_notify'))
      return consumer.queue.unsubscribe(consumer, 'broker');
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
    return queue instanceof FifoQueue && queue.mayDrop && isAllowed && this.#channel.connection.rescue();
  }

  #isWindowFull(): boolean {
    return this.globalPrefetch > 0 && this.#consumed >= this.globalPrefetch;
  }

  /** As in RabbitMQ, an auto-ack consumer takes no room in the window but waits while it is full. Replies never wait. */
  #holdsBackAutoAck({ queue }: Consumer): boolean {
    return this.#isWindowFull() && queue !== this.#channel.replyQueue;
  }

  #atLimit(): boolean {
    if (this.#isWindowFull()) return true;
    const heavy = this.#consumed >= MAX_UNACKED_UNDER_ALARM || this.#consumedBytes >= MAX_UNACKED_BYTES_UNDER_ALARM;
    return heavy && this.#channel.vhost.broker.alarms.active.includes('memory');
  }

  /** Gives the entry its tag. The frame ends in room for `moreBytes`, and this returns where that is. */
  #writeMethod(head: ByteWriter, entry: Entry, message: Message, moreBytes: number): number {
    const channel = (entry.channel = this.#channel);
    const { addressStart, addressEnd } = message;
    if (entry.redelivered) channel.counts.redelivered++;
    const writer = channel.connection.output.begin();
    const size = head.length + TAG_AND_FLAG_BYTES + addressEnd - addressStart;
    const at = reserveFrame(writer, FRAME_METHOD, channel.number, size + moreBytes);
    const tagAt = at + head.length;
    copyWords(head.words, 0, writer.words, at, head.length);
    writer.setU64(tagAt, (entry.deliveryTag = ++this.lastTag));
    writer.words.setUint8(tagAt + 8, entry.redelivered ? 1 : 0);
    writer.put(tagAt + TAG_AND_FLAG_BYTES, message.bytes, addressStart, addressEnd);
    return at + size;
  }
}
