import { api, type Url, urlOf } from '../../api/index.ts';
import {
  type ApiBinding,
  type ApiExchange,
  type ApiQueue,
  type BindingView,
  type ChangeDefinition,
  type DestinationKind,
  exchangeAlias,
  type ExchangeView,
  type QueueView,
} from '#broker/contract';

export type QueueSpec = Pick<QueueView, 'name' | 'durable' | 'autoDelete' | 'arguments'>;
export type ExchangeSpec = QueueSpec & Pick<ExchangeView, 'type' | 'internal'>;
export type BindingSpec = Omit<BindingView, 'id' | 'counts'>;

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

export function kindOf(spec: Spec): DestinationKind {
  return 'internal' in spec ? 'exchange' : 'queue';
}

export function definitionOf(spec: Spec): ChangeDefinition {
  const shared = { name: spec.name, durable: spec.durable, autoDelete: spec.autoDelete, arguments: spec.arguments };
  return 'internal' in spec
    ? { kind: 'exchange', ...shared, type: spec.type, internal: spec.internal }
    : { kind: 'queue', ...shared };
}

type BindingEnds = Pick<ApiBinding, 'vhost' | 'source' | 'destination' | 'destination_type'>;
export type BindingAddress = BindingEnds & Pick<ApiBinding, 'properties_key'>;

function endParams(ends: BindingEnds): Record<'vhost' | 'source' | 'kind' | 'destination', string> {
  const { vhost, source, destination, destination_type: type } = ends;
  return { vhost, source: exchangeAlias(source), kind: type.charAt(0), destination: exchangeAlias(destination) };
}

export function bindingUrl({ properties_key: key, ...ends }: BindingAddress): Url<ApiBinding> {
  // A URL would resolve a key of dots away. The tilde only says that the binding has no arguments.
  const properties = key === '.' || key === '..' ? `${key}~` : key;
  return urlOf('GET /bindings/:vhost/e/:source/:kind/:destination/:properties', { ...endParams(ends), properties });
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
    JSON.stringify([definitionOf({ ...spec, arguments: {} }), sortedEntries(spec.arguments)]);
  return settings(a) === settings(b);
}

/** Only the broker knows the key by which the API addresses a binding. */
export async function findBinding(vhost: string, binding: BindingSpec): Promise<ApiBinding | undefined> {
  const ends = endParams({ ...binding, vhost, destination_type: binding.destinationKind });
  const between = await api('GET /bindings/:vhost/e/:source/:kind/:destination', ends);
  return between.find((other) => isSameBinding(binding, bindingSpecOf(other)));
}
