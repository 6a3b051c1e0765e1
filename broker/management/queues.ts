import { type ApiQueue, parseBody, queueRequestSchema } from '../contract/index.ts';
import { type Broker, cleanName, declareQueue, deleteQueue, purgeQueue, type Queue } from '../core/index.ts';
import { tableFromJson, tableToJson } from '../protocol/index.ts';
import { actorOf, param, vhostOf, vhostsOf } from './access.ts';
import { consumerName, consumerView, peerOf } from './client-views.ts';
import { found } from './errors.ts';
import { byName } from './order.ts';
import { type Asked, nameOf, replyDone, replyList, replyOne } from './reply.ts';
import type { Call, Routes, Services } from './services.ts';

export function queueOf(c: Call, broker: Broker): Queue {
  return found(vhostOf(c, broker).queues.get(param(c, 'queue')));
}

export function addQueueRoutes(routes: Routes, { broker, statistics }: Services): void {
  const node = broker.settings.nodeName;

  function view(queue: Queue, asked: Asked): ApiQueue {
    const consumers = [...queue.consumers];
    return {
      name: queue.name,
      vhost: queue.vhost.name,
      node,
      type: queue.type,
      state: queue.vhost.running ? 'running' : 'stopped',
      durable: queue.durable,
      auto_delete: queue.autoDelete,
      exclusive: queue.owner !== undefined,
      arguments: asked.wants('arguments') ? tableToJson(queue.arguments) : {},
      policy: queue.policy.name ?? null,
      operator_policy: queue.policy.operatorName ?? null,
      effective_policy_definition: queue.policy.definition,
      consumers: consumers.length,
      exclusive_consumer_tag: consumers.find(({ exclusive }) => exclusive)?.tag ?? null,
      single_active_consumer_tag:
        (queue.settings.singleActiveConsumer ? consumers.find(({ active }) => active)?.tag : null) ?? null,
      messages_persistent: queue.readyStored + queue.unackedStored,
      message_bytes: queue.readyBytes + queue.unackedBytes,
      message_bytes_ready: queue.readyBytes,
      message_bytes_unacknowledged: queue.unackedBytes,
      message_stats: asked.wants('message_stats')
        ? statistics.queueTraffic.rated(queue, asked.now, asked.messageRates)
        : {},
      ...statistics.queueDepth.rated(queue, asked.now, asked.lengths),
      ...(queue.owner && { owner_pid_details: peerOf(queue.owner) }),
      ...(queue.type !== 'classic' && { leader: node, members: [node], online: [node] }),
    };
  }

  routes.on('GET', ['/queues', '/queues/detailed', '/queues/:vhost'], (c) => {
    const queues = vhostsOf(c, broker).flatMap((vhost) => byName(vhost.queues.values()));
    return replyList(c, queues, view, nameOf);
  });

  routes.get('/queues/:vhost/:queue', (c) =>
    replyOne(c, queueOf(c, broker), (queue, asked) => ({
      ...view(queue, asked),
      consumer_details: [...queue.consumers].map(consumerView),
    })),
  );

  routes.get('/queues/:vhost/:queue/consumers', (c) =>
    replyList(c, [...queueOf(c, broker).consumers], consumerView, consumerName),
  );

  routes.put('/queues/:vhost/:queue', async (c) => {
    const { durable, auto_delete: autoDelete, arguments: args } = await parseBody(c.req, queueRequestSchema);
    const vhost = vhostOf(c, broker);
    const name = found(cleanName(param(c, 'queue')) || undefined);
    const isNew = !vhost.queues.has(name);
    declareQueue(vhost, actorOf(c), { name, durable, autoDelete, exclusive: false, arguments: tableFromJson(args) });
    return replyDone(c, broker, isNew);
  });

  routes.delete('/queues/:vhost/:queue', (c) => {
    const { vhost, name } = queueOf(c, broker);
    deleteQueue(vhost, actorOf(c), name, {
      ifEmpty: c.req.query('if-empty') === 'true',
      ifUnused: c.req.query('if-unused') === 'true',
    });
    return replyDone(c, broker);
  });

  routes.delete('/queues/:vhost/:queue/contents', async (c) => {
    const { vhost, name } = queueOf(c, broker);
    await purgeQueue(vhost, actorOf(c), name);
    return c.body(null, 204);
  });
}
