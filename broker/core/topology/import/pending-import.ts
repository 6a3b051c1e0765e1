import type { UserChange } from '../../access/users.ts';
import type { QueueDefinition } from '../../queue/queue.ts';
import type { Steps } from '../../scheduling/slices.ts';
import type { BindingDeclaration } from '../exchange-operations.ts';
import type { ExchangeDefinition } from '../exchange.ts';
import type { GlobalParameter } from '../global-parameters.ts';
import type { PolicyOfKind } from '../policies/policies.ts';
import type { VhostOptions } from '../settings.ts';
import type { DefinitionStore } from '../store.ts';
import { toTable, toText } from '../vhost-definitions.ts';

const SECTION = 'pending-import';
const ITEMS_PER_RECORD = 100;

export type Declaration =
  | ({ kind: 'exchange'; vhost: string } & ExchangeDefinition)
  | ({ kind: 'queue'; vhost: string } & QueueDefinition)
  | ({ kind: 'binding'; vhost: string } & BindingDeclaration);

/** One checked item of an import. A vhost comes before what is in it, and the ends of a binding before the binding. */
export type Addition =
  | { kind: 'vhost'; vhost: string; options: Partial<VhostOptions>; policies: PolicyOfKind[] }
  | Declaration
  | ({ kind: 'user'; name: string } & UserChange)
  | { kind: 'global-parameter'; parameter: GlobalParameter };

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
