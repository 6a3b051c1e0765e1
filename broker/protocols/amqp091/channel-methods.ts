import { Refusal } from '../../fields/index.ts';
import { basicMethods } from './basic-methods.ts';
import type { Channel } from './channel.ts';
import type { Method } from './codec/index.ts';
import { Confirms } from './confirms.ts';
import { exchangeMethods } from './exchange-methods.ts';
import type { Handlers } from './handlers.ts';
import { queueMethods } from './queue-methods.ts';
import { Transaction } from './transaction.ts';

const wrongMode = (text: string): Refusal => new Refusal('PRECONDITION_FAILED', text, { rule: 'channel-mode' });

function transactionOf({ transaction }: Channel): Transaction {
  if (!transaction) throw wrongMode('channel is not transactional');
  return transaction;
}

const HANDLERS: Handlers = {
  ...exchangeMethods,
  ...queueMethods,
  ...basicMethods,

  'channel.open'() {
    throw new Refusal('CHANNEL_ERROR', "second 'channel.open' seen", { rule: 'channel-reopened' });
  },

  'channel.close'(channel) {
    channel.connection.channelSet.close(channel, 'clean');
    channel.connection.output.method(channel.number, 'channel.close-ok');
  },

  'channel.flow'(channel, { active }) {
    if (!active) throw new Refusal('NOT_IMPLEMENTED', 'active=false', { rule: 'not-implemented' });
    channel.send('channel.flow-ok', { active });
  },

  'access.request'(channel) {
    channel.send('access.request-ok', { ticket: 1 });
  },

  'confirm.select'(channel, { noWait }) {
    if (channel.transaction) throw wrongMode('cannot switch from tx to confirm mode');
    channel.confirms ??= new Confirms(channel);
    if (!noWait) channel.send('confirm.select-ok');
  },

  'tx.select'(channel) {
    if (channel.confirms) throw wrongMode('cannot switch from confirm to tx mode');
    channel.transaction ??= new Transaction(channel);
    channel.send('tx.select-ok');
  },

  'tx.commit'(channel, method) {
    const transaction = transactionOf(channel);
    const fail = (error: unknown): void => channel.connection.fail(error, channel, method);
    channel.replyAfter(
      (done) => transaction.commit(done, fail),
      () => channel.send('tx.commit-ok'),
    );
  },

  'tx.rollback'(channel) {
    channel.deliveries.unacked.restore(transactionOf(channel).rollback());
    channel.send('tx.rollback-ok');
  },
};

/** Whether a method must wait for its queue to finish taking back, or expiring, a great many messages. */
function mustWait({ vhost, lastQueueName }: Channel, method: Method): boolean {
  if (!('queue' in method)) return false;
  return vhost.queues.get(method.queue || lastQueueName)?.isCatchingUp(method.name === 'basic.get') === true;
}

function carryOut(channel: Channel, method: Method): boolean {
  if (mustWait(channel, method)) return false;
  const handler = HANDLERS[method.name] as ((channel: Channel, method: Method) => void) | undefined;
  if (!handler) throw new Refusal('COMMAND_INVALID', 'unimplemented method', { rule: 'unexpected-method' });
  channel.connection.input.spend(Infinity);
  channel.confirms?.seal();
  channel.connection.broker.observer.method?.(channel.connection, channel, method);
  handler(channel, method);
  return true;
}

/** Carries out any method but `basic.publish` on an open channel. Returns false if it must wait. */
export function handleMethod(channel: Channel, method: Method): boolean {
  const { deliveries } = channel;
  if (method.name === 'basic.ack') deliveries.settle(method.deliveryTag, method.multiple, 'ack');
  else if (method.name === 'basic.nack')
    deliveries.settle(method.deliveryTag, method.multiple, method.requeue ? 'requeue' : 'reject');
  else if (method.name === 'basic.reject')
    deliveries.settle(method.deliveryTag, false, method.requeue ? 'fail' : 'reject');
  else return carryOut(channel, method);
  return true;
}
