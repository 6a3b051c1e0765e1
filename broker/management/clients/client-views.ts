import { type ApiConsumer, clientName, type Peer } from '../../contract/index.ts';
import { asClient, asSession, type Client, type Consumer, owningVhost, type Session } from '../../core/index.ts';
import { integerOf, tableToJson, textOf } from '../../fields/index.ts';

export function peerOf({ name, endpoints }: Client): Peer {
  return { name, peer_host: endpoints.peerHost, peer_port: endpoints.peerPort };
}

export function clientNameOf({ name, terms: { clientProperties } }: Client): string {
  return clientName(name, {
    connection_name: textOf(clientProperties.get('connection_name')),
    product: textOf(clientProperties.get('product')),
  });
}

export function channelName({ client, number }: Session): string {
  return `${client.name} (${number})`;
}

export function consumerView(consumer: Consumer): ApiConsumer {
  const { queue, active } = consumer;
  const session = asSession(consumer.session);
  const { client } = session;
  // RabbitMQ 4.3 reports it for every type of queue, though only a quorum queue applies it.
  const timeoutMs = integerOf(consumer.arguments.get('x-consumer-timeout')) ?? queue.settings.consumerTimeoutMs;
  return {
    consumer_tag: consumer.tag,
    queue: { name: queue.name, vhost: queue.vhost.name },
    channel_details: {
      ...peerOf(client),
      name: channelName(session),
      connection_name: client.name,
      client_name: clientNameOf(client),
      number: session.number,
      node: owningVhost(queue).broker.settings.nodeName,
      user: client.user?.name ?? '',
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
export function consumerName({ tag, queue, session }: Consumer): string {
  return `${tag}\n${queue.name}\n${clientNameOf(asClient(session.client))}`;
}
