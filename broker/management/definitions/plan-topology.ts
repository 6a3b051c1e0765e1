import { EXCHANGE_TYPES } from '../../contract/management/arguments.ts';
import { ApiError, type Definition, type DestinationKind } from '../../contract/index.ts';
import {
  bindingIdentity,
  checkBindingRule,
  checkExchangeDeclaration,
  checkQueueDeclaration,
  checkTypeEnabled,
  cleanName,
  type ExchangeDefinition,
} from '../../core/index.ts';
import { EMPTY_TABLE, Refusal, tableFromJson, tableKey, textField, textOf } from '../../fields/index.ts';
import { isBuiltIn } from './export.ts';
import type { Plan, VhostPlan } from './plan.ts';

const STANDARD_EXCHANGE = /^amq\.(direct|fanout|headers|match|topic|rabbitmq\.trace)$/;

/** Like RabbitMQ, an import keeps what exists as it is. Unlike it, it says when the file wanted something else. */
function keepExisting(plan: Plan, vhost: VhostPlan, kind: DestinationKind, name: string, compare: () => unknown): void {
  try {
    compare();
    plan.count(`${kind}s`, true, true);
  } catch (error) {
    if (!(error instanceof Refusal) || error.facts.rule !== 'inequivalent') throw error;
    plan.leaveOut({ kind, name, vhost: vhost.name, why: 'differs', keys: [error.facts.argument ?? ''] });
  }
}

export function planExchange(plan: Plan, item: Definition<'exchanges'>): void {
  const vhost = plan.vhostOf(item);
  const name = cleanName(item.name);
  const { type, durable, auto_delete: autoDelete, internal } = item;
  if (name === '' || STANDARD_EXCHANGE.test(name)) return;
  if (isBuiltIn(name)) return plan.leaveOut({ kind: 'exchange', name, vhost: vhost.name, why: 'reserved-name' });
  // The types of plugins start with x-. Any other unknown type is a mistake, and is refused below.
  if (type.startsWith('x-') && !EXCHANGE_TYPES.some((known) => known === type)) {
    vhost.unsupportedExchanges.add(name);
    return plan.leaveOut({ kind: `${type} exchange`, name, vhost: vhost.name, why: 'unsupported' });
  }
  const definition = { name, type, durable, autoDelete, internal, arguments: tableFromJson(item.arguments) };
  const existing = vhost.existing?.exchanges.get(name) ?? vhost.exchanges.get(name);
  if (existing)
    return keepExisting(plan, vhost, 'exchange', name, () => checkExchangeDeclaration(vhost, definition, existing));
  checkExchangeDeclaration(vhost, definition, undefined);
  checkTypeEnabled(plan.broker, { kind: 'exchange', name, vhost }, type);
  vhost.exchanges.set(name, definition);
  plan.count('exchanges', false, false);
}

/** RabbitMQ took these until 4.2, so its own exports have them, and 4.3 refuses them. */
function outdatedArguments({ arguments: args }: Definition<'queues'>, type: string): string[] {
  const isOutdated = {
    'x-queue-version': args['x-queue-version'] === 1,
    'x-consumer-timeout': type !== 'quorum',
    'x-stream-filter-size-bytes': type !== 'stream',
  };
  return Object.entries(isOutdated).flatMap(([key, holds]) => (holds && key in args ? [key] : []));
}

export function planQueue(plan: Plan, item: Definition<'queues'>): void {
  const vhost = plan.vhostOf(item);
  const name = cleanName(item.name);
  if (isBuiltIn(name)) return plan.leaveOut({ kind: 'queue', name, vhost: vhost.name, why: 'reserved-name' });
  const args = new Map(tableFromJson(item.arguments));
  // A queue that took its type from its vhost's default has it only in this field.
  if (item.type !== undefined && !args.has('x-queue-type')) args.set('x-queue-type', textField(item.type));
  const keys = outdatedArguments(item, textOf(args.get('x-queue-type')) ?? vhost.options.defaultQueueType);
  for (const key of keys) args.delete(key);
  if (keys.length > 0) plan.leaveOut({ kind: 'queue', name, vhost: vhost.name, why: 'unsupported-keys', keys });
  const declaration = { name, durable: item.durable, autoDelete: item.auto_delete, exclusive: false, arguments: args };
  const existing = vhost.existing?.queues.get(name) ?? vhost.queues.get(name);
  if (existing)
    return keepExisting(plan, vhost, 'queue', name, () => checkQueueDeclaration(vhost, declaration, existing));
  const definition = checkQueueDeclaration(vhost, declaration, undefined);
  if (definition) {
    checkTypeEnabled(plan.broker, { kind: 'queue', name, vhost }, definition.type);
    vhost.queues.set(name, definition);
  }
  plan.count('queues', false, false);
}

function exchangeIn(vhost: VhostPlan, name: string): ExchangeDefinition | undefined {
  const known = vhost.existing?.exchanges.get(name) ?? vhost.exchanges.get(name);
  if (known || !STANDARD_EXCHANGE.test(name)) return known;
  // The vhost is not there yet. No standard exchange restricts its keys, and only these two their arguments.
  const type = name === 'amq.headers' || name === 'amq.match' ? 'headers' : 'direct';
  return { name, type, durable: true, autoDelete: false, internal: false, arguments: EMPTY_TABLE };
}

function has(vhost: VhostPlan, kind: DestinationKind, name: string): boolean {
  return kind === 'exchange'
    ? exchangeIn(vhost, name) !== undefined
    : vhost.queues.has(name) || vhost.existing?.queues.has(name) === true;
}

export function planBinding(plan: Plan, item: Definition<'bindings'>): void {
  const vhost = plan.vhostOf(item);
  const { destination_type: destinationKind, routing_key: key } = item;
  const [source, destination] = [cleanName(item.source), cleanName(item.destination)];
  // Every queue has its binding to the default exchange anyway.
  if (source === '' && destinationKind === 'queue' && key === destination) return;
  for (const [kind, name] of [
    ['exchange', source],
    [destinationKind, destination],
  ] as const) {
    if (name === '') throw new ApiError(400, 'the default exchange takes no bindings');
    if (has(vhost, kind, name)) continue;
    const why = isBuiltIn(name)
      ? 'reserved-name'
      : kind === 'exchange' && vhost.unsupportedExchanges.has(name) && 'unsupported';
    if (!why)
      throw new ApiError(400, `${kind} '${name}' in vhost '${vhost.name}' is neither in the file nor on the broker`);
    return plan.leaveOut({ kind: 'binding', name: `${source} → ${destination}`, vhost: vhost.name, why });
  }
  const args = tableFromJson(item.arguments);
  const queue = vhost.existing?.queues.get(destination) ?? vhost.queues.get(destination);
  const { type } = (destinationKind === 'queue' ? queue : exchangeIn(vhost, destination)) as { type: string };
  checkBindingRule(exchangeIn(vhost, source) as ExchangeDefinition, key, args, { kind: destinationKind, type });
  const identity = JSON.stringify([source, destinationKind, destination, key, tableKey(args)]);
  const target = (destinationKind === 'queue' ? vhost.existing?.queues : vhost.existing?.exchanges)?.get(destination);
  const exists =
    vhost.bindings.has(identity) ||
    (target && vhost.existing?.exchanges.get(source)?.bindings.has(bindingIdentity(target, key, args)));
  if (plan.count('bindings', exists === true, true))
    vhost.bindings.set(identity, { source, destinationKind, destination, key, arguments: args });
}
