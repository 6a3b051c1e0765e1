import type { Fix } from '../../contract/index.ts';
import {
  bind,
  bindingIdentity,
  checkAccess,
  cleanName,
  declareExchange,
  declareQueue,
  type User,
  type Vhost,
} from '../../core/index.ts';
import { EMPTY_TABLE } from '../../fields/index.ts';
import type { Memory } from './memory.ts';

const LASTING = { durable: true, autoDelete: false, arguments: EMPTY_TABLE };

export function isDeclarable(name: string): boolean {
  return name !== '' && !name.startsWith('amq.') && cleanName(name) === name && Buffer.byteLength(name) <= 255;
}

/** A queue that was last declared in another way gets none, since its program would be refused the next time. */
export function queueFix(vhost: Vhost, queue: string, memory: Memory): Fix | null {
  const wouldMatch = memory.departureOf(vhost, 'queue', queue)?.wasPlain ?? true;
  return wouldMatch && isDeclarable(queue) ? { action: 'declare-queue', queue } : null;
}

/** An exchange alone would keep nothing, so it comes with a queue. */
export function deadLetterFix(exchange: string): Fix | null {
  const queue = `${exchange}.dead-letters`;
  return isDeclarable(exchange) && isDeclarable(queue) ? { action: 'declare-exchange', exchange, queue } : null;
}

/** Whether it would still do what its button says. */
export function isApplicable({ queues, exchanges }: Vhost, fix: Fix): boolean {
  const queue = queues.get(fix.queue);
  if (fix.action === 'declare-queue') return !queue;
  const exchange = exchanges.get(fix.exchange);
  if (fix.action === 'declare-exchange') return !exchange && !queue;
  return queue !== undefined && exchange?.bindings.has(bindingIdentity(queue, fix.routingKey, EMPTY_TABLE)) === false;
}

/** It acts with the user's own permissions, and does all of the fix or none. */
export function applyFix(vhost: Vhost, user: User, fix: Fix): void {
  const actor = { user };
  const { queue } = fix;
  const declare = (): unknown => declareQueue(vhost, actor, { name: queue, exclusive: false, ...LASTING });
  const bindTo = (source: string, key: string): unknown =>
    bind(vhost, actor, { source, destinationKind: 'queue', destination: queue, key, arguments: EMPTY_TABLE });
  if (fix.action === 'declare-queue') declare();
  else if (fix.action === 'bind') bindTo(fix.exchange, fix.routingKey);
  else {
    const exchange = { kind: 'exchange', name: fix.exchange, vhost } as const;
    checkAccess(actor, 'configure', exchange);
    checkAccess(actor, 'read', exchange);
    checkAccess(actor, 'write', { kind: 'queue', name: queue, vhost });
    // The queue comes first, because a limit can still refuse it.
    declare();
    declareExchange(vhost, actor, { name: fix.exchange, type: 'fanout', internal: false, ...LASTING });
    bindTo(fix.exchange, '');
  }
}
