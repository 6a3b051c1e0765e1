import { isDeepStrictEqual } from 'node:util';
import type { FindingCode, QueueView } from '#broker/contract';
import type { Missing } from '../contract/index.ts';
import type { Check, Counter, EventOf, MessageEventType, Seen } from '../runner/seen.ts';
import { WITNESS } from './parts.ts';

export function missing(code: Missing['code'], facts: Missing['facts'] = {}): Missing {
  return { code, facts };
}

export function all(...checks: Check[]): Check {
  return (seen) => checks.map((check) => check(seen)).find((result) => result !== true) ?? true;
}

/** Makes a check of a plain condition, with no detail while it fails. */
export function when(holds: (seen: Seen) => boolean): Check {
  return (seen) => holds(seen) || missing('notYet');
}

export function atLeast(need: number, count: (seen: Seen) => number): Check {
  return (seen) => count(seen) >= need || missing('count', { have: count(seen), need });
}

/** One of a queue's exact counters has risen by this much during the step. */
export function counted(queue: string, counter: Counter, need = 1): Check {
  return (seen) =>
    seen.count(queue, counter) >= need || missing(counter, { queue, have: seen.count(queue, counter), need });
}

export function withQueue(queue: string, check: (view: QueueView, seen: Seen) => true | Missing): Check {
  return (seen) => {
    const view = seen.state.queues.get(queue);
    return view ? check(view, seen) : missing('noQueue', { queue });
  };
}

function holding(part: 'ready' | 'unacked'): (queue: string, need: number) => Check {
  return (queue, need) =>
    withQueue(queue, ({ counts }) => counts[part] >= need || missing(part, { queue, have: counts[part], need }));
}

export const waiting = holding('ready');
export const unacked = holding('unacked');

export function empty(queue: string): Check {
  return withQueue(queue, ({ counts: { ready, unacked: held } }) => {
    if (ready > 0) return missing('ready', { queue, have: ready, need: 0 });
    return held === 0 || missing('unacked', { queue, have: held, need: 0 });
  });
}

/** This many were handed out and none is left, whichever way the consumer acknowledges. */
export function drained(queue: string, need = 1): Check {
  return all(counted(queue, 'delivered', need), empty(queue));
}

export function consumers(queue: string, need: number): Check {
  return (seen) => {
    const have = seen.consumersOf(queue).length;
    return have === need || missing('consumers', { queue, have, need });
  };
}

export function gone(queue: string): Check {
  return ({ state }) => !state.queues.has(queue) || missing('queueStillThere', { queue });
}

function isBound({ state }: Seen, exchange: string, queue: string, key?: string): boolean {
  return [...state.bindings.values()].some(
    ({ source, destination, routingKey }) =>
      source === exchange && destination === queue && (key ?? routingKey) === routingKey,
  );
}

export function bound(exchange: string, queue: string, key?: string): Check {
  return (seen) => isBound(seen, exchange, queue, key) || missing('noBinding', { exchange, queue });
}

interface Journey {
  exchange?: string;
  key?: string | RegExp;
  /** Exactly these queues, exactly this many, or whatever the function accepts. */
  to: readonly string[] | number | ((queues: string[]) => boolean);
}

/** Some message took this route. Until one has, it says where the last one went. */
export function routed({ exchange, key, to }: Journey): Check {
  const reaches = (queues: string[]): boolean => {
    if (typeof to === 'function') return to(queues);
    return typeof to === 'number' ? queues.length === to : isDeepStrictEqual(queues.toSorted(), to.toSorted());
  };
  const hasKey = (actual: string): boolean => (key instanceof RegExp ? key.test(actual) : (key ?? actual) === actual);
  return (seen) => {
    const messages = seen.events('published');
    const took = ({ summary, route }: EventOf<'published'>): boolean =>
      (exchange ?? summary.exchange) === summary.exchange && hasKey(summary.routingKey) && reaches(route.queues);
    if (messages.some(took)) return true;
    const last = messages.findLast(({ summary }) => hasKey(summary.routingKey)) ?? messages.at(-1);
    if (!last) return missing('nothingPublished');
    const facts = { key: last.summary.routingKey, queues: last.route.queues.join(', ') };
    return missing(last.route.queues.length > 0 ? 'lastReached' : 'lastDropped', facts);
  };
}

export function happened<Type extends MessageEventType>(
  type: Type,
  matches: (event: EventOf<Type>, seen: Seen) => boolean = () => true,
  need = 1,
): Check {
  const count = (seen: Seen): number => seen.events(type).filter((event) => matches(event, seen)).length;
  return need === 1 ? when((seen) => count(seen) > 0) : atLeast(need, count);
}

/** How the queue's last `total` deliveries were split between its consumers, largest share first. */
export function shares(queue: string, total: number, accepts: (split: number[]) => boolean): Check {
  return all(counted(queue, 'delivered', total), (seen) => {
    const counts = new Map<string, number>();
    for (const { consumer } of seen.deliveries(queue).slice(-total))
      counts.set(consumer, (counts.get(consumer) ?? 0) + 1);
    const split = [...counts.values()].sort((a, b) => b - a);
    return accepts(split) || missing('shares', { split: split.join(', ') });
  });
}

/** The bodies that the queue has handed out, in order. */
export function order(queue: string, need: number, accepts: (bodies: string[]) => boolean): Check {
  return all(counted(queue, 'delivered', need), (seen) => {
    const bodies = seen
      .deliveries(queue)
      .slice(-need)
      .map(({ message }) => seen.summary(message)?.preview ?? '');
    return accepts(bodies) || missing('order', { order: bodies.join(', ') });
  });
}

/** The coach has seen this during the step. */
export function noticed(...codes: FindingCode[]): Check {
  return when((seen) => codes.some((code) => seen.noticed(code)));
}

/** The counter has risen by this much and no more. */
export function exactly(queue: string, counter: Counter, need: number): Check {
  return (seen) =>
    seen.count(queue, counter) === need || missing(counter, { queue, have: seen.count(queue, counter), need });
}

/** Nothing is waiting or being worked on, but in the queues that collect the results. */
export function settled(...results: string[]): Check {
  return (seen) => all(...[...seen.state.queues.keys()].filter((name) => !results.includes(name)).map(empty))(seen);
}

/** A restart has happened, as the scene's `restartWitness` shows. */
export const restarted: Check = ({ state }) => !state.queues.has(WITNESS) || missing('noRestart');
