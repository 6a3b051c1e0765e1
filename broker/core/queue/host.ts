import type { DeathReason } from '../message/death-headers.ts';
import type { Message } from '../message/message.ts';
import type { Guard, VhostClock } from '../scheduling/clock.ts';
import type { Requester, SessionRef } from './client-refs.ts';
import type { Consumer } from './consumer.ts';
import type { Entry } from './entry.ts';
import type { Journal, MessageStore } from './message-store.ts';
import type { Pager, Paging } from './paging/pager.ts';
import type { CancelCause, Disposition, Queue } from './queue.ts';

export type RemovalCause = 'deleted' | 'auto-delete' | 'owner-closed' | 'expired';

/** Why a dead letter cannot leave. `target` is the queue that is full, and `key` the one that nothing took. */
export type Obstacle =
  | { cause: 'unset' | 'no-exchange' | 'cycle' }
  | { cause: 'unroutable'; key: string }
  | { cause: 'full'; target: string };

/** Messages that a queue holds apart from its backlog are neither ready nor unacked. */
export interface SetAside {
  readonly count: number;
  /** Only bodies count, as in length limits. */
  readonly bytes: number;
  /** Use it up before anything else happens. */
  browse(skip: number): Iterable<Entry>;
  /** Takes the next out, of which only the sizes may be used. The caller forgets it. */
  discard(): Entry | undefined;
  /** Lets nothing more go. What it holds can still be discarded. */
  halt(): void;
  /** Frees its memory and leaves the log as it is. */
  unload(): void;
}

export interface Retained extends SetAside {
  /** This stopped the oldest at the last try. */
  readonly obstacle: Obstacle | undefined;
  /** Takes over an entry that has just died. */
  add(dead: Entry, reason: DeathReason): void;
  restore(entry: Entry): void;
}

/** `delivered`, `settled`, `moved` and `discarded` are called for traced messages alone. The others must be cheap. */
export interface QueueHooks {
  /** The entry names its consumer, session and delivery tag. */
  delivered(queue: Queue, entry: Entry, autoAck: boolean): void;
  settled(queue: Queue, entry: Entry, disposition: Disposition): void;
  moved(from: Queue, to: Queue, message: Message): void;
  /** A user picked this ready message out, and it goes as in a purge. */
  discarded(queue: Queue, message: Message, reason: 'purged' | 'edited'): void;
  /** A message that `basic.get` took, and so no consumer counts, is acked. */
  getAcked(queue: Queue, session: SessionRef): void;
  /** The entry is back in its queue, with `returns` raised. */
  requeued(queue: Queue, entry: Entry, disposition: Disposition): void;
  /** The queue gave a message up. `refused` never entered it. `deadLettered` follows if the queue has such an exchange. */
  died(queue: Queue, message: Message, reason: DeathReason | 'refused'): void;
  /** The `count` ready messages and all retained dead letters went; in a stream, retention took the oldest `count`. */
  purged(queue: Queue, count: number): void;
  /** A stream's retention took this many messages that the consumer had yet to read. */
  overtaken(consumer: Consumer, count: number): void;
  /** A consumer that is no stream client has passed over a compressed batch of this many messages. */
  batchSkipped(consumer: Consumer, count: number): void;
  consumerAdded(consumer: Consumer): void;
  /** It became, or stopped being, a single active consumer. */
  consumerChanged(consumer: Consumer): void;
  consumerRemoved(consumer: Consumer, cause: CancelCause): void;
}

/** A queue needs this much of the vhost that it is in. It knows nothing of exchanges, bindings or clients. */
export interface QueueHost extends Paging {
  readonly name: string;
  readonly running: boolean;
  readonly paused: boolean;
  readonly tracing: boolean;
  readonly clock: VhostClock;
  readonly messages: MessageStore;
  readonly observer: Partial<QueueHooks>;
  /** `track` saves what a stream remembers under a name or, with no value, deletes it. */
  readonly definitions: {
    track(stream: string, kind: 'offset' | 'sequence', reference: string, value: bigint | undefined): void;
  };
  readonly totals: { note(queue: Queue): void };
  readonly topology: { removeQueue(queue: Queue, cause: RemovalCause, requester: Requester): void };
  readonly deadLetters: {
    readonly congested: boolean;
    add(queue: Queue, entry: Entry, reason: DeathReason): void;
    retainedBy(queue: Queue): Retained;
  };
  /** A stop calls each of these, to finish at once the sliced work that a client has been promised. */
  readonly unfinished: Set<(isClean: boolean) => void>;
  readonly broker: Guard & {
    readonly pager: Pager;
    readonly settings: { readonly consumerTimeoutMs: number };
    readonly store: { readonly failing: boolean; readonly definitions: Journal };
    readonly deliveryTurns: { take(queue: Queue): void };
    /** Numbers connections, consumers and bindings. No number is used twice in a run. */
    nextId(): number;
  };
  traceDelivery(queue: Queue, entry: Entry): void;
  /** Runs the next slice of a long task in a later turn, once the disk has caught up if it is behind. */
  whenLogHasRoom(work: () => void): void;
}
