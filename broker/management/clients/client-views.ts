import { type ApiConsumer, clientName, type Peer } from '../../contract/index.ts';
import { type ChannelView, type ConnectionView, type Consumer, owningVhost } from '../../core/index.ts';
import { integerOf, tableToJson, textOf } from '../../fields/index.ts';

export function peerOf({ name, endpoints }: ConnectionView): Peer {
  return { name, peer_host: endpoints.peerHost, peer_port: endpoints.peerPort };
}

export function clientNameOf({ name, terms: { clientProperties } }: ConnectionView): string {
  return clientName(name, {
    connection_name: textOf(clientProperties.get('connection_name')),
    product: textOf(clientProperties.get('product')),
  });
}

export function channelName({ connection, number }: ChannelView): string {
  return `${connection.name} (${number})`;
}

export function consumerView(consumer: Consumer): ApiConsumer {
  const { queue, channel, active } = consumer;
  const { connection } = channel;
  // RabbitMQ 4.3 reports it for every type of queue, though only a quorum queue applies it.
  const timeoutMs = integerOf(consumer.arguments.get('x-consumer-timeout')) ?? queue.settings.consumerTimeoutMs;
  return {
    consumer_tag: consumer.tag,
    queue: { name: queue.name, vhost: queue.vhost.name },
    channel_details: {
      ...peerOf(connection),
      name: channelName(channel),
      connection_name: connection.name,
      client_name: clientNameOf(connection),
      number: channel.number,
      node: owningVhost(queue).broker.settings.nodeName,
      user: connection.user?.name ?? '',
    },
    ack_required: !consumer.noAck,
    exclusive: consumer.exclusive,
    prefetch_count: consumer.prefetch,
    consumer_timeout: Math.min(timeoutMs, Number.MAX_SAFE_INTEGER),
    active,
    activity_status: queue.settings.singleActiveConsumer ? (active ? 'single_active' : 'waiting') : 'up',
    arguments: tableToJson(consumer.arguments),
  };
}

/** What a filter looks in. */
export function consumerName({ tag, queue, channel }: Consumer): string {
  return `${tag}\n${queue.name}\n${clientNameOf(channel.connection)}`;
}
