import { distance } from 'fastest-levenshtein';
import type { BindingVerdict, Explanation, VerdictDetail, WordVerdict } from '../../../contract/explanation.ts';
import { EMPTY_TABLE, type Table } from '../../../fields/index.ts';
import { compareHeaders } from '../../../routing/explain-headers.ts';
import { alignWords } from '../../../routing/explain-topic.ts';
import { EXTRA_KEYS } from '../../message/message.ts';
import type { Exchange } from '../exchange.ts';
import type { Namespace } from '../namespace.ts';
import { type BindingRecord, bindingsTried, type HopRecord, recordRoute, type RouteRecord } from './route-record.ts';
import { findRoute } from './route.ts';

const MOST_VERDICTS = 1000;
/** Lining up words costs far more than matching them, and the broker's thread does both. */
const MOST_WORK_MS = 25;
const MOST_KEYS_COMPARED = 8;

interface Weighed {
  detail: VerdictDetail;
  /** This says how far it was from matching. */
  miss: number;
}

/** Returns from 0, for the same text but for letter case, to 1 for nothing in common. */
export function unlikeness(a: string, b: string): number {
  return distance(a.toLowerCase(), b.toLowerCase()) / Math.max(a.length, b.length, 1);
}

function wordsMiss(words: WordVerdict[]): number {
  const cost = ({ pattern, words: taken }: WordVerdict): number =>
    pattern === null ? taken.length : 0.1 + 0.9 * unlikeness(pattern, taken.join('.'));
  return words.reduce((sum, word) => sum + (word.matched ? 0 : cost(word)), 0);
}

function compareKey(type: string, pattern: string, key: string): Weighed {
  if (type === 'direct')
    return { detail: { kind: 'direct', key }, miss: pattern === key ? 0 : 0.1 + unlikeness(pattern, key) };
  const words = alignWords(pattern, key);
  return { detail: { kind: 'topic', key, words }, miss: wordsMiss(words) };
}

type Weigh = (binding: BindingRecord, matched: boolean) => Weighed;

function weigher(hop: HopRecord, route: RouteRecord, vhost: Namespace): Weigh {
  let totalWeight = 0;
  if (hop.type === 'x-consistent-hash') {
    for (const { view } of bindingsTried(hop, route, vhost)) totalWeight += Number(view.routingKey);
  }
  return ({ view, table }, matched) => {
    if (hop.type === 'fanout') return { detail: { kind: 'fanout' }, miss: 0 };
    if (hop.type === 'x-consistent-hash') {
      return { detail: { kind: 'hash', weight: Number(view.routingKey), totalWeight }, miss: Infinity };
    }
    if (hop.type === 'x-modulus-hash')
      return { detail: { kind: 'hash', weight: 1, totalWeight: hop.total }, miss: Infinity };
    if (hop.type === 'x-local-random') return { detail: { kind: 'random', total: hop.total }, miss: Infinity };
    if (hop.type === 'headers') {
      const detail = compareHeaders(table, route.headers ?? EMPTY_TABLE);
      const costs = { equal: 0, ignored: 0, type: 0.1, different: 0.7, missing: 1 };
      return { detail, miss: detail.headers.reduce((sum, { result }) => sum + costs[result], 0) };
    }
    let best = compareKey(hop.type, view.routingKey, route.keys[0]);
    for (const key of route.keys.slice(1, matched ? undefined : MOST_KEYS_COMPARED)) {
      if (best.miss === 0) break;
      const other = compareKey(hop.type, view.routingKey, key);
      if (other.miss < best.miss) best = other;
    }
    return best;
  };
}

/** Whether a binding matched is what the router found. Only the detail is worked out here. */
export function explainRoute(route: RouteRecord, vhost: Namespace): Explanation {
  const deadline = performance.now() + MOST_WORK_MS;
  const isLate = (done: number): boolean => done > 100 && performance.now() > deadline;
  const matches: BindingVerdict[] = [];
  const misses: (Weighed & Pick<BindingRecord, 'view'>)[] = [];
  for (const hop of route.hops) {
    const weigh = weigher(hop, route, vhost);
    for (const binding of hop.matched) {
      if (matches.length === MOST_VERDICTS - 1 || isLate(matches.length)) break;
      matches.push({ matched: true, ...binding.view, detail: weigh(binding, true).detail });
    }
    const matched = new Set(hop.matched);
    for (const binding of bindingsTried(hop, route, vhost)) {
      if (isLate(misses.length)) break;
      if (!matched.has(binding)) misses.push({ view: binding.view, ...weigh(binding, false) });
    }
  }
  const nearest = misses.sort((a, b) => a.miss - b.miss).slice(0, MOST_VERDICTS - matches.length);
  const missed = nearest.map(({ view, detail }) => ({ matched: false, ...view, detail }));
  const bindings = [...matches, ...missed].sort((a, b) => Number(a.id) - Number(b.id));
  return {
    exchange: route.hops[0]?.exchange ?? '',
    routingKey: route.keys[0],
    queues: route.queues,
    hops: route.hops.map(({ exchange, from, via, type }) => ({ exchange, from, via, type })),
    bindings,
    omitted: route.hops.reduce((sum, { total }) => sum + total, 0) - bindings.length,
    nearestMiss: nearest[0] && nearest[0].miss < Infinity ? nearest[0].view.id : null,
  };
}

/** Explains where a message would end up if it were published now, once any delay is over. Nothing is sent or counted. */
export function explainKey(exchange: Exchange, routingKey: string, given: Table = EMPTY_TABLE): Explanation {
  const headers = new Map(given);
  if (exchange.delayLine) headers.delete('x-delay');
  const message = { flags: headers.has('CC') || headers.has('BCC') ? EXTRA_KEYS : 0, properties: { headers } };
  return explainRoute(recordRoute(findRoute(exchange, routingKey, message), message), exchange.vhost);
}
