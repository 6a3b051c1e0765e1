import { isDeepStrictEqual } from 'node:util';
import {
  applyEvents,
  type BindingView,
  type CountsEvent,
  type EventBody,
  type FeedEvent,
  type FeedMessage,
  NO_FAULTS,
  type Snapshot,
  snapshotOf,
  stateOf,
  type TopologyEvent,
  type VhostState,
} from '../contract/index.ts';
import { type Binding, defaultBindingOf, recordBinding, type Vhost } from '../core/index.ts';
import type { Reading } from './reading.ts';
import { clientView, consumerViews, exchangeView, queueView, unlistedClient, vhostCounts } from './views.ts';

/** Objects are added in this order, so that each finds what it refers to. */
const KINDS = ['client', 'exchange', 'queue', 'binding', 'publisher', 'consumer'] as const;
type Kind = (typeof KINDS)[number];
type Row<K extends Kind> = Snapshot[`${K}s`][number];

/** RabbitMQ's lists and figures may lag this long behind what its firehose has shown. */
export const STATISTICS_LAG_MS = 15_000;
/** Past this many changes a snapshot is cheaper. */
const MOST_CHANGES = 2000;

export function bindingView(binding: Binding): BindingView {
  return { ...recordBinding(binding).view, counts: { matched: 0 } };
}

function topologyEvent<K extends Kind>(kind: K, row: Row<K>, added: boolean): TopologyEvent {
  return { type: kind, added, [kind]: row } as unknown as TopologyEvent;
}

const settingsOf = (row: object): object => ({ ...row, counts: undefined, messages: undefined });
const countsOf = (row: object | undefined): unknown => (row && 'counts' in row ? row.counts : undefined);

/**
 * Holds what the studio has been told of one remote vhost. Two sources feed it: readings, which are complete but late,
 * and the firehose, which is prompt but partial. It turns both into the messages of Warren's own feed.
 */
export class RemoteState {
  state: VhostState | undefined;
  /** This comes from the latest reading, with nothing from the firehose. */
  #read: VhostState | undefined;
  #seq = 0;
  /** This maps an object's kind and id to the time when the firehose last showed it. */
  readonly #shownAt = new Map<string, number>();
  /** The events that add these objects have yet to reach `apply`. */
  readonly #adding = new Set<string>();

  snapshot(): FeedMessage {
    if (!this.state) return { type: 'unavailable', reason: 'missing' };
    return { type: 'snapshot', snapshot: snapshotOf(this.state) };
  }

  clear(): FeedMessage {
    this.state = this.#read = undefined;
    return this.snapshot();
  }

  /** Notes that the firehose has shown an object, and gives the event that adds it if it is new. */
  shown<K extends Kind>(kind: K, id: string, make?: () => Row<K>): TopologyEvent[] {
    this.#shownAt.set(`${kind}:${id}`, Date.now());
    if (!make || this.state?.[`${kind}s`].has(id) || this.#adding.has(`${kind}:${id}`)) return [];
    this.#adding.add(`${kind}:${id}`);
    return [topologyEvent(kind, make(), true)];
  }

  /** Gives a connection's name once RabbitMQ has listed it. Until then a reading calls it by its address. */
  listedName(id: string): string | undefined {
    const client = this.#read?.clients.get(id);
    return client?.connectedAt ? client.name : undefined;
  }

  apply(bodies: EventBody[]): FeedEvent[] {
    this.#adding.clear();
    const at = Date.now();
    const events = bodies.map((body) => ({ ...body, seq: ++this.#seq, at }));
    this.state &&= applyEvents(this.state, events);
    return events;
  }

  update(reading: Reading, routing: Vhost): FeedMessage {
    for (const [key, at] of this.#shownAt) if (at < Date.now() - STATISTICS_LAG_MS) this.#shownAt.delete(key);
    const [before, lastRead] = [this.state, this.#read];
    const read = (this.#read = this.#stateFrom(reading, routing));
    const changes = before && lastRead && [...this.#changes(before, read), this.#counts(before, read, lastRead)];
    if (changes && changes.length <= MOST_CHANGES) return { type: 'batch', events: this.apply(changes) };
    this.state = { ...read, seq: ++this.#seq };
    return this.snapshot();
  }

  #stateFrom(reading: Reading, routing: Vhost): VhostState {
    const old = this.state;
    const isRecent = (kind: Kind, id: string): boolean => this.#shownAt.has(`${kind}:${id}`);
    const kept = <K extends Kind>(kind: K, keep: (row: Row<K>) => boolean): Row<K>[] =>
      ([...(old?.[`${kind}s`].values() ?? [])] as Row<K>[]).filter(keep);
    // What only the firehose has shown comes first, so that RabbitMQ's own word on it replaces it.
    const consumers = [
      ...kept('consumer', ({ id, queue, tag }) => tag === '' && isRecent('consumer', id) && routing.queues.has(queue)),
      ...consumerViews(reading),
    ];
    const clients = [
      ...consumers.map(({ client }) => unlistedClient(client)),
      ...kept('client', ({ id }) => isRecent('client', id)),
      ...reading.connections.map(clientView),
    ];
    const clientIds = new Set(clients.map(({ id }) => id));
    const implicit = [...routing.queues.values()]
      .map((queue) => defaultBindingOf(queue))
      .filter(({ id }) => old?.bindings.has(String(id)));
    const bindings = [
      ...implicit,
      ...[...routing.exchanges.values()].flatMap((exchange) => [...exchange.bindings.values()]),
    ];
    return stateOf({
      vhost: routing.name,
      seq: this.#seq,
      at: Date.now(),
      controls: { paused: false, faults: NO_FAULTS, watches: [], alarms: [] },
      counts: vhostCounts(reading),
      clients,
      consumers,
      publishers: kept('publisher', ({ client, exchange }) => clientIds.has(client) && routing.exchanges.has(exchange)),
      exchanges: reading.exchanges.map((exchange) => exchangeView(exchange, reading)),
      bindings: bindings.map((binding) => old?.bindings.get(String(binding.id)) ?? bindingView(binding)),
      queues: reading.queues.map((queue) => queueView(queue, reading)),
      findings: [],
    });
  }

  *#changes(before: VhostState, after: VhostState): Generator<TopologyEvent> {
    for (const kind of KINDS.toReversed()) {
      for (const id of before[`${kind}s`].keys()) if (!after[`${kind}s`].has(id)) yield { type: 'removed', kind, id };
    }
    for (const kind of KINDS) {
      for (const [id, row] of after[`${kind}s`]) {
        const old = before[`${kind}s`].get(id);
        if (old === row) continue;
        if (!old || JSON.stringify(settingsOf(old)) !== JSON.stringify(settingsOf(row)))
          yield topologyEvent(kind, row, !old);
      }
    }
  }

  /** A figure that the firehose has just moved is not put back to one that RabbitMQ has yet to refresh. */
  #counts(shown: VhostState, read: VhostState, lastRead: VhostState): CountsEvent {
    const changed = <K extends 'exchange' | 'queue' | 'consumer'>(kind: K): CountsEvent[`${K}s`] => {
      const rows = [...read[`${kind}s`]].flatMap(([id, { counts }]) => {
        const source = this.#shownAt.has(`${kind}:${id}`) ? lastRead : shown;
        return isDeepStrictEqual(counts, countsOf(source[`${kind}s`].get(id))) ? [] : [[id, counts]];
      });
      return rows as CountsEvent[`${K}s`];
    };
    return {
      type: 'counts',
      vhost: read.counts,
      publishers: [],
      bindings: [],
      // RabbitMQ does not count drops by exchange, so those that the firehose has shown stand.
      exchanges: changed('exchange').map(([id, counts]) => [
        id,
        { ...counts, dropped: shown.exchanges.get(id)?.counts.dropped ?? 0 },
      ]),
      queues: changed('queue'),
      consumers: changed('consumer'),
    };
  }
}
