import type { ApiChannel, Reply } from '../../contract/index.ts';
import type { Client, Queue, Session, Vhost } from '../../core/index.ts';
import { param, vhostsOf } from '../access.ts';
import { channelName, consumerName, consumerView, ownershipOf, peerOf } from './client-views.ts';
import { connectionNamed, connectionsOf } from './connections.ts';
import { found } from '../replies/errors.ts';
import { byName } from '../replies/order.ts';
import { type Asked, replyList, replyOne } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

export function addChannelRoutes(routes: Routes, { broker, statistics }: Services): void {
  function view(session: Session, asked: Asked): ApiChannel {
    const { client, publishing, deliveries } = session;
    return {
      name: channelName(session),
      number: session.number,
      ...ownershipOf(client, broker.settings.nodeName),
      state: 'running',
      connection_details: peerOf(client),
      confirm: publishing.mode === 'confirm',
      transactional: publishing.mode === 'tx',
      prefetch_count: session.subscriptions.prefetch,
      global_prefetch_count: deliveries.sharedPrefetch,
      consumer_count: session.consumers.size,
      messages_unacknowledged: deliveries.unacked.size,
      messages_unconfirmed: publishing.confirms?.outstanding ?? 0,
      messages_uncommitted: publishing.uncommitted.publishes,
      acks_uncommitted: publishing.uncommitted.acks,
      message_stats: statistics.channelTraffic.rated(session, asked.now, asked.messageRates),
    };
  }

  function replyChannels(c: Call, clients: Client[]): Promise<Reply<ApiChannel[]>> {
    const sessions = clients.flatMap((client) => [...client.sessions.values()]);
    return replyList(c, sessions, view, (session) => `${channelName(session)}\n${session.client.identity.name}`);
  }

  function channelOf(c: Call): Session {
    const [, connection = '', number] = /^(.*) \((\d+)\)$/.exec(param(c, 'channel')) ?? [];
    return found(connectionNamed(c, broker, connection).sessions.get(Number(number)));
  }

  routes.on(['GET /channels', 'GET /vhosts/:vhost/channels'], (c) => replyChannels(c, connectionsOf(c, broker)));
  routes.on('GET /connections/:connection/channels', (c) =>
    replyChannels(c, [connectionNamed(c, broker, param(c, 'connection'))]),
  );
  routes.on('GET /channels/:channel', (c) =>
    replyOne(c, channelOf(c), (session, asked) => ({
      ...view(session, asked),
      consumer_details: [...session.consumers.values()].map(consumerView),
      // RabbitMQ fills these two only when its `rates_mode` is `detailed`.
      publishes: [],
      deliveries: [],
    })),
  );
  routes.on('GET /channels/:channel/consumers', (c) =>
    replyList(c, [...channelOf(c).consumers.values()], consumerView, consumerName),
  );

  routes.on(['GET /consumers', 'GET /consumers/:vhost'], (c) => {
    const served = ({ queues }: Vhost): Queue[] => [...queues.values()].filter(({ consumers }) => consumers.size > 0);
    const queues = vhostsOf(c, broker).flatMap((vhost) => byName(served(vhost)));
    const consumers = queues.flatMap((queue) => [...queue.consumers]);
    return replyList(c, consumers, consumerView, consumerName);
  });
}
