import type { MessageStore, Store } from '../core/index.ts';

const nothing = (): undefined => undefined;
const synced = (callback: () => void): void => callback();

const messages: MessageStore = {
  congested: false,
  synced,
  append: nothing,
  noteReturn: nothing,
  remove: nothing,
  maintain: nothing,
  close: () => Promise.resolve(),
};

/** Keeps nothing: for a broker that only routes on paper, and never holds a message. */
export const NULL_STORE: Store = {
  definitions: { synced, sections: () => [], values: () => [], put: nothing, delete: nothing, deleteSection: nothing },
  spill: { write: nothing },
  damage: [],
  failing: false,
  createMessages: () => messages,
  recoverMessages: () => Promise.resolve(messages),
  freeBytes: () => Promise.resolve(Infinity),
  close: () => Promise.resolve(),
};
