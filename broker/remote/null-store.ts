import type { MessageStore, Store } from '../core/index.ts';

const nothing = (): undefined => undefined;
const synced = (callback: () => void): void => callback();

const messages: MessageStore = {
  congested: false,
  synced,
  recover: () => Promise.resolve(),
  chunkOf: () => 0,
  reader: () => ({
    read() {
      throw new Error('this store holds no message');
    },
    release: nothing,
  }),
  append: nothing,
  noteReturn: nothing,
  remove: nothing,
  maintain: () => Promise.resolve(),
  close: () => Promise.resolve(),
};

/** The routing model's broker never holds a message, so its store keeps nothing. */
export const NULL_STORE: Store = {
  definitions: {
    synced,
    sections: () => [],
    keys: () => [],
    value: () => undefined,
    values: () => [],
    put: nothing,
    delete: nothing,
    deleteEach: nothing,
    deleteSection: nothing,
    isUnsynced: () => false,
    attempt: () => Promise.resolve(true),
  },
  spill: { write: nothing },
  damage: [],
  failing: false,
  openMessages: () => messages,
  maintain: nothing,
  freeBytes: () => Promise.resolve(Infinity),
  close: () => Promise.resolve(),
};
