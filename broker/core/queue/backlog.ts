import type { Steps } from '../scheduling/slices.ts';
import type { Entry } from './entry.ts';
import { type Outline, PageList } from './paging/page-list.ts';
import type { Paging } from './paging/pager.ts';
import { SortedEntries } from './paging/sorted-entries.ts';

const bySequence = (a: Outline, b: Outline): number => a.sequence - b.sequence;

/** The ready messages of one priority. Those that have been out before are all older than those in the pages. */
class Lane {
  priority: number;
  pages: PageList;
  requeued: SortedEntries;

  constructor(priority: number, paging: Paging) {
    this.priority = priority;
    this.pages = new PageList(paging);
    this.requeued = new SortedEntries(paging, bySequence);
  }

  get count(): number {
    return this.requeued.count + this.pages.count;
  }

  /** Only the head of a lane can expire. */
  get expiry(): number {
    return (this.requeued.count > 0 ? this.requeued.first : this.pages.oldest)?.time || Infinity;
  }

  /** Takes over the entries of a lane whose pages come after its own. Only the fewer of the requeued ones are moved. */
  absorb(later: Lane): void {
    if (this.requeued.count < later.requeued.count) [this.requeued, later.requeued] = [later.requeued, this.requeued];
    while (later.requeued.count > 0) this.requeued.add(later.requeued.take());
    if (this.pages.count === 0) [this.pages, later.pages] = [later.pages, this.pages];
    while (later.pages.count > 0) this.pages.push(later.pages.shift() as Entry);
    later.pages.clear();
  }
}

const hasEntries = (lane: Lane): boolean => lane.count > 0;

/** It chooses entries from anywhere in a backlog. Neither method may throw. */
export interface Sieve {
  /** The entry is out of the backlog meanwhile, and its `sequence` names it from now on. */
  takes(entry: Entry): boolean;
  isDone(): boolean;
}

/** Ending a sift early moves what it has kept in one step, so past this much `Message.weight` it goes on to the end. */
const MOST_PUT_BACK = 5000;

/** A queue's ready messages: highest priority first, then oldest first. It knows nothing of why they come and go. */
export class Backlog {
  count = 0;
  /** Only bodies count, as in length limits. */
  bytes = 0;
  storedCount = 0;
  readonly #paging: Paging;
  /** The highest priority comes first. */
  readonly #lanes: Lane[] = [];
  #sequence: number;

  constructor(paging: Paging, sequence = 0) {
    this.#paging = paging;
    this.#sequence = sequence;
  }

  /** Makes an empty backlog that goes on numbering where this one stops, since unacked entries may come back to it. */
  successor(): Backlog {
    return new Backlog(this.#paging, this.#sequence);
  }

  /** Gives an entry that is leaving for the first time the place to which a requeue returns it. */
  number(entry: Entry): Entry {
    entry.sequence = ++this.#sequence;
    return entry;
  }

  push(entry: Entry, priority: number): void {
    this.#lane(priority).pages.push(entry);
    this.#tally(entry, 1);
  }

  putBack(entry: Entry, priority: number): void {
    this.#lane(priority).requeued.add(entry);
    this.#tally(entry, 1);
  }

  /** Without `withBytes`, only the sizes of the message may be used. */
  shift(withBytes = true): Entry | undefined {
    const lane = this.#lanes.find(hasEntries);
    return lane && this.#take(lane, withBytes);
  }

  /** Takes the head of a lane if its time has come. Only heads expire, as in RabbitMQ. */
  shiftExpired(now: number): Entry | undefined {
    for (const lane of this.#lanes) if (lane.expiry <= now) return this.#take(lane, true);
    return undefined;
  }

  get nextExpiry(): number {
    let soonest = Infinity;
    for (const lane of this.#lanes) soonest = Math.min(soonest, lane.expiry);
    return soonest;
  }

  *browse(skip: number): Generator<Entry> {
    let left = skip;
    for (const { requeued, pages } of this.#lanes) {
      if (left < requeued.count) yield* requeued.browse(left);
      left = Math.max(0, left - requeued.count);
      if (left < pages.count) yield* pages.browse(left);
      left = Math.max(0, left - pages.count);
    }
  }

  /**
   * Shows the sieve each entry that is here now, in order, and yields after each. The backlog can be used as ever in
   * between: what was kept, what is yet to be seen and what has come since are three lanes until the end, which it must be run to.
   */
  *sift(sieve: Sieve): Steps {
    const closed = this.#lanes.map((lane) => ({ lane, priority: lane.priority }));
    for (const { lane } of closed) lane.priority += 0.25;
    for (const { lane, priority } of closed) {
      const kept = this.#lane(priority + 0.5);
      for (let weight = 0; lane.count > 0 && (weight > MOST_PUT_BACK || !sieve.isDone());) {
        const entry = this.#take(lane, true);
        if (sieve.isDone() || !sieve.takes(entry)) {
          weight += entry.message.weight;
          this.putBack(entry, kept.priority);
        }
        yield;
      }
      for (const later of [lane, this.#lane(priority)]) kept.absorb(later);
      const others = this.#lanes.filter((other) => other === kept || Math.floor(other.priority) !== priority);
      this.#lanes.splice(0, Infinity, ...others);
      kept.priority = priority;
    }
  }

  clear(): void {
    for (const { requeued, pages } of this.#lanes.splice(0)) {
      requeued.clear();
      pages.clear();
    }
    this.count = this.bytes = this.storedCount = 0;
  }

  #take(lane: Lane, withBytes: boolean): Entry {
    const entry =
      lane.requeued.count > 0 ? lane.requeued.take(withBytes) : this.number(lane.pages.shift(withBytes) as Entry);
    this.#tally(entry, -1);
    return entry;
  }

  #tally(entry: Entry, sign: 1 | -1): void {
    this.count += sign;
    this.bytes += sign * entry.message.bodySize;
    if (entry.storeId !== 0) this.storedCount += sign;
  }

  #lane(priority: number): Lane {
    return this.#lanes.find((lane) => lane.priority === priority) ?? this.#addLane(priority);
  }

  #addLane(priority: number): Lane {
    const lane = new Lane(priority, this.#paging);
    this.#lanes.push(lane);
    this.#lanes.sort((a, b) => b.priority - a.priority);
    return lane;
  }
}
