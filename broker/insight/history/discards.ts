import { type DelayLine, type Entry, type Observer, owningVhost, type Queue } from '../../core/index.ts';
import { readyEntries } from '../queues/browse.ts';
import type { Scopes } from '../scope.ts';
import type { History } from './history.ts';
import type { Copy, MessageRecord } from './record.ts';

/** A restart looks this deep into a queue for traced messages. Any beyond are forgotten rather than guessed at. */
const MOST_SEARCHED = 5000;

interface Candidate {
  record: MessageRecord;
  lose(): void;
}

function discard(history: History, copy: Copy, reason: 'purged' | 'retention' | 'deleted' | 'restart'): void {
  const { record, queue, fate } = copy;
  // Only a stream still holds a copy that has been acked, and that one has done its work.
  history.release(copy, fate === 'acked' ? fate : 'discarded');
  record.addStep({ type: 'discarded', message: record.summary.id, queue, reason, at: Date.now() });
}

function discardDelayed(record: MessageRecord, exchange: string, reason: 'deleted' | 'restart'): void {
  record.leaveDelay(exchange);
  record.exchangeFate = 'discarded';
  record.addStep({ type: 'discarded', message: record.summary.id, exchange, reason, at: Date.now() });
}

/** A record comes once for each time that the exchange holds it. */
function delayedBy({ count, exchange }: DelayLine, history: History): MessageRecord[] {
  if (count === 0) return [];
  const held = (record: MessageRecord): string[] => record.delayedIn.filter((name) => name === exchange.name);
  return [...history.records.values()].flatMap((record) => held(record).map(() => record));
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
    const { id } = candidate.record.summary;
    unseen.set(id, [...(unseen.get(id) ?? []), candidate]);
  }
  for (const { message, storeId } of holders.flatMap((holder): Entry[] => readyEntries(holder, 0, MOST_SEARCHED))) {
    const candidate = unseen.get(message.traceId)?.shift();
    if (storeId === 0) candidate?.lose();
    else if (candidate) stored.set(storeId, candidate);
  }
  for (const { record } of [...unseen.values()].flat()) history.forget(record);
}

/** Ends the journeys of messages that go all at once: in a purge, with their queue or exchange, or in a restart. */
export function followingDiscards(scopes: Scopes): Observer {
  /** A restart should bring back these traced copies, which are kept by vhost and by their id in its log. */
  const expected = new Map<string, Map<number, Candidate>>();

  return {
    purged(queue) {
      const { history } = scopes.of(owningVhost(queue));
      const isStream = queue.type === 'stream';
      const firstKept = isStream ? queue.counts.enqueued - queue.ready : Infinity;
      for (const copy of history.copiesIn(queue.name)) {
        if (copy.consumer === null && copy.ordinal < firstKept)
          discard(history, copy, isStream ? 'retention' : 'purged');
      }
    },

    queueRemoved(queue) {
      const { history } = scopes.of(owningVhost(queue));
      for (const copy of history.copiesIn(queue.name)) discard(history, copy, 'deleted');
    },

    exchangeRemoved(exchange) {
      const { name, delayLine } = exchange;
      for (const record of delayLine ? delayedBy(delayLine, scopes.of(owningVhost(exchange)).history) : []) {
        discardDelayed(record, name, 'deleted');
      }
    },

    vhostStopped(vhost, how) {
      if (how === 'delete') return;
      const { history } = scopes.of(vhost);
      const stored = new Map<number, Candidate>();
      for (const queue of vhost.queues.values()) {
        const candidates = Array.from(history.copiesIn(queue.name), (copy) => ({
          record: copy.record,
          lose: () => discard(history, copy, 'restart'),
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
        const candidates = delayedBy(delayLine, history).map((record) => ({
          record,
          lose: () => discardDelayed(record, name, 'restart'),
        }));
        setAside([delayLine], candidates, history, stored);
      }
      expected.set(vhost.name, stored);
    },

    recovered({ name }, entry) {
      const stored = expected.get(name);
      const candidate = stored?.get(entry.storeId);
      if (!candidate) return;
      entry.message.traceId = candidate.record.summary.id;
      stored?.delete(entry.storeId);
    },

    vhostStarted({ name }) {
      // A crash loses what had not reached the disk.
      for (const candidate of expected.get(name)?.values() ?? []) candidate.lose();
      expected.delete(name);
    },
  };
}
