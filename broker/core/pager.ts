import type { Garbage } from './garbage.ts';
import type { Message } from './message.ts';
import type { SpillStore } from './store.ts';

/** How much of all backlogs together stays in memory, so that a short burst never touches the disk. */
export const RESIDENT_BYTES = 12 * 2 ** 20;
/** A smaller block is not worth a file. */
const SMALLEST_SPILL_BYTES = 16 * 1024;

/** Bytes that no longer change, in memory or on disk. */
export interface Block {
  bytes: Buffer | undefined;
  spillId: number;
  holders: number;
}

/** Decides, for the whole broker, which waiting bytes stay in memory. */
export class Pager {
  readonly #spill: SpillStore;
  readonly #garbage: Garbage;
  readonly #blocksOfMessages = new WeakMap<Message, Block>();
  #residentBytes = 0;

  constructor(spill: SpillStore, garbage: Garbage) {
    this.#garbage = garbage;
    this.#spill = spill;
  }

  /** If the block comes back without its `bytes`, they are on disk and the caller may reuse the buffer. */
  keep(bytes: Buffer): Block {
    const overBudget = bytes.length >= SMALLEST_SPILL_BYTES && this.#residentBytes + bytes.length > RESIDENT_BYTES;
    const spillId = overBudget ? this.#spill.write(bytes) : undefined;
    if (spillId !== undefined) return { bytes: undefined, spillId, holders: 1 };
    this.#residentBytes += bytes.length;
    return { bytes, spillId: 0, holders: 1 };
  }

  /** A block of one packed message, which all the queues that hold the message share. */
  keepMessage(message: Message): Block {
    let block = this.#blocksOfMessages.get(message);
    if (block && block.holders > 0) {
      block.holders++;
      return block;
    }
    block = this.keep(message.packed());
    this.#blocksOfMessages.set(message, block);
    return block;
  }

  load(block: Block): Buffer {
    if (block.bytes) return block.bytes;
    const bytes = this.#spill.read(block.spillId);
    this.#garbage.noteBuffer(bytes.length);
    return bytes;
  }

  drop(block: Block): void {
    if (--block.holders > 0) return;
    if (block.bytes) this.#residentBytes -= block.bytes.length;
    else this.#spill.remove(block.spillId);
  }
}
