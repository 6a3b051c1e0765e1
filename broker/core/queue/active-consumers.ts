import type { Consumer } from './consumer.ts';
import type { Queue } from './queue.ts';
import type { Rotation } from './ready-consumers.ts';

/** Which of a queue's consumers are in its rotation: all that have room, or its single active one. */
export class ActiveConsumers {
  readonly #queue: Queue;
  readonly #rotation: Rotation;
  #single: Consumer | undefined;

  constructor(queue: Queue, rotation: Rotation) {
    this.#queue = queue;
    this.#rotation = rotation;
  }

  add(consumer: Consumer): void {
    const current = this.#single;
    if (!this.#queue.settings.singleActiveConsumer) return this.#activate(consumer);
    if (current?.active && this.#outranks(consumer, current)) {
      current.active = false;
      this.#rotation.remove(current);
      this.#queue.vhost.observer.consumerChanged?.(current);
    } else if (current) return;
    // One that is outranked keeps its place until it holds nothing, so that two never work at once.
    if (!current?.counts.unacked) this.#activate((this.#single = consumer));
  }

  remove(consumer: Consumer): void {
    this.#rotation.remove(consumer);
    if (consumer === this.#single) this.#elect();
  }

  wake(consumer: Consumer): void {
    // On a quorum queue, a consumer that filled its prefetch has lost its place in the turn.
    if (this.#queue.type === 'quorum' && consumer.counts.unacked + 1 === consumer.prefetch)
      this.#rotation.remove(consumer);
    if (consumer.active) this.#rotation.add(consumer);
    else if (consumer === this.#single && consumer.counts.unacked === 0) this.#elect();
  }

  #elect(): void {
    const { consumers, type, vhost } = this.#queue;
    let heir: Consumer | undefined;
    for (const waiting of consumers) {
      if (!heir || this.#outranks(waiting, heir)) heir = waiting;
      if (type !== 'quorum') break;
    }
    this.#single = heir;
    if (!heir) return;
    this.#activate(heir);
    vhost.observer.consumerChanged?.(heir);
  }

  #activate(consumer: Consumer): void {
    consumer.active = true;
    this.#rotation.add(consumer);
  }

  /** Only quorum queues choose their single active consumer by priority. */
  #outranks(consumer: Consumer, other: Consumer): boolean {
    return this.#queue.type === 'quorum' && consumer.priority > other.priority;
  }
}
