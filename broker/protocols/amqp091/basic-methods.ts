import {
  checkRoomForConsumer,
  describe,
  generateName,
  isReplyAddress,
  type Queue,
  readableQueue,
  REPLY_TO,
} from '../../core/index.ts';
import { Refusal } from '../../fields/index.ts';
import type { Method } from './codec/index.ts';
import type { Channel } from './channel.ts';
import type { Handlers } from './handlers.ts';

function openReplyQueue(channel: Channel, { noAck }: Method<'basic.consume'>): Queue {
  const problem = noAck ? channel.replyQueue && 'reply consumer already set' : 'reply consumer cannot acknowledge';
  if (problem) throw new Refusal('PRECONDITION_FAILED', problem, { rule: 'reply-to' });
  return (channel.replyQueue = channel.vhost.topology.addReplyQueue(channel.publisher.actor));
}

/** A reply address is no queue for anyone but its caller. */
function checkNotReplyAddress({ vhost }: Channel, { name, queue }: Method<'basic.consume' | 'basic.get'>): void {
  if (!isReplyAddress(queue)) return;
  const what = describe({ kind: 'queue', name: queue, vhost });
  const facts = { rule: 'reply-to', kind: 'queue', name: queue } as const;
  throw name === 'basic.get'
    ? new Refusal('NOT_IMPLEMENTED', `basic.get not supported by volatile ${what}`, facts)
    : new Refusal('PRECONDITION_FAILED', `only creator channel may consume from ${what}`, facts);
}

function cancel(channel: Channel, { consumerTag }: Method<'basic.cancel' | 'basic.cancel-ok'>): void {
  const consumer = channel.consumers.get(consumerTag);
  if (!consumer) return;
  channel.forget(consumer);
  consumer.queue.unsubscribe(consumer, 'cancel');
}

function recover(channel: Channel, { requeue }: Method<'basic.recover' | 'basic.recover-async'>): void {
  if (!requeue) throw new Refusal('NOT_IMPLEMENTED', 'requeue=false', { rule: 'not-implemented' });
  channel.deliveries.conclude(channel.deliveries.unacked.take(0, true), 'requeue');
}

/** All of the basic class but publishing, which has frames of its own, and settling, which is in `channel-methods`. */
export const basicMethods: Handlers = {
  'basic.qos'(channel, { prefetchSize, prefetchCount, global }) {
    if (prefetchSize !== 0)
      throw new Refusal('NOT_IMPLEMENTED', `prefetch_size!=0 (${prefetchSize})`, { rule: 'not-implemented' });
    // As in RabbitMQ, a per-consumer prefetch lifts the channel's.
    channel.deliveries.globalPrefetch = global ? prefetchCount : 0;
    if (!global) channel.prefetch = prefetchCount;
    channel.send('basic.qos-ok');
    channel.deliveries.wakeHeld();
  },

  'basic.consume'(channel, method) {
    const tag = method.consumerTag || generateName('amq.ctag-');
    if (channel.consumers.has(tag)) {
      throw new Refusal('NOT_ALLOWED', `attempt to reuse consumer tag '${tag}'`, {
        rule: 'consumer-tag',
        value: tag,
      });
    }
    checkRoomForConsumer(channel.vhost.broker, channel.consumers.size);
    checkNotReplyAddress(channel, method);
    const replies = method.queue === REPLY_TO;
    const queue = replies
      ? openReplyQueue(channel, method)
      : readableQueue(channel.vhost, channel.publisher.actor, channel.queueName(method.queue));
    const { noAck, exclusive } = method;
    // A stream needs a prefetch of its own, and RabbitMQ 4.3 takes the channel's for one.
    const prefetch = channel.prefetch || (queue.type === 'stream' ? channel.globalPrefetch : 0);
    const args = replies ? queue.arguments : method.arguments;
    channel.consumers.set(tag, queue.subscribe(channel, { tag, noAck, exclusive, prefetch, arguments: args }));
    if (!method.noWait) channel.send('basic.consume-ok', { consumerTag: tag });
    queue.dispatch();
  },

  'basic.cancel'(channel, method) {
    const queue = channel.consumers.get(method.consumerTag)?.queue;
    cancel(channel, method);
    channel.replyToChange(method, queue?.deleted === true && queue.durable, 'basic.cancel-ok', method);
  },

  'basic.cancel-ok': cancel,

  'basic.get'(channel, method) {
    checkNotReplyAddress(channel, method);
    const { queue, noAck } = method;
    const entry = readableQueue(channel.vhost, channel.publisher.actor, channel.queueName(queue)).get(noAck, channel);
    if (entry) return;
    channel.counts.getEmpty++;
    channel.send('basic.get-empty');
  },

  'basic.recover-async': recover,

  'basic.recover'(channel, method) {
    // Sent first: a client may drop the deliveries that reach it before the reply.
    if (method.requeue) channel.send('basic.recover-ok');
    recover(channel, method);
  },
};
