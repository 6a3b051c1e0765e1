import type { ApiQueue } from '../../contract/index.ts';
import {
  type Broker,
  cleanName,
  declareQueue,
  deleteQueue,
  owningVhost,
  purgeQueue,
  type Queue,
} from '../../core/index.ts';
import { tableFromJson } from '../../fields/index.ts';
import { actorOf, param, vhostOf, vhostsOf } from '../access.ts';
import { consumerName, consumerView } from '../clients/client-views.ts';
import { found } from '../replies/errors.ts';
import { byName } from '../replies/order.ts';
import { type Asked, nameOf, replyDone, replyList, replyOne } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';
import { queueDetails, queueView } from './queue-view.ts';

export function queueOf(c: Call, broker: Broker): Queue {
  return found(vhostOf(c, broker).queues.get(param(c, 'queue')));
}

export function addQueueRoutes(routes: Routes, { broker, statistics }: Services): void {
  const view = (queue: Queue, asked: Asked): ApiQueue => queueView(queue, asked, statistics);

  routes.on(['GET /queues', 'GET /queues/detailed', 'GET /queues/:vhost'], (c) => {
    const queues = vhostsOf(c, broker).flatMap((vhost) => byName(vhost.queues.values()));
    return replyList(c, queues, view, nameOf);
  });

  routes.on('GET /queues/:vhost/:queue', (c) =>
    replyOne(c, queueOf(c, broker), (queue, asked) => ({ ...view(queue, asked), ...queueDetails(queue, asked) })),
  );

  routes.on('GET /queues/:vhost/:queue/consumers', (c) =>
    replyList(c, [...queueOf(c, broker).consumers], consumerView, consumerName),
  );

  routes.on('PUT /queues/:vhost/:queue', (c, { body }) => {
    const { durable, auto_delete: autoDelete, arguments: args } = body;
    const vhost = vhostOf(c, broker);
    const name = found(cleanName(param(c, 'queue')) || undefined);
    const isNew = !vhost.queues.has(name);
    declareQueue(vhost, actorOf(c), { name, durable, autoDelete, exclusive: false, arguments: tableFromJson(args) });
    return replyDone(c, broker, isNew);
  });

  routes.on('DELETE /queues/:vhost/:queue', (c) => {
    const queue = queueOf(c, broker);
    deleteQueue(owningVhost(queue), actorOf(c), queue.name, {
      ifEmpty: c.req.query('if-empty') === 'true',
      ifUnused: c.req.query('if-unused') === 'true',
    });
    return replyDone(c, broker);
  });

  routes.on('DELETE /queues/:vhost/:queue/contents', async (c) => {
    const queue = queueOf(c, broker);
    await purgeQueue(owningVhost(queue), actorOf(c), queue.name);
  });
}
