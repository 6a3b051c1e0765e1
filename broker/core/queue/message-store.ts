import type { Entry } from './entry.ts';
import type { LogSource } from './paging/backing.ts';

/** Changes take effect in order. None is safe from a crash until `synced` says so. */
export interface Journal {
  /** Calls back once every earlier change is on disk: at once, if it is already. A failing disk is retried meanwhile. */
  synced(callback: () => void): void;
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
