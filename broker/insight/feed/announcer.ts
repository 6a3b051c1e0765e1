import { type Consumer, type Exchange, type Observer, owningVhost, type Queue, type Route } from '../../core/index.ts';
import { type ClientProfiles, pollerId } from '../clients.ts';
import type { Scopes } from '../scope.ts';
import type { Feeds } from './feeds.ts';
import { removal } from './mirror.ts';
import { bindingView, consumerView, exchangeView, queueView } from './views.ts';

/** Keeps the clients' records, and tells the feeds of every change to clients and topology. */
export function announcing(scopes: Scopes, profiles: ClientProfiles, feeds: Feeds): Observer {
  function show(target: Queue | Exchange, added: boolean): void {
    const vhost = owningVhost(target);
    feeds
      .of(vhost)
      ?.emit(
        target.kind === 'queue'
          ? { type: 'queue', added, queue: queueView(target, scopes.of(vhost).history) }
          : { type: 'exchange', added, exchange: exchangeView(target) },
      );
  }

  function showConsumer(consumer: Consumer, added: boolean): void {
    feeds.of(consumer.queue.vhost)?.emit({ type: 'consumer', added, consumer: consumerView(consumer) });
  }

  /** A message can be drawn only along edges that are there. */
  function showWay(route: Route | undefined): void {
    const mirror = feeds.of(route?.exchange.vhost)?.mirror;
    if (!mirror || !route) return;
    for (const { matched } of route.hops) for (const binding of matched) mirror.showDefaultBinding(binding);
  }

  return {
    vhostStopped(vhost) {
      feeds.of(vhost)?.reset();
    },
    controlsChanged(vhost) {
      feeds.of(vhost)?.emit({ type: 'controls', controls: scopes.of(vhost).controls });
    },

    exchangeAdded: (exchange) => show(exchange, true),
    queueAdded: (queue) => show(queue, true),
    policyApplied: (target) => show(target, false),
    exchangeRemoved: (exchange) => feeds.of(exchange.vhost)?.mirror?.dropExchange(exchange),
    queueRemoved: (queue) => feeds.of(queue.vhost)?.mirror?.dropQueue(queue),
    bindingAdded: (binding) =>
      feeds.of(binding.source.vhost)?.emit({ type: 'binding', added: true, binding: bindingView(binding) }),
    bindingRemoved: ({ source, id }) => feeds.of(source.vhost)?.emit(removal('binding', id)),
    purged: ({ vhost, name }, count) => feeds.of(vhost)?.emit({ type: 'purged', queue: name, count }),
    consumerAdded: (consumer) => showConsumer(consumer, true),
    consumerChanged: (consumer) => showConsumer(consumer, false),
    consumerRemoved: ({ queue, id }) => feeds.of(queue.vhost)?.defer(removal('consumer', id)),

    published({ vhost, requester }, _message, route) {
      const mirror = feeds.followingMessages(vhost)?.mirror;
      if (!mirror) return;
      if (requester.client) mirror.showEdge(String(requester.client.id), route.exchange.name);
      showWay(route);
    },
    deadLettered(_queue, { message, route }) {
      if (message.traceId !== 0) showWay(route);
    },

    clientOpened(client) {
      const { view } = profiles.refresh(client);
      feeds.of(client.vhost)?.emit({ type: 'client', added: true, client: view });
    },
    clientChanged(client) {
      const { view } = profiles.refresh(client);
      feeds.of(client.vhost)?.emit({ type: 'client', added: false, client: view });
    },
    clientClosed(client) {
      const wasShown = profiles.of(client).vhost !== null;
      const profile = profiles.close(client);
      if (wasShown) feeds.of(client.vhost)?.mirror?.closeClient(profile);
    },
    sessionClosing(session) {
      profiles.of(session.client).closeSession(session);
      const feed = feeds.of(session.client.vhost);
      for (const event of feed?.mirror?.dropPollers((poller) => poller.session === session) ?? []) feed?.defer(event);
    },

    requested(session, request) {
      if (request.action !== 'get') return;
      const queue = session.vhost.queues.get(request.queue);
      if (!queue) return;
      const { pollers } = profiles.of(session.client);
      const id = pollerId(session, queue);
      let poller = pollers.get(id);
      if (poller?.queue !== queue) {
        for (const [oldId, old] of pollers) if (old.queue.deleted) pollers.delete(oldId);
        pollers.set(id, (poller = { id, session, queue, autoAck: request.noAck, delivered: 0, acked: 0 }));
        feeds.of(queue.vhost)?.mirror?.showPoller(poller);
      }
      if (queue.ready > 0) poller.delivered++;
    },
    getAcked(queue, session) {
      const poller = profiles.of(session.client).pollers.get(pollerId(session, queue));
      if (poller?.queue === queue) poller.acked++;
    },
  };
}
