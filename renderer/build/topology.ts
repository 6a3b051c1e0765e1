import {
  bindingPath,
  exchangeAlias,
  type ApiBinding,
  type ApiExchange,
  type ApiQueue,
  type BindingView,
  type ExchangeView,
  type QueueView,
} from '#broker/contract';
import { api, HttpError, path } from '../api/index.ts';
import { t } from '../i18n/index.ts';

export type QueueSpec = Pick<QueueView, 'name' | 'durable' | 'autoDelete' | 'arguments'>;
export type ExchangeSpec = QueueSpec & Pick<ExchangeView, 'type' | 'internal'>;
export type BindingSpec = Omit<BindingView, 'id' | 'counts'>;

export type ObjectKind = 'queue' | 'exchange';
export type Spec = QueueSpec | ExchangeSpec;

export function queueSpecOf({ name, durable, auto_delete, arguments: table }: ApiQueue | ApiExchange): QueueSpec {
  return { name, durable, autoDelete: auto_delete, arguments: table as QueueSpec['arguments'] };
}

export function exchangeSpecOf(exchange: ApiExchange): ExchangeSpec {
  return { ...queueSpecOf(exchange), type: exchange.type, internal: exchange.internal };
}

export function bindingSpecOf(binding: ApiBinding): BindingSpec {
  const { source, destination, destination_type: destinationKind, routing_key: routingKey } = binding;
  return { source, destination, destinationKind, routingKey, arguments: binding.arguments as BindingSpec['arguments'] };
}

export function kindOf(spec: Spec): ObjectKind {
  return 'internal' in spec ? 'exchange' : 'queue';
}

function declarationOf(spec: Spec): object {
  const shared = { durable: spec.durable, auto_delete: spec.autoDelete, arguments: spec.arguments };
  return 'internal' in spec ? { ...shared, type: spec.type, internal: spec.internal } : shared;
}

export async function declare(vhost: string, spec: Spec): Promise<void> {
  await api.put(objectPath(vhost, kindOf(spec), spec.name), declarationOf(spec));
}

export function objectPath(vhost: string, kind: ObjectKind, name: string): string {
  return path`/api/${kind}s/${vhost}/${kind === 'queue' ? name : exchangeAlias(name)}`;
}

export async function deleteObject(vhost: string, kind: ObjectKind, name: string): Promise<void> {
  await api.delete(objectPath(vhost, kind, name));
}

/** Declaring is idempotent, so without this a form would seem to create what was there already. */
export async function refuseTaken(vhost: string, kind: ObjectKind, name: string): Promise<void> {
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

export function isSameBinding(a: BindingSpec, b: BindingSpec): boolean {
  const hasSameEnds =
    a.source === b.source && a.destination === b.destination && a.destinationKind === b.destinationKind;
  return hasSameEnds && a.routingKey === b.routingKey && sortedEntries(a.arguments) === sortedEntries(b.arguments);
}

export function isSameDeclaration(a: Spec, b: Spec): boolean {
  const settings = (spec: Spec): string =>
    JSON.stringify([declarationOf({ ...spec, arguments: {} }), sortedEntries(spec.arguments)]);
  return settings(a) === settings(b);
}

export async function bind(vhost: string, binding: BindingSpec): Promise<void> {
  await api.post(pathOf(vhost, binding), { routing_key: binding.routingKey, arguments: binding.arguments });
}

/** Only the broker knows the key by which the API addresses a binding. */
export async function findBinding(vhost: string, binding: BindingSpec): Promise<ApiBinding | undefined> {
  const between = await api.get<ApiBinding[]>(pathOf(vhost, binding));
  return between.find((other) => isSameBinding(binding, bindingSpecOf(other)));
}

export async function unbind(vhost: string, binding: BindingSpec): Promise<void> {
  const found = await findBinding(vhost, binding);
  if (found) await api.delete(pathOf(vhost, binding, found.properties_key));
}
