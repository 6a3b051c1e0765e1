import type { DestinationKind } from '../../contract/topology.ts';
import { Refusal, type Table, textOf } from '../../fields/index.ts';
import { createMatcher, type Destination } from '../../routing/index.ts';
import {
  checkNewName,
  checkNotDefaultExchange,
  checkShortText,
  cleanName,
  describe,
  refusalAbout,
  REPLY_TO,
  type Resource,
} from '../access/names.ts';
import { checkAccess, checkAnyAccess, checkTopicAccess } from '../access/permissions.ts';
import { checkIsText } from '../queue/argument-checks.ts';
import type { Requester } from '../queue/client-refs.ts';
import { assertSame, assertSameArguments } from './equivalence.ts';
import {
  type Binding,
  bindingIdentity,
  checkExchangeType,
  type Exchange,
  type ExchangeDefinition,
  routingTypeOf,
} from './exchange.ts';
import { checkRoomFor, checkTypeEnabled } from './node-limits.ts';
import { checkOwner } from './queue-operations.ts';
import type { Vhost } from './vhost.ts';

export interface BindingDeclaration {
  source: string;
  destinationKind: DestinationKind;
  destination: string;
  key: string;
  arguments: Table;
}

const exchangeIn = (vhost: { name: string }, name: string): Resource => ({
  kind: 'exchange',
  name: cleanName(name),
  vhost,
});

/** A redeclaration must repeat these. */
export function comparedArgumentsOf({ type }: Pick<Exchange, 'type'>): string[] {
  return type === 'x-delayed-message' ? ['alternate-exchange', 'x-delayed-type'] : ['alternate-exchange'];
}

/** Throws what declaring the exchange would, permissions apart, and changes nothing. The vhost need not exist yet. */
export function checkExchangeDeclaration(
  vhost: { name: string },
  declaration: ExchangeDefinition,
  existing: ExchangeDefinition | undefined,
): void {
  const resource = exchangeIn(vhost, declaration.name);
  checkExchangeType(declaration.type);
  checkNotDefaultExchange(resource.name);
  if (existing) {
    assertSame(resource, 'type', declaration.type, existing.type);
    assertSame(resource, 'durable', declaration.durable, existing.durable);
    assertSame(resource, 'auto_delete', declaration.autoDelete, existing.autoDelete);
    assertSame(resource, 'internal', declaration.internal, existing.internal);
    return assertSameArguments(resource, comparedArgumentsOf(existing), declaration.arguments, existing.arguments);
  }
  checkNewName(resource);
  const hashed = routingTypeOf(declaration) === 'x-consistent-hash' ? ['hash-header', 'hash-property'] : [];
  for (const name of ['alternate-exchange', ...hashed]) checkIsText(resource, declaration.arguments, name);
  createMatcher(routingTypeOf(declaration), declaration.arguments);
}

/** Throws unless the actor may add this exchange to a vhost that has so many. */
export function checkMayCreateExchange(
  vhost: Vhost,
  requester: Requester,
  declaration: ExchangeDefinition,
  exchangeCount: number,
): void {
  const resource = exchangeIn(vhost, declaration.name);
  checkAccess(requester, 'configure', resource);
  const alternate = textOf(declaration.arguments.get('alternate-exchange'));
  if (alternate !== undefined) {
    checkAccess(requester, 'read', resource);
    checkAccess(requester, 'write', exchangeIn(vhost, alternate));
  }
  checkTypeEnabled(vhost.broker, resource, declaration.type);
  checkRoomFor(vhost.broker, resource, exchangeCount - vhost.exchanges.size);
}

export function declareExchange(vhost: Vhost, requester: Requester, declaration: ExchangeDefinition): Exchange {
  vhost.checkRunning();
  const resource = exchangeIn(vhost, declaration.name);
  checkExchangeType(declaration.type);
  checkNotDefaultExchange(resource.name);
  checkAccess(requester, 'configure', resource);
  const existing = vhost.exchanges.get(resource.name);
  checkExchangeDeclaration(vhost, declaration, existing);
  if (existing) return existing;
  checkMayCreateExchange(vhost, requester, declaration, vhost.exchanges.size);
  return vhost.topology.addExchange({ ...declaration, name: resource.name }, requester);
}

/** Answers a passive declare. */
export function inspectExchange(vhost: Vhost, requester: Requester, name: string): Exchange {
  const resource = exchangeIn(vhost, name);
  checkNotDefaultExchange(resource.name);
  checkAnyAccess(requester, resource);
  return vhost.exchange(resource.name);
}

export function checkMayDeleteExchange(vhost: Vhost, requester: Requester, rawName: string): void {
  const resource = exchangeIn(vhost, rawName);
  checkNotDefaultExchange(resource.name);
  if (resource.name.startsWith('amq.')) {
    const text = `deletion of system ${describe(resource)} not allowed`;
    throw refusalAbout(resource, 'ACCESS_REFUSED', 'reserved-name', text);
  }
  checkAccess(requester, 'configure', resource);
}

/** Deleting a missing exchange succeeds. */
export function deleteExchange(
  vhost: Vhost,
  requester: Requester,
  rawName: string,
  only: { ifUnused?: boolean } = {},
): void {
  vhost.checkRunning();
  checkMayDeleteExchange(vhost, requester, rawName);
  const exchange = vhost.exchanges.get(cleanName(rawName));
  if (!exchange) return;
  if (only.ifUnused && exchange.bindings.size > 0)
    throw refusalAbout(exchange, 'PRECONDITION_FAILED', 'conditional-delete', `${describe(exchange)} in use`);
  vhost.topology.removeExchange(exchange, 'deleted', requester);
}

/** Throws if an exchange of this definition cannot have such a binding, and changes nothing. */
export function checkBindingRule(source: ExchangeDefinition, key: string, args: Table, destination: Destination): void {
  checkNotDefaultExchange(source.name);
  checkShortText('binding key', key);
  createMatcher(routingTypeOf(source), source.arguments).check?.(key, args, destination);
}

/** Makes the checks that binding and unbinding share. Returns the names of the two ends. */
export function checkBindingAccess(
  vhost: Vhost,
  requester: Requester,
  declaration: BindingDeclaration,
  sourceType = vhost.exchanges.get(cleanName(declaration.source))?.type,
): [string, string] {
  vhost.checkRunning();
  const source = exchangeIn(vhost, declaration.source);
  const destination = { kind: declaration.destinationKind, name: cleanName(declaration.destination), vhost };
  if (destination.kind === 'queue' && destination.name.startsWith(`${REPLY_TO}.`)) {
    throw new Refusal('ACCESS_REFUSED', 'cannot bind or unbind to a volatile (direct reply-to) queue', {
      rule: 'reply-to',
    });
  }
  checkAccess(requester, 'write', destination);
  if (destination.kind === 'exchange') checkNotDefaultExchange(destination.name);
  checkNotDefaultExchange(source.name);
  checkAccess(requester, 'read', source);
  if (sourceType === 'topic') checkTopicAccess(requester, 'read', source, declaration.key);
  return [source.name, destination.name];
}

/** Binding twice makes one binding. */
export function bind(vhost: Vhost, requester: Requester, declaration: BindingDeclaration): Binding {
  const [sourceName, destinationName] = checkBindingAccess(vhost, requester, declaration);
  const { key, arguments: args } = declaration;
  const source = vhost.exchange(sourceName);
  const destination =
    declaration.destinationKind === 'queue' ? vhost.queue(destinationName) : vhost.exchange(destinationName);
  if (destination.kind === 'queue') checkOwner(requester, destination);
  checkBindingRule(source, key, args, destination);
  const existing = source.bindings.get(bindingIdentity(destination, key, args));
  const binding = existing ?? vhost.topology.addBinding(source, destination, key, args, requester);
  binding.noteBinder(requester.user);
  return binding;
}

/** Removing a missing binding succeeds, even when an end is missing too. */
export function unbind(vhost: Vhost, requester: Requester, declaration: BindingDeclaration): void {
  const [sourceName, destinationName] = checkBindingAccess(vhost, requester, declaration);
  const source = vhost.exchanges.get(sourceName);
  const destination = (declaration.destinationKind === 'queue' ? vhost.queues : vhost.exchanges).get(destinationName);
  if (!source || !destination) return;
  if (destination.kind === 'queue') checkOwner(requester, destination);
  const binding = source.bindings.get(bindingIdentity(destination, declaration.key, declaration.arguments));
  if (binding) vhost.topology.removeBinding(binding, requester);
}
