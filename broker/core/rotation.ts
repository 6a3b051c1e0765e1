import type { Consumer } from './consumer.ts';

interface Ring {
  priority: number;
  head: Consumer | undefined;
}

/**
 * Whose turn it is: round robin among the consumers of the highest priority that can take a message. One that cannot
 * leaves the rotation until it is added again, so a thousand busy consumers cost a publish nothing.
 */
export class Rotation {
  /** Highest priority first. A ring stays when it empties, as it does at every delivery under a full prefetch. */
  #rings: Ring[] = [];

  /** Puts a consumer last among its equals, unless it is in the rotation already. */
  add(consumer: Consumer): void {
    if (consumer.next) return;
    const ring = this.#ringOf(consumer);
    const head = (ring.head ??= consumer);
    const last = head.previous ?? consumer;
    consumer.previous = last;
    consumer.next = head;
    last.next = head.previous = consumer;
  }

  remove(consumer: Consumer): void {
    const { next, previous } = consumer;
    if (!next || !previous) return;
    const ring = this.#ringOf(consumer);
    if (ring.head === consumer) ring.head = next === consumer ? undefined : next;
    previous.next = next;
    next.previous = previous;
    consumer.next = consumer.previous = undefined;
  }

  /** The consumer to deliver to now, whose turn this uses. */
  take(): Consumer | undefined {
    for (const ring of this.#rings) {
      for (let consumer = ring.head; consumer; consumer = ring.head) {
        if (consumer.ready) {
          ring.head = consumer.next;
          return consumer;
        }
        this.remove(consumer);
      }
    }
    return undefined;
  }

  #ringOf({ priority }: Consumer): Ring {
    for (const ring of this.#rings) if (ring.priority === priority) return ring;
    const ring = { priority, head: undefined };
    this.#rings = [...this.#rings.filter(({ head }) => head), ring].sort((a, b) => b.priority - a.priority);
    return ring;
  }
}
