import { type Casualty, type Loss, MESSAGE_MEASURES } from '../../contract/edit-losses.ts';
import type { Queue } from '../queue/queue.ts';
import type { Binding, Exchange } from '../topology/exchange.ts';
import type { Vhost } from '../topology/vhost.ts';
import { deadEndsOf } from './dead-ends.ts';
import type { VhostDraft } from './draft.ts';
import { isDeclarable } from './steps.ts';

/** What the edit names, with nothing that goes with it yet. */
export function casualty(subject: object, kind: Loss['kind'], name: string, fate: Loss['fate'] = 'deleted'): Casualty {
  return { subject, kind, name, fate, counts: {}, arrivals: 0, isAsked: true };
}

export function holdingsOf(item: Queue | Exchange): Pick<Loss, 'counts' | 'arrivals'> {
  if (item.kind === 'exchange') {
    return { counts: { delayed: item.delayLine?.count }, arrivals: item.delayLine ? item.counts.received : 0 };
  }
  // What a stream's consumers hold is among its ready messages still.
  const unacked = item.type === 'stream' ? 0 : item.unacked;
  return {
    counts: { ready: item.ready, unacked, retained: item.retained?.count, delayed: item.delayed?.count },
    arrivals: item.counts.enqueued,
  };
}

function labelOf({ source, destination, key }: Binding): string {
  return `${source.name} → ${destination.name}${key === '' ? '' : ` (${key})`}`;
}

/** Lists everything that exists in the vhost and not, or not as it is, in the draft. */
export function lossesOf(draft: VhostDraft): Casualty[] {
  const losses = new Map<Queue | Exchange | Binding, Casualty>();
  for (const [item, cause] of draft.removed) {
    const { kind, name } = item;
    const { counts, arrivals } = holdingsOf(item);
    if (item.kind === 'queue') counts.consumers = [...item.consumers].filter((one) => !draft.leaving.has(one)).length;
    const fate = draft.find(kind, name) ? 'redeclared' : cause === 'expired' ? 'deleted' : cause;
    const isAsked = draft.asked.has(item) || cause === 'owner-closed';
    losses.set(item, { subject: item, kind, name, fate, counts, arrivals, isAsked, isRemade: draft.remade.has(item) });
  }
  for (const binding of draft.lostBindings()) {
    const isAsked = draft.asked.has(binding);
    const end = [binding.destination, binding.source]
      .map((item) => losses.get(item))
      .find((loss) => loss && loss.fate !== 'redeclared');
    if (isAsked || !end) {
      const isRemade = draft.remade.has(binding);
      losses.set(binding, { ...casualty(binding, 'binding', labelOf(binding)), isAsked, isRemade });
    } else if (end.fate !== 'owner-closed') end.counts.bindings = (end.counts.bindings ?? 0) + 1;
  }
  for (const queue of draft.purged) {
    if (losses.has(queue)) continue;
    const { counts, arrivals } = holdingsOf(queue);
    delete counts.unacked;
    losses.set(queue, { ...casualty(queue, 'queue', queue.name, 'purged'), counts, arrivals });
  }
  return [...losses.values(), ...deadEndsOf(draft)];
}

export function lossOfVhost(vhost: Vhost): Casualty {
  const { name, queues, exchanges, policies, clients, broker } = vhost;
  const counts: Loss['counts'] = {
    queues: queues.size,
    exchanges: [...exchanges.values()].filter(isDeclarable).length,
    bindings: [...exchanges.values()].reduce((sum, { bindings }) => sum + bindings.size, 0),
    policies: policies.all().length,
    permissions: broker.users.list().filter(({ permissions }) => permissions.has(name)).length,
    connections: clients.size,
  };
  for (const item of [...queues.values(), ...exchanges.values()]) {
    const held = holdingsOf(item).counts;
    for (const measure of MESSAGE_MEASURES) counts[measure] = (counts[measure] ?? 0) + (held[measure] ?? 0);
  }
  return { ...casualty(vhost, 'vhost', name), counts, arrivals: vhost.counts.published };
}
