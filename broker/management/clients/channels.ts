import type { ApiChannel, Reply } from '../../contract/index.ts';
import type { ChannelView, ConnectionView } from '../../core/index.ts';
import { param, vhostsOf } from '../access.ts';
import { channelName, clientNameOf, consumerName, consumerView, peerOf } from './client-views.ts';
import { connectionNamed, connectionsOf } from './connections.ts';
import { found } from '../replies/errors.ts';
import { byName } from '../replies/order.ts';
import { type Asked, replyList, replyOne } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

/** Channels, and the consumers on them. */
export function addChannelRoutes(routes: Routes, { broker, statistics }: Services): void {
  function view(channel: ChannelView, asked: Asked): ApiChannel {
    const { connection, publishing, deliveries } = channel;
    return {
      name: channelName(channel),
      number: channel.number,
      vhost: connection.vhost?.name ?? '',
      user: connection.user?.name ?? '',
      user_who_performed_action: connection.user?.name ?? '',
      node: broker.settings.nodeName,
      state: 'running',
      connection_details: peerOf(connection),
      client_name: clientNameOf(connection),
      confirm: publishing.mode === 'confirm',
      transactional: publishing.mode === 'tx',
      prefetch_count: channel.subscriptions.prefetch,
      global_prefetch_count: deliveries.sharedPrefetch,
      consumer_count: channel.consumers.size,
      messages_unacknowledged: deliveries.unacked.size,
      messages_unconfirmed: publishing.confirms?.outstanding ?? 0,
      messages_uncommitted: publishing.uncommitted.publishes,
      acks_uncommitted: publishing.uncommitted.acks,
      message_stats: statistics.channelTraffic.rated(channel, asked.now, asked.messageRates),
    };
  }

  function replyChannels(c: Call, connections: ConnectionView[]): Promise<Reply<ApiChannel[]>> {
    const channels = connections.flatMap((connection) => [...connection.channels.values()]);
    return replyList(c, channels, view, (channel) => `${channelName(channel)}\n${clientNameOf(channel.connection)}`);
  }

  function channelOf(c: Call): ChannelView {
    const [, connection = '', number] = /^(.*) \((\d+)\)$/.exec(param(c, 'channel')) ?? [];
    return found(connectionNamed(c, broker, connection).channels.get(Number(number)));
  }

  routes.on(['GET /channels', 'GET /vhosts/:vhost/channels'], (c) => replyChannels(c, connectionsOf(c, broker)));
  routes.on('GET /connections/:connection/channels', (c) =>
    replyChannels(c, [connectionNamed(c, broker, param(c, 'connection'))]),
  );
  routes.on('GET /channels/:channel', (c) =>
    replyOne(c, channelOf(c), (channel, asked) => ({
      ...view(channel, asked),
      consumer_details: [...channel.consumers.values()].map(consumerView),
      // RabbitMQ fills these two only when its `rates_mode` is `detailed`.
      publishes: [],
      deliveries: [],
    })),
  );
  routes.on('GET /channels/:channel/consumers', (c) =>
    replyList(c, [...channelOf(c).consumers.values()], consumerView, consumerName),
  );

  routes.on(['GET /consumers', 'GET /consumers/:vhost'], (c) => {
    const queues = vhostsOf(c, broker).flatMap((vhost) =>
      byName([...vhost.queues.values()].filter(({ consumers }) => consumers.size > 0)),
    );
    return replyList(
      c,
      queues.flatMap((queue) => [...queue.consumers]),
      consumerView,
      consumerName,
    );
  });
}
