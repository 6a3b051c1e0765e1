import type { BufferPool, PooledLoan } from './buffer-pool.ts';
import type { Message } from './message.ts';
import type { Spilled, SpillStore } from './store.ts';

/** How much of all backlogs together stays in memory, so that a short burst never touches the disk. */
export const RESIDENT_BYTES = 12 * 2 ** 20;
/** A smaller block is not worth a write. */
const SMALLEST_SPILL_BYTES = 16 * 1024;

/** Bytes that no longer change, in memory or on disk. */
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

  /** Takes over the caller's hold on the loan. */
  keep(loan: PooledLoan): Block {
    const size = loan.writer.length;
    const overBudget = size >= SMALLEST_SPILL_BYTES && this.#residentBytes + size > RESIDENT_BYTES;
    const spilled = overBudget ? this.#spill.write(loan.writer.view()) : undefined;
    if (spilled) loan.release();
    else this.#residentBytes += size;
    return { loan: spilled ? undefined : loan, size, spilled, holders: 1 };
  }

  /** A block of one large message, which all the queues that hold the message share. */
  keepMessage(message: Message): Block {
    if (this.#last?.message === message) this.#last.block.holders++;
    else this.#last = { message, block: this.keep(message.packed(this.pool)) };
    return this.#last.block;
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
