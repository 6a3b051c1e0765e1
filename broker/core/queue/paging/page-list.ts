import { ByteReader } from '../../../fields/index.ts';
import type { PooledLoan } from '../../message/buffer-pool.ts';
import type { Entry } from '../entry.ts';
import type { LogReader } from './backing.ts';
import { Page, roomFor, timeAt } from './page.ts';
import { LARGEST_PAGE_BYTES, type Paging } from './pager.ts';
import { Placement } from './placement.ts';

const SMALLEST_PAGE_BYTES = 2 * 1024;
/** The objects of a page take about this much, and stay in memory when its bytes are on disk. */
const PAGE_OVERHEAD_BYTES = 400;

/** This much can be known of a waiting entry without fetching its message. */
export type Outline = Pick<Entry, 'time' | 'sequence'>;

/** A place in a list of pages. */
export class Cursor {
  page: Page;
  position = 0;
  #loan: PooledLoan | undefined;
  readonly #log: LogReader;

  constructor({ messages, broker }: Paging, page: Page, position = 0) {
    this.page = page;
    this.position = position;
    this.#log = messages.reader(broker.pager.pool);
  }

  /** Returns undefined at the end, and goes on from there once more entries are appended. */
  read(taking = false, withBytes = true): Entry | undefined {
    if (!this.#turnPages(taking)) return undefined;
    const loan = (this.#loan ??= this.page.load());
    const reader = new ByteReader(loan.writer.bytes, this.position, this.page.length);
    const entry = this.page.read(reader, loan, withBytes ? this.#log : undefined, taking);
    this.position = reader.position;
    return entry;
  }

  peek(taking = false): Outline | undefined {
    if (!this.#turnPages(taking)) return undefined;
    const loan = (this.#loan ??= this.page.load());
    const { time, sequence } = this.page.read(new ByteReader(loan.writer.bytes, this.position, this.page.length), loan);
    return { time, sequence };
  }

  /** This is `peek().time`, without the objects that reading an entry makes. */
  nextTime(): number | undefined {
    return this.#turnPages(false) ? timeAt((this.#loan ??= this.page.load()).writer, this.position) : undefined;
  }

  /** Steps over entries without fetching their messages, but not past the end of the current page. */
  skipWhile(passes: (entry: Outline) => boolean): void {
    const loan = (this.#loan ??= this.page.load());
    const reader = new ByteReader(loan.writer.bytes, this.position, this.page.length);
    while (!reader.done && passes(this.page.read(reader, loan))) this.position = reader.position;
  }

  /** Lets go of the page's bytes, which a further `read` would load again. */
  release(): void {
    this.#leavePage();
    this.#log.release();
  }

  /** Returns false at the end of the list. */
  #turnPages(taking: boolean): boolean {
    while (this.position === this.page.length) {
      const { next } = this.page;
      if (!next) return false;
      if (taking) this.page.release();
      this.page = next;
      this.position = 0;
      this.#leavePage();
    }
    return true;
  }

  #leavePage(): void {
    this.#loan?.release();
    this.#loan = undefined;
  }
}

/** Entries in order of arrival. Pages grow with the backlog, so ten thousand short queues stay small. */
export class PageList {
  count = 0;
  readonly #paging: Paging;
  readonly #placement: Placement;
  #head: Cursor | undefined;
  #tail: Page | undefined;
  #oldest: Outline | undefined;

  constructor(paging: Paging) {
    this.#paging = paging;
    this.#placement = new Placement(paging);
  }

  /** Peeks at what `shift` would give. */
  get oldest(): Outline | undefined {
    return (this.#oldest ??= this.#head?.peek(true));
  }

  push(entry: Entry): void {
    const room = roomFor(entry);
    const page = this.#tail && this.#tail.room >= room ? this.#tail : this.#addPage(room);
    page.append(entry, this.#placement.choose(entry, this.count));
    this.count++;
  }

  /** Without `withBytes` nothing is fetched, and only the sizes of the message may be used. */
  shift(withBytes = true): Entry | undefined {
    const head = this.#head;
    if (!head || this.count === 0) return undefined;
    const entry = head.read(true, withBytes);
    this.#oldest = undefined;
    head.page.count--;
    if (--this.count > 0) return entry;
    // An emptied queue keeps a small page for the next message, and no large one.
    if (head.page.length + head.page.room > 4 * SMALLEST_PAGE_BYTES) this.clear();
    else head.release();
    return entry;
  }

  /** Lets the newest page leave memory too, since no more entries are expected. */
  seal(): void {
    this.#tail?.seal();
  }

  /** The pager calls it when memory is short. */
  shed(): void {
    if (this.count === 0) return this.clear();
    this.seal();
    this.#head?.release();
  }

  /** Opens a cursor at the oldest entry, or past the leading pages that `passes`, if there is any page. */
  cursor(passes?: (page: Page) => boolean): Cursor | undefined {
    if (!this.#head) return undefined;
    let { page, position } = this.#head;
    for (; page.next && passes?.(page); position = 0) page = page.next;
    return new Cursor(this.#paging, page, position);
  }

  /** Tells whether a cursor still points at what has not been taken. */
  holds({ page, position }: Cursor): boolean {
    return !page.released && (page !== this.#head?.page || position >= this.#head.position);
  }

  /** Reads without taking, loading no page that is skipped whole. Use it up before the list changes. */
  *browse(skip: number): Generator<Entry> {
    let left = skip;
    const cursor = this.cursor((page) => {
      if (page.count > left) return false;
      left -= page.count;
      return true;
    });
    try {
      cursor?.skipWhile(() => left-- > 0);
      for (let entry = cursor?.read(); entry; entry = cursor?.read()) yield entry;
    } finally {
      cursor?.release();
    }
  }

  clear(): void {
    for (let page = this.#head?.page; page; page = page.next) page.release();
    this.#head?.release();
    this.#head = this.#tail = this.#oldest = undefined;
    this.count = 0;
    this.#paging.broker.pager.lists.delete(this);
  }

  #addPage(room: number): Page {
    // At this size the open page and the overhead of all the others take the least memory together.
    const balanced = Math.sqrt(this.count * room * PAGE_OVERHEAD_BYTES);
    const wanted = Math.max(balanced, 2 * room, SMALLEST_PAGE_BYTES);
    // It is a power of two, so that one queue's spent page fits the next.
    const size = 1 << Math.ceil(Math.log2(Math.min(wanted, LARGEST_PAGE_BYTES)));
    this.seal();
    const page = new Page(this.#paging.broker.pager, size);
    if (this.#tail) this.#tail.next = page;
    else this.#head = new Cursor(this.#paging, page);
    this.#paging.broker.pager.lists.add(this);
    return (this.#tail = page);
  }
}
