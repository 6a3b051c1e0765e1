import { integerIn } from '../fields/json/value.ts';
import type { ClientView, ConsumerView, ExchangeView, Json, QueueView, VhostCounts } from '../contract/index.ts';
import { connectionAnswer } from './answers.ts';
import { alternateOf, identityOf, policyOf, type Reading } from './reading.ts';

/* RabbitMQ's answers as the views of Warren's feed. What RabbitMQ does not count, or has not yet sampled, is 0. */

export function clientView(connection: Reading['connections'][number]): ClientView {
  const { name, client_properties: properties } = connection;
  return {
    id: name,
    connection: name,
    name: identityOf(connection).name,
    library: typeof properties.product === 'string' ? properties.product : '',
    user: connection.user ?? '',
    peer: name.split(' -> ')[0] ?? name,
    tls: connection.ssl,
    actor: null,
    blocked: connection.state === 'blocked',
    connectedAt: connection.connected_at ?? 0,
    closedAt: null,
  };
}

/** Stands in for a client that is mentioned before RabbitMQ lists it, or that this login may not list. */
export function unlistedClient(name: string, user = ''): ClientView {
  return clientView(connectionAnswer.parse({ name, user }));
}

export function exchangeView(exchange: Reading['exchanges'][number], reading: Reading): ExchangeView {
  const { name, type, durable, internal } = exchange;
  return {
    name,
    type,
    durable,
    autoDelete: exchange.auto_delete,
    internal,
    arguments: exchange.arguments,
    alternateExchange: alternateOf(exchange, reading) ?? null,
    counts: { received: exchange.message_stats?.publish_in ?? 0, dropped: 0, returned: 0, delayed: 0 },
  };
}

export function queueView(queue: Reading['queues'][number], reading: Reading): QueueView {
  const { name, type, durable, exclusive, message_stats: stats } = queue;
  // RabbitMQ's own word takes in the operator's policy too, but comes only with its statistics.
  const policy = queue.effective_policy_definition ?? policyOf(queue, reading);
  const settings = (key: string): (Json | undefined)[] => [queue.arguments[`x-${key}`], policy[key]];
  const lowest = (key: string): number | null => {
    const limits = settings(key)
      .flatMap((value) => integerIn(value) ?? [])
      .map(Number);
    return limits.length > 0 ? Math.min(...limits) : null;
  };
  return {
    name,
    type,
    durable,
    exclusive,
    autoDelete: queue.auto_delete,
    owner: queue.owner_pid_details?.name ?? null,
    arguments: queue.arguments,
    deadLetterExchange: settings('dead-letter-exchange').find((value) => typeof value === 'string') ?? null,
    messageTtlMs: lowest('message-ttl'),
    maxLength: lowest('max-length'),
    maxPriority: lowest('max-priority'),
    leader: queue.leader,
    messages: [],
    counts: {
      ready: queue.messages_ready ?? 0,
      unacked: queue.messages_unacknowledged ?? 0,
      bytes: queue.message_bytes ?? 0,
      enqueued: stats?.publish ?? 0,
      delivered: stats?.deliver_get ?? 0,
      acked: stats?.ack ?? 0,
      requeued: stats?.redeliver ?? 0,
      rejected: 0,
      expired: 0,
      overflowed: 0,
      deadLettered: 0,
    },
  };
}

/** The firehose names a delivery's channel and queue but not its consumer, so an id is made of those. */
export function bareConsumer(client: string, channel: number, queue: string): ConsumerView {
  const id = JSON.stringify([client, channel, queue]);
  const counts = { unacked: 0, delivered: 0, acked: 0 };
  return {
    id,
    client,
    channel,
    queue,
    tag: '',
    autoAck: false,
    prefetch: 0,
    exclusive: false,
    priority: 0,
    active: true,
    polling: false,
    counts,
  };
}

export function consumerViews({ consumers, channels }: Reading): ConsumerView[] {
  const channelsByName = new Map(channels.map((channel) => [channel.name, channel]));
  const taken = new Set<string>();
  return consumers.flatMap(({ channel_details: place, consumer_tag: tag, ...consumer }) => {
    if (!place) return [];
    const bare = bareConsumer(place.connection_name, place.number, consumer.queue.name);
    const id = taken.has(bare.id) ? bare.id + tag : bare.id;
    taken.add(id);
    // RabbitMQ counts by channel, which says something of a consumer only if it has the channel to itself.
    const channel = channelsByName.get(place.name);
    const own = channel?.consumer_count === 1 ? channel : undefined;
    const priority = consumer.arguments['x-priority'];
    return {
      ...bare,
      id,
      tag,
      autoAck: !consumer.ack_required,
      prefetch: consumer.prefetch_count ?? 0,
      exclusive: consumer.exclusive,
      priority: typeof priority === 'number' ? priority : 0,
      active: consumer.active,
      counts: {
        unacked: own?.messages_unacknowledged ?? 0,
        delivered: own?.message_stats?.deliver_get ?? 0,
        acked: own?.message_stats?.ack ?? 0,
      },
    };
  });
}

export function vhostCounts({ vhost: { message_stats: stats } }: Reading): VhostCounts {
  return {
    published: stats?.publish ?? 0,
    untraced: 0,
    undrawn: 0,
    dropped: stats?.drop_unroutable ?? 0,
    returned: stats?.return_unroutable ?? 0,
  };
}
