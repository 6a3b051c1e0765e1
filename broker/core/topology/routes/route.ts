import { EXTRA_KEYS, extraKeys, type Message, type Routable } from '../../message/message.ts';
import { REFUSED, ROUTED } from '../../message/outcome.ts';
import type { Requester } from '../../queue/client-refs.ts';
import type { Queue } from '../../queue/queue.ts';
import { type Binding, defaultBindingOf, type Exchange } from '../exchange.ts';
import type { DelayLine } from './delay-line.ts';

/** One exchange on a message's way. */
export interface Hop {
  exchange: Exchange;
  from: Exchange | undefined;
  via: 'publish' | 'binding' | 'alternate';
  matched: Binding[];
}

export interface Route {
  exchange: Exchange;
  routingKey: string;
  /** Each comes after the one it came from. */
  hops: Hop[];
  /** No queue is listed twice. */
  queues: Queue[];
  delayLines: DelayLine[] | undefined;
  /** A reusable route holds for any message with this key, until the vhost's `version` changes. */
  reusable: boolean;
  /** This is the last queue that refused a message on the route. */
  refusedBy?: Queue;
}

function matchKey(exchange: Exchange, key: string, message: Routable, into: Binding[]): void {
  if (exchange.name !== '') return exchange.matcher.match(key, message, into);
  const queue = exchange.vhost.queues.get(key) ?? exchange.vhost.replyQueues.get(key);
  if (queue) into.push(defaultBindingOf(queue));
}

function matchHop(route: Route, hop: Hop, message: Routable): void {
  const { exchange } = hop;
  if (exchange.matcher.variesByMessage || exchange.delayLine) route.reusable = false;
  if (exchange.delayLine && exchange.delayLine.delayOf(message) > 0) {
    (route.delayLines ??= []).push(exchange.delayLine);
    return;
  }
  matchKey(exchange, route.routingKey, message, hop.matched);
  if (!(message.flags & EXTRA_KEYS)) return;
  route.reusable = false;
  if (exchange.matcher.matchTogether)
    return exchange.matcher.matchTogether([route.routingKey, ...extraKeys(message)], (hop.matched = []));
  if (exchange.routingType !== 'direct' && exchange.routingType !== 'topic') return;
  const matched = new Set(hop.matched);
  for (const key of new Set(extraKeys(message))) {
    const more: Binding[] = [];
    matchKey(exchange, key, message, more);
    for (const binding of more) matched.add(binding);
  }
  hop.matched = [...matched];
}

/** Finds where a message would go. It changes no count, so it also serves to explain and to try a key. */
export function findRoute(exchange: Exchange, routingKey: string, message: Routable): Route {
  const { vhost } = exchange;
  const mark = (exchange.routeMark = ++vhost.lastRouteMark);
  const hops: Hop[] = [{ exchange, from: undefined, via: 'publish', matched: [] }];
  const route: Route = { exchange, routingKey, hops, queues: [], delayLines: undefined, reusable: true };
  for (const hop of hops) {
    matchHop(route, hop, message);
    for (const { destination } of hop.matched) {
      if (destination.routeMark === mark) continue;
      destination.routeMark = mark;
      if (destination.kind === 'queue') route.queues.push(destination);
      else hops.push({ exchange: destination, from: hop.exchange, via: 'binding', matched: [] });
    }
    if (hop.matched.length > 0 || route.delayLines?.at(-1)?.exchange === hop.exchange) continue;
    const name = hop.exchange.name === '' ? undefined : hop.exchange.alternateExchange;
    const alternate = name === undefined ? undefined : vhost.exchanges.get(name);
    if (!alternate || alternate.routeMark === mark) continue;
    alternate.routeMark = mark;
    hops.push({ exchange: alternate, from: hop.exchange, via: 'alternate', matched: [] });
  }
  return route;
}

/** A message that has waited goes to whatever now bears the names of its queues and delayed exchanges. */
export function renewRoute(route: Route): Route {
  const { vhost } = route.exchange;
  const queues = route.queues.flatMap((queue) => (queue.deleted ? (vhost.queues.get(queue.name) ?? []) : queue));
  const lines = route.delayLines?.flatMap(({ exchange }) => vhost.exchanges.get(exchange.name)?.delayLine ?? []);
  return { ...route, queues, delayLines: lines?.length ? lines : undefined };
}

/** Who sends a message: a client, a queue in which it died, a delayed exchange, or the firehose. */
export type Sender = { readonly requester: Requester } | Queue | Exchange | undefined;

function noteRefusal(route: Route, queue: Queue, message: Message, sender: Sender): void {
  route.refusedBy = queue;
  route.exchange.vhost.observer.copyRefused?.(queue, message, sender);
}

function delay(lines: DelayLine[], message: Message): number {
  return lines.reduce((outcome, line) => outcome | line.hold(message), 0);
}

/** Sends a message along its route and counts it there. Returns `ROUTED`, `STORED` and `REFUSED` as bits. */
export function follow(route: Route, message: Message, sender?: Sender, mandatory = false): number {
  // These loops count, since `for … of` takes so much code that V8 would no longer inline a whole delivery.
  const { hops, queues } = route;
  for (let place = 0; place < hops.length; place++) {
    const { exchange, matched } = hops[place] as Hop;
    exchange.counts.received++;
    for (let each = 0; each < matched.length; each++) (matched[each] as Binding).matched++;
  }
  let outcome = 0;
  for (let place = 0; place < queues.length; place++) {
    const queue = queues[place] as Queue;
    const result = queue.enqueue(message);
    if (result === REFUSED) noteRefusal(route, queue, message, sender);
    outcome |= ROUTED | result;
  }
  if (route.delayLines) outcome |= delay(route.delayLines, message);
  const { counts } = route.exchange;
  counts.copies += queues.length;
  if (outcome & ROUTED) counts.routed++;
  else if (mandatory) counts.returned++;
  else if (!route.delayLines) counts.dropped++;
  return outcome;
}
