import { type Consumer, type Exchange, type Observer, owningVhost, type Queue, type Route } from '../../core/index.ts';
import { type Clients, pollerId } from '../clients.ts';
import type { Scopes } from '../scope.ts';
import type { Feeds } from './feeds.ts';
import { removal } from './mirror.ts';
import { bindingView, consumerView, exchangeView, queueView } from './views.ts';

/** Keeps the clients' records, and tells the feeds of every change to clients and topology. */
export function announcing(scopes: Scopes, clients: Clients, feeds: Feeds): Observer {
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

    published({ vhost, actor }, _message, route) {
      if (actor.connection) feeds.of(vhost)?.mirror?.showEdge(String(actor.connection.id), route.exchange.name);
      showWay(route);
    },
    deadLettered(_queue, { traceId }, _reason, route) {
      if (traceId !== 0) showWay(route);
    },

    connectionOpened(connection) {
      const { view } = clients.refresh(connection);
      feeds.of(connection.vhost)?.emit({ type: 'client', added: true, client: view });
    },
    connectionChanged(connection) {
      const { view } = clients.refresh(connection);
      feeds.of(connection.vhost)?.emit({ type: 'client', added: false, client: view });
    },
    connectionClosed(connection) {
      const wasShown = clients.of(connection).vhost !== null;
      const client = clients.close(connection);
      if (wasShown) feeds.of(connection.vhost)?.mirror?.closeClient(client);
    },
    channelClosing(channel) {
      clients.of(channel.connection).closeChannel(channel);
      const feed = feeds.of(channel.connection.vhost);
      for (const event of feed?.mirror?.dropPollers((poller) => poller.channel === channel) ?? []) feed?.defer(event);
    },

    requested(channel, request) {
      if (request.action !== 'get') return;
      const queue = channel.vhost.queues.get(request.queue);
      if (!queue) return;
      const { pollers } = clients.of(channel.connection);
      const id = pollerId(channel, queue);
      let poller = pollers.get(id);
      if (poller?.queue !== queue) {
        for (const [oldId, old] of pollers) if (old.queue.deleted) pollers.delete(oldId);
        pollers.set(id, (poller = { id, channel, queue, autoAck: request.noAck, delivered: 0, acked: 0 }));
        feeds.of(queue.vhost)?.mirror?.showPoller(poller);
      }
      if (queue.ready > 0) poller.delivered++;
    },
    getAcked(queue, channel) {
      const poller = clients.of(channel.connection).pollers.get(pollerId(channel, queue));
      if (poller?.queue === queue) poller.acked++;
    },
  };
}
