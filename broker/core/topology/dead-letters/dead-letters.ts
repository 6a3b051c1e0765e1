import type { DeathReason } from '../../message/death-headers.ts';
import type { Entry } from '../../queue/entry.ts';
import type { Retained } from '../../queue/host.ts';
import type { Queue } from '../../queue/queue.ts';
import type { Namespace } from '../namespace.ts';
import { routeDeadLetter, sendDeadLetter } from './dead-letter-route.ts';
import { RetainedDeadLetters } from './retained-dead-letters.ts';

/** This much `Message.weight` is published before other clients get a turn. */
const WEIGHT_PER_TURN = 1000;
/** Queues that dead-letter into one another through a fanout multiply a message without end. Past this, such copies are dropped. */
const MAX_WAITING_MULTIPLES = 200_000;

interface Pending {
  queue: Queue;
  entry: Entry;
  reason: DeathReason;
  exchange: string;
  /** This many of the deaths that led straight to this one sent the message to several queues. */
  splits: number;
  next: Pending | undefined;
}

/**
 * Publishes a vhost's dead letters, in order. Usually that is at once; but one death may cause another, and a million
 * may come together, so they pass through a list that is worked off a slice at a time.
 */
export class DeadLetters {
  readonly #vhost: Namespace;
  #first: Pending | undefined;
  #last: Pending | undefined;
  #waitingWeight = 0;
  #waitingMultiples = 0;
  #budget = WEIGHT_PER_TURN;
  /** It is set only while a dead letter is being published, so that the deaths which that causes wait their turn. */
  #splits: number | undefined;

  constructor(vhost: Namespace) {
    this.#vhost = vhost;
  }

  /** Whatever makes more dead letters should wait. */
  get congested(): boolean {
    return this.#waitingWeight > WEIGHT_PER_TURN;
  }

  get idle(): boolean {
    return this.#first === undefined;
  }

  add(queue: Queue, entry: Entry, reason: DeathReason): void {
    const exchange = queue.settings.deadLetterExchange;
    if (exchange === undefined) return queue.forget(entry);
    const splits = this.#splits ?? 0;
    if (splits > 1 && this.#waitingMultiples >= MAX_WAITING_MULTIPLES && !queue.settings.atLeastOnce) {
      this.#vhost.observer.deadLetterShed?.(queue, entry.message);
      return queue.forget(entry);
    }
    entry.hold();
    const pending = { queue, entry, reason, exchange, splits, next: undefined };
    if (this.#last) this.#last.next = pending;
    else this.#first = pending;
    this.#last = pending;
    this.#tally(pending, 1);
    if (this.#splits === undefined) this.#work();
  }

  retainedBy(queue: Queue): Retained {
    return (queue.retained ??= new RetainedDeadLetters(this.#vhost, queue));
  }

  /** Publishes all that still wait, for a vhost that is stopping cleanly. */
  finish(): void {
    this.#budget = Infinity;
    this.#work();
  }

  #work(): void {
    const mayGoOn = (): boolean => this.#budget === Infinity || (this.#budget > 0 && this.#vhost.running);
    try {
      for (let pending = this.#first; pending && mayGoOn(); pending = this.#first) {
        this.#first = pending.next;
        if (!this.#first) this.#last = undefined;
        this.#tally(pending, -1);
        this.#budget -= pending.entry.message.weight;
        if (this.#budget <= 0) this.#vhost.whenLogHasRoom(() => this.#resume());
        this.#publish(pending);
      }
    } finally {
      this.#splits = undefined;
    }
  }

  #resume(): void {
    this.#budget = WEIGHT_PER_TURN;
    this.#work();
  }

  #tally({ entry, splits }: Pending, sign: 1 | -1): void {
    this.#waitingWeight += sign * entry.message.weight;
    // While it finishes, the limit is on all multiples together, so that they cannot keep the vhost from stopping.
    if (splits > 1 && (sign > 0 || this.#budget < Infinity)) this.#waitingMultiples += sign;
  }

  #publish({ queue, entry, reason, exchange, splits }: Pending): void {
    this.#splits = splits;
    if (queue.settings.atLeastOnce && !queue.deleted) return this.retainedBy(queue).add(entry, reason);
    const routed = routeDeadLetter(this.#vhost, queue, entry.message, reason, exchange);
    if (routed.route && routed.route.queues.length > 1) this.#splits++;
    queue.counts.deadLettered++;
    sendDeadLetter(this.#vhost, queue, routed);
    // It is forgotten last, so that a crash can double the message but not lose it.
    queue.forget(entry);
  }
}
