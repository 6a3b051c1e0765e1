import { type DeathReason, recordDeath } from '../../message/death-headers.ts';
import type { Message } from '../../message/message.ts';
import type { Queue } from '../../queue/queue.ts';
import type { Namespace } from '../namespace.ts';
import { findRoute, follow, type Route } from '../routes/route.ts';

/** A dead message as it is published, and where it would go. */
interface RoutedDeadLetter {
  message: Message;
  reason: DeathReason;
  /** There is none when the exchange is missing. */
  route: Route | undefined;
  /** A queue was taken off the route, because the message has died there with no rejection since. */
  isCycle: boolean;
}

/** Changes nothing. */
export function routeDeadLetter(
  vhost: Namespace,
  queue: Queue,
  dead: Message,
  reason: DeathReason,
  name: string,
): RoutedDeadLetter {
  const { message, cycle } = recordDeath(dead, queue.name, reason, name, queue.settings.deadLetterRoutingKey);
  const exchange = vhost.exchanges.get(name);
  if (!exchange) return { message, reason, route: undefined, isCycle: false };
  const route = findRoute(exchange, message.routingKey, message);
  const { queues } = route;
  route.queues = queues.filter((target) => !cycle.has(target.name));
  return { message, reason, route, isCycle: route.queues.length < queues.length };
}

export function sendDeadLetter(vhost: Namespace, queue: Queue, routed: RoutedDeadLetter): void {
  queue.noteChange();
  vhost.observer.deadLettered?.(queue, routed.message, routed.reason, routed.route);
  if (routed.route) follow(routed.route, routed.message, queue);
}
