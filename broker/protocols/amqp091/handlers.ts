import { type BindingDeclaration, REPLY_TO } from '../../core/index.ts';
import { Refusal } from '../../fields/index.ts';
import type { Channel } from './channel.ts';
import type { Fields, Method, MethodName } from './codec/index.ts';

type Handlers = { [N in MethodName]?: (channel: Channel, method: Method<N>) => void };

const notImplemented = (text: string): Refusal => new Refusal('NOT_IMPLEMENTED', text, { rule: 'not-implemented' });

/** Returns what sends the answer to a method, unless the client asked for none. */
function answer<N extends MethodName>(
  channel: Channel,
  method: Method,
  name: N,
): ((fields?: Partial<Fields<N>>) => void) | undefined {
  return 'noWait' in method && method.noWait ? undefined : (fields) => channel.send(name, fields);
}

function exchangeBinding(method: Method<'exchange.bind' | 'exchange.unbind'>): BindingDeclaration {
  const { source, destination, routingKey } = method;
  return { source, destinationKind: 'exchange', destination, key: routingKey, arguments: method.arguments };
}

/** With no queue and no key, both are the name of the last queue declared. */
function queueBinding(channel: Channel, method: Method<'queue.bind' | 'queue.unbind'>): BindingDeclaration {
  const destination = channel.queueName(method.queue);
  const key = method.queue === '' && method.routingKey === '' ? destination : method.routingKey;
  return { source: method.exchange, destinationKind: 'queue', destination, key, arguments: method.arguments };
}

function recover(channel: Channel, { name, requeue }: Method<'basic.recover' | 'basic.recover-async'>): void {
  if (!requeue) throw notImplemented('requeue=false');
  // The answer goes first, because a client may drop the deliveries that reach it before that.
  channel.session.deliveries.recover(name === 'basic.recover' ? () => channel.send('basic.recover-ok') : undefined);
}

const HANDLERS: Handlers = {
  'channel.open'() {
    throw new Refusal('CHANNEL_ERROR', "second 'channel.open' seen", { rule: 'channel-reopened' });
  },
  'channel.close'(channel) {
    channel.session.close('clean');
    channel.send('channel.close-ok');
  },
  'channel.flow'(channel, { active }) {
    if (!active) throw notImplemented('active=false');
    channel.send('channel.flow-ok', { active });
  },
  'access.request': (channel) => channel.send('access.request-ok', { ticket: 1 }),

  'exchange.declare': (channel, method) =>
    channel.session.declarations.declareExchange(method, answer(channel, method, 'exchange.declare-ok')),
  'exchange.delete': (channel, method) =>
    channel.session.declarations.deleteExchange(method, answer(channel, method, 'exchange.delete-ok')),
  'exchange.bind': (channel, method) =>
    channel.session.declarations.bind(exchangeBinding(method), answer(channel, method, 'exchange.bind-ok')),
  'exchange.unbind': (channel, method) =>
    channel.session.declarations.unbind(exchangeBinding(method), answer(channel, method, 'exchange.unbind-ok')),

  'queue.declare'(channel, method) {
    const asked = method.passive ? { ...method, queue: channel.queueName(method.queue) } : method;
    const name = channel.session.declarations.declareQueue(asked, answer(channel, method, 'queue.declare-ok'));
    if (!asked.queue.startsWith(REPLY_TO)) channel.lastQueueName = name;
  },
  'queue.bind': (channel, method) =>
    channel.session.declarations.bind(queueBinding(channel, method), answer(channel, method, 'queue.bind-ok')),
  'queue.unbind': (channel, method) =>
    channel.session.declarations.unbind(queueBinding(channel, method), answer(channel, method, 'queue.unbind-ok')),
  'queue.purge': (channel, method) =>
    channel.session.declarations.purge(channel.queueName(method.queue), answer(channel, method, 'queue.purge-ok')),
  'queue.delete'(channel, method) {
    const asked = { ...method, queue: channel.queueName(method.queue) };
    channel.session.declarations.deleteQueue(asked, answer(channel, method, 'queue.delete-ok'));
  },

  'basic.qos'(channel, { prefetchSize, prefetchCount, global }) {
    if (prefetchSize !== 0) throw notImplemented(`prefetch_size!=0 (${prefetchSize})`);
    channel.session.subscriptions.setPrefetch(prefetchCount, global, () => channel.send('basic.qos-ok'));
  },
  'basic.consume'(channel, method) {
    const asked = { tag: method.consumerTag, ...method, queue: channel.queueName(method.queue) };
    const send = answer(channel, method, 'basic.consume-ok');
    channel.session.subscriptions.subscribe(asked, ({ tag }) => send?.({ consumerTag: tag }));
  },
  'basic.cancel'(channel, method) {
    const send = answer(channel, method, 'basic.cancel-ok');
    channel.session.subscriptions.cancel(method.consumerTag, send && (() => send(method)));
  },
  'basic.cancel-ok': ({ session }, { consumerTag }) => session.subscriptions.cancel(consumerTag),
  'basic.get'(channel, { queue, noAck }) {
    if (!channel.session.subscriptions.get(channel.queueName(queue), noAck)) channel.send('basic.get-empty');
  },
  'basic.recover': recover,
  'basic.recover-async': recover,

  'confirm.select'(channel, { noWait }) {
    channel.session.publishing.enableConfirms();
    if (!noWait) channel.send('confirm.select-ok');
  },
  'tx.select'(channel) {
    channel.session.publishing.begin();
    channel.send('tx.select-ok');
  },
  'tx.commit': (channel) => channel.session.publishing.commit(() => channel.send('tx.commit-ok')),
  'tx.rollback'(channel) {
    channel.session.publishing.rollback();
    channel.send('tx.rollback-ok');
  },
};

function request(channel: Channel, method: Method): boolean {
  const { session, lastQueueName } = channel;
  if ('queue' in method && session.mustWaitFor(method.queue || lastQueueName, method.name === 'basic.get'))
    return false;
  const handler = HANDLERS[method.name] as ((channel: Channel, method: Method) => void) | undefined;
  if (!handler) throw new Refusal('COMMAND_INVALID', 'unimplemented method', { rule: 'unexpected-method' });
  handler(channel, (channel.lastMethod = method));
  return true;
}

/** Passes any method but `basic.publish` to the channel's session. Returns false if it must wait. */
export function handleMethod(channel: Channel, method: Method): boolean {
  const { deliveries } = channel.session;
  if (method.name === 'basic.ack') deliveries.settle(method.deliveryTag, method.multiple, 'ack');
  else if (method.name === 'basic.nack')
    deliveries.settle(method.deliveryTag, method.multiple, method.requeue ? 'requeue' : 'reject');
  else if (method.name === 'basic.reject')
    deliveries.settle(method.deliveryTag, false, method.requeue ? 'fail' : 'reject');
  else return request(channel, method);
  return true;
}
