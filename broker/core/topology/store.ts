import type { BufferPool } from '../message/buffer-pool.ts';
import type { Entry } from '../queue/entry.ts';
import type { Message } from '../message/message.ts';

/** The most of a log that is read back at once, unless one message is larger. */
export const LOG_CHUNK_BYTES = 64 * 1024;

/** Something that recovery could not read. */
export interface Damage {
  /** Undefined when it concerns the definitions. */
  vhost: string | undefined;
  /** Where the damaged file was put aside, if there was one to keep. */
  file: string | undefined;
  unreadableBytes: number;
  /** How many stored messages are known to be missing. */
  lostMessages: number;
  at: number;
}

/** Changes take effect in order. None is safe from a crash until `synced` says so. */
interface Journal {
  /** Calls back once every earlier change is on disk: at once, if it is already. A failing disk is retried meanwhile. */
  synced(callback: () => void): void;
}

/** JSON values by section and key. The changes made in one turn of the event loop are kept all or none. */
export interface DefinitionStore extends Journal {
  sections(): string[];
  values(section: string): unknown[];
  put(section: string, key: string, value: object): void;
  delete(section: string, key: string): void;
  deleteSection(section: string): void;
  /** Whether a key has been put and is not on disk yet. */
  isUnsynced(section: string, key: string): boolean;
  /** Like `synced`, but does not wait for a disk that fails. Resolves with whether all is on disk. */
  attempt(): Promise<boolean>;
}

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

/** The stored messages of one vhost. Its `synced` also waits for the definitions that they depend on. */
export interface MessageStore extends Journal, LogSource {
  /** So much is waiting for the disk that publishers should wait too. */
  readonly congested: boolean;
  /** Reads what an earlier run stored. Without this call the log starts empty. */
  recover(restore: Restore): Promise<void>;
  /** Stores a copy for a queue or a delayed exchange, with `time` on the wall clock, and sets its `storeId`. */
  append(entry: Entry, ownerId: number, time: number): void;
  /** It is to be marked redelivered after a restart too, and `withCounts` keeps its `returns` and `failures`. */
  noteReturn(entry: Entry, withCounts: boolean): void;
  /** Does nothing for a copy that was never stored. */
  remove(entry: Entry): void;
  /** Reclaims disk space, and never rejects. Called about once a second. */
  maintain(): Promise<void>;
  /** `crash` drops whatever has not been written; `delete` removes the files. */
  close(how: 'clean' | 'crash' | 'delete'): Promise<void>;
}

/** Is given each stored copy, oldest first, in a buffer that is reused. Returns false if its owner is gone. */
export type Restore = (ownerId: number, entry: Entry) => boolean;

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

export interface Store {
  readonly definitions: DefinitionStore;
  readonly spill: SpillStore;
  readonly damage: readonly Damage[];
  /** Whether a write or a sync has failed and not yet succeeded again. */
  readonly failing: boolean;
  openMessages(vhost: string): MessageStore;
  freeBytes(): Promise<number>;
  /** Looks after what no vhost owns. Called about once a second. */
  maintain(): void;
  close(): Promise<void>;
}
