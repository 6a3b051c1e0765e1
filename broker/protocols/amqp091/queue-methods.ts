import {
  bind,
  type BindingDeclaration,
  declareQueue,
  deleteQueue,
  inspectQueue,
  isReplyAddress,
  notFound,
  purgeQueue,
  type Queue,
  REPLY_TO,
  unbind,
} from '../../core/index.ts';
import type { Method } from './codec/index.ts';
import type { Channel } from './channel.ts';
import type { Handlers } from './handlers.ts';

/** With no queue and no key, both are the name of the last queue declared. */
function bindingOf(channel: Channel, method: Method<'queue.bind' | 'queue.unbind'>): BindingDeclaration {
  const destination = channel.queueName(method.queue);
  const key = method.queue === '' && method.routingKey === '' ? destination : method.routingKey;
  return { source: method.exchange, destinationKind: 'queue', destination, key, arguments: method.arguments };
}

/** Clients declare the reply-to address to learn whether it is supported, or whether a caller is still there. */
function probeReplyQueue(channel: Channel, method: Method<'queue.declare'>): void {
  const { vhost } = channel;
  const { queue } = method;
  if (queue !== REPLY_TO && !vhost.replyQueues.has(queue)) throw notFound({ kind: 'queue', name: queue, vhost });
  channel.replyToChange(method, false, 'queue.declare-ok', { queue, consumerCount: 1 });
}

/** RabbitMQ counts none of a stream's consumers here, nor those that stand by on a quorum queue. */
function consumerCountOf({ type, consumers, settings }: Queue): number {
  if (type === 'stream') return 0;
  return type === 'quorum' && settings.singleActiveConsumer ? Math.min(1, consumers.size) : consumers.size;
}

export const queueMethods: Handlers = {
  'queue.declare'(channel, method): void {
    if (method.queue.startsWith(REPLY_TO)) return probeReplyQueue(channel, method);
    const { vhost, publisher } = channel;
    const { queue: name, durable, exclusive, autoDelete, passive } = method;
    const queue = passive
      ? inspectQueue(vhost, publisher.actor, channel.queueName(name))
      : declareQueue(vhost, publisher.actor, { name, durable, exclusive, autoDelete, arguments: method.arguments });
    channel.lastQueueName = queue.name;
    const figures = { queue: queue.name, messageCount: queue.ready, consumerCount: consumerCountOf(queue) };
    channel.replyToChange(method, !passive && vhost.definitions.isUnsynced(queue), 'queue.declare-ok', figures);
  },

  'queue.bind'(channel, method) {
    const binding = bind(channel.vhost, channel.publisher.actor, bindingOf(channel, method));
    channel.replyToChange(method, channel.vhost.definitions.isUnsynced(binding), 'queue.bind-ok');
  },

  'queue.unbind'(channel, method) {
    unbind(channel.vhost, channel.publisher.actor, bindingOf(channel, method));
    channel.replyToChange(method, true, 'queue.unbind-ok');
  },

  'queue.purge'(channel, method): void {
    if (isReplyAddress(method.queue)) return channel.replyToChange(method, false, 'queue.purge-ok');
    const purged = purgeQueue(channel.vhost, channel.publisher.actor, channel.queueName(method.queue));
    let messageCount = 0;
    const wait = (done: () => void): void => {
      purged.then(
        (count) => {
          messageCount = count;
          done();
        },
        (error: unknown) => channel.connection.fail(error, channel, method),
      );
    };
    channel.replyAfter(wait, () => channel.replyToChange(method, false, 'queue.purge-ok', { messageCount }));
  },

  'queue.delete'(channel, method) {
    const messageCount = deleteQueue(channel.vhost, channel.publisher.actor, channel.queueName(method.queue), method);
    channel.replyToChange(method, true, 'queue.delete-ok', { messageCount });
  },
};
