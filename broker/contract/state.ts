import type { CountsEvent, FeedEvent, MessageEvent, Route } from './events.ts';
import { HELD_LIMIT, type HeldMessage, type Snapshot } from './topology.ts';

type Table = 'clients' | 'publishers' | 'exchanges' | 'bindings' | 'queues' | 'consumers' | 'findings';
type Rows = { [T in Table]: Snapshot[T][number] };
type CountedTable = Exclude<Table, 'clients' | 'findings'>;

/** It is a snapshot with each list keyed by id, or by name for queues and exchanges. */
export type VhostState = Omit<Snapshot, Table> & { [T in Table]: ReadonlyMap<string, Rows[T]> };

export function publisherId(client: string, exchange: string): string {
  return `${client}>${exchange}`;
}

type RowEvent = Extract<FeedEvent, { added: boolean } | { type: 'finding' }>;

const idOf = (row: Rows[Table]): string => ('id' in row ? row.id : row.name);

/** Gives the row that an event adds or changes, and where a state keeps it. */
export function rowOf(event: RowEvent): [Table, id: string, Rows[Table]] {
  const row = (event as unknown as Record<typeof event.type, Rows[Table]>)[event.type];
  return [`${event.type}s`, idOf(row), row];
}

export function stateOf(snapshot: Snapshot): VhostState {
  const byId = <Row extends Rows[Table]>(rows: Row[]): Map<string, Row> => new Map(rows.map((row) => [idOf(row), row]));
  return {
    ...snapshot,
    clients: byId(snapshot.clients),
    publishers: byId(snapshot.publishers),
    exchanges: byId(snapshot.exchanges),
    bindings: byId(snapshot.bindings),
    queues: byId(snapshot.queues),
    consumers: byId(snapshot.consumers),
    findings: byId(snapshot.findings),
  };
}

export function snapshotOf(state: VhostState): Snapshot {
  return {
    ...state,
    clients: [...state.clients.values()],
    publishers: [...state.publishers.values()],
    exchanges: [...state.exchanges.values()],
    bindings: [...state.bindings.values()],
    queues: [...state.queues.values()],
    consumers: [...state.consumers.values()],
    findings: [...state.findings.values()],
  };
}

/**
 * The given state is not changed, and tables and rows that no event touched keep their identity. A message event moves
 * the counts by one, so that they change in step with an animation; the `counts` event that closes each batch then sets
 * them exactly, untraced messages included.
 */
export function applyEvents(state: VhostState, events: readonly FeedEvent[]): VhostState {
  const draft = new Draft(state);
  for (const event of events) {
    apply(draft, event);
    draft.state.seq = event.seq;
    draft.state.at = event.at;
  }
  return draft.state;
}

/** Copies each table at most once, on its first change. */
class Draft {
  readonly state: VhostState;
  readonly #copied = new Set<Table>();

  constructor(state: VhostState) {
    this.state = { ...state };
  }

  table<T extends Table>(name: T): Map<string, Rows[T]> {
    if (!this.#copied.has(name)) {
      this.#copied.add(name);
      Object.assign(this.state, { [name]: new Map<string, unknown>(this.state[name]) });
    }
    return this.state[name] as Map<string, Rows[T]>;
  }

  put<T extends Table>(name: T, id: string, row: Rows[T]): void {
    this.table(name).set(id, row);
  }

  update<T extends Table>(name: T, id: string, change: (row: Rows[T]) => Partial<Rows[T]>): void {
    const row = this.state[name].get(id) as Rows[T] | undefined;
    if (row) this.table(name).set(id, { ...row, ...change(row) });
  }

  add<T extends CountedTable>(name: T, id: string, deltas: Partial<Rows[T]['counts']>): void {
    this.update(name, id, (row) => ({ counts: sum(row.counts, deltas) }) as Partial<Rows[T]>);
  }

  hold(queue: string, change: (messages: readonly HeldMessage[]) => readonly HeldMessage[]): void {
    this.update('queues', queue, ({ messages }) => ({ messages: change(messages) }));
  }
}

function sum<Counts extends object>(counts: Counts, deltas: Partial<Counts>): Counts {
  const total = { ...counts } as Record<string, number>;
  for (const [name, delta] of Object.entries(deltas)) total[name] = Math.max(0, (total[name] ?? 0) + Number(delta));
  return total as Counts;
}

function apply(draft: Draft, event: FeedEvent): void {
  if ('added' in event || event.type === 'finding') return draft.put(...rowOf(event));
  switch (event.type) {
    case 'removed':
      draft.table(`${event.kind}s`).delete(event.id);
      return;
    case 'controls':
      draft.state.controls = event.controls;
      return;
    case 'purged':
      draft.add('queues', event.queue, { ready: -event.count });
      draft.hold(event.queue, (messages) => messages.filter(({ consumer }) => consumer !== null));
      return;
    case 'counts':
      setCounts(draft, event);
      return;
    default:
      applyToMessage(draft, event);
  }
}

function setCounts(draft: Draft, event: CountsEvent): void {
  draft.state.counts = event.vhost;
  for (const [id, counts] of event.publishers) draft.update('publishers', id, () => ({ counts }));
  for (const [id, counts] of event.exchanges) draft.update('exchanges', id, () => ({ counts }));
  for (const [id, counts] of event.bindings) draft.update('bindings', id, () => ({ counts }));
  for (const [id, counts] of event.consumers) draft.update('consumers', id, () => ({ counts }));
  for (const [id, counts] of event.queues) {
    // Stream retention removes messages without an event for each.
    const isEmpty = counts.ready + counts.unacked + (counts.delayed ?? 0) === 0;
    draft.update('queues', id, ({ messages }) => ({ counts, messages: isEmpty && messages.length ? [] : messages }));
  }
}

function applyToMessage(draft: Draft, event: MessageEvent): void {
  const id = event.message;
  switch (event.type) {
    case 'published': {
      const { client, exchange } = event.summary;
      const dropped = Number(event.route.outcome === 'dropped');
      const returned = Number(event.route.outcome === 'returned');
      const delayed = Number(event.route.outcome === 'delayed');
      draft.state.counts = sum(draft.state.counts, { published: 1, dropped, returned });
      if (client !== null) draft.add('publishers', publisherId(client, exchange), { published: 1 });
      draft.add('exchanges', exchange, { received: 1, dropped, returned, delayed });
      follow(draft, id, event.route);
      return;
    }
    case 'released':
      draft.add('exchanges', event.exchange, { delayed: -1 });
      follow(draft, id, event.route);
      return;
    case 'dead-lettered':
      draft.add('queues', event.queue, { deadLettered: 1 });
      draft.add('exchanges', event.exchange, { received: 1 });
      follow(draft, id, event.route);
      return;
    case 'confirmed':
    case 'retained':
      return;
    default:
      applyToCopy(draft, event);
  }
}

type CopyEvent = Exclude<Extract<MessageEvent, { queue: string }>, { type: 'dead-lettered' | 'retained' }>;

function applyToCopy(draft: Draft, event: CopyEvent): void {
  const { message: id, queue } = event;
  // A stream keeps a message whoever reads it.
  const taken = draft.state.queues.get(queue)?.type === 'stream' ? 0 : 1;
  const swap = (holder: string | null, next?: HeldMessage): void => {
    if (taken) draft.hold(queue, (messages) => replace(messages, { id, consumer: holder }, next));
  };
  switch (event.type) {
    case 'delivered': {
      const unacked = event.autoAck ? 0 : 1;
      draft.add('queues', queue, { ready: -taken, unacked, delivered: 1 });
      const consumer = draft.state.consumers.get(event.consumer);
      const isCredited = consumer?.counts.credit !== undefined && !consumer.readsChunks;
      draft.add('consumers', event.consumer, { unacked, delivered: 1, ...(isCredited && { credit: -1 }) });
      swap(null, event.autoAck ? undefined : { id, consumer: event.consumer });
      return;
    }
    case 'acked':
    case 'rejected':
      draft.add('queues', queue, { unacked: -1, [event.type]: 1 });
      draft.add('consumers', event.consumer, { unacked: -1, acked: Number(event.type === 'acked') });
      swap(event.consumer);
      return;
    case 'requeued':
      draft.add('queues', queue, { unacked: -1, ready: taken, requeued: 1 });
      draft.add('consumers', event.consumer, { unacked: -1 });
      swap(event.consumer, { id, consumer: null });
      return;
    case 'expired':
      draft.add('queues', queue, { ready: -1, expired: 1 });
      break;
    case 'discarded':
      draft.add('queues', queue, {
        ready: -1,
        overflowed: Number(event.reason === 'maxlen' || event.reason === 'refused'),
      });
      break;
    case 'moved':
      draft.add('queues', queue, { ready: -1 });
      enqueue(draft, id, event.to);
  }
  swap(null);
}

function follow(draft: Draft, id: number, route: Route): void {
  for (const hop of route.hops) {
    if (hop.from !== null) draft.add('exchanges', hop.exchange, { received: 1 });
    for (const binding of hop.matched) draft.add('bindings', binding, { matched: 1 });
  }
  for (const queue of route.queues) enqueue(draft, id, queue);
}

function enqueue(draft: Draft, id: number, queue: string): void {
  draft.add('queues', queue, { ready: 1, enqueued: 1 });
  draft.hold(queue, (messages) => (messages.length < HELD_LIMIT ? [...messages, { id, consumer: null }] : messages));
}

function replace(messages: readonly HeldMessage[], old: HeldMessage, next?: HeldMessage): readonly HeldMessage[] {
  const index = messages.findIndex(({ id, consumer }) => id === old.id && consumer === old.consumer);
  if (index >= 0) return next ? messages.with(index, next) : messages.toSpliced(index, 1);
  return next && messages.length < HELD_LIMIT ? [...messages, next] : messages;
}
