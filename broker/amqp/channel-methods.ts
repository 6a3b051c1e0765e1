import { AmqpError, type Method } from '../protocol/index.ts';
import { basicMethods } from './basic-methods.ts';
import type { Channel } from './channel.ts';
import { Confirms } from './confirms.ts';
import { exchangeMethods } from './exchange-methods.ts';
import type { Handlers } from './handlers.ts';
import { queueMethods } from './queue-methods.ts';
import { Transaction } from './transaction.ts';

const wrongMode = (text: string): AmqpError => new AmqpError('PRECONDITION_FAILED', text, { rule: 'channel-mode' });

function transactionOf({ transaction }: Channel): Transaction {
  if (!transaction) throw wrongMode('channel is not transactional');
  return transaction;
}

const HANDLERS: Handlers = {
  ...exchangeMethods,
  ...queueMethods,
  ...basicMethods,

  'channel.open'() {
    throw new AmqpError('CHANNEL_ERROR', "second 'channel.open' seen");
  },

  'channel.close'(channel) {
    channel.connection.channelSet.close(channel, 'clean');
    channel.connection.output.method(channel.number, 'channel.close-ok');
  },

  'channel.flow'(channel, { active }) {
    if (!active) throw new AmqpError('NOT_IMPLEMENTED', 'active=false');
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

  'tx.commit'(channel) {
    const reply = (): void => channel.send('tx.commit-ok');
    if (transactionOf(channel).commit()) channel.replyAfter((done) => channel.vhost.messages.synced(done), reply);
    else reply();
  },

  'tx.rollback'(channel) {
    channel.deliveries.unacked.restore(transactionOf(channel).rollback());
    channel.send('tx.rollback-ok');
  },
};

/** Carries out any method but `basic.publish` on an open channel. */
export function handleMethod(channel: Channel, method: Method): void {
  const { deliveries } = channel;
  switch (method.name) {
    case 'basic.ack':
      return deliveries.settle(method.deliveryTag, method.multiple, 'ack');
    case 'basic.nack':
      return deliveries.settle(method.deliveryTag, method.multiple, method.requeue ? 'requeue' : 'reject');
    case 'basic.reject':
      return deliveries.settle(method.deliveryTag, false, method.requeue ? 'fail' : 'reject');
  }
  const handler = HANDLERS[method.name] as ((channel: Channel, method: Method) => void) | undefined;
  if (!handler) throw new AmqpError('COMMAND_INVALID', 'unimplemented method');
  channel.connection.input.spend(Infinity);
  channel.confirms?.seal();
  channel.vhost.observer.method?.(channel.connection, channel, method);
  handler(channel, method);
}
