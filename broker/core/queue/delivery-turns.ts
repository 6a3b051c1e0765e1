import type { Guard } from '../scheduling/clock.ts';
import { TURN_MS } from '../scheduling/slices.ts';
import type { Queue } from './queue.ts';

/** All backlogs together deliver this many messages before clients are heard again. */
const DELIVERIES_PER_TURN = 5000;
/** A turn also ends by the clock, which is read after this many, since a traced message takes far longer. */
const DELIVERIES_PER_LOOK = 250;

/** Shares each turn of the event loop among the queues that have much to deliver. */
export class DeliveryTurns {
  readonly #broker: Guard;
  /** The one that has waited longest comes first. */
  readonly #waiting = new Set<Queue>();
  #left = DELIVERIES_PER_TURN;
  #scheduled = false;
  #usedMs = 0;

  constructor(broker: Guard) {
    this.#broker = broker;
  }

  /** Lets the queue deliver what is left of this turn. If that is not enough, it is dispatched again in a later one. */
  take(queue: Queue): void {
    if (!this.#scheduled) setImmediate(() => this.#nextTurn());
    this.#scheduled = true;
    while (this.#left > 0) {
      const [most, startedAt] = [Math.min(this.#left, DELIVERIES_PER_LOOK), performance.now()];
      const released = queue.release(most);
      this.#usedMs += performance.now() - startedAt;
      this.#left = this.#usedMs > TURN_MS ? 0 : this.#left - released;
      if (released < most) return;
    }
    queue.awaitsTurn = true;
    this.#waiting.add(queue);
  }

  #nextTurn(): void {
    this.#left = DELIVERIES_PER_TURN;
    this.#usedMs = 0;
    this.#scheduled = false;
    for (const queue of this.#waiting) {
      if (this.#left <= 0) return;
      this.#waiting.delete(queue);
      queue.awaitsTurn = false;
      this.#broker.guard(() => queue.dispatch());
    }
  }
}
