import { type DelayLine, type Entry, type Observer, owningVhost, type Queue } from '../../core/index.ts';
import { readyEntries } from '../queues/browse.ts';
import type { Scope, Scopes } from '../scope.ts';
import type { Copy } from './course.ts';
import type { History } from './history.ts';

/** A restart looks this deep into a queue for traced messages. Any beyond are forgotten rather than guessed at. */
const MOST_SEARCHED = 5000;

interface Candidate {
  id: number;
  lose(): void;
}

/** Gives the way to end one copy's journey in a queue, for as many as go at this moment. */
function discarding(
  { history, steps, vhost }: Scope,
  queue: string,
  reason: 'purged' | 'retention' | 'restart',
): (id: number) => void {
  const step = steps.other(0, { type: 'discarded', queue, reason });
  const at = vhost.clock.wall();
  return (id) => {
    history.addStep(id, step, at);
    history.leave(id, queue);
  };
}

function discardAll({ history, steps, vhost }: Scope, queue: string, reason: 'purged' | 'deleted'): void {
  if (history.queuedIn(queue).size === 0) history.dropQueue(queue);
  else history.emptyQueue(queue, steps.other(0, { type: 'discarded', queue, reason }), vhost.clock.wall());
}

function discardDelayed(
  { history, steps, vhost }: Scope,
  id: number,
  exchange: string,
  reason: 'deleted' | 'restart',
): void {
  history.addStep(id, steps.other(id, { type: 'discarded', exchange, reason }), vhost.clock.wall());
}

/** An id comes once for each copy that the queue has. */
function* copiesIn(history: History, queue: string, fits: (copy: Copy) => boolean = () => true): Generator<number> {
  for (const id of history.queuedIn(queue).keys())
    for (const copy of history.courseOf(id)?.copiesIn(queue) ?? []) if (fits(copy)) yield id;
}

/** An id comes once for each time that the exchange holds it. */
function delayedBy({ count, exchange }: DelayLine, history: History): number[] {
  const ids: number[] = [];
  for (const id of count === 0 ? [] : history.records.keys())
    for (const name of history.courseOf(id)?.delayedIn ?? []) if (name === exchange.name) ids.push(id);
  return ids;
}

/** Finds each candidate's entry. One that is not stored is lost, and one that is goes into `stored` by its id in the log. */
function setAside(
  holders: Pick<Queue, 'browse'>[],
  candidates: Candidate[],
  history: History,
  stored: Map<number, Candidate>,
): void {
  if (candidates.length === 0) return;
  const unseen = new Map<number, Candidate[]>();
  for (const candidate of candidates) {
    const { id } = candidate;
    unseen.set(id, [...(unseen.get(id) ?? []), candidate]);
  }
  for (const { message, storeId } of holders.flatMap((holder): Entry[] => readyEntries(holder, 0, MOST_SEARCHED))) {
    const candidate = unseen.get(message.traceId)?.shift();
    if (storeId === 0) candidate?.lose();
    else if (candidate) stored.set(storeId, candidate);
  }
  for (const { id } of [...unseen.values()].flat()) history.forget(id);
}

/** Ends the journeys of messages that go all at once: in a purge, with their queue or exchange, or in a restart. */
export function followingDiscards(scopes: Scopes): Observer {
  /** A restart should bring back these traced copies, which are kept by vhost and by their id in its log. */
  const expected = new Map<string, Map<number, Candidate>>();

  return {
    purged(queue) {
      const scope = scopes.of(owningVhost(queue));
      const isStream = queue.type === 'stream';
      if (!isStream && queue.unacked === 0) {
        discardAll(scope, queue.name, 'purged');
        return;
      }
      const firstKept = isStream ? queue.counts.enqueued - queue.ready : Infinity;
      const ordinals = scope.history.queuedIn(queue.name);
      const discard = discarding(scope, queue.name, isStream ? 'retention' : 'purged');
      for (const id of copiesIn(scope.history, queue.name, ({ consumer }) => consumer === null)) {
        if ((ordinals.get(id) ?? 0) >= firstKept) break;
        discard(id);
      }
    },

    queueRemoved: (queue) => discardAll(scopes.of(owningVhost(queue)), queue.name, 'deleted'),

    exchangeRemoved(exchange) {
      const { name, delayLine } = exchange;
      if (!delayLine) return;
      const scope = scopes.of(owningVhost(exchange));
      for (const id of delayedBy(delayLine, scope.history)) discardDelayed(scope, id, name, 'deleted');
    },

    vhostStopped(vhost, how) {
      if (how === 'delete') return;
      const scope = scopes.of(vhost);
      const { history } = scope;
      const stored = new Map<number, Candidate>();
      for (const queue of vhost.queues.values()) {
        const candidates = Array.from(copiesIn(history, queue.name), (id) => ({
          id,
          lose: () => discarding(scope, queue.name, 'restart')(id),
        }));
        setAside(
          [queue, queue.retained, queue.delayed].filter((holder) => holder !== undefined),
          candidates,
          history,
          stored,
        );
      }
      for (const { name, delayLine } of vhost.exchanges.values()) {
        if (!delayLine) continue;
        const candidates = delayedBy(delayLine, history).map((id) => ({
          id,
          lose: () => discardDelayed(scope, id, name, 'restart'),
        }));
        setAside([delayLine], candidates, history, stored);
      }
      expected.set(vhost.name, stored);
    },

    recovered({ name }, entry) {
      const stored = expected.get(name);
      const candidate = stored?.get(entry.storeId);
      if (!candidate) return;
      entry.message.traceId = candidate.id;
      stored?.delete(entry.storeId);
    },

    vhostStarted({ name }) {
      // A crash loses what had not reached the disk.
      for (const candidate of expected.get(name)?.values() ?? []) candidate.lose();
      expected.delete(name);
    },
  };
}
