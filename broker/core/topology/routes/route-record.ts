import type { Route as RouteView } from '../../../contract/events.ts';
import type { ExplainedHop } from '../../../contract/explanation.ts';
import type { BindingView } from '../../../contract/topology.ts';
import { type Table, tableToJson } from '../../../fields/index.ts';
import { extraKeys, type Message } from '../../message/message.ts';
import { type Binding, defaultBindingOf, type Exchange } from '../exchange.ts';
import type { Namespace } from '../namespace.ts';
import type { Hop, Route } from './route.ts';

/** A binding as plain data, which keeps no queue or connection alive. */
export interface BindingRecord {
  view: Omit<BindingView, 'counts'>;
  table: Table;
}

export interface HopRecord extends ExplainedHop {
  matched: BindingRecord[];
  /** The bindings that were tried are left out when they are too many to note for each message. */
  tried: BindingRecord[] | undefined;
  total: number;
}

/** A route as it was, which can be explained after the topology has changed. */
export interface RouteRecord {
  /** The routing key comes first, and then any from CC and BCC. */
  keys: [string, ...string[]];
  headers: Table | undefined;
  hops: HopRecord[];
  queues: string[];
  /** Bindings with a higher id came later. */
  lastId: number;
}

const MOST_NOTED = 64;

const records = new WeakMap<Binding, BindingRecord>();

export function recordBinding(binding: Binding): BindingRecord {
  let record = records.get(binding);
  if (!record) {
    const { id, source, destination, key, arguments: table } = binding;
    const ends = { source: source.name, destination: destination.name, destinationKind: destination.kind } as const;
    record = { view: { id: String(id), ...ends, routingKey: key, arguments: tableToJson(table) }, table };
    records.set(binding, record);
  }
  return record;
}

/** Those of the default exchange are implicit: one for each queue. */
export function* bindingsOf(exchange: Exchange): Generator<Binding> {
  if (exchange.name !== '') yield* exchange.bindings.values();
  else for (const queue of exchange.vhost.queues.values()) yield defaultBindingOf(queue);
}

function recordHop({ exchange, from, via, matched: bindings }: Hop, route: Route): HopRecord {
  const matched = bindings.map(recordBinding);
  const isHeld = route.delayLines?.some((line) => line.exchange === exchange);
  const isFoundByName = exchange.name === '' && matched.length > 0;
  let tried: BindingRecord[] | undefined = matched;
  let total = matched.length;
  if (!isFoundByName && !isHeld) {
    total = exchange.name === '' ? exchange.vhost.queues.size : exchange.bindings.size;
    tried = total > MOST_NOTED ? undefined : Array.from(bindingsOf(exchange), recordBinding);
  }
  return { exchange: exchange.name, from: from?.name ?? null, via, type: exchange.routingType, matched, tried, total };
}

export function recordRoute(route: Route, message: Pick<Message, 'flags' | 'properties'>): RouteRecord {
  const hops = route.hops.map((hop) => recordHop(hop, route));
  return {
    keys: [route.routingKey, ...extraKeys(message)],
    headers: hops.some(({ type }) => type === 'headers') ? message.properties.headers : undefined,
    hops,
    queues: route.queues.map(({ name }) => name),
    lastId: route.exchange.vhost.broker.nextId(),
  };
}

export function viewRoute({ hops, queues }: RouteRecord, outcome: RouteView['outcome']): RouteView {
  return {
    hops: hops.map(({ exchange, from, via, matched, total }) => {
      return { exchange, from, via, matched: matched.map(({ view }) => view.id), bindings: total };
    }),
    queues,
    outcome,
  };
}

/** Where the bindings were too many to note, those of that time which are still there stand in. */
export function* bindingsTried(hop: HopRecord, { lastId }: RouteRecord, vhost: Namespace): Generator<BindingRecord> {
  const exchange = vhost.exchanges.get(hop.exchange);
  if (hop.tried) yield* hop.tried;
  else if (exchange) for (const binding of bindingsOf(exchange)) if (binding.id < lastId) yield recordBinding(binding);
}
