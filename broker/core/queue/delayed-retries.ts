import { LONGEST_TTL_MS } from '../../contract/management/arguments.ts';
import { integerOf, textOf } from '../../fields/index.ts';
import { Timer } from '../scheduling/clock.ts';
import type { Entry } from './entry.ts';
import type { SetAside } from './host.ts';
import { SortedEntries } from './paging/sorted-entries.ts';
import type { Queue } from './queue.ts';

/** A waiting entry's `sequence` is when it is due, in these parts of a millisecond, which keep equals in order. */
const PLACES_PER_MS = 1024;
const RELEASES_PER_TURN = 2000;

const askedDelays = new WeakMap<Entry, number>();

/** The consumer that gives this entry back wants it delivered again no sooner than then, whatever the queue's delay. */
export function retryAt(entry: Entry, wallMs: number): void {
  if (wallMs > Date.now()) askedDelays.set(entry, Math.min(wallMs - Date.now(), LONGEST_TTL_MS));
}

/** Returns how long a quorum queue holds back a message that has just come back: 0 for not at all. */
export function retryDelayMs({ arguments: args, policy }: Queue, entry: Entry, hasFailed: boolean): number {
  const askedMs = askedDelays.get(entry);
  if (askedMs !== undefined && askedDelays.delete(entry)) return askedMs;
  const type = policy.definition['delayed-retry-type'] ?? textOf(args.get('x-delayed-retry-type'));
  if (type !== 'all' && type !== (hasFailed ? 'failed' : 'returned')) return 0;
  const lowest = (key: string): number | undefined => {
    const given = [integerOf(args.get(`x-${key}`)), policy.definition[key]].filter((ms) => typeof ms === 'number');
    const ms = Math.min(...given);
    return ms > 0 && ms < Infinity ? ms : undefined;
  };
  const leastMs = lowest('delayed-retry-min') ?? 0;
  return Math.min(leastMs * Math.max(1, entry.failures), lowest('delayed-retry-max') ?? leastMs);
}

/** Messages that came back to a quorum queue and wait out a delay. The log knows nothing of it, so a restart ends it. */
export class DelayedRetries implements SetAside {
  bytes = 0;
  readonly #queue: Queue;
  readonly #held: SortedEntries;
  readonly #timer: Timer;
  readonly #release: (entry: Entry) => void;
  #lastDueAt = 0;
  #lastPlace = 0;

  constructor(queue: Queue, release: (entry: Entry) => void) {
    this.#queue = queue;
    this.#release = release;
    this.#held = new SortedEntries(queue.vhost, (a, b) => a.sequence - b.sequence);
    this.#timer = new Timer(queue.vhost.clock, () => this.#releaseDue());
  }

  get count(): number {
    return this.#held.count;
  }

  add(entry: Entry, delayMs: number): void {
    const dueAt = Math.ceil(this.#queue.vhost.clock.now() + delayMs);
    // Thousands that come back together run over into the places of the next milliseconds.
    const after = dueAt >= this.#lastDueAt ? this.#lastPlace : 0;
    entry.sequence = this.#lastPlace = Math.max(after + 1, dueAt * PLACES_PER_MS);
    this.#lastDueAt = dueAt;
    this.bytes += entry.message.bodySize;
    this.#held.add(entry);
    this.#timer.by(dueAt);
  }

  browse(skip: number): Iterable<Entry> {
    return this.#held.browse(skip);
  }

  discard(): Entry | undefined {
    return this.count > 0 ? this.#take(false) : undefined;
  }

  halt(): void {
    this.#timer.cancel();
  }

  unload(): void {
    this.halt();
    this.#held.clear();
    this.bytes = 0;
  }

  get #nextDueAt(): number {
    return Math.floor((this.#held.first?.sequence ?? Infinity) / PLACES_PER_MS);
  }

  #take(withBytes: boolean): Entry {
    const entry = this.#held.take(withBytes);
    this.bytes -= entry.message.bodySize;
    return entry;
  }

  #releaseDue(): void {
    const now = this.#queue.vhost.clock.now();
    for (let left = RELEASES_PER_TURN; left > 0 && this.#nextDueAt <= now;) {
      const entry = this.#take(true);
      left -= entry.message.weight;
      this.#release(entry);
    }
    this.#timer.by(this.#nextDueAt);
    this.#queue.noteChange();
    this.#queue.dispatch();
  }
}
