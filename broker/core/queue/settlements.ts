import { TURN_MS } from '../scheduling/slices.ts';
import type { Entry } from './entry.ts';
import type { Disposition, Queue } from './queue.ts';

/** This many deliveries are ended before other clients get a turn. */
const ENTRIES_PER_TURN = 10_000;
/** A turn also ends by the clock, which is read after this many, since a traced message takes far longer. */
const ENTRIES_PER_LOOK = 100;
const SLOW_LOG_WAIT_MS = 2;

export function queuesOf(entries: readonly Entry[]): Set<Queue> {
  const queues = new Set<Queue>();
  let last: Queue | undefined;
  for (const { queue } of entries) if (queue && queue !== last) queues.add((last = queue));
  return queues;
}

/** Ends a great many deliveries a slice at a time. Their queues deliver nothing meanwhile, so that order holds. */
function settleInSlices(entries: readonly Entry[], disposition: Disposition, queues: Set<Queue>): void {
  const [first] = queues;
  if (!first) return;
  const { vhost } = first;
  let done = 0;
  const finish = (): void => advance(Infinity);
  const advance = (most: number): void => {
    if (!vhost.unfinished.has(finish)) return;
    // Its queues must go on delivering on a full disk, since that is what makes room there.
    const blocked = most < Infinity && done > 0 && vhost.deadLetters.congested && !vhost.broker.store.failing;
    const end = Math.min(entries.length, done + (blocked ? 0 : most));
    const endsAt = most < Infinity ? performance.now() + TURN_MS : Infinity;
    while (done < end) {
      const entry = entries[done++] as Entry;
      entry.queue?.settleOne(entry, disposition);
      if (done % ENTRIES_PER_LOOK === 0 && performance.now() > endsAt) break;
    }
    if (done < entries.length) {
      const goOn = (): void => vhost.broker.guard(() => advance(most));
      if (blocked && vhost.messages.congested) setTimeout(goOn, SLOW_LOG_WAIT_MS);
      else setImmediate(goOn);
      return;
    }
    vhost.unfinished.delete(finish);
    for (const queue of queues) queue.settling--;
    for (const queue of queues) queue.dispatch();
  };
  for (const queue of queues) queue.settling++;
  vhost.unfinished.add(finish);
  advance(ENTRIES_PER_TURN);
}

/** Ends deliveries. All are back in their queues before any is sent again, so that their order holds. */
export function settle(entries: readonly Entry[], disposition: Disposition, queues?: Set<Queue>): void {
  if (entries.length > ENTRIES_PER_TURN) return settleInSlices(entries, disposition, queues ?? queuesOf(entries));
  for (const entry of entries) entry.queue?.settleOne(entry, disposition);
  let last: Queue | undefined;
  for (const { queue } of entries) if (queue !== last) (last = queue)?.dispatch();
}

/** Calls back once no queue of these deliveries is still ending some in slices. */
export function afterSettling(entries: readonly Entry[], callback: () => void): void {
  const busy = entries.find(({ queue }) => queue?.settling)?.queue;
  if (busy) busy.vhost.whenLogHasRoom(() => afterSettling(entries, callback));
  else callback();
}
