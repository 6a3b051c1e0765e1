import {
  checkAnyAccess,
  consumerCountOf,
  describe,
  type Queue,
  readableQueue,
  type Session,
} from '../../../core/index.ts';
import { array, boolean, map, string, uint, ulong, type Value } from '../../../fields/amqp10/index.ts';
import { EMPTY_TABLE } from '../../../fields/index.ts';
import { pairsOf } from '../tables.ts';
import { BadRequest, type Call, checkNoLineBreak, checkNotReserved, mapOf, nameIn, readBody } from './request.ts';

/** No exclusive queue is durable, but RabbitMQ reports one as it was declared here. */
const declaredDurable = new WeakSet<Queue>();

function queueBody({ vhost }: Session, queue: Queue): Value {
  const node = string(vhost.broker.settings.nodeName);
  return mapOf({
    leader: node,
    message_count: ulong(queue.ready),
    consumer_count: uint(consumerCountOf(queue)),
    name: string(queue.name),
    vhost: string(vhost.name),
    durable: boolean(queue.durable || declaredDurable.has(queue)),
    auto_delete: boolean(queue.autoDelete),
    exclusive: boolean(queue.owner !== undefined),
    type: string(queue.type),
    arguments: map(pairsOf(queue.arguments)),
    replicas: array('string', [node]),
  });
}

const counted =
  (respond: Call['respond']) =>
  ({ messageCount }: { messageCount: number }): void =>
    respond(200, mapOf({ message_count: ulong(messageCount) }));

export const queueRequests = {
  /** Unlike a passive declare, it may look at another connection's exclusive queue, and a miss is no mistake. */
  'GET /queues/*'({ session, segment, respond }: Call): void {
    const { vhost, publisher } = session;
    const resource = { kind: 'queue', name: nameIn(segment), vhost } as const;
    checkAnyAccess(publisher.requester, resource);
    const queue = vhost.queues.get(resource.name) ?? vhost.replyQueues.get(resource.name);
    if (queue) respond(200, queueBody(session, queue));
    else respond(404, string(`${describe(resource)} not found`));
  },

  'PUT /queues/*'({ session, segment, body, respond }: Call): void {
    const { vhost } = session;
    const defaults = { durable: true, exclusive: false, auto_delete: false, arguments: EMPTY_TABLE };
    const { auto_delete: autoDelete, ...asked } = readBody(body, 'queue property', defaults);
    const name = nameIn(segment);
    if (name === '') throw new BadRequest('declare queue with empty name not allowed');
    checkNoLineBreak(name);
    checkNotReserved({ kind: 'queue', name, vhost });
    const status = vhost.queues.has(name) ? 200 : 201;
    session.declarations.declareQueue({ queue: name, passive: false, autoDelete, ...asked }, () => {
      // The queue may have been deleted again by the time that its declaration is on disk.
      const queue = vhost.queues.get(name);
      if (queue?.owner && asked.durable && status === 201) declaredDurable.add(queue);
      if (queue) respond(status, queueBody(session, queue));
      else respond(404, string(`${describe({ kind: 'queue', name, vhost })} not found`));
    });
  },

  'DELETE /queues/*'({ session, segment, respond }: Call): void {
    const queue = nameIn(segment);
    checkNoLineBreak(queue);
    session.declarations.deleteQueue({ queue, ifUnused: false, ifEmpty: false }, counted(respond));
  },

  'DELETE /queues/*/messages'({ session, segment, respond }: Call): void {
    const queue = readableQueue(session.vhost, session.publisher.requester, nameIn(segment));
    const facts = { rule: 'unsupported-by-type', kind: 'queue', name: queue.name } as const;
    if (queue.type === 'stream') throw new BadRequest(`purge not supported by ${describe(queue)}`, 400, facts);
    session.declarations.purge(queue.name, counted(respond));
  },
};
