import type { Consumer } from './consumer.ts';
import type { Queue } from './queue.ts';
import type { ReadyConsumers } from './ready-consumers.ts';

/** Decides which of a queue's consumers take turns: all that have room, or its single active one. */
export class ActiveConsumers {
  readonly #queue: Queue;
  readonly #ready: ReadyConsumers;
  #single: Consumer | undefined;

  constructor(queue: Queue, ready: ReadyConsumers) {
    this.#queue = queue;
    this.#ready = ready;
  }

  add(consumer: Consumer): void {
    const current = this.#single;
    if (!this.#queue.settings.singleActiveConsumer) return this.#activate(consumer);
    if (current?.active && this.#outranks(consumer, current)) {
      current.active = false;
      this.#ready.remove(current);
      this.#announce(current);
    } else if (current) return;
    // One that is outranked keeps its place until it holds nothing, so that two never work at once.
    if (!current?.counts.unacked) this.#activate((this.#single = consumer));
  }

  remove(consumer: Consumer): void {
    this.#ready.remove(consumer);
    if (consumer === this.#single) this.#elect();
  }

  wake(consumer: Consumer): void {
    // On a quorum queue, a consumer that filled its prefetch has lost its place in the turn.
    if (this.#queue.type === 'quorum' && consumer.counts.unacked + 1 === consumer.prefetch)
      this.#ready.remove(consumer);
    if (consumer.active) this.#ready.add(consumer);
    else if (consumer === this.#single && consumer.counts.unacked === 0) this.#elect();
  }

  #elect(): void {
    const { consumers, type } = this.#queue;
    let successor: Consumer | undefined;
    for (const waiting of consumers) {
      if (!successor || this.#outranks(waiting, successor)) successor = waiting;
      if (type !== 'quorum') break;
    }
    this.#single = successor;
    if (!successor) return;
    this.#activate(successor);
    this.#announce(successor);
  }

  #announce(consumer: Consumer): void {
    this.#queue.vhost.observer.consumerChanged?.(consumer);
    consumer.session.subscriptions.activityChanged(consumer);
  }

  #activate(consumer: Consumer): void {
    consumer.active = true;
    this.#ready.add(consumer);
  }

  /** Only quorum queues choose their single active consumer by priority. */
  #outranks(consumer: Consumer, other: Consumer): boolean {
    return this.#queue.type === 'quorum' && consumer.priority > other.priority;
  }
}
