import { type DeathReason, recordDeath } from '../../message/death-headers.ts';
import type { Message } from '../../message/message.ts';
import type { Queue } from '../../queue/queue.ts';
import type { Namespace, RoutedDeadLetter } from '../namespace.ts';
import { findRoute, follow } from '../routes/route.ts';

/** Changes nothing. */
export function routeDeadLetter(
  vhost: Namespace,
  queue: Queue,
  dead: Message,
  reason: DeathReason,
  name: string,
): RoutedDeadLetter {
  const { message, count, cycle } = recordDeath(dead, queue.name, reason, name, queue.settings.deadLetterRoutingKey);
  const exchange = vhost.exchanges.get(name);
  if (!exchange) return { message, reason, count, route: undefined, isCycle: false };
  const route = findRoute(exchange, message.routingKey, message);
  const { queues } = route;
  route.queues = queues.filter((target) => !cycle.has(target.name));
  return { message, reason, count, route, isCycle: route.queues.length < queues.length };
}

export function sendDeadLetter(vhost: Namespace, queue: Queue, routed: RoutedDeadLetter): void {
  queue.noteChange();
  vhost.observer.deadLettered?.(queue, routed);
  if (routed.route) follow(routed.route, routed.message, queue);
}
