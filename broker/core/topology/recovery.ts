import { textField } from '../../fields/index.ts';
import type { Queue } from '../queue/queue.ts';
import { Stream } from '../queue/stream.ts';
import { upgradePolicies } from './policies/policy-upgrade.ts';
import { type StoredBinding, type StoredTracking, toTable } from './vhost-definitions.ts';
import type { Vhost } from './vhost.ts';

/** A queue or a delay line takes its stored messages back through this. */
type Owner = Pick<Queue, 'restore'>;

const fallbackName = (ownerId: number): string => `recovered-${ownerId.toString(16)}`;

/** The log still holds what these fields meant to the lost owner, such as a due time or a stream's offset. */
function asFallback(queue: Queue): Owner {
  return {
    restore(entry) {
      entry.time = entry.sequence = 0;
      queue.restore(entry);
    },
  };
}

/** Makes a queue for messages whose own was in a damaged part of the definitions, so that they are not lost with it. */
function addFallbackQueue(vhost: Vhost, ownerId: number): Owner {
  const queue = vhost.topology.restoreQueue({
    name: fallbackName(ownerId),
    type: 'classic',
    durable: true,
    autoDelete: false,
    arguments: new Map([['x-queue-type', textField('classic')]]),
    ownerId,
  });
  vhost.definitions.put(queue);
  vhost.broker.log.warn({ vhost: vhost.name, queue: queue.name }, 'Messages of a lost queue were put in a new one');
  return asFallback(queue);
}

/** Reads a vhost's log, and gives each stored message back to its queue or delayed exchange. */
function recoverMessages(vhost: Vhost): Promise<void> {
  const { store } = vhost.broker;
  const owners = new Map<number, Owner>();
  for (const queue of vhost.queues.values())
    owners.set(queue.ownerId, queue.name === fallbackName(queue.ownerId) ? asFallback(queue) : queue);
  for (const { delayLine } of vhost.exchanges.values()) if (delayLine) owners.set(delayLine.ownerId, delayLine);
  const definitionsDamaged = store.damage.some((damage) => damage.vhost === undefined);
  const last: { ownerId: number; owner?: Owner } = { ownerId: -1 };
  return vhost.messages.recover((ownerId, entry) => {
    if (ownerId !== last.ownerId) {
      if (definitionsDamaged && !owners.has(ownerId)) owners.set(ownerId, addFallbackQueue(vhost, ownerId));
      last.ownerId = ownerId;
      last.owner = owners.get(ownerId);
    }
    const { owner } = last;
    if (owner) vhost.observer.recovered?.(vhost, entry);
    owner?.restore(entry);
    return owner !== undefined;
  });
}

export function restoreDefinitions(vhost: Vhost): { hasEarlierPolicies: boolean } {
  let hasEarlierPolicies = false;
  const bindings: StoredBinding[] = [];
  const tracked: StoredTracking[] = [];
  for (const record of vhost.definitions.records()) {
    if (record.is === 'vhost') vhost.setOptions(record.options);
    else if (record.is === 'binding') bindings.push(record);
    else if (record.is === 'tracking') tracked.push(record);
    else if (record.is === 'queue') vhost.topology.restoreQueue({ ...record, arguments: toTable(record.arguments) });
    else if (record.is === 'exchange') {
      vhost.topology.restoreExchange({ ...record, arguments: toTable(record.arguments) }, record.ownerId);
    } else {
      vhost.policies.restore(record.is, record.policy);
      hasEarlierPolicies ||= record.rules === undefined;
    }
  }
  for (const record of bindings) {
    const source = vhost.exchanges.get(record.source);
    const destination = (record.kind === 'queue' ? vhost.queues : vhost.exchanges).get(record.destination);
    // An end is missing only where the file was damaged.
    if (source && destination)
      vhost.topology.restoreBinding(source, destination, record.key, toTable(record.arguments));
  }
  for (const { stream: name, kind, reference, value } of tracked) {
    const stream = vhost.queues.get(name);
    if (stream instanceof Stream) stream.tracking.restore(kind, reference, BigInt(value));
  }
  return { hasEarlierPolicies };
}

export async function recoverVhost(vhost: Vhost): Promise<void> {
  vhost.clock.freeze();
  const { hasEarlierPolicies } = restoreDefinitions(vhost);
  vhost.policies.applyAll(() => true);
  await recoverMessages(vhost);
  if (hasEarlierPolicies) upgradePolicies(vhost);
  vhost.running = true;
  vhost.clock.thaw(true);
  for (const queue of vhost.queues.values()) queue.applyPolicy(queue.policy);
}
