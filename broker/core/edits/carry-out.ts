import type { Requester } from '../queue/client-refs.ts';
import { purgeQueue } from '../topology/queue-operations.ts';
import type { VhostDraft } from './draft.ts';
import { continueLineage, inheritLineage } from './lineage.ts';

/**
 * Makes the vhost what the draft is, before any client is served again: no producer finds an exchange missing, and the
 * stored definitions take all of it or none. Resolves when that is on disk.
 */
export async function carryOut(draft: VhostDraft, requester: Requester): Promise<void> {
  const { vhost } = draft;
  const { topology } = vhost;
  // An exchange is without its last binding for a moment while the queue at the other end is declared again.
  topology.sparing(
    (item) => draft.removed.get(item) !== 'auto-delete',
    () => {
      // Their clients are about to close, and are not told.
      for (const consumer of draft.leaving) consumer.queue.unsubscribe(consumer, 'closed');
      for (const [item, cause] of draft.removed) {
        if (item.kind === 'queue') topology.removeQueue(item, cause, requester);
        else if (vhost.exchanges.get(item.name) === item) topology.removeExchange(item, cause, requester);
      }
      for (const binding of draft.unbound) {
        if (binding.source.bindings.get(binding.identity) === binding) topology.removeBinding(binding, requester);
      }
    },
  );
  for (const definition of draft.added.values()) {
    const item =
      definition.kind === 'queue'
        ? topology.addQueue(definition, undefined, requester)
        : topology.addExchange(definition, requester);
    inheritLineage(item, definition);
  }
  for (const declaration of draft.bound.values()) {
    const { source, destinationKind, destination, key, arguments: args } = declaration;
    const old = draft.renewed.get(declaration);
    const end = destinationKind === 'queue' ? vhost.queue(destination) : vhost.exchange(destination);
    const binding = topology.addBinding(vhost.exchange(source), end, key, args, requester);
    inheritLineage(binding, old ?? declaration);
    if (old) binding.binders = old.binders;
    else binding.noteBinder(requester.user);
  }
  for (const [item, lineage] of draft.restored) continueLineage(item, lineage);
  const purges = [...draft.purged]
    .filter(({ deleted }) => !deleted)
    .map(({ name }) => purgeQueue(vhost, requester, name));
  for (const { queue } of draft.leaving) if (!queue.deleted) queue.dispatch();
  await Promise.all([...purges, vhost.broker.synced()]);
}
