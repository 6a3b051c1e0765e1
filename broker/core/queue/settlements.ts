import type { Entry } from './entry.ts';
import type { Disposition, Queue } from './queue.ts';

/** This many deliveries are ended before other clients get a turn. */
const ENTRIES_PER_TURN = 10_000;
const SLOW_LOG_WAIT_MS = 2;

function dispatchFor(entries: readonly Entry[]): void {
  let last: Queue | undefined;
  for (const { queue } of entries) {
    if (queue !== last) queue?.dispatch();
    last = queue;
  }
}

/** Ends a great many deliveries a slice at a time. Their queues deliver nothing meanwhile, so that order holds. */
class BulkSettlement {
  readonly #entries: readonly Entry[];
  readonly #disposition: Disposition;
  readonly #queues = new Set<Queue>();
  #done = 0;
  readonly #finish = (): void => this.advance(Infinity);

  constructor(entries: readonly Entry[], disposition: Disposition) {
    this.#entries = entries;
    this.#disposition = disposition;
    let last: Queue | undefined;
    for (const { queue } of entries) if (queue && queue !== last) this.#queues.add((last = queue));
    for (const queue of this.#queues) queue.settling++;
  }

  /** With `Infinity` it finishes at once, as it must when the vhost stops. */
  advance(most: number): void {
    if (this.#queues.size === 0) return;
    const queues = [...this.#queues];
    const { vhost } = queues[0] as Queue;
    // Its queues must go on delivering on a full disk, since that is what makes room there.
    const blocked = most < Infinity && this.#done > 0 && vhost.deadLetters.congested && !vhost.broker.store.failing;
    const slice = this.#entries.slice(this.#done, (this.#done += blocked ? 0 : most));
    for (const entry of slice) entry.queue?.settleOne(entry, this.#disposition);
    if (this.#done < this.#entries.length) {
      vhost.unfinished.add(this.#finish);
      const goOn = (): void => vhost.broker.guard(() => this.advance(most));
      if (blocked && vhost.messages.congested) setTimeout(goOn, SLOW_LOG_WAIT_MS);
      else setImmediate(goOn);
      return;
    }
    vhost.unfinished.delete(this.#finish);
    this.#queues.clear();
    for (const queue of queues) queue.settling--;
    for (const queue of queues) queue.dispatch();
  }
}

/** Ends deliveries. All are back in their queues before any is sent again, so that their order holds. */
export function settle(entries: readonly Entry[], disposition: Disposition): void {
  if (entries.length > ENTRIES_PER_TURN) return new BulkSettlement(entries, disposition).advance(ENTRIES_PER_TURN);
  for (const entry of entries) entry.queue?.settleOne(entry, disposition);
  dispatchFor(entries);
}

/** Calls back once no queue of these deliveries is still ending some in slices. */
export function afterSettling(entries: readonly Entry[], callback: () => void): void {
  const busy = entries.find(({ queue }) => queue?.settling)?.queue;
  if (busy) busy.vhost.whenLogHasRoom(() => afterSettling(entries, callback));
  else callback();
}
