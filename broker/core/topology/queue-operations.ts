import type { QueueType } from '../../contract/management/arguments.ts';
import { Refusal, type Table, textField, textOf } from '../../fields/index.ts';
import { checkNewName, cleanName, describe, generateName, newOwnerId, type Resource } from '../access/names.ts';
import { checkAccess, checkAnyAccess } from '../access/permissions.ts';
import type { Requester } from '../queue/client-refs.ts';
import { ARGUMENTS_BY_TYPE, checkQueueArguments, queueTypeOf } from '../queue/queue-arguments.ts';
import type { Queue, QueueDefinition } from '../queue/queue.ts';
import { Stream } from '../queue/stream.ts';
import { assertSame, assertSameArguments } from './equivalence.ts';
import { checkRoomFor, checkTypeEnabled } from './node-limits.ts';
import type { Vhost } from './vhost.ts';

export interface QueueDeclaration {
  /** An empty name is replaced by a generated one. */
  name: string;
  /** A generated name starts with this, if not with `amq.gen-`. */
  namePrefix?: string;
  durable: boolean;
  exclusive: boolean;
  autoDelete: boolean;
  arguments: Table;
}

/** A vhost that need not exist yet. */
type VhostSketch = Pick<Vhost, 'name'> & { options: Pick<Vhost['options'], 'defaultQueueType'> };

const COMPARED_WHEN_RELAXED = [
  'x-dead-letter-exchange',
  'x-dead-letter-routing-key',
  'x-expires',
  'x-max-length',
  'x-max-length-bytes',
  'x-single-active-consumer',
  'x-message-ttl',
];

const queueIn = (vhost: { name: string }, name: string): Resource => ({ kind: 'queue', name, vhost });

function locked(queue: Queue): Refusal {
  const text = `cannot obtain exclusive access to locked ${describe(queue)}. It could be originally declared on another connection or the exclusive property value does not match that of the original declaration.`;
  return new Refusal('RESOURCE_LOCKED', text, { rule: 'exclusive-queue', kind: 'queue', name: queue.name });
}

export function checkOwner(requester: Requester, queue: Queue): void {
  if (queue.owner && requester.user && queue.owner !== requester.client) throw locked(queue);
}

function unfitProperty({ durable, exclusive, autoDelete }: QueueDeclaration): string | undefined {
  if (autoDelete) return 'auto-delete';
  if (exclusive) return 'exclusive-owner';
  return durable ? undefined : 'non-durable';
}

/** Every queue is stored with its type among its arguments. The vhost's default serves where the flags allow it. */
function withType(declaration: QueueDeclaration, defaultType: QueueType): Table {
  const given = declaration.arguments.get('x-queue-type');
  if (given && textOf(given) !== '' && textOf(given) !== 'undefined') return declaration.arguments;
  const type = unfitProperty(declaration) ? 'classic' : defaultType;
  return new Map(declaration.arguments).set('x-queue-type', textField(type));
}

/**
 * Throws what declaring the queue would, permissions apart, and changes nothing.
 * Returns the definition of the new queue, or undefined if `existing` is equivalent.
 */
export function checkQueueDeclaration(
  vhost: VhostSketch,
  declaration: QueueDeclaration,
  existing: Pick<Queue, 'type' | 'durable' | 'autoDelete' | 'arguments'> | undefined,
): QueueDefinition | undefined {
  const name = cleanName(declaration.name) || generateName(declaration.namePrefix ?? 'amq.gen-');
  const resource = queueIn(vhost, name);
  const args = withType(declaration, vhost.options.defaultQueueType);
  const { autoDelete } = declaration;
  const durable = declaration.durable && !declaration.exclusive;
  if (existing) {
    assertSame(resource, 'durable', durable, existing.durable);
    assertSame(resource, 'auto_delete', autoDelete, existing.autoDelete);
    // The queue of an MQTT session has no type among its arguments.
    const current = new Map([['x-queue-type', textField(existing.type)], ...existing.arguments]);
    assertSameArguments(resource, ARGUMENTS_BY_TYPE[existing.type], args, current);
    return undefined;
  }
  const type = queueTypeOf(resource, args);
  if (cleanName(declaration.name) !== '') checkNewName(resource);
  else if (type !== 'classic') {
    throw new Refusal('PRECONDITION_FAILED', `Cannot declare a server-named queue for type rabbit_${type}_queue`, {
      rule: 'invalid-property',
      value: type,
    });
  }
  checkQueueArguments(resource, type, args);
  const unfit = type === 'classic' ? undefined : unfitProperty(declaration);
  if (unfit) {
    const facts = { rule: 'invalid-property', kind: 'queue', name, argument: unfit, value: type } as const;
    throw new Refusal('PRECONDITION_FAILED', `invalid property '${unfit}' for ${describe(resource)}`, facts);
  }
  return { name, type, durable, autoDelete, arguments: args, ownerId: newOwnerId() };
}

/** The settings may let a classic declaration pass for a quorum queue. Throws if the rest differs. */
function isRelaxedRedeclaration(vhost: Vhost, declaration: QueueDeclaration, existing: Queue): boolean {
  if (!vhost.broker.settings.relaxedQuorumRedeclaration || existing.type !== 'quorum') return false;
  const args = withType(declaration, vhost.options.defaultQueueType);
  if (textOf(args.get('x-queue-type')) !== 'classic') return false;
  assertSameArguments(existing, COMPARED_WHEN_RELAXED, args, existing.arguments);
  return true;
}

/** Throws unless the actor may add this queue to a vhost that has so many. */
export function checkMayCreateQueue(
  vhost: Vhost,
  requester: Requester,
  definition: QueueDefinition,
  queueCount: number,
): void {
  const resource = queueIn(vhost, definition.name);
  checkAccess(requester, 'configure', resource);
  const deadLetterExchange = textOf(definition.arguments.get('x-dead-letter-exchange'));
  if (deadLetterExchange !== undefined) {
    checkAccess(requester, 'read', resource);
    checkAccess(requester, 'write', { kind: 'exchange', name: deadLetterExchange, vhost });
  }
  const limit = vhost.options.limits['max-queues'] ?? -1;
  if (limit >= 0 && queueCount >= limit) {
    const text = `cannot declare queue '${definition.name}': queue limit in vhost '${vhost.name}' (${limit}) is reached`;
    throw new Refusal('PRECONDITION_FAILED', text, { rule: 'queue-limit', value: limit });
  }
  checkTypeEnabled(vhost.broker, resource, definition.type);
  checkRoomFor(vhost.broker, resource, queueCount - vhost.queues.size);
}

export function declareQueue(vhost: Vhost, requester: Requester, declaration: QueueDeclaration): Queue {
  vhost.checkRunning();
  const name = cleanName(declaration.name);
  if (name !== '') {
    checkNewName(queueIn(vhost, name));
    checkAccess(requester, 'configure', queueIn(vhost, name));
  }
  const existing = vhost.queues.get(name);
  const owner = declaration.exclusive ? requester.client : undefined;
  if (existing && existing.owner !== owner) throw locked(existing);
  const isRelaxed = existing !== undefined && isRelaxedRedeclaration(vhost, declaration, existing);
  const definition = isRelaxed ? undefined : checkQueueDeclaration(vhost, declaration, existing);
  if (!definition) {
    existing?.noteDeclared();
    return existing as Queue;
  }
  checkMayCreateQueue(vhost, requester, definition, vhost.queues.size);
  return vhost.topology.addQueue(definition, owner, requester);
}

/** Answers a passive declare. */
export function inspectQueue(vhost: Vhost, requester: Requester, rawName: string): Queue {
  const name = cleanName(rawName);
  checkAnyAccess(requester, queueIn(vhost, name));
  const queue = vhost.queue(name);
  checkOwner(requester, queue);
  queue.noteDeclared();
  return queue;
}

/** Returns the queue if its messages may be got, consumed or purged, and throws otherwise. */
export function readableQueue(vhost: Vhost, requester: Requester, name: string): Queue {
  vhost.checkRunning();
  checkAccess(requester, 'read', queueIn(vhost, name));
  const queue = vhost.queue(name);
  checkOwner(requester, queue);
  return queue;
}

/** Returns how many ready messages went with it. Deleting a missing queue succeeds. */
export function deleteQueue(
  vhost: Vhost,
  requester: Requester,
  rawName: string,
  only: { ifUnused?: boolean; ifEmpty?: boolean } = {},
): number {
  vhost.checkRunning();
  const name = cleanName(rawName);
  checkAccess(requester, 'configure', queueIn(vhost, name));
  const queue = vhost.queues.get(name);
  if (!queue) return 0;
  checkOwner(requester, queue);
  const facts = { rule: 'conditional-delete', kind: 'queue', name } as const;
  if (queue.type === 'quorum' && (only.ifUnused || only.ifEmpty)) {
    const text = `cannot delete ${describe(queue)}. queue.delete operations with ${only.ifUnused ? 'if-unused' : 'if-empty'} flag set are not supported by quorum queues`;
    throw new Refusal('NOT_IMPLEMENTED', text, facts);
  }
  if (only.ifEmpty && queue.ready > 0) throw new Refusal('PRECONDITION_FAILED', `${describe(queue)} not empty`, facts);
  if (only.ifUnused && queue.consumers.size > 0)
    throw new Refusal('PRECONDITION_FAILED', `${describe(queue)} in use`, facts);
  const { ready } = queue;
  vhost.topology.removeQueue(queue, 'deleted', requester);
  return ready;
}

export function purgeableQueue(vhost: Vhost, requester: Requester, name: string): Queue {
  const queue = readableQueue(vhost, requester, name);
  if (queue instanceof Stream) throw queue.unsupported(`queue.purge not supported by stream queues ${describe(queue)}`);
  return queue;
}

/** Empties the queue at once, or throws. Resolves with the count when a crash can no longer bring the messages back. */
export function purgeQueue(vhost: Vhost, requester: Requester, name: string): Promise<number> {
  const queue = purgeableQueue(vhost, requester, name);
  const { ready, readyStored, setAside } = queue;
  const count = ready + setAside;
  const emptied = queue.empty();
  vhost.observer.purged?.(queue, ready);
  if (readyStored + setAside === 0) return emptied.then(() => count);
  if (queue.unackedStored > 0 || !vhost.deadLetters.idle) return emptied.then(() => vhost.synced()).then(() => count);
  // It has no stored message left, so a new id disowns them all at once, and the log can hear of each later.
  queue.ownerId = newOwnerId();
  vhost.definitions.put(queue);
  emptied.catch((error: unknown) => vhost.broker.log.error({ err: error }, 'A purged queue was not emptied'));
  return vhost.synced().then(() => count);
}
