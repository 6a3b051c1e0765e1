import { Timer } from '../scheduling/clock.ts';
import type { Queue } from './queue.ts';
import { BROKER_ITSELF } from '../session/views.ts';

/** Deletes a queue that has gone unused for as long as `x-expires`, or a policy, allows. */
export class Lease {
  readonly #queue: Queue;
  readonly #timer: Timer;
  #usedAt = 0;

  constructor(queue: Queue) {
    this.#queue = queue;
    this.#timer = new Timer(queue.vhost.clock, () => this.#check());
  }

  renew(): void {
    this.#usedAt = this.#queue.vhost.clock.now();
    this.#timer.by(this.#usedAt + this.#queue.settings.expiresMs);
  }

  cancel(): void {
    this.#timer.cancel();
  }

  #check(): void {
    const queue = this.#queue;
    const { vhost } = queue;
    // A quorum queue is in use for as long as a get or a cancelled consumer holds one of its messages.
    if (queue.consumers.size > 0 || (queue.type === 'quorum' && queue.unacked > 0)) return;
    const endsAt = this.#usedAt + queue.settings.expiresMs;
    if (endsAt <= vhost.clock.now()) vhost.topology.removeQueue(queue, 'expired', BROKER_ITSELF);
    else this.#timer.by(endsAt);
  }
}
