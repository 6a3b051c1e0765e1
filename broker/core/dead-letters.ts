import { type DeathReason, recordDeath } from './death-headers.ts';
import type { Entry } from './entry.ts';
import { DIED } from './message.ts';
import type { Queue } from './queue.ts';
import { findRoute, follow } from './route.ts';
import type { Vhost } from './vhost.ts';

const LETTERS_PER_TURN = 1000;
/** Queues that dead-letter into one another through a fanout multiply a message without end. Past this, repeats are dropped. */
const MAX_WAITING_REPEATS = 200_000;

interface Letter {
  queue: Queue;
  entry: Entry;
  reason: DeathReason;
  exchange: string;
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
  #waiting = 0;
  #waitingRepeats = 0;
  #budget = LETTERS_PER_TURN;
  #working = false;

  constructor(vhost: Vhost) {
    this.#vhost = vhost;
  }

  /** Whatever makes more dead letters should wait. */
  get congested(): boolean {
    return this.#waiting > LETTERS_PER_TURN;
  }

  add(queue: Queue, entry: Entry, reason: DeathReason): void {
    const exchange = queue.settings.deadLetterExchange;
    if (exchange === undefined) return queue.forget(entry);
    const repeat = this.#working && (entry.message.flags & DIED) !== 0;
    if (repeat && ++this.#waitingRepeats > MAX_WAITING_REPEATS) {
      this.#vhost.observer.deadLettered?.(queue, entry.message, reason, undefined);
      return queue.forget(entry);
    }
    const letter = { queue, entry, reason, exchange, next: undefined };
    if (this.#last) this.#last.next = letter;
    else this.#first = letter;
    this.#last = letter;
    this.#waiting++;
    this.#work();
  }

  #work(): void {
    if (this.#working) return;
    this.#working = true;
    try {
      for (let letter = this.#first; letter && this.#budget > 0 && this.#vhost.running; letter = this.#first) {
        this.#first = letter.next;
        if (!this.#first) this.#last = undefined;
        this.#waiting--;
        if (--this.#budget === 0) setImmediate(() => this.#resume());
        this.#publish(letter);
      }
      this.#waitingRepeats = Math.min(this.#waitingRepeats, this.#waiting);
    } finally {
      this.#working = false;
    }
  }

  #resume(): void {
    this.#budget = LETTERS_PER_TURN;
    this.#vhost.broker.guard(() => this.#work());
  }

  #publish({ queue, entry, reason, exchange: name }: Letter): void {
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
    queue.counts.deadLettered++;
    this.#vhost.observer.deadLettered?.(queue, message, reason, route);
    if (route) follow(route, message);
    // Only now, so that no crash falls between the two.
    queue.forget(entry);
  }
}
