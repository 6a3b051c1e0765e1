import TinyQueue from 'tinyqueue';
import type { Entry } from './entry.ts';
import { PageList } from './page-list.ts';
import type { Pager } from './pager.ts';

const bySequence = (a: Entry, b: Entry): number => a.sequence - b.sequence;

/** The ready messages of one priority. Those that have been out before are all older than those in the pages. */
class Lane {
  readonly priority: number;
  readonly pages: PageList;
  /** Requeued entries, and one that was unpacked to be looked at. */
  readonly unpacked = new TinyQueue<Entry>([], bySequence);

  constructor(priority: number, pager: Pager) {
    this.priority = priority;
    this.pages = new PageList(pager);
  }

  get count(): number {
    return this.unpacked.length + this.pages.count;
  }

  setAside(entry: Entry): void {
    entry.hold();
    this.unpacked.push(entry);
  }
}

/** A queue's ready messages: highest priority first, then oldest first. It knows nothing of why they come and go. */
export class Backlog {
  count = 0;
  /** Of bodies alone, as length limits count. */
  bytes = 0;
  storedCount = 0;
  readonly #pager: Pager;
  /** Highest priority first. */
  readonly #lanes: Lane[] = [];
  #sequence: number;

  constructor(pager: Pager, sequence = 0) {
    this.#pager = pager;
    this.#sequence = sequence;
  }

  /** An empty backlog that goes on numbering where this one stops, since unacked entries may come back to it. */
  successor(): Backlog {
    return new Backlog(this.#pager, this.#sequence);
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
    this.#lane(priority).setAside(entry);
    this.#tally(entry, 1);
  }

  /** Without `withBytes`, only the sizes of the message may be used. */
  shift(withBytes = true): Entry | undefined {
    for (const lane of this.#lanes) if (lane.count > 0) return this.#take(lane, withBytes);
    return undefined;
  }

  /** Takes the head of a lane if its time has come. Only heads expire, as in RabbitMQ. */
  shiftExpired(now: number): Entry | undefined {
    for (const lane of this.#lanes) if (this.#expiryOf(lane) <= now) return this.#take(lane, true);
    return undefined;
  }

  get nextExpiry(): number {
    let soonest = Infinity;
    for (const lane of this.#lanes) soonest = Math.min(soonest, this.#expiryOf(lane));
    return soonest;
  }

  /** In order of delivery, without taking. */
  *browse(skip: number): Generator<Entry> {
    let left = skip;
    for (const { unpacked, pages } of this.#lanes) {
      if (left < unpacked.length) yield* unpacked.data.toSorted(bySequence).slice(left);
      left = Math.max(0, left - unpacked.length);
      if (left < pages.count) yield* pages.browse(left);
      left = Math.max(0, left - pages.count);
    }
  }

  clear(): void {
    for (const lane of this.#lanes.splice(0)) lane.pages.clear();
    this.count = this.bytes = this.storedCount = 0;
  }

  #take(lane: Lane, withBytes: boolean): Entry {
    const entry =
      lane.unpacked.length > 0 ? (lane.unpacked.pop() as Entry) : this.number(lane.pages.shift(withBytes) as Entry);
    this.#tally(entry, -1);
    return entry;
  }

  #expiryOf(lane: Lane): number {
    if (lane.count === 0) return Infinity;
    if (lane.unpacked.length === 0) lane.setAside(this.number(lane.pages.shift() as Entry));
    return (lane.unpacked.peek() as Entry).time || Infinity;
  }

  #tally(entry: Entry, sign: 1 | -1): void {
    this.count += sign;
    this.bytes += sign * entry.message.bodySize;
    if (entry.storeId !== 0) this.storedCount += sign;
  }

  #lane(priority: number): Lane {
    for (const lane of this.#lanes) if (lane.priority === priority) return lane;
    const lane = new Lane(priority, this.#pager);
    this.#lanes.push(lane);
    this.#lanes.sort((a, b) => b.priority - a.priority);
    return lane;
  }
}
