import TinyQueue from 'tinyqueue';
import type { Consumer } from './consumer.ts';

interface Ring {
  priority: number;
  head: Consumer | undefined;
}

const highestFirst = (a: Ring, b: Ring): number => b.priority - a.priority;

/**
 * Decides whose turn it is, by round robin among the consumers of the highest priority that can take a message. One that cannot
 * drops out until it is added again, so a thousand busy consumers cost a publish nothing.
 */
export class ReadyConsumers {
  /** Each priority has a ring. The last stays when it empties, as it does at every delivery under a full prefetch. */
  readonly #rings = new Map<number, Ring>();
  #byRank = new TinyQueue<Ring>([], highestFirst);
  #members = 0;

  /** Puts a consumer last among its equals, unless it is among them already. */
  add(consumer: Consumer): void {
    if (consumer.next) return;
    const ring = this.#ringOf(consumer);
    const head = (ring.head ??= consumer);
    const last = head.previous ?? consumer;
    consumer.previous = last;
    consumer.next = head;
    last.next = head.previous = consumer;
    this.#members++;
  }

  remove(consumer: Consumer): void {
    const { next, previous } = consumer;
    if (!next || !previous) return;
    const ring = this.#ringOf(consumer);
    if (ring.head === consumer) ring.head = next === consumer ? undefined : next;
    previous.next = next;
    next.previous = previous;
    consumer.next = consumer.previous = undefined;
    this.#members--;
  }

  /** Returns the consumer to deliver to now, and uses up its turn. */
  take(): Consumer | undefined {
    for (let ring = this.#byRank.peek(); ring; ring = this.#byRank.peek()) {
      for (let consumer = ring.head; consumer; consumer = ring.head) {
        if (consumer.ready) {
          ring.head = consumer.next;
          return consumer;
        }
        this.remove(consumer);
      }
      if (this.#byRank.length === 1) break;
      this.#byRank.pop();
      this.#rings.delete(ring.priority);
    }
    return undefined;
  }

  #ringOf({ priority }: Consumer): Ring {
    const highest = this.#byRank.peek();
    let ring = highest?.priority === priority ? highest : this.#rings.get(priority);
    if (ring) return ring;
    if (this.#rings.size > 2 * this.#members) this.#dropEmptyRings();
    this.#rings.set(priority, (ring = { priority, head: undefined }));
    this.#byRank.push(ring);
    return ring;
  }

  #dropEmptyRings(): void {
    for (const { priority, head } of this.#rings.values()) if (!head) this.#rings.delete(priority);
    this.#byRank = new TinyQueue([...this.#rings.values()], highestFirst);
  }
}
