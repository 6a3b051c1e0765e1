import type { BufferPool } from '../../message/buffer-pool.ts';
import type { Message } from '../../message/message.ts';

/** No more of a log is read back at once, unless one message is larger. */
export const LOG_CHUNK_BYTES = 64 * 1024;

/** Reads stored messages back. It keeps the chunk that it is in the middle of, so that each is loaded once. */
export interface LogReader {
  /** The copy must not have been removed. The bytes are borrowed. Throws if the log is damaged there. */
  read(storeId: number): Message;
  release(): void;
}

/** With this much of a log, a queue need keep no bytes of the messages that the log holds. */
export interface LogSource {
  /** Returns the same number for the copies that are read back together. */
  chunkOf(storeId: number): number;
  reader(pool: BufferPool): LogReader;
}

/** A block on disk. */
export interface Spilled {
  /** Fills a buffer with the block, from this offset on. */
  read(into: Buffer, offset?: number): void;
  remove(): void;
}

/** Scratch space for waiting messages that do not fit in memory. Nothing in it outlives the process. */
export interface SpillStore {
  /** Returns undefined if the disk refused. */
  write(bytes: Buffer): Spilled | undefined;
}
