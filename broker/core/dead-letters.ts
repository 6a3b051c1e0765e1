import { type DeathReason, recordDeath } from './death-headers.ts';
import type { Entry } from './entry.ts';
import type { Queue } from './queue.ts';
import { findRoute, follow } from './route.ts';
import type { Vhost } from './vhost.ts';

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
    if (splits > 1 && this.#waitingMultiples >= MAX_WAITING_MULTIPLES) {
      this.#vhost.observer.deadLettered?.(queue, entry.message, reason, undefined);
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

  #work(): void {
    try {
      for (let letter = this.#first; letter && this.#budget > 0 && this.#vhost.running; letter = this.#first) {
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
    if (splits > 1) this.#waitingMultiples += sign;
  }

  #publish({ queue, entry, reason, exchange: name, splits }: Letter): void {
    const { message, cycle } = recordDeath(
      entry.message,
      queue.name,
      reason,
      name,
      queue.settings.deadLetterRoutingKey,
    );
    const exchange = this.#vhost.exchanges.get(name);
    const route = exchange && findRoute(exchange, message.routingKey, message);
    if (route) route.queues = route.queues.filter((target) => !cycle.has(target.name));
    this.#splits = splits + (route && route.queues.length > 1 ? 1 : 0);
    queue.counts.deadLettered++;
    queue.noteChange();
    this.#vhost.observer.deadLettered?.(queue, message, reason, route);
    if (route) follow(route, message);
    // Only now, so that no crash falls between the two.
    queue.forget(entry);
  }
}
