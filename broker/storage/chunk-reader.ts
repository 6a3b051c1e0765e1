import type { BufferPool, LogReader, Message, PooledLoan } from '../core/index.ts';
import { holderOf } from './chunks.ts';
import { MessageFinder } from './log-format.ts';
import type { LogContents } from './log-recovery.ts';

interface Loaded {
  loan: PooledLoan;
  finder: MessageFinder;
  path: string;
  /** A chunk may grow after it has been loaded. */
  lastId: number;
}

/** Reads stored messages back by their ids, so that a queue need not know when their files are rewritten. */
export class ChunkReader implements LogReader {
  readonly #log: LogContents;
  readonly #pool: BufferPool;
  #loaded: Loaded | undefined;
  #lastId = 0;

  constructor(log: LogContents, pool: BufferPool) {
    this.#log = log;
    this.#pool = pool;
  }

  read(id: number): Message {
    let loaded = this.#loaded;
    let message = loaded && id <= loaded.lastId ? loaded.finder.find(id, loaded.loan) : undefined;
    if (!loaded || !message) {
      loaded = this.#load(id);
      message = loaded.finder.find(id, loaded.loan);
    }
    // Thousands of queues whose messages lie far apart would each keep a chunk that has nothing more for them.
    const likelyNextId = id + (id - this.#lastId);
    this.#lastId = id;
    if (!message || loaded.finder.done || likelyNextId > loaded.lastId) this.release();
    if (message) return message;
    throw new Error(`${loaded.path} is damaged. Restart Warren to recover the messages that can still be read`);
  }

  release(): void {
    this.#loaded?.loan.release();
    this.#loaded = undefined;
  }

  #load(id: number): Loaded {
    this.release();
    const segment = holderOf(this.#log.segments, id);
    const { lastId, start, end } = segment.chunks.of(id);
    const loan = this.#pool.lend(end - start);
    loan.writer.reserve(end - start);
    const bytes = loan.writer.view();
    segment.read(bytes, start);
    return (this.#loaded = { loan, finder: new MessageFinder(bytes, start), path: segment.path, lastId });
  }
}
