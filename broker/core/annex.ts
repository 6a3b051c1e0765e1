import { ByteReader, type ByteWriter } from '../protocol/index.ts';
import type { PooledLoan } from './buffer-pool.ts';
import type { Entry } from './entry.ts';
import { Message, PACKED_PREFIX_BYTES } from './message.ts';
import { type Block, LARGEST_PAGE_BYTES, type Pager } from './pager.ts';
import type { Excerpt, LogRecord } from './store.ts';

/** A block's index, an offset in it, and two sizes. */
export const PLACE_BYTES = 16;
/** A shorter run of records is not worth opening its file for. */
const SHORTEST_RUN_BYTES = 16 * 1024;
const NO_BYTES = Buffer.alloc(0);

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

  get isEmpty(): boolean {
    return this.#blocks.length === 0;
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
    if (record.end - this.#run.start < SHORTEST_RUN_BYTES) return false;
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

  /** Reads a place. Without a loader the message has its sizes but no bytes. `taking` says that it will not be read again. */
  read(reader: ByteReader, loader: AnnexLoader | undefined, taking: boolean): Message {
    const index = reader.u32();
    const offset = reader.u32();
    const headSize = reader.u32();
    const bodySize = reader.u32();
    const block = this.#blocks[index] as Block;
    // A block that has been read grows no more.
    if (block === this.#growing?.block) this.#run = this.#growing = undefined;
    const message =
      loader?.read(this.#pager, block, offset) ?? new Message(NO_BYTES, undefined, 0, 0, headSize, bodySize);
    if (taking && offset + message.packedSize === block.size) {
      this.#pager.drop(block);
      this.#blocks[index] = undefined;
    }
    return message;
  }

  release(): void {
    for (const block of this.#blocks) if (block) this.#pager.drop(block);
  }

  /** The message is the end of the newest block. */
  #writePlace({ packedSize, bodySize }: Message, writer: ByteWriter): void {
    writer.u32(this.#blocks.length - 1);
    writer.u32((this.#blocks.at(-1) as Block).size - packedSize);
    writer.u32(packedSize - PACKED_PREFIX_BYTES - bodySize);
    writer.u32(bodySize);
  }
}

/** Keeps the block that one reader is in the middle of, so that each is loaded once. */
export class AnnexLoader {
  #block: Block | undefined;
  #loan: PooledLoan | undefined;

  read(pager: Pager, block: Block, offset: number): Message {
    if (block !== this.#block) this.release();
    const loan = (this.#loan ??= pager.load(block));
    this.#block = block;
    const reader = new ByteReader(loan.writer.bytes, offset, block.size);
    const message = Message.unpack(reader, loan);
    if (reader.done) this.release();
    return message;
  }

  release(): void {
    this.#loan?.release();
    this.#block = this.#loan = undefined;
  }
}
