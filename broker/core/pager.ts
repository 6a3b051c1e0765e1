import type { BufferPool, PooledLoan } from './buffer-pool.ts';
import type { Message } from './message.ts';
import type { Excerpt, LogRecord, Spilled, SpillStore } from './store.ts';

/** How much of all backlogs together stays in memory, so that a short burst never touches the disk. */
export const RESIDENT_BYTES = 12 * 2 ** 20;
export const LARGEST_PAGE_BYTES = 256 * 1024;

/** Bytes that no longer change: in memory, in the spill or in a log. */
export interface Block {
  loan: PooledLoan | undefined;
  size: number;
  spilled: Spilled | undefined;
  holders: number;
}

/** Decides, for the whole broker, which waiting bytes stay in memory. */
export class Pager {
  readonly pool: BufferPool;
  readonly #spill: SpillStore;
  /** The queues that a message goes to get it one after another. */
  #last: { message: Message; block: Block } | undefined;
  #residentBytes = 0;

  constructor(spill: SpillStore, pool: BufferPool) {
    this.pool = pool;
    this.#spill = spill;
  }

  /** Whether there is no room in memory for a further block. */
  isFull(size = LARGEST_PAGE_BYTES): boolean {
    return this.#residentBytes + size > RESIDENT_BYTES;
  }

  /** Takes over the caller's hold on the loan. */
  keep(loan: PooledLoan): Block {
    const size = loan.writer.length;
    const spilled = this.isFull(size) ? this.#spill.write(loan.writer.view()) : undefined;
    if (spilled) loan.release();
    else this.#residentBytes += size;
    return { loan: spilled ? undefined : loan, size, spilled, holders: 1 };
  }

  keepExcerpt(excerpt: Excerpt): Block {
    return { loan: undefined, size: excerpt.end - excerpt.start, spilled: excerpt, holders: 1 };
  }

  /** A block that ends with one large message, which all the queues that hold the message share. */
  keepMessage(message: Message, record: LogRecord | undefined): Block {
    if (this.#last?.message === message) {
      this.#last.block.holders++;
      return this.#last.block;
    }
    const inLog = record && this.isFull(message.packedSize);
    const block = inLog ? this.keepExcerpt(record.file.excerpt(record)) : this.keep(message.packed(this.pool));
    this.#last = { message, block };
    return block;
  }

  /** The caller holds what it returns. */
  load(block: Block): PooledLoan {
    if (block.loan) return block.loan.hold();
    const loan = this.pool.lend(block.size);
    loan.writer.reserve(block.size);
    block.spilled?.read(loan.writer.view());
    return loan;
  }

  drop(block: Block): void {
    if (--block.holders > 0) return;
    if (this.#last?.block === block) this.#last = undefined;
    if (!block.loan) return block.spilled?.remove();
    this.#residentBytes -= block.size;
    block.loan.release();
  }
}
