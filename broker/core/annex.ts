import { ByteReader, type ByteWriter } from '../protocol/index.ts';
import type { PooledLoan } from './buffer-pool.ts';
import type { Entry } from './entry.ts';
import { Message } from './message.ts';
import { type Block, LARGEST_PAGE_BYTES, type Pager, SMALLEST_SPILL_BYTES } from './pager.ts';
import type { Excerpt, LogRecord } from './store.ts';

/** Whether so little lies between two records that reading it too costs no more than the second. */
const isCloseAfter = (first: LogRecord, second: LogRecord): boolean =>
  first.file === second.file && second.start >= first.end && second.start - first.end <= second.end - second.start;

/**
 * The messages of a page that lie outside it. A large one has a block to itself. Small ones that the log holds close
 * together are read back from there, so that a stored backlog is not written twice.
 */
export class Annex {
  readonly #pager: Pager;
  readonly #blocks: (Block | undefined)[] = [];
  /** The newest run of records that lie close together. */
  #run: { start: number; last: LogRecord } | undefined;
  /** The newest block, while it can take in more of that run. */
  #growing: { excerpt: Excerpt; block: Block } | undefined;

  constructor(pager: Pager) {
    this.#pager = pager;
  }

  /** Keeps a large message, and writes where. */
  addLarge({ message, record }: Entry, writer: ByteWriter): void {
    this.#growing = undefined;
    this.#blocks.push(this.#pager.keepMessage(message, record));
    this.#writePlace(message, writer);
  }

  /** Writes where a small message lies in the log. Returns false until its run is long enough to be worth a block. */
  addLogged(message: Message, record: LogRecord, writer: ByteWriter): boolean {
    if (this.#run && isCloseAfter(this.#run.last, record)) this.#run.last = record;
    else [this.#run, this.#growing] = [{ start: record.start, last: record }, undefined];
    if (record.end - this.#run.start < SMALLEST_SPILL_BYTES) return false;
    if (this.#growing && record.end - this.#growing.excerpt.start <= LARGEST_PAGE_BYTES) {
      const { excerpt, block } = this.#growing;
      excerpt.end = record.end;
      block.size = excerpt.end - excerpt.start;
    } else {
      const excerpt = record.file.excerpt(record);
      this.#growing = { excerpt, block: this.#pager.keepExcerpt(excerpt) };
      this.#blocks.push(this.#growing.block);
    }
    this.#writePlace(message, writer);
    return true;
  }

  /** The caller holds what it returns. A block that has been read grows no more. */
  load(index: number): PooledLoan {
    const block = this.#blocks[index] as Block;
    if (block === this.#growing?.block) this.#run = this.#growing = undefined;
    return this.#pager.load(block);
  }

  drop(index: number): void {
    const block = this.#blocks[index];
    if (block) this.#pager.drop(block);
    this.#blocks[index] = undefined;
  }

  release(): void {
    for (const index of this.#blocks.keys()) this.drop(index);
  }

  /** The message is the end of the newest block. */
  #writePlace(message: Message, writer: ByteWriter): void {
    writer.u32(this.#blocks.length - 1);
    writer.u32((this.#blocks.at(-1) as Block).size - message.packedSize);
  }
}

/** Reads messages from annexes in order, loading each block once. */
export class AnnexReader {
  #loaded: { annex: Annex; index: number; loan: PooledLoan } | undefined;

  /** `taking` says that the message will not be read again. */
  read(annex: Annex, index: number, offset: number, taking: boolean): Message {
    if (this.#loaded?.annex !== annex || this.#loaded.index !== index) {
      this.release();
      this.#loaded = { annex, index, loan: annex.load(index) };
    }
    const { loan } = this.#loaded;
    const reader = new ByteReader(loan.writer.bytes, offset, loan.writer.length);
    const message = Message.unpack(reader, loan);
    if (reader.done) {
      this.release();
      if (taking) annex.drop(index);
    }
    return message;
  }

  release(): void {
    this.#loaded?.loan.release();
    this.#loaded = undefined;
  }
}
