import type { Guard } from '../scheduling/clock.ts';
import type { Queue } from './queue.ts';

/** All backlogs together deliver this many messages before clients are heard again. */
const DELIVERIES_PER_TURN = 5000;

/** Shares each turn of the event loop among the queues that have much to deliver. */
export class DeliveryTurns {
  readonly #broker: Guard;
  /** The one that has waited longest comes first. */
  readonly #waiting = new Set<Queue>();
  #left = DELIVERIES_PER_TURN;
  #scheduled = false;

  constructor(broker: Guard) {
    this.#broker = broker;
  }

  /** Lets the queue deliver what is left of this turn. If that is not enough, it is dispatched again in a later one. */
  take(queue: Queue): void {
    if (!this.#scheduled) setImmediate(() => this.#nextTurn());
    this.#scheduled = true;
    this.#left -= queue.release(this.#left);
    if (this.#left > 0) return;
    queue.awaitsTurn = true;
    this.#waiting.add(queue);
  }

  #nextTurn(): void {
    this.#left = DELIVERIES_PER_TURN;
    this.#scheduled = false;
    for (const queue of this.#waiting) {
      if (this.#left <= 0) return;
      this.#waiting.delete(queue);
      queue.awaitsTurn = false;
      this.#broker.guard(() => queue.dispatch());
    }
  }
}
