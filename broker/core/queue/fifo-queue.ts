import { setImmediate as nextTurn } from 'node:timers/promises';
import { type HeaderChange, longField } from '../../fields/index.ts';
import { describe, refusalAbout } from '../access/names.ts';
import type { DeathReason } from '../message/death-headers.ts';
import { withDeliveryHeaders } from '../message/delivery-headers.ts';
import { type Message, PRIORITISED } from '../message/message.ts';
import { REFUSED, STORED } from '../message/outcome.ts';
import { Timer } from '../scheduling/clock.ts';
import type { Steps } from '../scheduling/slices.ts';
import { ActiveConsumers } from './active-consumers.ts';
import { Backlog, type Sieve } from './backlog.ts';
import type { SessionRef } from './client-refs.ts';
import type { Consumer } from './consumer.ts';
import { DelayedRetries, retryDelayMs } from './delayed-retries.ts';
import { Entry } from './entry.ts';
import { type Disposition, Queue } from './queue.ts';
import { ReadyConsumers } from './ready-consumers.ts';

const QUORUM_DEFAULT_PRIORITY = 4;
/** A quorum queue delivers what came back before all else, in the order it came back. */
const QUORUM_RETURNED_PRIORITY = 32;
/** This much `Message.weight` expires, overflows, is moved or is purged before other clients get a turn. */
const DROPS_PER_TURN = 1000;

/** A classic or a quorum queue: each message goes to one consumer, and is gone once it is acked. */
export class FifoQueue extends Queue {
  declare delayed: DelayedRetries | undefined;
  #backlog = new Backlog(this.vhost);
  readonly #readyConsumers = new ReadyConsumers();
  readonly #active = new ActiveConsumers(this, this.#readyConsumers);
  /** It is made once a message can expire or too many must be dropped, so that other queues never read the clock. */
  #timer: Timer | undefined;

  get ready(): number {
    return this.#backlog.count;
  }

  get readyBytes(): number {
    return this.#backlog.bytes;
  }

  get readyStored(): number {
    return this.#backlog.storedCount;
  }

  get mayDrop(): boolean {
    return this.settings.limited || this.#timer !== undefined;
  }

  enqueue(message: Message): number {
    const { settings, vhost } = this;
    const backlog = this.#backlog;
    this.noteChange();
    if (settings.limited && this.refuses(message)) return this.#refuse(message);
    const entry = new Entry(message);
    this.counts.enqueued++;
    if (message.ttlMs >= 0 || settings.messageTtlMs !== Infinity) {
      entry.time = vhost.clock.now() + Math.min(settings.messageTtlMs, message.ttlMs < 0 ? Infinity : message.ttlMs);
      this.#needTimer();
    }
    const consumer = backlog.count === 0 && !vhost.paused ? this.#readyConsumers.take() : undefined;
    const stored = this.durable && !consumer?.noAck && (message.persistent || this.type === 'quorum');
    if (stored) vhost.messages.append(entry, this.ownerId, vhost.clock.toWall(entry.time));
    if (consumer) this.deliver(consumer, backlog.number(entry));
    else {
      backlog.push(entry, this.#priorityOf(message));
      if (this.#timer ?? settings.limited) this.enforce();
    }
    return stored ? STORED : 0;
  }

  restore(entry: Entry): void {
    if (entry.sequence !== 0) return this.vhost.deadLetters.retainedBy(this).restore(entry);
    this.noteChange();
    if (entry.time !== 0) this.#needTimer();
    this.#backlog.push(entry, this.#priorityOf(entry.message));
  }

  override dispatch(): void {
    // Requeued messages may have overfilled it. A classic queue drops them before it delivers, a quorum queue after.
    const trimsLast = this.settings.limited && this.type === 'quorum';
    if (!trimsLast && (this.#timer ?? this.settings.limited)) this.enforce();
    super.dispatch();
    if (trimsLast && !this.awaitsTurn && this.settling === 0) this.enforce();
  }

  release(most: number): number {
    let released = 0;
    for (; released < most && this.#hasLiveHead(); released++) {
      const consumer = this.#readyConsumers.take();
      if (!consumer) break;
      this.deliver(consumer, this.#backlog.shift() as Entry);
    }
    return released;
  }

  wake(consumer: Consumer): void {
    this.#active.wake(consumer);
  }

  hasMoreFor(consumer: Consumer): boolean {
    return consumer.active && (this.ready > 0 || this.settling > 0);
  }

  availableTo(consumer: Consumer): number {
    return consumer.active ? this.ready : 0;
  }

  override isCatchingUp(forGet: boolean): boolean {
    return super.isCatchingUp(forGet) || (forGet && this.#timer !== undefined && !this.#expire());
  }

  get(noAck: boolean, session?: SessionRef): Entry | undefined {
    if (this.type === 'quorum' && this.settings.singleActiveConsumer) {
      const text = `cannot obtain access to locked ${describe(this)}. basic.get operations are not supported by <<"quorum">> queues with single active consumer`;
      throw refusalAbout(this, 'RESOURCE_LOCKED', 'unsupported-by-type', text);
    }
    this.touch();
    if (!this.#hasLiveHead()) {
      this.noteChange();
      this.counts.getEmpty++;
      return undefined;
    }
    const entry = this.#backlog.shift() as Entry;
    // The count in the answer leaves out the expired messages that were behind this one.
    if (this.#timer) this.#expire();
    session?.deliveries.answerGet(this, entry, noAck);
    this.counts[noAck ? 'gotNoAck' : 'got']++;
    this.handedOver(entry, noAck);
    return entry;
  }

  /** Moves up to `most` of the oldest messages as they are, fewer if they are large, and none that the target has no room for. */
  moveTo(target: Queue, most: number): { moved: number; isFull: boolean } {
    let moved = 0;
    this.noteChange();
    for (let weight = 0; moved < most && weight < DROPS_PER_TURN && this.#hasLiveHead(); moved++) {
      const entry = this.#backlog.shift() as Entry;
      const { message } = entry;
      if (target instanceof FifoQueue && target.exceeds(1, message.bodySize)) {
        const wasReturned = this.type === 'quorum' && entry.returns > 0;
        this.#backlog.putBack(entry, wasReturned ? QUORUM_RETURNED_PRIORITY : this.#priorityOf(message));
        return { moved, isFull: true };
      }
      weight += message.weight;
      if (message.traceId !== 0) this.vhost.observer.moved?.(this, target, message);
      // The log has the new copy before it loses the old one, so a crash can double a message but not lose it.
      target.enqueue(message.withTtl());
      this.forget(entry);
    }
    return { moved, isFull: false };
  }

  /** Forgets the ready messages that the sieve takes, and leaves the rest in order. Run one at a time, to its end. */
  *sift(sieve: Sieve): Steps {
    const backlog = this.#backlog;
    yield* backlog.sift({
      isDone: () => backlog !== this.#backlog || !this.vhost.running || sieve.isDone(),
      takes: (entry) => {
        if (!sieve.takes(entry)) return false;
        this.noteChange();
        this.forget(entry);
        return true;
      },
    });
    // Another message may be at the head now, and due to expire.
    if (this.vhost.running && !this.deleted) this.dispatch();
  }

  browse(skip: number): Iterable<Entry> {
    return this.#backlog.browse(skip);
  }

  async empty(): Promise<void> {
    const backlog = this.#backlog;
    const setAside = [this.retained, this.delayed].filter((held) => held !== undefined);
    this.noteChange();
    this.#backlog = backlog.successor();
    this.retained = this.delayed = undefined;
    this.#timer?.cancel();
    for (const held of setAside) held.halt();
    for (let done = 0; this.vhost.running;) {
      const held = setAside.find(({ count }) => count > 0);
      if (!held && backlog.storedCount === 0) break;
      const entry = (held ? held.discard() : backlog.shift(false)) as Entry;
      this.forget(entry);
      if ((done += entry.message.weight) < DROPS_PER_TURN) continue;
      done = 0;
      await nextTurn();
    }
    backlog.clear();
    for (const held of setAside) held.unload();
  }

  unload(): void {
    this.noteChange();
    this.#backlog.clear();
    this.retained?.unload();
    this.delayed?.unload();
  }

  outgoing({ message, returns, failures }: Entry): Message {
    if (returns === 0 || this.type !== 'quorum') return withDeliveryHeaders(message);
    const counts: HeaderChange[] = [['x-acquired-count', longField(returns)]];
    if (failures > 0) counts.push(['x-delivery-count', longField(failures)]);
    return withDeliveryHeaders(message, counts);
  }

  protected attach(consumer: Consumer): void {
    this.#active.add(consumer);
  }

  protected detach(consumer: Consumer): void {
    this.#active.remove(consumer);
  }

  protected conclude(entry: Entry, disposition: Disposition): void {
    if (disposition === 'ack') return this.forget(entry);
    if (disposition === 'reject') {
      this.counts.rejected++;
      this.#kill(entry, 'rejected');
      return;
    }
    entry.redelivered = true;
    entry.returns++;
    if (disposition !== 'requeue' && ++entry.failures > this.settings.deliveryLimit) {
      this.#kill(entry, 'delivery_limit');
      return;
    }
    if (entry.storeId !== 0) this.vhost.messages.noteReturn(entry, this.type === 'quorum');
    this.counts.requeued++;
    if (this.type === 'quorum') this.#retry(entry, disposition !== 'requeue');
    else this.#backlog.putBack(entry, this.#priorityOf(entry.message));
    this.vhost.observer.requeued?.(this, entry, disposition);
    entry.consumer = entry.session = undefined;
  }

  protected enforce(): void {
    if (!this.vhost.running) return;
    if (this.settings.limited && this.settings.overflow === 'drop-head') {
      if (this.#timer && this.type === 'quorum') this.#expire();
      this.#trim();
    }
    // Expiry comes last, since trimming may bring a message that expires to the head.
    if (this.#timer) this.#expire();
  }

  #retry(entry: Entry, hasFailed: boolean): void {
    const delayMs = retryDelayMs(this, entry, hasFailed);
    if (delayMs === 0) this.#putFirst(entry);
    else (this.delayed ??= new DelayedRetries(this, (due) => this.#putFirst(due))).add(entry, delayMs);
  }

  #putFirst(entry: Entry): void {
    this.#backlog.putBack(this.#backlog.number(entry), QUORUM_RETURNED_PRIORITY);
  }

  #priorityOf(message: Message): number {
    const { maxPriority } = this.settings;
    if (maxPriority === 0) return 0;
    if (message.flags & PRIORITISED) return Math.min(message.priority, maxPriority);
    return this.type === 'quorum' ? QUORUM_DEFAULT_PRIORITY : 0;
  }

  #needTimer(): Timer {
    return (this.#timer ??= new Timer(this.vhost.clock, () => this.dispatch()));
  }

  #hasLiveHead(): boolean {
    return (!this.#timer || this.#expire()) && this.#backlog.count > 0;
  }

  /** Returns false if expired messages are left for a later turn. */
  #expire(): boolean {
    const { clock, deadLetters } = this.vhost;
    const now = clock.now();
    for (let dropped = 0; !clock.frozen;) {
      if (this.#backlog.nextExpiry > now) break;
      if (dropped >= DROPS_PER_TURN || (dropped > 0 && deadLetters.congested)) {
        this.#needTimer().by(now);
        return false;
      }
      this.counts.expired++;
      dropped += this.#kill(this.#backlog.shiftExpired(now) as Entry, 'expired');
    }
    this.#needTimer().by(this.#backlog.nextExpiry);
    return true;
  }

  #trim(): void {
    for (let dropped = 0; this.ready > 0 && this.exceeds(0, 0);) {
      if (dropped >= DROPS_PER_TURN || (dropped > 0 && this.vhost.deadLetters.congested)) {
        return this.#needTimer().by(this.vhost.clock.now());
      }
      this.counts.overflowed++;
      dropped += this.#kill(this.#backlog.shift() as Entry, 'maxlen');
    }
  }

  #refuse(message: Message): number {
    this.counts.overflowed++;
    this.vhost.observer.died?.(this, message, 'refused');
    if (this.settings.overflow === 'reject-publish-dlx') this.vhost.deadLetters.add(this, new Entry(message), 'maxlen');
    return REFUSED;
  }

  /** Returns the message's weight. */
  #kill(entry: Entry, reason: DeathReason): number {
    this.noteChange();
    this.vhost.observer.died?.(this, entry.message, reason);
    this.vhost.deadLetters.add(this, entry, reason);
    return entry.message.weight;
  }
}
