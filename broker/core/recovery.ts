import { textField } from '../protocol/index.ts';
import type { Entry } from './entry.ts';
import type { Vhost } from './vhost.ts';

interface Owner {
  restore(entry: Entry): void;
}

/** Makes a queue for messages whose own was in a damaged part of the definitions, so that they are not lost with it. */
function shelter(vhost: Vhost, ownerId: number): Owner {
  const queue = vhost.topology.restoreQueue({
    name: `recovered-${ownerId.toString(16)}`,
    type: 'classic',
    durable: true,
    autoDelete: false,
    arguments: new Map([['x-queue-type', textField('classic')]]),
    ownerId,
  });
  vhost.definitions.put(queue);
  vhost.broker.log.warn({ vhost: vhost.name, queue: queue.name }, 'Messages of a lost queue were put in a new one');
  return {
    restore(entry) {
      // The time may have been a due time or a stream's, which here would expire the message.
      entry.time = 0;
      queue.restore(entry);
    },
  };
}

/** Reads a vhost's log, and gives each stored message back to its queue or delayed exchange. */
export function recoverMessages(vhost: Vhost): Promise<void> {
  const { store } = vhost.broker;
  const owners = new Map<number, Owner>();
  for (const queue of vhost.queues.values()) owners.set(queue.ownerId, queue);
  for (const { delayLine } of vhost.exchanges.values()) if (delayLine) owners.set(delayLine.ownerId, delayLine);
  const definitionsDamaged = store.damage.some((damage) => damage.vhost === undefined);
  return vhost.messages.recover((ownerId, entry) => {
    if (definitionsDamaged && !owners.has(ownerId)) owners.set(ownerId, shelter(vhost, ownerId));
    const owner = owners.get(ownerId);
    if (owner) vhost.observer.recovered?.(vhost, entry);
    owner?.restore(entry);
    return owner !== undefined;
  });
}
