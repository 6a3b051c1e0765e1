import { ByteWriter } from '../../fields/index.ts';
import type { Garbage } from './garbage.ts';

/** From this size on a message has a buffer to itself, which queues and sockets share instead of copying it. */
export const LARGE_MESSAGE_BYTES = 32 * 1024;
/** Smaller messages that must be held lie side by side in buffers of this size. */
const SHARED_BYTES = 64 * 1024;
/** This is enough for the swings of a busy queue, and for the largest message. */
const MOST_SPARE_BYTES = 24 * 2 ** 20;

/** Rounds up by at most an eighth, so that buffers come in few sizes. */
function capacityFor(size: number): number {
  const step = 1 << Math.max(6, 28 - Math.clz32(size));
  return (size + step - 1) & -step;
}

/**
 * One use of a buffer that will be used again. It lasts while anyone holds it, and in any case until the current
 * event has been handled. A loan that is never released is left to the garbage collector, which is slower but safe.
 */
export class Loan {
  readonly pool: BufferPool;
  /** A socket's chunk has none and cannot be held, so what lies in it must be moved. */
  readonly writer: ByteWriter | undefined;
  /** The buffer may hold something else by now. */
  ended = false;
  holders = 0;

  constructor(pool: BufferPool, writer?: ByteWriter) {
    this.pool = pool;
    this.writer = writer;
  }

  hold(): this {
    if (this.ended) throw new Error('a buffer was held after it had been given back');
    this.holders++;
    return this;
  }

  release(): void {
    if (this.holders === 0) throw new Error('a buffer was released after it had been given back');
    if (--this.holders === 0) this.pool.takeBack(this as PooledLoan);
  }
}

export type PooledLoan = Loan & { writer: ByteWriter };

/**
 * Lends the buffers that messages wait in. Left to V8, a buffer that lives for a moment grows old, and only a
 * collection of the whole heap frees it: at full speed that takes more time than the messages do.
 */
export class BufferPool {
  readonly garbage: Garbage;
  /** In tests a buffer that comes back is overwritten, so that a view which outlived its loan shows at once. */
  poisons = false;
  readonly #spares = new Map<number, ByteWriter[]>();
  #spareBytes = 0;
  #released: PooledLoan[] = [];
  #releasedBytes = 0;
  /** It had no room for this much since it was last quiet. */
  #droppedBytes = 0;
  #shared: PooledLoan | undefined;
  #quiet = true;

  constructor(garbage: Garbage) {
    this.garbage = garbage;
  }

  /** Lends an empty buffer of at least `size` bytes, which the caller holds. */
  lend(size: number): PooledLoan {
    const capacity = capacityFor(size);
    const spare = this.#spares.get(capacity)?.pop();
    this.#quiet = false;
    if (spare) this.#spareBytes -= capacity;
    else this.garbage.noteBuffer(capacity);
    return new Loan(this, spare ?? new ByteWriter(capacity)).hold() as PooledLoan;
  }

  /** Lends a buffer with room at its end for one packed message, which the caller holds. */
  lendRoom(size: number): PooledLoan {
    if (size >= LARGE_MESSAGE_BYTES) return this.lend(size);
    if (!this.#shared || this.#shared.writer.length + size > SHARED_BYTES) {
      this.#shared?.release();
      this.#shared = this.lend(SHARED_BYTES);
    }
    return this.#shared.hold();
  }

  /** One event may go through gigabytes, so a buffer that the pool has no room for is left to V8 at once. */
  takeBack(loan: PooledLoan): void {
    if (this.#releasedBytes > MOST_SPARE_BYTES) return void (this.#droppedBytes += loan.writer.capacity);
    this.#releasedBytes += loan.writer.capacity;
    if (this.#released.push(loan) === 1) process.nextTick(this.#endLoans);
  }

  /** Lets go of the spare buffers if none was lent since the last call. Called about once a second. */
  trim(): void {
    if (this.#quiet) {
      this.#spares.clear();
      this.garbage.noteOldBuffers(this.#spareBytes + this.#droppedBytes);
      this.#spareBytes = this.#droppedBytes = 0;
    }
    this.#quiet = true;
  }

  readonly #endLoans = (): void => {
    const released = this.#released;
    this.#released = [];
    this.#releasedBytes = 0;
    for (const loan of released) {
      if (loan.holders > 0 || loan.ended) continue;
      loan.ended = true;
      if (this.poisons) loan.writer.bytes.fill(0xdb);
      this.#keepSpare(loan.writer);
    }
  };

  #keepSpare(writer: ByteWriter): void {
    const { capacity } = writer;
    // Making room for the newest keeps the pool useful when the size of messages changes.
    for (const [size, spares] of this.#spares) {
      if (this.#spareBytes + capacity <= MOST_SPARE_BYTES) break;
      if (size === capacity) continue;
      this.#spareBytes -= size * spares.length;
      this.#spares.delete(size);
    }
    if (this.#spareBytes + capacity > MOST_SPARE_BYTES) return void (this.#droppedBytes += capacity);
    writer.length = 0;
    this.#spareBytes += capacity;
    const spares = this.#spares.get(capacity);
    if (spares) spares.push(writer);
    else this.#spares.set(capacity, [writer]);
  }
}
