import { type DeathReason, recordDeath } from '../../message/death-headers.ts';
import type { Message } from '../../message/message.ts';
import type { Queue } from '../../queue/queue.ts';
import { findRoute, follow, type Route } from '../routes/route.ts';

/** A dead message as it is published, and where it would go. */
export interface RoutedDeadLetter {
  message: Message;
  reason: DeathReason;
  /** Undefined when the exchange is missing. */
  route: Route | undefined;
  /** Whether a queue was taken off the route, because the message has died there with no rejection since. */
  isCycle: boolean;
}

/** Changes nothing. */
export function routeDeadLetter(queue: Queue, dead: Message, reason: DeathReason, name: string): RoutedDeadLetter {
  const { message, cycle } = recordDeath(dead, queue.name, reason, name, queue.settings.deadLetterRoutingKey);
  const exchange = queue.vhost.exchanges.get(name);
  if (!exchange) return { message, reason, route: undefined, isCycle: false };
  const route = findRoute(exchange, message.routingKey, message);
  const { queues } = route;
  route.queues = queues.filter((target) => !cycle.has(target.name));
  return { message, reason, route, isCycle: route.queues.length < queues.length };
}

export function sendDeadLetter(queue: Queue, letter: RoutedDeadLetter): void {
  queue.noteChange();
  queue.vhost.observer.deadLettered?.(queue, letter.message, letter.reason, letter.route);
  if (letter.route) follow(letter.route, letter.message, queue);
}
