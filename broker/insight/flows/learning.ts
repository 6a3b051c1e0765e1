import { type FlowIndex, HTTP_CLIENT, type Observer, owningVhost, type Queue, type Route } from '../../core/index.ts';
import type { ClientProfiles } from '../clients.ts';
import type { Scope, Scopes } from '../scope.ts';

/** Tells each vhost's traffic of its traced messages, for the map. It must follow the tracer and the linking. */
export function learning(scopes: Scopes, profiles: ClientProfiles): Observer {
  const names = new Map<string, string>();
  const scopeOf = (queue: Queue): Scope => scopes.of(owningVhost(queue));

  function routed({ traffic }: Scope, client: string, { queues, delayLines, exchange, routingKey }: Route): void {
    for (const queue of queues) traffic.sent(client, queue, routingKey);
    if (queues.length === 0 && !delayLines) traffic.dropped(client, exchange.name, routingKey);
  }

  /** Names the one other connection that was delivered the message's parent. */
  function holderElsewhere({ history: { flows } }: Scope, id: number, sender: string): string | undefined {
    const parent = flows.get(id)?.parent;
    const receipts = parent ? flows.get(parent)?.receipts : undefined;
    const holder = receipts?.length === 1 ? receipts[0]?.client : undefined;
    return holder === undefined || holder === sender ? undefined : names.get(holder);
  }

  /** Names the connection whose request a message answers. Within a flow, a reply address may be passed on for another. */
  function callerOf(flows: FlowIndex, id: number): string | undefined {
    const reply = flows.get(id);
    const request = reply?.link === 'reply' ? flows.get(reply.parent ?? 0) : undefined;
    return request?.parent === null && !request.task?.cause ? names.get(request.client ?? '') : undefined;
  }

  return {
    published({ vhost, requester }, { traceId }, route) {
      const scope = scopes.of(vhost);
      const client = profiles.behind(requester)?.view;
      routed(scope, client?.name ?? HTTP_CLIENT, route);
      const holder = client && holderElsewhere(scope, traceId, client.id);
      if (client && holder !== undefined) scope.traffic.actedFor(client.name, holder);
    },

    clientOpened: (client) => names.set(String(client.id), profiles.of(client).view.name),
    clientClosed: ({ id }) => names.delete(String(id)),

    released(exchange, message, route) {
      const scope = scopes.of(owningVhost(exchange));
      const record = scope.history.records.get(message.traceId);
      if (!record) return;
      routed(scope, record.sender.clientName ?? HTTP_CLIENT, route);
    },

    delivered(queue, { message, session, redelivered }) {
      // Someone who looks at a message by HTTP is no service.
      if (!session) return;
      const { traffic, history } = scopeOf(queue);
      const since = history.readyAt(message.traceId, queue.name, redelivered);
      const { name } = profiles.of(session.client).view;
      traffic.delivered(name, queue, since && queue.vhost.clock.wall() - since);
      const caller = callerOf(history.flows, message.traceId);
      if (caller !== undefined && caller !== name) traffic.actedFor(name, caller);
    },

    settled(queue, { session, deliveredAt }, verdict) {
      if (!session) return;
      const workMs = verdict === 'closed' ? undefined : owningVhost(queue).clock.now() - deliveredAt;
      scopeOf(queue).traffic.settled(profiles.of(session.client).view.name, queue, workMs, verdict !== 'ack');
    },

    deadLettered(queue, { message, reason, route }) {
      if (message.traceId === 0 || !route) return;
      for (const target of route.queues)
        scopeOf(queue).traffic.deadLettered(queue, target, route.routingKey, reason === 'expired');
    },
  };
}
