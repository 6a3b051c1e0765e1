import { longField, type Table } from '../../fields/index.ts';
import { checkNewName, newOwnerId } from '../access/names.ts';
import type { Requester } from '../queue/client-refs.ts';
import { queueTypeOf } from '../queue/queue-arguments.ts';
import type { Queue, QueueDefinition } from '../queue/queue.ts';
import { checkMayCreateQueue } from './queue-operations.ts';
import type { Vhost } from './vhost.ts';

export type SessionQueue = Pick<QueueDefinition, 'name' | 'arguments' | 'cleanSession'>;

/**
 * Adds a queue that keeps an MQTT session's messages. As in RabbitMQ, it takes no default type from its vhost. It is
 * exclusive for a clean session, and otherwise durable.
 */
export function addSessionQueue(vhost: Vhost, requester: Requester, asked: SessionQueue): Queue {
  const resource = { kind: 'queue', name: asked.name, vhost } as const;
  checkNewName(resource);
  const type = asked.arguments.has('x-queue-type') ? queueTypeOf(resource, asked.arguments) : 'classic';
  const definition = { ...asked, type, durable: !asked.cleanSession, autoDelete: false, ownerId: newOwnerId() };
  checkMayCreateQueue(vhost, requester, definition, vhost.queues.size);
  return vhost.topology.addQueue(definition, asked.cleanSession && requester.client, requester);
}

export function withExpiry(args: Table, expiresMs: number): Table {
  const changed = new Map(args);
  if (expiresMs === Infinity) changed.delete('x-expires');
  else changed.set('x-expires', longField(expiresMs));
  return changed;
}

/** A session's expiry is the one argument that changes while its queue lives. */
export function setQueueExpiry(vhost: Vhost, queue: Queue, expiresMs: number): void {
  queue.arguments = withExpiry(queue.arguments, expiresMs);
  queue.setPolicy(queue.policy);
  vhost.definitions.put(queue);
  vhost.observer.policyApplied?.(queue);
}
