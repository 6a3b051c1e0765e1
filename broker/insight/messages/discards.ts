import type { Observer, Queue } from '../../core/index.ts';
import type { Scopes } from '../scope.ts';
import { readyEntries } from './browse.ts';
import type { History } from './history.ts';
import type { Copy } from './record.ts';

/** How deep into a queue a restart looks for traced messages. Any beyond are forgotten rather than guessed at. */
const MOST_SEARCHED = 5000;

function discard(history: History, copy: Copy, reason: 'purged' | 'deleted' | 'restart'): void {
  const { record, queue } = copy;
  history.release(copy, 'discarded');
  record.addStep({ type: 'discarded', message: record.summary.id, queue, reason, at: Date.now() });
}

/** Ends the journeys of messages that go all at once: in a purge, with their queue, or in a restart of their vhost. */
export function followingDiscards(scopes: Scopes): Observer {
  /** By vhost and then by id in its log, the traced copies that a restart should bring back. */
  const expected = new Map<string, Map<number, Copy>>();

  function setAside(queue: Queue, history: History, stored: Map<number, Copy>): void {
    const unseen = new Set(history.copiesIn(queue.name));
    if (unseen.size === 0) return;
    const entries = readyEntries(queue, 0, MOST_SEARCHED);
    for (const { message, storeId } of entries) {
      const record = history.records.get(message.traceId);
      const copy = record && [...record.copies].find((candidate) => unseen.has(candidate));
      if (!copy) continue;
      unseen.delete(copy);
      if (storeId === 0) discard(history, copy, 'restart');
      else stored.set(storeId, copy);
    }
    for (const { record } of unseen) history.forget(record);
  }

  return {
    purged(queue) {
      const { history } = scopes.of(queue.vhost);
      const firstKept = queue.type === 'stream' ? queue.counts.enqueued - queue.ready : Infinity;
      for (const copy of history.copiesIn(queue.name)) {
        if (copy.consumer === null && copy.ordinal < firstKept) discard(history, copy, 'purged');
      }
    },

    queueRemoved(queue) {
      const { history } = scopes.of(queue.vhost);
      for (const copy of history.copiesIn(queue.name)) discard(history, copy, 'deleted');
    },

    vhostStopped(vhost, how) {
      if (how === 'delete') return;
      const stored = new Map<number, Copy>();
      for (const queue of vhost.queues.values()) setAside(queue, scopes.of(vhost).history, stored);
      expected.set(vhost.name, stored);
    },

    recovered({ name }, entry) {
      const stored = expected.get(name);
      const copy = stored?.get(entry.storeId);
      if (!copy) return;
      entry.message.traceId = copy.record.summary.id;
      stored?.delete(entry.storeId);
    },

    vhostStarted(vhost) {
      // A crash loses what had not reached the disk.
      for (const copy of expected.get(vhost.name)?.values() ?? []) discard(scopes.of(vhost).history, copy, 'restart');
      expected.delete(vhost.name);
    },
  };
}
