import type { Consumer } from './consumer.ts';

interface Ring {
  priority: number;
  head: Consumer;
}

/**
 * Whose turn it is: round robin among the consumers of the highest priority that can take a message. One that cannot
 * leaves the rotation until it is added again, so a thousand busy consumers cost a publish nothing.
 */
export class Rotation {
  /** Highest priority first. None is empty. */
  readonly #rings: Ring[] = [];

  /** Puts a consumer last among its equals, unless it is in the rotation already. */
  add(consumer: Consumer): void {
    if (consumer.next) return;
    const ring = this.#ringOf(consumer);
    if (!ring) {
      consumer.next = consumer.previous = consumer;
      this.#rings.push({ priority: consumer.priority, head: consumer });
      if (this.#rings.length > 1) this.#rings.sort((a, b) => b.priority - a.priority);
      return;
    }
    const last = ring.head.previous as Consumer;
    consumer.previous = last;
    consumer.next = ring.head;
    last.next = ring.head.previous = consumer;
  }

  remove(consumer: Consumer): void {
    const { next, previous } = consumer;
    if (!next || !previous) return;
    const ring = this.#ringOf(consumer) as Ring;
    if (next === consumer) this.#rings.splice(this.#rings.indexOf(ring), 1);
    else if (ring.head === consumer) ring.head = next;
    previous.next = next;
    next.previous = previous;
    consumer.next = consumer.previous = undefined;
  }

  /** The consumer to deliver to now, whose turn this uses. */
  take(): Consumer | undefined {
    while (this.#rings.length > 0) {
      const ring = this.#rings[0] as Ring;
      const consumer = ring.head;
      if (consumer.ready) {
        ring.head = consumer.next as Consumer;
        return consumer;
      }
      this.remove(consumer);
    }
    return undefined;
  }

  #ringOf({ priority }: Consumer): Ring | undefined {
    return this.#rings.find((ring) => ring.priority === priority);
  }
}
