import type { Steps } from '../../scheduling/slices.ts';
import type { DefinitionStore } from '../store.ts';
import { toTable, toText } from '../vhost-definitions.ts';
import type { Addition } from './additions.ts';

const SECTION = 'pending-import';
const ITEMS_PER_RECORD = 100;

interface PendingRecord {
  items: { arguments?: string }[];
  /** Nothing of the import is made before the last record, so without it there is nothing to complete. */
  isLast: boolean;
}

/** The store keeps changes in order, so whatever of the import reaches the disk comes after all of this. */
export function* recordPending(store: DefinitionStore, additions: Addition[]): Steps {
  for (let start = 0; start < additions.length; start += ITEMS_PER_RECORD) {
    const end = start + ITEMS_PER_RECORD;
    const items = additions
      .slice(start, end)
      .map((item) => ({ ...item, arguments: 'arguments' in item ? toText(item.arguments) : undefined }));
    store.put(SECTION, String(start), { items, isLast: end >= additions.length } satisfies PendingRecord);
    yield;
  }
}

export function pendingAdditions(store: DefinitionStore): Addition[] {
  const records = store.values(SECTION) as PendingRecord[];
  if (!records.at(-1)?.isLast) return [];
  return records
    .flatMap(({ items }) => items)
    .map((item) => (item.arguments === undefined ? item : { ...item, arguments: toTable(item.arguments) }) as Addition);
}

export function clearPending(store: DefinitionStore): void {
  if (store.sections().includes(SECTION)) store.deleteSection(SECTION);
}
