import { ByteReader } from '../protocol/index.ts';
import { AnnexLoader } from './annex.ts';
import type { PooledLoan } from './buffer-pool.ts';
import type { Entry } from './entry.ts';
import { Page, roomFor } from './page.ts';
import { LARGEST_PAGE_BYTES, type Pager } from './pager.ts';

const SMALLEST_PAGE_BYTES = 2 * 1024;
/** About what the objects of a page take, which stay in memory when its bytes are on disk. */
const PAGE_OVERHEAD_BYTES = 400;

/** A place in a list of pages. */
export class Cursor {
  page: Page;
  position = 0;
  #loan: PooledLoan | undefined;
  readonly #loader = new AnnexLoader();

  constructor(page: Page, position = 0) {
    this.page = page;
    this.position = position;
  }

  /** The next entry, or undefined at the end, from where it goes on once more are appended. */
  read(taking = false, withBytes = true): Entry | undefined {
    while (this.position === this.page.length) {
      const { next } = this.page;
      if (!next) return undefined;
      if (taking) this.page.release();
      this.page = next;
      this.position = 0;
      this.release();
    }
    const loan = (this.#loan ??= this.page.load());
    const reader = new ByteReader(loan.writer.bytes, this.position, this.page.length);
    const entry = this.page.read(reader, loan, withBytes ? this.#loader : undefined, taking);
    this.position = reader.position;
    return entry;
  }

  /** Steps over entries without fetching their messages, but not past the end of the current page. */
  skipWhile(passes: (entry: Omit<Entry, 'message'>) => boolean): void {
    const loan = (this.#loan ??= this.page.load());
    const reader = new ByteReader(loan.writer.bytes, this.position, this.page.length);
    while (!reader.done && passes(this.page.read(reader, loan))) this.position = reader.position;
  }

  /** Lets go of the page's bytes, which a further `read` would load again. */
  release(): void {
    this.#loan?.release();
    this.#loan = undefined;
    this.#loader.release();
  }
}

/** Entries in order of arrival. Pages grow with the backlog, so ten thousand short queues stay small. */
export class PageList {
  count = 0;
  readonly #pager: Pager;
  #head: Cursor | undefined;
  #tail: Page | undefined;
  /** How many entries of the head page have been taken. */
  #takenFromHead = 0;

  constructor(pager: Pager) {
    this.#pager = pager;
  }

  push(entry: Entry): void {
    const room = roomFor(entry);
    (this.#tail && this.#tail.room >= room ? this.#tail : this.#addPage(room)).append(entry);
    this.count++;
  }

  /** Without `withBytes` nothing is fetched, and only the sizes of the message may be used. */
  shift(withBytes = true): Entry | undefined {
    const head = this.#head;
    if (!head || this.count === 0) return undefined;
    const { page } = head;
    const entry = head.read(true, withBytes);
    this.#takenFromHead = head.page === page ? this.#takenFromHead + 1 : 1;
    // An emptied queue keeps a small page for the next message, and no large one.
    if (--this.count === 0 && head.page.length + head.page.room > 4 * SMALLEST_PAGE_BYTES) this.clear();
    return entry;
  }

  /** A cursor at the oldest entry, or past the leading pages that `passes`. Undefined while there is no page. */
  cursor(passes?: (page: Page) => boolean): Cursor | undefined {
    if (!this.#head) return undefined;
    let { page, position } = this.#head;
    for (; page.next && passes?.(page); position = 0) page = page.next;
    return new Cursor(page, position);
  }

  /** Whether a cursor still points at what has not been taken. */
  holds({ page, position }: Cursor): boolean {
    return !page.released && (page !== this.#head?.page || position >= this.#head.position);
  }

  /** Reads without taking, loading no page that is skipped whole. Use it up before the list changes. */
  *browse(skip: number): Generator<Entry> {
    let left = skip;
    const cursor = this.cursor((page) => {
      const count = page.count - (page === this.#head?.page ? this.#takenFromHead : 0);
      if (count > left) return false;
      left -= count;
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
    this.#head = this.#tail = undefined;
    this.count = this.#takenFromHead = 0;
  }

  #addPage(room: number): Page {
    // At this size the open page and the overhead of all the others take the least memory together.
    const balanced = Math.sqrt(this.count * room * PAGE_OVERHEAD_BYTES);
    const wanted = Math.max(balanced, 2 * room, SMALLEST_PAGE_BYTES);
    // A power of two, so that one queue's spent page fits the next.
    const size = 1 << Math.ceil(Math.log2(Math.min(wanted, LARGEST_PAGE_BYTES)));
    this.#tail?.seal();
    const page = new Page(this.#pager, size);
    if (this.#tail) this.#tail.next = page;
    else this.#head = new Cursor(page);
    return (this.#tail = page);
  }
}
