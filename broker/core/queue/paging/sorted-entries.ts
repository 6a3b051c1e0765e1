import TinyQueue from 'tinyqueue';
import { LARGE_MESSAGE_BYTES } from '../../message/buffer-pool.ts';
import type { Entry } from '../entry.ts';
import { type Cursor, type Outline, PageList } from './page-list.ts';
import type { Paging } from './pager.ts';

/** The objects of an entry take about this much while it is not in a page. */
export const ENTRY_BYTES = 600;
/** A set keeps this much out of pages, so that a message that comes straight back is not packed and unpacked. */
const LOOSE_BYTES = 2 ** 20;
/** Once all sets together keep this much, each keeps no more than it must. */
const ALL_LOOSE_BYTES = 8 * 2 ** 20;
/** A run takes about this much memory while it is being read. */
const RUN_BYTES = 32 * 1024;

type Order = (a: Outline, b: Outline) => number;

const costOf = ({ message }: Entry): number => message.packedSize + ENTRY_BYTES;
const outlineOf = ({ time, sequence }: Entry): Outline => ({ time, sequence });

/**
 * Entries that come in any order and leave in one: requeued and delayed messages. The newest few are in a heap.
 * The rest are in sorted runs of pages, which leave memory as any backlog's do and are merged as they are read.
 */
export class SortedEntries {
  count = 0;
  readonly #paging: Paging;
  readonly #order: Order;
  #loose: TinyQueue<Entry>;
  #looseBytes = 0;
  #bytes = 0;
  /** None is empty. */
  #runs: TinyQueue<PageList>;
  /** Entries that come in order all join the run that was written last. */
  #newest: { run: PageList; last: Outline } | undefined;

  constructor(paging: Paging, order: Order) {
    this.#paging = paging;
    this.#order = order;
    this.#loose = new TinyQueue<Entry>([], order);
    this.#runs = this.#noRuns();
  }

  /** Peeks at what `take` would give. */
  get first(): Outline | undefined {
    return this.#leadingRun()?.oldest ?? this.#loose.peek();
  }

  /** Takes over the entry's hold on its message, if it has one. */
  add(entry: Entry): void {
    const { message } = entry;
    const newest = this.#newest;
    this.count++;
    this.#bytes += costOf(entry);
    if (newest && this.#order(newest.last, entry) < 0) {
      newest.run.push(entry);
      newest.last = outlineOf(entry);
      return entry.release();
    }
    // A small message would keep the whole buffer that it lies in.
    if (message.packedSize < LARGE_MESSAGE_BYTES && message.bytes.length > message.packedSize) {
      entry.message = message.detached();
      entry.release();
    } else entry.hold();
    this.#loose.push(entry);
    this.#tallyLoose(costOf(entry));
    const spare = this.#paging.broker.pager.looseBytes < ALL_LOOSE_BYTES ? LOOSE_BYTES : 0;
    // At the square root, the heap and all the runs take the least memory together.
    if (this.#looseBytes > Math.max(spare, Math.sqrt(this.#bytes * RUN_BYTES))) this.#pageOut();
  }

  /** There must be one. Without `withBytes`, only the sizes of the message may be used. */
  take(withBytes = true): Entry {
    const run = this.#leadingRun();
    const entry = (run ? run.shift(withBytes) : this.#loose.pop()) as Entry;
    this.count--;
    this.#bytes -= costOf(entry);
    if (run) this.#reorder(run);
    else this.#tallyLoose(-costOf(entry));
    return entry;
  }

  /** Reads in order without taking. Use it up before the set changes. */
  *browse(skip: number): Generator<Entry> {
    const order = this.#order;
    const loose = new TinyQueue([...this.#loose.data], order);
    const cursors = this.#runs.data.map((run) => run.cursor() as Cursor);
    const heads = cursors.map((cursor) => ({ cursor, next: cursor.peek() as Outline }));
    const runs = new TinyQueue(heads, (a, b) => order(a.next, b.next));
    try {
      for (let place = 0; place < this.count; place++) {
        const [run, looseEntry] = [runs.peek(), loose.peek()];
        const inRun = run && (!looseEntry || order(run.next, looseEntry) < 0);
        const entry = (inRun ? runs.pop()?.cursor.read(false, place >= skip) : loose.pop()) as Entry;
        const next = inRun && run.cursor.peek();
        if (next) runs.push({ cursor: run.cursor, next });
        if (place >= skip) yield entry;
      }
    } finally {
      for (const cursor of cursors) cursor.release();
    }
  }

  clear(): void {
    for (const entry of this.#loose.data) entry.release();
    for (const run of this.#runs.data) run.clear();
    this.#tallyLoose(-this.#looseBytes);
    this.#loose = new TinyQueue<Entry>([], this.#order);
    this.#runs = this.#noRuns();
    this.#newest = undefined;
    this.count = this.#bytes = 0;
  }

  #noRuns(): TinyQueue<PageList> {
    return new TinyQueue<PageList>([], (a, b) => this.#order(a.oldest as Outline, b.oldest as Outline));
  }

  /** Returns the run that has the first entry, unless the heap has it. */
  #leadingRun(): PageList | undefined {
    const run = this.#runs.peek();
    const loose = this.#loose.peek();
    return run && (!loose || this.#order(run.oldest as Outline, loose) < 0) ? run : undefined;
  }

  /** The leading run has lost an entry, so another may lead now. */
  #reorder(run: PageList): void {
    this.#runs.pop();
    if (run.count > 0) return this.#runs.push(run);
    run.clear();
    if (run === this.#newest?.run) this.#newest = undefined;
  }

  #pageOut(): void {
    let last = this.#loose.peek() as Entry;
    const newest = this.#newest;
    const run = newest && this.#order(newest.last, last) < 0 ? newest.run : new PageList(this.#paging);
    while (this.#loose.length > 0) {
      run.push((last = this.#loose.pop() as Entry));
      last.release();
    }
    this.#tallyLoose(-this.#looseBytes);
    this.#newest = { run, last: outlineOf(last) };
    if (run === newest?.run) return;
    newest?.run.seal();
    this.#runs.push(run);
  }

  #tallyLoose(bytes: number): void {
    this.#looseBytes += bytes;
    this.#paging.broker.pager.looseBytes += bytes;
  }
}
