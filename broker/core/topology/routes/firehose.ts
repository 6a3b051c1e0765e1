import { type Field, PROPERTY_LIST, type Table, textField } from '../../../fields/index.ts';
import { TRACE_EXCHANGE } from '../../access/names.ts';
import { withDeliveryHeaders } from '../../message/delivery-headers.ts';
import { extraKeys, Message } from '../../message/message.ts';
import type { Requester } from '../../queue/client-refs.ts';
import type { Entry } from '../../queue/entry.ts';
import type { Queue } from '../../queue/queue.ts';
import type { Namespace } from '../namespace.ts';
import { findRoute, follow, type Route } from './route.ts';

const intField = (value: number | bigint): Field =>
  value < 2 ** 31 ? { type: 'I', value: Number(value) } : { type: value < 2 ** 63 ? 'l' : 'T', value: BigInt(value) };
const listField = (texts: string[]): Field => ({ type: 'A', value: texts.map(textField) });

function propertiesField(message: Message): Field {
  const { properties } = withDeliveryHeaders(message);
  const table = new Map<string, Field>();
  for (const { name, apiName } of PROPERTY_LIST) {
    const value = properties[name];
    if (value === undefined) continue;
    if (typeof value === 'number' || typeof value === 'bigint') table.set(apiName, intField(value));
    else table.set(apiName, name === 'headers' ? { type: 'F', value: value as Table } : textField(value as string));
  }
  return { type: 'F', value: table };
}

/** Copies a message to `amq.rabbitmq.trace`, with RabbitMQ's headers. */
function trace(
  vhost: Namespace,
  key: string,
  message: Message,
  requester: Requester | undefined,
  detail: [string, Field],
): void {
  const exchange = vhost.exchanges.get(TRACE_EXCHANGE);
  if (!exchange?.bindings.size || message.exchange === TRACE_EXCHANGE) return;
  const headers = new Map<string, Field>([
    ['exchange_name', textField(message.exchange)],
    ['routing_keys', listField([message.routingKey, ...extraKeys(message, ['CC'])])],
    ['properties', propertiesField(message)],
    ['node', textField(vhost.broker.settings.nodeName)],
    ['vhost', textField(vhost.name)],
    ['connection', textField(requester?.client?.name ?? 'HTTP API')],
    ['channel', intField(requester?.session?.number ?? 0)],
    ['user', textField(requester?.user?.name ?? '')],
    detail,
  ]);
  const copy = Message.compose(TRACE_EXCHANGE, Buffer.from(key).subarray(0, 255), { headers }, message.body);
  follow(findRoute(exchange, key, copy), copy);
}

export function tracePublish(requester: Requester, message: Message, { exchange, queues }: Route): void {
  const routed = listField(queues.map(({ name }) => name));
  trace(exchange.vhost, `publish.${exchange.name}`, message, requester, ['routed_queues', routed]);
}

export function traceDelivery(vhost: Namespace, queue: Queue, { message, session, redelivered }: Entry): void {
  const again = intField(Number(redelivered));
  trace(vhost, `deliver.${queue.name}`, message, session?.publisher.requester, ['redelivered', again]);
}
