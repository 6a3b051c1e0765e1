import type { Finding, FindingCode, QueueView, VhostState } from '#broker/contract';
import type { Missing } from '../contract/index.ts';
import type { Check, Counter, Seen } from '../runner/seen.ts';

export function missing(code: Missing['code'], facts: Missing['facts'] = {}): Missing {
  return { code, facts };
}

/** Returns the first reason among some results, or true if there is none. */
export function firstFault(results: readonly (true | Missing)[]): true | Missing {
  return results.find((result) => result !== true) ?? true;
}

export function all(...checks: Check[]): Check {
  return (seen) => firstFault(checks.map((check) => check(seen)));
}

/** Holds if any of the checks does, and otherwise gives the first one's reason. */
export function either(first: Check, ...others: Check[]): Check {
  return (seen) => others.some((check) => check(seen) === true) || first(seen);
}

/** Makes a check of a plain condition, with no detail while it fails. */
export function when(holds: (seen: Seen) => boolean): Check {
  return (seen) => holds(seen) || missing('notYet');
}

export function atLeast(need: number, count: (seen: Seen) => number): Check {
  return (seen) => count(seen) >= need || missing('count', { have: count(seen), need });
}

/** One of a queue's exact counters has risen by this much. It counts any traffic, so keep it for floods and waits. */
export function counted(queue: string, counter: Counter, need = 1): Check {
  return (seen) => {
    const have = seen.count(queue, counter);
    return have >= need || { ...missing(counter, { queue, have, need }), uses: { queues: [queue] } };
  };
}

export function withQueue(queue: string, check: (view: QueueView, seen: Seen) => true | Missing): Check {
  return (seen) => {
    const view = seen.state.queues.get(queue);
    return view ? check(view, seen) : { ...missing('noQueue', { queue }), uses: { queues: [queue] } };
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

export function consumers(queue: string, need: number): Check {
  return withQueue(queue, (_, seen) => {
    const have = seen.consumersOf(queue).length;
    return have === need || missing('consumers', { queue, have, need });
  });
}

export function gone(queue: string): Check {
  return ({ state }) => !state.queues.has(queue) || missing('queueExists', { queue });
}

export function isBound(state: VhostState, exchange: string, queue: string, key?: string): boolean {
  return [...state.bindings.values()].some(
    ({ source, destination, routingKey }) =>
      source === exchange && destination === queue && (key ?? routingKey) === routingKey,
  );
}

export function bound(exchange: string, queue: string, key?: string): Check {
  return withQueue(
    queue,
    (_, { state }) => isBound(state, exchange, queue, key) || missing('noBinding', { exchange, queue }),
  );
}

/** The coach has seen this during the step. */
export function noticed(codes: FindingCode | FindingCode[], matches?: (finding: Finding) => boolean): Check {
  return when(({ findings }) =>
    [...findings.values()].some((finding) => [codes].flat().includes(finding.code) && (matches?.(finding) ?? true)),
  );
}

function isConnected({ state }: Seen, name: string): boolean {
  return [...state.clients.values()].some(({ actor, closedAt }) => actor === name && closedAt === null);
}

/** Use this in `requires`, where the step has no button that starts the actor. */
export function online(actor: string): Check {
  return (seen) => isConnected(seen, actor) || missing('actorOffline', { actor });
}

/** Use this in `requires`, where the step has no button that stops the actor. */
export function offline(actor: string): Check {
  return (seen) => !isConnected(seen, actor) || missing('actorOnline', { actor });
}

/** Use this in `requires`, where the step has no button that sends more. With `used`, those that were finished count. */
export function stocked(queue: string, need = 1, used: 'used' | 'left' = 'left'): Check {
  return withQueue(queue, ({ counts }, seen) => {
    const done = seen.messages.filter(({ completions }) => completions.some((each) => each.queue === queue));
    return counts.ready + counts.unacked + (used === 'used' ? done.length : 0) >= need || missing('usedUp', { queue });
  });
}
