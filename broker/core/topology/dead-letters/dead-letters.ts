import { routeDeadLetter, sendDeadLetter } from './dead-letter-route.ts';
import type { DeathReason } from '../../message/death-headers.ts';
import type { Entry } from '../../queue/entry.ts';
import type { Queue } from '../../queue/queue.ts';
import type { Vhost } from '../vhost.ts';

/** In units of `Message.weight`. */
const WEIGHT_PER_TURN = 1000;
/** Queues that dead-letter into one another through a fanout multiply a message without end. Past this, such copies are dropped. */
const MAX_WAITING_MULTIPLES = 200_000;

interface Letter {
  queue: Queue;
  entry: Entry;
  reason: DeathReason;
  exchange: string;
  /** How many of the deaths that led straight to this one sent the message to several queues. */
  splits: number;
  next: Letter | undefined;
}

/**
 * Publishes a vhost's dead letters, in order. Usually that is at once; but one death may cause another, and a million
 * may come together, so they pass through a list that is worked off a slice at a time.
 */
export class DeadLetters {
  readonly #vhost: Vhost;
  #first: Letter | undefined;
  #last: Letter | undefined;
  #waitingWeight = 0;
  #waitingMultiples = 0;
  #budget = WEIGHT_PER_TURN;
  /** Of the letter being published, or undefined between letters. */
  #splits: number | undefined;

  constructor(vhost: Vhost) {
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
    const letter = { queue, entry, reason, exchange, splits, next: undefined };
    if (this.#last) this.#last.next = letter;
    else this.#first = letter;
    this.#last = letter;
    this.#tally(letter, 1);
    if (this.#splits === undefined) this.#work();
  }

  /** Publishes all that still wait, for a vhost that is stopping cleanly. */
  finish(): void {
    this.#budget = Infinity;
    this.#work();
  }

  #work(): void {
    const mayGoOn = (): boolean => this.#budget === Infinity || (this.#budget > 0 && this.#vhost.running);
    try {
      for (let letter = this.#first; letter && mayGoOn(); letter = this.#first) {
        this.#first = letter.next;
        if (!this.#first) this.#last = undefined;
        this.#tally(letter, -1);
        this.#budget -= letter.entry.message.weight;
        if (this.#budget <= 0) this.#vhost.whenLogHasRoom(() => this.#resume());
        this.#publish(letter);
      }
    } finally {
      this.#splits = undefined;
    }
  }

  #resume(): void {
    this.#budget = WEIGHT_PER_TURN;
    this.#work();
  }

  #tally({ entry, splits }: Letter, sign: 1 | -1): void {
    this.#waitingWeight += sign * entry.message.weight;
    // While it finishes, the limit is on all multiples together, so that they cannot keep the vhost from stopping.
    if (splits > 1 && (sign > 0 || this.#budget < Infinity)) this.#waitingMultiples += sign;
  }

  #publish({ queue, entry, reason, exchange, splits }: Letter): void {
    this.#splits = splits;
    if (queue.settings.atLeastOnce && !queue.deleted) return queue.retainDeadLetters().add(entry, reason);
    const letter = routeDeadLetter(queue, entry.message, reason, exchange);
    if (letter.route && letter.route.queues.length > 1) this.#splits++;
    queue.counts.deadLettered++;
    sendDeadLetter(queue, letter);
    // Only now, so that no crash falls between the two.
    queue.forget(entry);
  }
}
