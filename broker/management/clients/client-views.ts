import type { ApiConsumer, Ownership, Peer } from '../../contract/index.ts';
import { asClient, asSession, type Client, type Consumer, owningVhost, type Session } from '../../core/index.ts';
import { integerOf, tableToJson, textOf } from '../../fields/index.ts';

export function peerOf({ name, endpoints }: Client): Peer {
  return { name, peer_host: endpoints.peerHost, peer_port: endpoints.peerPort };
}

export function ownershipOf({ vhost, user, identity }: Client, node: string): Ownership {
  const name = user?.name ?? '';
  return { vhost: vhost?.name ?? '', user: name, user_who_performed_action: name, node, client_name: identity.name };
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
  const takesTurns =
    queue.settings.singleActiveConsumer ||
    (client.protocol === 'stream' && textOf(consumer.arguments.get('single-active-consumer')) === 'true');
  return {
    consumer_tag: consumer.tag,
    queue: { name: queue.name, vhost: queue.vhost.name },
    channel_details: {
      ...peerOf(client),
      name: channelName(session),
      connection_name: client.name,
      client_name: client.identity.name,
      number: session.number,
      node: owningVhost(queue).broker.settings.nodeName,
      user: client.user?.name ?? '',
    },
    ack_required: !consumer.noAck,
    exclusive: consumer.exclusive,
    prefetch_count: consumer.prefetch,
    credit: consumer.credited ? consumer.credit : undefined,
    consumer_timeout: Math.min(timeoutMs, Number.MAX_SAFE_INTEGER),
    active,
    activity_status: takesTurns ? (active ? 'single_active' : 'waiting') : 'up',
    arguments: tableToJson(consumer.arguments),
  };
}

/** A list's filter looks in this text. */
export function consumerName({ tag, queue, session }: Consumer): string {
  return `${tag}\n${queue.name}\n${asClient(session.client).identity.name}`;
}
