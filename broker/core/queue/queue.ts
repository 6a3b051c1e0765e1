import type { QueueType } from '../../contract/management/arguments.ts';
import type { Table } from '../../fields/index.ts';
import { describe, refusalAbout } from '../access/names.ts';
import type { Message } from '../message/message.ts';
import { BROKER_ITSELF, type ClientRef, type SessionRef } from './client-refs.ts';
import { Consumer, type Subscription } from './consumer.ts';
import type { Entry } from './entry.ts';
import type { QueueHost, Retained, SetAside } from './host.ts';
import { Lease } from './lease.ts';
import { checkArguments } from './queue-arguments.ts';
import { QueueCounts } from './queue-counts.ts';
import { type AppliedPolicy, NO_POLICY, type QueueSettings, resolveSettings } from './queue-settings.ts';

/** A queue delivers this many at once, however busy the others are. */
const PROMPT_DELIVERIES = 32;

/**
 * How a delivery ended. The last three put it back: `requeue` is `basic.nack`, `basic.recover` or a timeout; `fail` is
 * `basic.reject`; `closed` is its session going. Those two count against a delivery limit.
 */
export type Disposition = 'ack' | 'reject' | 'requeue' | 'fail' | 'closed';

/**
 * Why a consumer ended. For the last two its client is told. `revoked` is its user losing a permission: that deletes no
 * auto-delete queue, and dispatching is left to the caller.
 */
export type CancelCause = 'cancel' | 'closed' | 'broker' | 'revoked';

export interface QueueDefinition {
  name: string;
  type: QueueType;
  durable: boolean;
  autoDelete: boolean;
  arguments: Table;
  ownerId: number;
  /** It belongs to a clean MQTT session. That session's QoS 0 queue has a `mailbox`, whose limits replace any policy. */
  cleanSession?: { mailbox?: AppliedPolicy['definition'] };
}

/**
 * What every type of queue shares: its definition, its consumers, its counts, and its life as an auto-delete or
 * expiring queue. How messages wait and who gets them is left to `FifoQueue` and `Stream`.
 */
export abstract class Queue implements QueueDefinition {
  readonly kind = 'queue';
  readonly vhost: QueueHost;
  readonly name: string;
  readonly type: QueueType;
  readonly durable: boolean;
  readonly autoDelete: boolean;
  arguments: Table;
  readonly cleanSession: QueueDefinition['cleanSession'];
  /** The log names its messages by this id. Recovery drops those of an id that nothing has. */
  ownerId: number;
  readonly owner: ClientRef | undefined;
  /** The oldest comes first. */
  readonly consumers = new Set<Consumer>();
  readonly counts = new QueueCounts();
  /** While any deliveries are being settled in slices, nothing is delivered. */
  settling = 0;
  /** It keeps dead letters here under `at-least-once`, until their queues take them. */
  retained: Retained | undefined;
  /** Messages that came back to a quorum queue wait out its retry delay here. */
  delayed: SetAside | undefined;
  /** Its consumers' credit has been set so many times, by which a watcher knows to look again. */
  grants = 0;
  unacked = 0;
  unackedBytes = 0;
  unackedStored = 0;
  policy: AppliedPolicy = NO_POLICY;
  settings: QueueSettings;
  deleted = false;
  /** It is false while the vhost's totals need not be told of a change. */
  totalled = true;
  /** Each route leaves its mark here, so that it lists the queue once. */
  routeMark = 0;
  /** `DeliveryTurns` will dispatch it. */
  awaitsTurn = false;
  /** These are called when it is deleted, for publishers that are tied to it. */
  deletionListeners: Set<() => void> | undefined;
  #lease: Lease | undefined;

  constructor(vhost: QueueHost, definition: QueueDefinition, owner?: ClientRef) {
    this.vhost = vhost;
    this.name = definition.name;
    this.type = definition.type;
    this.durable = definition.durable;
    this.autoDelete = definition.autoDelete;
    this.arguments = definition.arguments;
    this.cleanSession = definition.cleanSession;
    this.ownerId = definition.ownerId;
    this.owner = owner;
    this.settings = resolveSettings(this.type, this.arguments, this.cleanSession?.mailbox ?? {}, vhost.broker.settings);
  }

  abstract readonly ready: number;
  abstract readonly readyBytes: number;
  /** This many of the ready messages would survive a restart. */
  abstract readonly readyStored: number;
  /** Returns `STORED`, `REFUSED` or 0. */
  abstract enqueue(message: Message): number;
  abstract restore(entry: Entry): void;
  /** Delivers up to `most` messages, whether or not the vhost is paused, and returns how many. */
  abstract release(most: number): number;
  /** The consumer may have room again. Follow it with `dispatch`. */
  abstract wake(consumer: Consumer): void;
  /** Tells whether the consumer would be given a message, now or in a later turn, if it had room. */
  abstract hasMoreFor(consumer: Consumer): boolean;
  /** Counts the messages that the consumer could still be given, before any filter. */
  abstract availableTo(consumer: Consumer): number;
  /** Takes one message. Unless `noAck`, pass the entry to `settle` afterwards. */
  abstract get(noAck: boolean, session?: SessionRef): Entry | undefined;
  /** Reads the ready messages in order without taking them. Use it up before anything else happens. */
  abstract browse(skip: number): Iterable<Entry>;
  /** Empties it at once, and resolves when the log has been told of every message. */
  abstract empty(): Promise<void>;
  /** Frees its memory and leaves the log as it is. */
  abstract unload(): void;
  abstract outgoing(entry: Entry): Message;
  protected abstract attach(consumer: Consumer): void;
  protected abstract detach(consumer: Consumer): void;
  protected abstract conclude(entry: Entry, disposition: Disposition): void;
  /** Applies new settings to the messages that are there. */
  protected abstract enforce(): void;

  dispatch(): void {
    if (this.vhost.paused || this.consumers.size === 0 || this.awaitsTurn || this.settling > 0) return;
    if (this.release(PROMPT_DELIVERIES) === PROMPT_DELIVERIES) this.vhost.broker.deliveryTurns.take(this);
  }

  /** Tells whether work done in slices would make a count, a purge or, with `forGet`, a get miss messages just now. */
  isCatchingUp(forGet: boolean): boolean {
    return this.settling > 0 && (!forGet || this.ready === 0);
  }

  /** Changes its settings, but leaves the messages that are there until `applyPolicy`. */
  setPolicy(policy: AppliedPolicy): void {
    this.policy = policy;
    const { expiresMs } = this.settings;
    const definition = this.cleanSession?.mailbox ?? policy.definition;
    this.settings = resolveSettings(this.type, this.arguments, definition, this.vhost.broker.settings);
    if (!this.#lease || this.settings.expiresMs !== expiresMs) this.touch();
  }

  applyPolicy(policy: AppliedPolicy): void {
    if (policy === this.policy) this.touch();
    else this.setPolicy(policy);
    this.enforce();
  }

  /** Call it in any event that changes a count, the depth or the consumers. */
  noteChange(): void {
    if (this.totalled) this.vhost.totals.note(this);
  }

  /** Notes a use, which renews the lease of a queue with `x-expires`. */
  touch(): void {
    if (this.settings.expiresMs === Infinity) this.#lease?.cancel();
    else (this.#lease ??= new Lease(this.vhost.clock, () => this.#expire())).renew(this.settings.expiresMs);
  }

  /** As in RabbitMQ, declaring a queue again uses a classic one, but not a quorum queue. */
  noteDeclared(): void {
    if (this.type !== 'quorum') this.touch();
  }

  /** Throws if the subscription is refused. Nothing is delivered until `dispatch`, so that consume-ok can go first. */
  subscribe(session: SessionRef, subscription: Subscription): Consumer {
    checkArguments('consumer', this, this.type, subscription.arguments);
    const [first] = this.consumers;
    const exclusiveUse = subscription.exclusive
      ? first !== undefined || this.settings.singleActiveConsumer
      : first?.exclusive;
    // RabbitMQ's quorum queues and streams ignore the flag.
    if (exclusiveUse && this.type === 'classic')
      throw refusalAbout(this, 'ACCESS_REFUSED', 'exclusive-consumer', `${describe(this)} in exclusive use`);
    const consumer = new Consumer(this, session, subscription);
    this.attach(consumer);
    this.consumers.add(consumer);
    this.noteChange();
    this.vhost.observer.consumerAdded?.(consumer);
    return consumer;
  }

  /** What the consumer holds stays unacked. */
  unsubscribe(consumer: Consumer, cause: CancelCause): void {
    if (!this.consumers.delete(consumer)) return;
    this.noteChange();
    consumer.active = false;
    this.vhost.observer.consumerRemoved?.(consumer, cause);
    this.detach(consumer);
    if (cause === 'broker' || cause === 'revoked') consumer.session.subscriptions.cancelled(consumer);
    // A closing session first gives back what it holds, which is older than anything ready.
    if (cause !== 'closed' && cause !== 'revoked' && !this.deleted) this.dispatch();
    if (this.consumers.size > 0 || this.deleted || !this.vhost.running) return;
    if (this.autoDelete && cause !== 'revoked')
      this.vhost.topology.removeQueue(this, 'auto-delete', consumer.session.publisher.requester);
    else this.touch();
  }

  /** Ends one delivery. Use the `settle` function, which also dispatches. */
  settleOne(entry: Entry, disposition: Disposition): void {
    const { consumer, message } = entry;
    this.noteChange();
    this.#tallyUnacked(entry, -1);
    if (disposition === 'ack') this.counts.acked++;
    if (consumer) {
      consumer.counts.unacked--;
      if (disposition === 'ack') consumer.counts.acked++;
      this.wake(consumer);
    } else if (disposition === 'ack' && entry.session) this.vhost.observer.getAcked?.(this, entry.session);
    if (this.deleted) return this.forget(entry);
    if (this.#lease && this.type === 'quorum' && this.consumers.size === 0) this.touch();
    if (message.traceId !== 0) this.vhost.observer.settled?.(this, entry, disposition);
    this.conclude(entry, disposition);
  }

  /** Counts the messages that are neither ready nor unacked. All of them are stored. */
  get setAside(): number {
    return (this.retained?.count ?? 0) + (this.delayed?.count ?? 0);
  }

  refuses(message: Message): boolean {
    if (this.settings.overflow === 'drop-head') return false;
    // A quorum queue refuses only once it is over its limit, as in RabbitMQ.
    return this.type === 'quorum' ? this.exceeds(0, 0) : this.exceeds(1, message.bodySize);
  }

  exceeds(moreMessages: number, moreBytes: number): boolean {
    const { maxLength, maxBytes, atLeastOnce } = this.settings;
    // Retained dead letters count where they can make it refuse, and never push a ready message out.
    const retained = atLeastOnce ? this.retained : undefined;
    return (
      this.ready + (this.delayed?.count ?? 0) + (retained?.count ?? 0) + moreMessages > maxLength ||
      this.readyBytes + (this.delayed?.bytes ?? 0) + (retained?.bytes ?? 0) + moreBytes > maxBytes
    );
  }

  retire(): void {
    this.deleted = true;
    this.#lease?.cancel();
    for (const listener of this.deletionListeners ?? []) listener();
  }

  /** Removes a copy from the log and from memory. */
  forget(entry: Entry): void {
    if (entry.storeId !== 0) this.vhost.messages.remove(entry);
    entry.release();
  }

  protected deliver(consumer: Consumer, entry: Entry): void {
    entry.consumer = consumer;
    if (consumer.credited) consumer.credit--;
    consumer.session.deliveries.deliver(consumer, entry);
    consumer.counts.delivered++;
    if (consumer.noAck) this.counts.deliveredNoAck++;
    else {
      this.counts.delivered++;
      consumer.counts.unacked++;
    }
    this.handedOver(entry, consumer.noAck);
  }

  protected handedOver(entry: Entry, noAck: boolean): void {
    const { vhost } = this;
    this.noteChange();
    if (entry.redelivered) this.counts.redelivered++;
    if (noAck) this.forget(entry);
    else {
      entry.hold();
      entry.queue = this;
      entry.deliveredAt = vhost.clock.now();
      this.#tallyUnacked(entry, 1);
    }
    if (entry.message.traceId !== 0) vhost.observer.delivered?.(this, entry, noAck);
    if (vhost.tracing) vhost.traceDelivery(this, entry);
  }

  #expire(): void {
    // A quorum queue is in use for as long as a get or a cancelled consumer holds one of its messages.
    if (this.consumers.size > 0 || (this.type === 'quorum' && this.unacked > 0)) return;
    this.vhost.topology.removeQueue(this, 'expired', BROKER_ITSELF);
  }

  #tallyUnacked(entry: Entry, sign: 1 | -1): void {
    this.unacked += sign;
    this.unackedBytes += sign * entry.message.bodySize;
    if (entry.storeId !== 0) this.unackedStored += sign;
  }
}
