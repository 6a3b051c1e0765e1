import type { BufferPool, LogReader, Message, PooledLoan } from '../core/index.ts';
import { type Chunk, holderOf } from './chunks.ts';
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
  /** This notes how far the chunk went that was loaded last, since it may grow. */
  #reached: { chunk: Chunk; lastId: number; end: number } | undefined;

  constructor(log: LogContents, pool: BufferPool) {
    this.#log = log;
    this.#pool = pool;
  }

  read(id: number): Message {
    let loaded = this.#loaded;
    let message = loaded && id <= loaded.lastId ? loaded.finder.find(id, loaded.loan) : undefined;
    // The second time it is the whole chunk, since a copy may share a message that came before what is new.
    for (let tries = 0; !loaded || (!message && tries < 2); tries++) {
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
    const chunk = segment.chunks.of(id);
    const { lastId, end } = chunk;
    const reached = this.#reached;
    // A stream's consumer that keeps up would otherwise go through the newest chunk again for every message.
    const start = reached?.chunk === chunk && id > reached.lastId && end > reached.end ? reached.end : chunk.start;
    this.#reached = { chunk, lastId, end };
    const loan = this.#pool.lend(end - start);
    loan.writer.reserve(end - start);
    const bytes = loan.writer.view();
    segment.read(bytes, start);
    return (this.#loaded = { loan, finder: new MessageFinder(bytes, start), path: segment.path, lastId });
  }
}
