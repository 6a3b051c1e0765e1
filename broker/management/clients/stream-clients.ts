import type { ApiStreamConsumer, ApiStreamPublisher } from '../../contract/index.ts';
import type { Broker, Client, Queue } from '../../core/index.ts';
import { type StreamPublisher, streamSessionOf, type StreamSubscription } from '../../core/session/streams/index.ts';
import { param, vhostOf } from '../access.ts';
import { found } from '../replies/errors.ts';
import { replyList } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';
import { peerOf } from './client-views.ts';
import { streamConnectionsOf } from './connections.ts';

type Owned<Part> = [client: Client, part: Part];

function placeOf(client: Client, { name, vhost }: Queue): Pick<ApiStreamPublisher, 'queue' | 'connection_details'> {
  const details = {
    user: client.user?.name ?? '',
    node: client.broker.settings.nodeName,
    client_name: client.identity.name,
  };
  return { queue: { name, vhost: vhost.name }, connection_details: { ...peerOf(client), ...details } };
}

function publisherView([client, { id, stream, reference, counts }]: Owned<StreamPublisher>): ApiStreamPublisher {
  return { ...placeOf(client, stream), publisher_id: id, reference, ...counts };
}

function consumerView([client, subscription]: Owned<StreamSubscription>): ApiStreamConsumer {
  const { id, stream, consumer, group, offset, lag, properties } = subscription;
  return {
    ...placeOf(client, stream),
    subscription_id: id,
    credits: consumer.credit,
    consumed: consumer.counts.delivered,
    offset,
    offset_lag: lag,
    active: consumer.active,
    activity_status: group ? (consumer.active ? 'single_active' : 'waiting') : 'up',
    properties: Object.fromEntries(properties),
    partition_index: group?.partitionIndex,
  };
}

/** Lists the parts of the clients that the path names, and only those on its stream if it names one. */
function partsOf<Part extends { stream: Queue }>(
  c: Call,
  broker: Broker,
  of: (client: Client) => Iterable<Part> | undefined,
): Owned<Part>[] {
  const queue = c.req.param('queue') && found(vhostOf(c, broker, 'monitoring').queues.get(param(c, 'queue')));
  const all = streamConnectionsOf(c, broker).flatMap((client) =>
    Array.from(of(client) ?? [], (part): Owned<Part> => [client, part]),
  );
  return queue ? all.filter(([, { stream }]) => stream === queue) : all;
}

const nameOf = ([client, { stream }]: Owned<{ stream: Queue }>): string => `${stream.name}\n${client.identity.name}`;

export function addStreamClientRoutes(routes: Routes, { broker }: Services): void {
  routes.on(
    [
      'GET /stream/publishers',
      'GET /stream/publishers/:vhost',
      'GET /stream/publishers/:vhost/:queue',
      'GET /stream/connections/:vhost/:connection/publishers',
    ],
    (c) =>
      replyList(
        c,
        partsOf(c, broker, (client) => streamSessionOf(client)?.publishers.values()),
        publisherView,
        nameOf,
      ),
  );
  routes.on(
    [
      'GET /stream/consumers',
      'GET /stream/consumers/:vhost',
      'GET /stream/consumers/:vhost/:queue',
      'GET /stream/connections/:vhost/:connection/consumers',
    ],
    (c) =>
      replyList(
        c,
        partsOf(c, broker, (client) => streamSessionOf(client)?.subscriptions.values()),
        consumerView,
        nameOf,
      ),
  );
}
