import type { ApiQueue } from '../../contract/index.ts';
import { asClient, clientsIn, type Consumer, type Entry, owningVhost, type Queue } from '../../core/index.ts';
import { tableToJson } from '../../fields/index.ts';
import { consumerView, peerOf } from '../clients/client-views.ts';
import type { Asked } from '../replies/reply.ts';
import type { Statistics } from '../statistics/statistics.ts';

const hasRoom = ({ active, noAck, prefetch, counts }: Consumer): boolean =>
  active && (noAck || prefetch === 0 || counts.unacked < prefetch);

const bytesIn = ({ readyBytes, unackedBytes, retained }: Queue): number =>
  readyBytes + unackedBytes + (retained?.bytes ?? 0);

function fieldsOfType(queue: Queue, node: string): Partial<ApiQueue> {
  if (queue.type === 'classic') return {};
  const replicas = { leader: node, members: [node], online: [node] };
  if (queue.type === 'stream') {
    // What it has delivered is still among its ready messages, and must not count twice.
    const held = { messages_persistent: queue.ready, message_bytes: queue.readyBytes, message_bytes_unacknowledged: 0 };
    return { ...replicas, ...held, readers: { [node]: queue.consumers.size } };
  }
  const { deliveryLimit } = queue.settings;
  return {
    ...replicas,
    delivery_limit: deliveryLimit === Infinity ? 'unlimited' : deliveryLimit,
    message_bytes_persistent: bytesIn(queue),
    messages_delayed: queue.delayed?.count ?? 0,
    messages_dlx: queue.retained?.count ?? 0,
    message_bytes_dlx: queue.retained?.bytes ?? 0,
  };
}

export function queueView(queue: Queue, asked: Asked, statistics: Statistics): ApiQueue {
  const node = owningVhost(queue).broker.settings.nodeName;
  const consumers = [...queue.consumers];
  // RabbitMQ averages this over some seconds. Like every figure here, it is of the moment.
  const capacity = consumers.some(hasRoom) ? 1 : 0;
  return {
    name: queue.name,
    vhost: queue.vhost.name,
    node,
    type: queue.cleanSession?.mailbox ? 'rabbit_mqtt_qos0_queue' : queue.type,
    state: queue.vhost.running ? 'running' : 'stopped',
    // RabbitMQ calls a clean session's queues durable, though they too end with their connection.
    durable: queue.durable || queue.cleanSession !== undefined,
    auto_delete: queue.autoDelete,
    exclusive: queue.owner !== undefined,
    internal: false,
    internal_owner: false,
    arguments: asked.wants('arguments') ? tableToJson(queue.arguments) : {},
    policy: queue.policy.name ?? null,
    operator_policy: queue.policy.operatorName ?? null,
    effective_policy_definition: queue.policy.definition,
    consumers: consumers.length,
    consumer_capacity: capacity,
    consumer_utilisation: capacity,
    exclusive_consumer_tag: consumers.find(({ exclusive }) => exclusive)?.tag ?? null,
    single_active_consumer_tag:
      (queue.settings.singleActiveConsumer ? consumers.find(({ active }) => active)?.tag : null) ?? null,
    messages_persistent: queue.readyStored + queue.unackedStored + (queue.retained?.count ?? 0),
    message_bytes: bytesIn(queue),
    message_bytes_ready: queue.readyBytes,
    message_bytes_unacknowledged: queue.unackedBytes,
    message_stats: asked.wants('message_stats')
      ? statistics.queueTraffic.rated(queue, asked.now, asked.messageRates)
      : {},
    ...statistics.queueDepth.rated(queue, asked.now, asked.lengths),
    ...(queue.owner && { owner_pid_details: peerOf(asClient(queue.owner)) }),
    ...fieldsOfType(queue, node),
  };
}

function firstTimestamp(entries: Iterable<Entry>, isWanted: (entry: Entry) => boolean): number[] {
  for (const entry of entries) {
    if (!isWanted(entry)) continue;
    const { timestamp } = entry.message.properties;
    return timestamp === undefined ? [] : [Number(timestamp)];
  }
  return [];
}

/** People measure a backlog's age by the earlier `timestamp` of the next message and the oldest unacked. */
function headTimestamp(queue: Queue): number | null {
  const clients = queue.unacked > 0 ? clientsIn(owningVhost(queue)) : [];
  const timestamps = clients
    .flatMap(({ sessions }) => [...sessions.values()])
    .flatMap((session) => firstTimestamp(session.deliveries.unacked, (entry) => entry.queue === queue))
    .concat(firstTimestamp(queue.browse(0), () => true));
  return timestamps.length > 0 ? timestamps.reduce((a, b) => Math.min(a, b)) : null;
}

/** What is added when one queue is asked for. */
export function queueDetails(queue: Queue, asked: Asked): Partial<ApiQueue> {
  const isTimed = queue.type === 'classic' && queue.vhost.running && asked.wants('head_message_timestamp');
  return {
    consumer_details: [...queue.consumers].map(consumerView),
    // RabbitMQ fills these two only when its `rates_mode` is `detailed`.
    incoming: [],
    deliveries: [],
    ...(isTimed && { head_message_timestamp: headTimestamp(queue) }),
  };
}
