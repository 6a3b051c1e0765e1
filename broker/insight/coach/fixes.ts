import type { Fix } from '../../contract/index.ts';
import { bind, declareExchange, declareQueue, type User, type Vhost } from '../../core/index.ts';
import { EMPTY_TABLE } from '../../protocol/index.ts';

/** With the user's own permissions. Each only adds something, and does nothing if that is there already. */
export function applyFix(vhost: Vhost, user: User, fix: Fix): void {
  const lasting = { durable: true, autoDelete: false, arguments: EMPTY_TABLE };
  if (fix.action === 'bind') {
    const ends = { source: fix.exchange, destinationKind: 'queue', destination: fix.queue } as const;
    bind(vhost, { user }, { ...ends, key: fix.routingKey, arguments: EMPTY_TABLE });
  } else if (fix.action === 'declare-queue') {
    if (!vhost.queues.has(fix.queue)) declareQueue(vhost, { user }, { name: fix.queue, exclusive: false, ...lasting });
  } else if (!vhost.exchanges.has(fix.exchange)) {
    declareExchange(vhost, { user }, { name: fix.exchange, type: 'fanout', internal: false, ...lasting });
  }
}

/** Not for a name that could not be declared. */
export function queueFix(queue: string): Fix | null {
  return queue === '' || queue.startsWith('amq.') ? null : { action: 'declare-queue', queue };
}
