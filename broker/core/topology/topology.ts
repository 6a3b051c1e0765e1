import { EMPTY_TABLE, type Table } from '../../fields/index.ts';
import { newOwnerId, newReplyAddress } from '../access/names.ts';
import type { ClientRef, Requester } from '../queue/client-refs.ts';
import { FifoQueue } from '../queue/fifo-queue.ts';
import type { RemovalCause } from '../queue/host.ts';
import type { AppliedPolicy } from '../queue/queue-settings.ts';
import type { Queue, QueueDefinition } from '../queue/queue.ts';
import { Stream } from '../queue/stream.ts';
import { Binding, defaultBindings, Exchange, type ExchangeDefinition, incomingOf } from './exchange.ts';
import type { Namespace } from './namespace.ts';
import type { Policies } from './policies/policies.ts';
import type { QueueTotals } from './queue-totals.ts';
import { link, unlink } from './routes/links.ts';
import type { VhostDefinitions } from './vhost-definitions.ts';

const REPLY_QUEUE = { type: 'classic', durable: false, autoDelete: true, arguments: EMPTY_TABLE, ownerId: 0 } as const;

interface TopologyHost extends Namespace {
  readonly policies: Policies;
  readonly definitions: VhostDefinitions;
  readonly totals: QueueTotals;
}

/**
 * Adds and removes a vhost's exchanges, queues and bindings, with all that follows: the stored definitions, the
 * observer, and auto-deletion. Whether a change is allowed is for the `*-operations` files to decide beforehand.
 */
export class Topology {
  readonly #vhost: TopologyHost;
  #isSpared: ((item: Queue | Exchange) => boolean) | undefined;

  constructor(vhost: TopologyHost) {
    this.#vhost = vhost;
  }

  restoreExchange(definition: ExchangeDefinition, ownerId: number): Exchange {
    const exchange = new Exchange(this.#vhost, definition, ownerId);
    this.#vhost.exchanges.set(exchange.name, exchange);
    return exchange;
  }

  restoreQueue(definition: QueueDefinition): Queue {
    const queue = this.#buildQueue(definition);
    this.#vhost.queues.set(queue.name, queue);
    return queue;
  }

  restoreBinding(source: Exchange, destination: Queue | Exchange, key: string, args: Table): Binding {
    const binding = new Binding(source, destination, key, args);
    link(binding);
    return binding;
  }

  addExchange(definition: ExchangeDefinition, requester: Requester, policy?: AppliedPolicy): Exchange {
    const vhost = this.#vhost;
    const exchange = new Exchange(vhost, definition, newOwnerId());
    exchange.policy = policy ?? vhost.policies.find(exchange);
    vhost.exchanges.set(exchange.name, exchange);
    this.#added(exchange);
    vhost.observer.exchangeAdded?.(exchange, requester);
    return exchange;
  }

  addQueue(
    definition: QueueDefinition,
    owner: ClientRef | undefined,
    requester: Requester,
    policy?: AppliedPolicy,
  ): Queue {
    const vhost = this.#vhost;
    const queue = this.#buildQueue(definition, owner);
    queue.applyPolicy(policy ?? vhost.policies.find(queue));
    vhost.queues.set(queue.name, queue);
    owner?.exclusiveQueues.add(queue);
    this.#added(queue);
    vhost.observer.queueAdded?.(queue, requester);
    return queue;
  }

  /** Adds the hidden queue behind a direct reply-to consumer, which goes when the consumer does. */
  addReplyQueue(requester: Requester): Queue {
    const vhost = this.#vhost;
    const queue = this.#buildQueue({ name: newReplyAddress(), ...REPLY_QUEUE }, requester.client);
    vhost.replyQueues.set(queue.name, queue);
    vhost.observer.queueAdded?.(queue, requester);
    return queue;
  }

  addBinding(source: Exchange, destination: Queue | Exchange, key: string, args: Table, requester: Requester): Binding {
    const binding = this.restoreBinding(source, destination, key, args);
    this.#added(binding);
    this.#vhost.observer.bindingAdded?.(binding, requester);
    return binding;
  }

  removeExchange(exchange: Exchange, cause: RemovalCause, requester: Requester): void {
    this.#autoDelete(this.#dropExchange(exchange, cause, requester), requester);
  }

  removeQueue(queue: Queue, cause: RemovalCause, requester: Requester): void {
    this.removeQueues([queue], cause, requester);
  }

  /** Many queues go sooner together than one by one, since their bindings are dropped at once. */
  removeQueues(doomed: Queue[], cause: RemovalCause, requester: Requester): void {
    const vhost = this.#vhost;
    const queues = doomed.filter((queue) => !queue.deleted && !(cause === 'auto-delete' && this.#isSpared?.(queue)));
    const bindings: Binding[] = [];
    for (const queue of queues) {
      queue.retire();
      if (!vhost.replyQueues.delete(queue.name)) vhost.queues.delete(queue.name);
      queue.owner?.exclusiveQueues.delete(queue);
      for (const consumer of queue.consumers) queue.unsubscribe(consumer, 'broker');
      for (const binding of incomingOf(queue)) bindings.push(binding);
    }
    const sources = this.#dropBindings(bindings);
    const failed = (err: unknown): void => vhost.broker.log.error({ err }, 'A deleted queue was not emptied');
    for (const queue of queues) {
      this.#removed(queue);
      vhost.observer.queueRemoved?.(queue, cause, requester);
      vhost.totals.retire(queue);
      defaultBindings.delete(queue);
      queue.empty().catch(failed);
    }
    this.#autoDelete(sources, requester);
  }

  removeBinding(binding: Binding, requester: Requester): void {
    this.#autoDelete(this.#dropBindings([binding]), requester);
  }

  /** Makes changes during which some auto-delete queues and exchanges stay, however unused they become. */
  sparing(isSpared: (item: Queue | Exchange) => boolean, changes: () => void): void {
    this.#isSpared = isSpared;
    try {
      changes();
    } finally {
      this.#isSpared = undefined;
    }
  }

  #buildQueue(definition: QueueDefinition, owner?: ClientRef): Queue {
    const queue = new (definition.type === 'stream' ? Stream : FifoQueue)(this.#vhost, definition, owner);
    defaultBindings.set(queue, new Binding(this.#vhost.defaultExchange, queue, queue.name));
    return queue;
  }

  /** Returns the exchanges that lost a binding. */
  #dropBindings(dropped: Iterable<Binding>): Exchange[] {
    const vhost = this.#vhost;
    const bindings = [...dropped];
    if (bindings.length === 0) return [];
    const sources = unlink(bindings);
    vhost.version++;
    vhost.definitions.deleteBindings(bindings);
    for (const binding of bindings) vhost.observer.bindingRemoved?.(binding);
    return sources;
  }

  #dropExchange(exchange: Exchange, cause: RemovalCause, requester: Requester): Exchange[] {
    this.#vhost.exchanges.delete(exchange.name);
    this.#dropBindings(exchange.bindings.values());
    const sources = this.#dropBindings(incomingOf(exchange));
    this.#removed(exchange);
    this.#vhost.observer.exchangeRemoved?.(exchange, cause, requester);
    exchange.delayLine
      ?.empty()
      .catch((err: unknown) => this.#vhost.broker.log.error({ err }, 'A deleted exchange was not emptied'));
    return sources;
  }

  /** One auto-deletion can cause the next, along a chain of any length, so this is a loop over a growing list. */
  #autoDelete(candidates: Exchange[], requester: Requester): void {
    for (const exchange of candidates) {
      if (!exchange.autoDelete || exchange.bindings.size > 0 || this.#vhost.exchanges.get(exchange.name) !== exchange)
        continue;
      if (this.#isSpared?.(exchange)) continue;
      for (const source of this.#dropExchange(exchange, 'auto-delete', requester)) candidates.push(source);
    }
  }

  #added(item: Queue | Exchange | Binding): void {
    this.#vhost.version++;
    this.#vhost.definitions.put(item);
  }

  #removed(item: Queue | Exchange): void {
    this.#vhost.version++;
    this.#vhost.definitions.delete(item);
  }
}
