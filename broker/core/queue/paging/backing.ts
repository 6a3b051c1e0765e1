import type { BufferPool } from '../../message/buffer-pool.ts';
import type { Message } from '../../message/message.ts';

/** The most of a log that is read back at once, unless one message is larger. */
export const LOG_CHUNK_BYTES = 64 * 1024;

/** Reads stored messages back. It keeps the chunk that it is in the middle of, so that each is loaded once. */
export interface LogReader {
  /** Of a copy that has not been removed. The bytes are borrowed. Throws if the log is damaged there. */
  read(storeId: number): Message;
  release(): void;
}

/** What queues need of a log in order to keep no bytes of the messages that it holds. */
export interface LogSource {
  /** A number that is the same for the copies that are read back together. */
  chunkOf(storeId: number): number;
  reader(pool: BufferPool): LogReader;
}

/** A block on disk. */
export interface Spilled {
  /** Fills a buffer of the block's size. */
  read(into: Buffer): void;
  remove(): void;
}

/** Scratch space for waiting messages that do not fit in memory. Nothing in it outlives the process. */
export interface SpillStore {
  /** Returns undefined if the disk refused. */
  write(bytes: Buffer): Spilled | undefined;
}
