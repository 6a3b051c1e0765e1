import type { Journal, MessageStore } from '../queue/message-store.ts';
import type { SpillStore } from '../queue/paging/backing.ts';

/** Something that recovery could not read. */
export interface Damage {
  /** It is undefined for damage to the definitions. */
  vhost: string | undefined;
  /** The damaged file was put aside here, if there was one to keep. */
  file: string | undefined;
  unreadableBytes: number;
  lostMessages: number;
  at: number;
}

/** JSON values by section and key. The changes made in one turn of the event loop are kept all or none. */
export interface DefinitionStore extends Journal {
  sections(): string[];
  keys(section: string, most: number): string[];
  value(section: string, key: string): unknown;
  values(section: string): unknown[];
  put(section: string, key: string, value: object): void;
  delete(section: string, key: string): void;
  /** It counts as done at once, but a long list is worked off in slices, so the keys must not change meanwhile. */
  deleteEach<Item>(section: string, items: readonly Item[], keyOf: (item: Item) => string): void;
  deleteSection(section: string): void;
  isUnsynced(section: string, key: string): boolean;
  /** Unlike `synced`, it does not wait for a disk that fails. Resolves with whether all is on disk. */
  attempt(): Promise<boolean>;
}

export interface Store {
  readonly definitions: DefinitionStore;
  readonly spill: SpillStore;
  readonly damage: readonly Damage[];
  /** A write or a sync has failed, and has not yet succeeded again. */
  readonly failing: boolean;
  openMessages(vhost: string): MessageStore;
  freeBytes(): Promise<number>;
  /** Looks after what no vhost owns. Called about once a second. */
  maintain(): void;
  close(): Promise<void>;
}
