import {
  bindingPath,
  exchangeAlias,
  type ApiBinding,
  type BindingView,
  type ExchangeView,
  type QueueView,
} from '#broker/contract';
import { api, HttpError, path } from '../api/index.ts';
import { t } from '../i18n/index.ts';

export type QueueSpec = Pick<QueueView, 'name' | 'durable' | 'autoDelete' | 'arguments'>;
export type ExchangeSpec = QueueSpec & Pick<ExchangeView, 'type' | 'internal'>;
export type BindingSpec = Omit<BindingView, 'id' | 'counts'>;

export async function declareQueue(
  vhost: string,
  { name, durable, autoDelete, arguments: table }: QueueSpec,
): Promise<void> {
  await api.put(path`/api/queues/${vhost}/${name}`, { durable, auto_delete: autoDelete, arguments: table });
}

export async function declareExchange(vhost: string, exchange: ExchangeSpec): Promise<void> {
  const { name, type, durable, autoDelete, internal, arguments: table } = exchange;
  await api.put(path`/api/exchanges/${vhost}/${name}`, {
    type,
    durable,
    auto_delete: autoDelete,
    internal,
    arguments: table,
  });
}

function objectPath(vhost: string, kind: 'queue' | 'exchange', name: string): string {
  return path`/api/${kind}s/${vhost}/${kind === 'queue' ? name : exchangeAlias(name)}`;
}

export async function deleteObject(vhost: string, kind: 'queue' | 'exchange', name: string): Promise<void> {
  await api.delete(objectPath(vhost, kind, name));
}

/** Declaring is idempotent, so without this a form would seem to create what was there already. */
export async function refuseTaken(vhost: string, kind: 'queue' | 'exchange', name: string): Promise<void> {
  try {
    await api.get(objectPath(vhost, kind, name));
  } catch (error) {
    if (error instanceof HttpError && error.status === 404) return;
    throw error;
  }
  throw new Error(t('build.taken', { name }));
}

function pathOf(vhost: string, { source, destination, destinationKind }: BindingSpec, key?: string): string {
  return `/api/${bindingPath({ vhost, source, destination, destination_type: destinationKind, properties_key: key })}`;
}

function sortedEntries(table: object): string {
  return JSON.stringify(Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function isSameBinding(
  a: Pick<BindingSpec, 'routingKey' | 'arguments'>,
  b: { routingKey: string; arguments: object },
): boolean {
  return a.routingKey === b.routingKey && sortedEntries(a.arguments) === sortedEntries(b.arguments);
}

export async function bind(vhost: string, binding: BindingSpec): Promise<void> {
  await api.post(pathOf(vhost, binding), { routing_key: binding.routingKey, arguments: binding.arguments });
}

/** Only the broker knows the key by which the API addresses a binding, so it is looked up first. */
export async function unbind(vhost: string, binding: BindingSpec): Promise<void> {
  const between = await api.get<ApiBinding[]>(pathOf(vhost, binding));
  const found = between.find((other) =>
    isSameBinding(binding, { routingKey: other.routing_key, arguments: other.arguments }),
  );
  if (found) await api.delete(pathOf(vhost, binding, found.properties_key));
}
