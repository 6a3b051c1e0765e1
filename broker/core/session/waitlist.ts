import type { Consumer } from '../queue/consumer.ts';
import type { Queue } from '../queue/queue.ts';

/** Consumers that wait for room which they share: a session's prefetch, or a socket. Their queues take turns at it. */
export class Waitlist {
  /** The queue that has waited longest comes first. */
  readonly #byQueue = new Map<Queue, Set<Consumer>>();

  get isEmpty(): boolean {
    return this.#byQueue.size === 0;
  }

  add(consumer: Consumer): void {
    const waiting = this.#byQueue.get(consumer.queue);
    if (waiting) waiting.add(consumer);
    else this.#byQueue.set(consumer.queue, new Set([consumer]));
  }

  delete(consumer: Consumer): void {
    const waiting = this.#byQueue.get(consumer.queue);
    if (waiting?.delete(consumer) && waiting.size === 0) this.#byQueue.delete(consumer.queue);
  }

  /** A queue chooses among all its consumers, so priorities hold. If it runs out of room again, it goes to the end. */
  wake(hasRoom: () => boolean): void {
    for (const [queue, waiting] of this.#byQueue) {
      if (!hasRoom()) return;
      this.#byQueue.delete(queue);
      for (const consumer of waiting) queue.wake(consumer);
      queue.dispatch();
    }
  }
}
