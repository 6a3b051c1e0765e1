import type { CountsEvent, EventBody, PublisherView, Snapshot, TopologyEvent } from '../../contract/index.ts';
import { publisherId } from '../../contract/state.ts';
import {
  type Binding,
  bindingsOf,
  clientsIn,
  defaultBindingOf,
  type Exchange,
  owningVhost,
  type Queue,
} from '../../core/index.ts';
import type { ClientProfile, ClientProfiles, Poller } from '../clients.ts';
import type { Scope } from '../scope.ts';
import {
  bindingCounts,
  bindingView,
  consumerCounts,
  consumerView,
  deliveredBy,
  exchangeCounts,
  exchangeView,
  pollerView,
  queueCounts,
  queueView,
} from './views.ts';

type Removal = Extract<TopologyEvent, { type: 'removed' }>;
export const removal = (kind: Removal['kind'], id: string | number): Removal => ({
  type: 'removed',
  kind,
  id: String(id),
});

/** This is four times what a canvas can usefully draw. A snapshot of many more would hold up the broker. */
const MOST_BINDINGS = 20_000;

function mostUseful(bindings: Binding[]): Binding[] {
  if (bindings.length <= MOST_BINDINGS) return bindings;
  const used = bindings.filter(({ matched }) => matched > 0);
  return used.concat(bindings.filter(({ matched }) => matched === 0)).slice(0, MOST_BINDINGS);
}

/** Spreads a count that only rises, so that no change in a depth can cancel it out. */
const SPREAD = 1_000_003;

function queueStamp(queue: Queue): number {
  const { enqueued, acked, requeued, rejected, expired, overflowed, deadLettered } = queue.counts;
  const done = enqueued + deliveredBy(queue) + acked + requeued + rejected + expired + overflowed + deadLettered;
  // Those set aside count twice, so that one which becomes ready changes the stamp.
  return (done % 2 ** 32) * SPREAD + queue.ready + queue.unacked + 2 * queue.setAside;
}

/**
 * What a feed's subscribers have been told of one vhost. The broker only counts untraced traffic, so this finds what
 * has changed by looking: figures that moved, and the edges that exist only once they are used.
 */
export class Mirror {
  readonly #scope: Scope;
  readonly #profiles: ClientProfiles;
  readonly #emit: (event: EventBody) => void;
  /** An object's stamp differs whenever its figures do. */
  readonly #stamps = new WeakMap<object, number>();
  readonly #edges = new Map<string, PublisherView>();
  readonly #usedDefaults = new Set<Binding>();
  readonly #pollers = new Set<Poller>();
  readonly #closed: Set<ClientProfile>;

  constructor(scope: Scope, profiles: ClientProfiles, emit: (event: EventBody) => void) {
    this.#scope = scope;
    this.#profiles = profiles;
    this.#emit = emit;
    this.#closed = new Set(profiles.lingering(scope.vhost.name));
    for (const { pollers } of this.#allClients()) {
      for (const poller of pollers.values()) if (!poller.queue.deleted) this.#pollers.add(poller);
    }
  }

  /** Call `poll` first. */
  snapshot(): Omit<Snapshot, 'seq' | 'at' | 'findings'> {
    const { vhost, controls, counts, history } = this.#scope;
    const queues = this.#allQueues();
    const exchanges = [...vhost.exchanges.values()];
    const bindings = [...exchanges.flatMap((exchange) => [...exchange.bindings.values()]), ...this.#usedDefaults];
    return {
      vhost: vhost.name,
      controls,
      counts,
      clients: this.#allClients().map(({ view }) => view),
      publishers: [...this.#edges.values()],
      exchanges: exchanges.map(exchangeView),
      bindings: mostUseful(bindings).map(bindingView),
      omittedBindings: Math.max(0, bindings.length - MOST_BINDINGS),
      queues: queues.map((queue) => queueView(queue, history)),
      consumers: [
        ...queues.flatMap(({ consumers }) => Array.from(consumers, consumerView)),
        ...Array.from(this.#pollers, pollerView),
      ],
    };
  }

  showEdge(client: string, exchange: string): PublisherView {
    const id = publisherId(client, exchange);
    let edge = this.#edges.get(id);
    if (!edge) {
      this.#edges.set(id, (edge = { id, client, exchange, counts: { published: 0 } }));
      this.#emit({ type: 'publisher', added: true, publisher: edge });
    }
    return edge;
  }

  showDefaultBinding(binding: Binding): void {
    if (binding.source.name !== '' || this.#usedDefaults.has(binding)) return;
    this.#usedDefaults.add(binding);
    this.#emit({ type: 'binding', added: true, binding: bindingView(binding) });
  }

  showPoller(poller: Poller): void {
    this.#pollers.add(poller);
    this.#emit({ type: 'consumer', added: true, consumer: pollerView(poller) });
  }

  dropPollers(isGone: (poller: Poller) => boolean): Removal[] {
    const gone = [...this.#pollers].filter(isGone);
    for (const poller of gone) this.#pollers.delete(poller);
    return gone.map(({ id }) => removal('consumer', id));
  }

  dropQueue(queue: Queue): void {
    for (const event of this.dropPollers((poller) => poller.queue === queue)) this.#emit(event);
    this.#hideDefaultBinding(defaultBindingOf(queue));
    this.#emit(removal('queue', queue.name));
  }

  #hideDefaultBinding(binding: Binding): void {
    if (this.#usedDefaults.delete(binding)) this.#emit(removal('binding', binding.id));
  }

  dropExchange({ name }: Exchange): void {
    this.#dropEdges((edge) => edge.exchange === name);
    this.#emit(removal('exchange', name));
  }

  /** It stays for as long as it lingers. */
  closeClient(profile: ClientProfile): void {
    this.#closed.add(profile);
    this.#emit({ type: 'client', added: false, client: profile.view });
  }

  /** Has the next poll report an item's figures, even if unmoved. A default binding is hidden until its next use. */
  recount(item: Exchange | Queue | Binding): void {
    if (this.#stamps.has(item)) this.#stamps.set(item, NaN);
    if ('matched' in item) this.#hideDefaultBinding(item);
  }

  /** Emits whatever has changed since the last call without an event of its own. */
  poll(): void {
    const { vhost, counts } = this.#scope;
    const event: CountsEvent = {
      type: 'counts',
      vhost: counts,
      publishers: [],
      exchanges: [],
      bindings: [],
      queues: [],
      consumers: [],
    };
    const hasPublishes = this.#moved(vhost, counts.published);
    if (hasPublishes) for (const profile of this.#allClients()) this.#pollEdges(profile, event);
    for (const exchange of vhost.exchanges.values()) this.#pollExchange(exchange, event);
    for (const queue of this.#allQueues()) this.#pollQueue(queue, event);
    if (event.queues.length > 0) {
      const moved = new Set(event.queues.map(([name]) => name));
      for (const poller of this.#pollers)
        if (moved.has(poller.queue.name)) event.consumers.push([poller.id, pollerView(poller).counts]);
    }
    this.#dropClosedClients();
    if (hasPublishes || event.exchanges.length + event.queues.length > 0) this.#emit(event);
  }

  #pollEdges(profile: ClientProfile, event: CountsEvent): void {
    for (const [exchange, published] of profile.sent()) {
      if (!this.#scope.vhost.exchanges.has(exchange)) continue;
      const edge = this.showEdge(profile.view.id, exchange);
      if (edge.counts.published === published) continue;
      this.#edges.set(edge.id, { ...edge, counts: { published } });
      event.publishers.push([edge.id, { published }]);
    }
  }

  #pollExchange(exchange: Exchange, event: CountsEvent): void {
    const counts = exchangeCounts(exchange);
    if (!this.#moved(exchange, (counts.received % 2 ** 32) * SPREAD + counts.delayed)) return;
    event.exchanges.push([exchange.name, counts]);
    for (const binding of bindingsOf(exchange)) this.#pollBinding(binding, event);
    if (exchange.name !== '') return;
    for (const queue of owningVhost(exchange).replyQueues.values()) this.#pollBinding(defaultBindingOf(queue), event);
  }

  #pollBinding(binding: Binding, event: CountsEvent): void {
    if (binding.matched === 0 || !this.#moved(binding, binding.matched)) return;
    const counts = bindingCounts(binding);
    if (counts.matched > 0) this.showDefaultBinding(binding);
    else if (binding.source.name === '') return;
    event.bindings.push([String(binding.id), counts]);
  }

  #pollQueue(queue: Queue, event: CountsEvent): void {
    if (!this.#moved(queue, queueStamp(queue) + queue.grants)) return;
    event.queues.push([queue.name, queueCounts(queue)]);
    for (const consumer of queue.consumers) event.consumers.push([String(consumer.id), consumerCounts(consumer)]);
  }

  #moved(object: object, stamp: number): boolean {
    if ((this.#stamps.get(object) ?? 0) === stamp) return false;
    this.#stamps.set(object, stamp);
    return true;
  }

  #dropClosedClients(): void {
    if (this.#closed.size === 0) return;
    const lingering = this.#profiles.lingering(this.#scope.vhost.name);
    const gone = [...this.#closed].filter((profile) => !lingering.includes(profile));
    const ids = new Set(gone.map(({ view }) => view.id));
    if (ids.size > 0) this.#dropEdges((edge) => ids.has(edge.client));
    for (const profile of gone) {
      this.#closed.delete(profile);
      this.#emit(removal('client', profile.view.id));
    }
  }

  #dropEdges(isGone: (edge: PublisherView) => boolean): void {
    for (const edge of this.#edges.values()) {
      if (!isGone(edge)) continue;
      this.#edges.delete(edge.id);
      this.#emit(removal('publisher', edge.id));
    }
  }

  #allClients(): ClientProfile[] {
    const open = clientsIn(this.#scope.vhost).map((client) => this.#profiles.of(client));
    return [...new Set([...open, ...this.#closed])];
  }

  #allQueues(): Queue[] {
    const { queues, replyQueues } = this.#scope.vhost;
    return [...queues.values(), ...replyQueues.values()];
  }
}
