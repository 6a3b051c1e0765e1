import { type BufferPool, LARGE_MESSAGE_BYTES, type PooledLoan } from '../../message/buffer-pool.ts';
import type { Message } from '../../message/message.ts';
import { eachInSlices } from '../../scheduling/slices.ts';
import type { LogSource, Spilled, SpillStore } from './backing.ts';

/** This much of all backlogs together stays in memory, so that a short burst never touches the disk. */
export const RESIDENT_BYTES = 12 * 2 ** 20;
/** The queues of a fanout read the same spilled messages at about the same time, so this much of them is kept. */
const REREAD_BYTES = 4 * 2 ** 20;
export const LARGEST_PAGE_BYTES = 256 * 1024;
/** With less than this above the disk alarm, the spill is kept for what no log holds. */
const SCARCE_BYTES = 256 * 2 ** 20;
/** This much of what the disk once refused is written before other clients get a turn. */
const RETRIED_BYTES_PER_TURN = 8 * 2 ** 20;

/** Pages need this much of their vhost. */
export interface Paging {
  readonly broker: { readonly pager: Pager };
  readonly messages: LogSource;
}

/** A block's bytes no longer change, and lie in memory or in the spill. */
export interface Block {
  loan: PooledLoan | undefined;
  size: number;
  spilled: Spilled | undefined;
  holders: number;
}

/** Decides, for the whole broker, which waiting bytes stay in memory. */
export class Pager {
  readonly pool: BufferPool;
  residentBytes = 0;
  /** `SortedEntries` counts here the requeued and delayed entries that are not in pages yet. */
  looseBytes = 0;
  /** This much more may be written before the disk alarm. `Alarms` sets it at each check. */
  diskRoomBytes = Infinity;
  /** A list is here while it has a page. */
  readonly lists = new Set<{ shed(): void }>();
  readonly #spill: SpillStore;
  /** These are in memory only because the disk refused them. */
  readonly #refused = new Set<Block>();
  /** These spilled blocks were read lately, and other queues hold them too. The oldest comes first. */
  readonly #reread = new Map<Block, PooledLoan>();
  #rereadBytes = 0;
  /** The queues that a message goes to get it one after another. */
  #last: { message: Message; block: Block } | undefined;
  #copied: Message | undefined;
  #copiedBytes = 0;

  constructor(spill: SpillStore, pool: BufferPool) {
    this.pool = pool;
    this.#spill = spill;
  }

  get diskIsScarce(): boolean {
    return this.diskRoomBytes < SCARCE_BYTES || this.#refused.size > 0;
  }

  isFull(size = LARGEST_PAGE_BYTES): boolean {
    return this.residentBytes + size > RESIDENT_BYTES;
  }

  /** Counts one queue's copy of a small message. Returns whether the copies so far would make a large one. */
  isWidelyCopied(message: Message): boolean {
    if (message !== this.#copied) this.#copiedBytes = 0;
    this.#copied = message;
    return (this.#copiedBytes += message.packedSize) > LARGE_MESSAGE_BYTES;
  }

  /** Takes over the caller's hold on the loan. */
  keep(loan: PooledLoan): Block {
    const size = loan.writer.length;
    const block = { loan, size, spilled: undefined, holders: 1 };
    const full = this.isFull(size);
    this.residentBytes += size;
    if (full && !this.#moveOut(block)) this.#refused.add(block);
    return block;
  }

  /** Returns a block that ends with the message, which all the queues that hold the message share. */
  keepMessage(message: Message): Block {
    if (this.#last?.message === message) this.#last.block.holders++;
    else this.#last = { message, block: this.keep(this.#packed(message)) };
    return this.#last.block;
  }

  /** The caller holds what it returns. */
  load(block: Block): PooledLoan {
    const resident = block.loan ?? this.#reread.get(block);
    if (resident) return resident.hold();
    const loan = this.pool.lend(block.size);
    loan.writer.reserve(block.size);
    block.spilled?.read(loan.writer.view());
    if (block.holders > 1 && block.size < LARGE_MESSAGE_BYTES) this.#keepForRereading(block, loan);
    return loan;
  }

  drop(block: Block): void {
    if (--block.holders > 0) return;
    if (this.#last?.block === block) this.#last = undefined;
    this.#stopRereading(block);
    if (block.spilled) block.spilled.remove();
    else this.#free(block);
  }

  /** Tries again to move out of memory what the disk refused. Called about once a second. */
  maintain(): void {
    let bytes = 0;
    this.#copied = undefined;
    for (const block of this.#refused) {
      if (!this.#moveOut(block)) return;
      if ((bytes += block.size) > RETRIED_BYTES_PER_TURN) return void setImmediate(() => this.maintain());
    }
  }

  /** Has every list give up the pages that it is writing and reading, which in very many queues add up to an alarm. */
  shed(): Promise<void> {
    return eachInSlices([...this.lists], (list) => list.shed());
  }

  #keepForRereading(block: Block, loan: PooledLoan): void {
    this.#reread.set(block, loan.hold());
    this.#rereadBytes += block.size;
    for (const oldest of this.#reread.keys()) {
      if (this.#rereadBytes <= REREAD_BYTES) break;
      this.#stopRereading(oldest);
    }
  }

  #stopRereading(block: Block): void {
    const loan = this.#reread.get(block);
    if (!loan) return;
    this.#reread.delete(block);
    this.#rereadBytes -= block.size;
    loan.release();
  }

  #packed(message: Message): PooledLoan {
    if (message.packedSize >= LARGE_MESSAGE_BYTES) return message.packed(this.pool);
    const loan = this.pool.lend(message.packedSize);
    message.pack(loan.writer);
    return loan;
  }

  #moveOut(block: Block): boolean {
    block.spilled = this.#spill.write((block.loan as PooledLoan).writer.view());
    if (!block.spilled) return false;
    this.diskRoomBytes -= block.size;
    this.#free(block);
    return true;
  }

  #free(block: Block): void {
    if (this.#refused.size > 0) this.#refused.delete(block);
    this.residentBytes -= block.size;
    block.loan?.release();
    block.loan = undefined;
  }
}
