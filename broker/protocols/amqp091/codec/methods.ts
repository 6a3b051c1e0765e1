import type { Table } from '../../../fields/index.ts';

export interface FieldValues {
  bit: boolean;
  octet: number;
  short: number;
  long: number;
  longlong: number;
  /** A name must be UTF-8. */
  name: string;
  /** A label may be any bytes, and is read as well as it can be. */
  label: string;
  longstr: Buffer;
  table: Table;
}

type Layout = Record<string, keyof FieldValues>;

const CLOSE = { replyCode: 'short', replyText: 'label', classId: 'short', methodId: 'short' } as const;
const TUNE = { channelMax: 'short', frameMax: 'long', heartbeat: 'short' } as const;
const ADDRESS = { exchange: 'label', routingKey: 'label' } as const;
const QUEUE = { ticket: 'short', queue: 'name' } as const;
const TAIL = { noWait: 'bit', arguments: 'table' } as const;
const EXCHANGE_BINDING = { ticket: 'short', destination: 'name', source: 'name', routingKey: 'name', ...TAIL } as const;
const QUEUE_BINDING = { ...QUEUE, exchange: 'name', routingKey: 'name' } as const;

/** Every method of AMQP 0-9-1 with RabbitMQ's extensions: class id, method id, and fields in wire order. */
export const METHODS = {
  'connection.start': [
    10,
    10,
    {
      versionMajor: 'octet',
      versionMinor: 'octet',
      serverProperties: 'table',
      mechanisms: 'longstr',
      locales: 'longstr',
    },
  ],
  'connection.start-ok': [
    10,
    11,
    { clientProperties: 'table', mechanism: 'name', response: 'longstr', locale: 'name' },
  ],
  'connection.secure': [10, 20, { challenge: 'longstr' }],
  'connection.secure-ok': [10, 21, { response: 'longstr' }],
  'connection.tune': [10, 30, TUNE],
  'connection.tune-ok': [10, 31, TUNE],
  'connection.open': [10, 40, { virtualHost: 'name', capabilities: 'label', insist: 'bit' }],
  'connection.open-ok': [10, 41, { knownHosts: 'label' }],
  'connection.close': [10, 50, CLOSE],
  'connection.close-ok': [10, 51, {}],
  'connection.blocked': [10, 60, { reason: 'label' }],
  'connection.unblocked': [10, 61, {}],
  'connection.update-secret': [10, 70, { newSecret: 'longstr', reason: 'label' }],
  'connection.update-secret-ok': [10, 71, {}],
  'channel.open': [20, 10, { outOfBand: 'label' }],
  'channel.open-ok': [20, 11, { channelId: 'longstr' }],
  'channel.flow': [20, 20, { active: 'bit' }],
  'channel.flow-ok': [20, 21, { active: 'bit' }],
  'channel.close': [20, 40, CLOSE],
  'channel.close-ok': [20, 41, {}],
  'access.request': [
    30,
    10,
    { realm: 'label', exclusive: 'bit', passive: 'bit', active: 'bit', write: 'bit', read: 'bit' },
  ],
  'access.request-ok': [30, 11, { ticket: 'short' }],
  'exchange.declare': [
    40,
    10,
    {
      ticket: 'short',
      exchange: 'name',
      type: 'name',
      passive: 'bit',
      durable: 'bit',
      autoDelete: 'bit',
      internal: 'bit',
      ...TAIL,
    },
  ],
  'exchange.declare-ok': [40, 11, {}],
  'exchange.delete': [40, 20, { ticket: 'short', exchange: 'name', ifUnused: 'bit', noWait: 'bit' }],
  'exchange.delete-ok': [40, 21, {}],
  'exchange.bind': [40, 30, EXCHANGE_BINDING],
  'exchange.bind-ok': [40, 31, {}],
  'exchange.unbind': [40, 40, EXCHANGE_BINDING],
  'exchange.unbind-ok': [40, 51, {}],
  'queue.declare': [50, 10, { ...QUEUE, passive: 'bit', durable: 'bit', exclusive: 'bit', autoDelete: 'bit', ...TAIL }],
  'queue.declare-ok': [50, 11, { queue: 'name', messageCount: 'long', consumerCount: 'long' }],
  'queue.bind': [50, 20, { ...QUEUE_BINDING, ...TAIL }],
  'queue.bind-ok': [50, 21, {}],
  'queue.purge': [50, 30, { ...QUEUE, noWait: 'bit' }],
  'queue.purge-ok': [50, 31, { messageCount: 'long' }],
  'queue.delete': [50, 40, { ...QUEUE, ifUnused: 'bit', ifEmpty: 'bit', noWait: 'bit' }],
  'queue.delete-ok': [50, 41, { messageCount: 'long' }],
  'queue.unbind': [50, 50, { ...QUEUE_BINDING, arguments: 'table' }],
  'queue.unbind-ok': [50, 51, {}],
  'basic.qos': [60, 10, { prefetchSize: 'long', prefetchCount: 'short', global: 'bit' }],
  'basic.qos-ok': [60, 11, {}],
  'basic.consume': [60, 20, { ...QUEUE, consumerTag: 'name', noLocal: 'bit', noAck: 'bit', exclusive: 'bit', ...TAIL }],
  'basic.consume-ok': [60, 21, { consumerTag: 'name' }],
  'basic.cancel': [60, 30, { consumerTag: 'name', noWait: 'bit' }],
  'basic.cancel-ok': [60, 31, { consumerTag: 'name' }],
  'basic.publish': [60, 40, { ticket: 'short', ...ADDRESS, mandatory: 'bit', immediate: 'bit' }],
  'basic.return': [60, 50, { replyCode: 'short', replyText: 'label', ...ADDRESS }],
  'basic.deliver': [60, 60, { consumerTag: 'name', deliveryTag: 'longlong', redelivered: 'bit', ...ADDRESS }],
  'basic.get': [60, 70, { ...QUEUE, noAck: 'bit' }],
  'basic.get-ok': [60, 71, { deliveryTag: 'longlong', redelivered: 'bit', ...ADDRESS, messageCount: 'long' }],
  'basic.get-empty': [60, 72, { clusterId: 'label' }],
  'basic.ack': [60, 80, { deliveryTag: 'longlong', multiple: 'bit' }],
  'basic.reject': [60, 90, { deliveryTag: 'longlong', requeue: 'bit' }],
  'basic.recover-async': [60, 100, { requeue: 'bit' }],
  'basic.recover': [60, 110, { requeue: 'bit' }],
  'basic.recover-ok': [60, 111, {}],
  'basic.nack': [60, 120, { deliveryTag: 'longlong', multiple: 'bit', requeue: 'bit' }],
  'confirm.select': [85, 10, { noWait: 'bit' }],
  'confirm.select-ok': [85, 11, {}],
  'tx.select': [90, 10, {}],
  'tx.select-ok': [90, 11, {}],
  'tx.commit': [90, 20, {}],
  'tx.commit-ok': [90, 21, {}],
  'tx.rollback': [90, 30, {}],
  'tx.rollback-ok': [90, 31, {}],
} as const satisfies Record<string, readonly [number, number, Layout]>;

export type MethodName = keyof typeof METHODS;

type Values<L> = { -readonly [F in keyof L]: L[F] extends keyof FieldValues ? FieldValues[L[F]] : never };

export type Fields<N extends MethodName> = Values<(typeof METHODS)[N][2]>;

export type Method<N extends MethodName = MethodName> = { [M in N]: { name: M } & Fields<M> }[N];

/** The class id and the method id, as the four bytes that open a method frame. */
export function methodId(name: MethodName): number {
  const [classId, id] = METHODS[name];
  return (classId << 16) | id;
}
