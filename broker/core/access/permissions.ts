import { Refusal } from '../../fields/index.ts';
import { describe, type Resource } from './names.ts';
import { literalPattern, Pattern } from './pattern.ts';

export type Right = 'configure' | 'write' | 'read';
export type Permission = Record<Right, string>;
export type TopicPermission = Record<'write' | 'read', string>;

/** A user, as far as permissions go. */
export interface Principal {
  readonly name: string;
  /** These are keyed by vhost. */
  readonly permissions: Map<string, Permission>;
  /** These are keyed by vhost, and then by exchange. */
  readonly topicPermissions: Map<string, Map<string, TopicPermission>>;
  /** The host's own login for this run is never stored or listed, and is allowed everything. */
  readonly internal: boolean;
}

/** With no user it is the broker itself that asks, and it may do anything. */
type Asking = { readonly user: Principal | undefined; readonly client?: Named };

/** A topic permission may name an MQTT client's id, as `{client_id}`. */
type Named = { readonly clientId?: string };

export const FULL_PERMISSION: Permission = { configure: '.*', write: '.*', read: '.*' };

const compiled = new WeakMap<Permission | TopicPermission, Partial<Record<Right, Pattern>>>();

/** Throws if the source is no regular expression. An empty one matches nothing, not everything. */
export function permissionPattern(source: string): Pattern {
  return new Pattern(source === '' ? '^$' : source);
}

function patternOf(permission: Permission | TopicPermission, right: Right, source: () => string): Pattern {
  let patterns = compiled.get(permission);
  if (!patterns) compiled.set(permission, (patterns = {}));
  return (patterns[right] ??= permissionPattern(source()));
}

const copies = new WeakMap<Named, { original: TopicPermission; copy: TopicPermission }>();

/** Patterns are kept by permission, so one that differs for each client needs a copy of its permission for each. */
function copyFor(client: Named, original: TopicPermission): TopicPermission {
  let known = copies.get(client);
  if (known?.original !== original) copies.set(client, (known = { original, copy: { ...original } }));
  return known.copy;
}

export function mayEnter(user: Principal, vhost: string): boolean {
  return user.internal || user.permissions.has(vhost);
}

/** Permissions know the default exchange by a name. */
const nameOf = ({ kind, name }: Resource): string => (kind === 'exchange' && name === '' ? 'amq.default' : name);

export function isAllowed(user: Principal, right: Right, resource: Resource): boolean {
  if (user.internal) return true;
  const permission = user.permissions.get(resource.vhost.name);
  if (!permission) return false;
  return patternOf(permission, right, () => permission[right]).test(nameOf(resource));
}

function refusal(user: Principal, right: Right, what: string, { kind, name }: Resource, key?: string): Refusal {
  const text = `${right} access to ${what} refused for user '${user.name}'`;
  const rule = key === undefined ? 'permission' : 'topic-permission';
  return new Refusal('ACCESS_REFUSED', text, { rule, kind, name, argument: right, value: key });
}

export function checkAccess({ user }: Asking, right: Right, resource: Resource): void {
  if (!user || isAllowed(user, right, resource)) return;
  throw refusal(
    user,
    right,
    describe({ kind: resource.kind, vhost: resource.vhost, name: nameOf(resource) }),
    resource,
  );
}

/** A passive declare needs any one right. */
export function checkAnyAccess(actor: Asking, resource: Resource): void {
  const { user } = actor;
  if (user && !isAllowed(user, 'read', resource) && !isAllowed(user, 'write', resource))
    checkAccess(actor, 'configure', resource);
}

/** With no topic permission for an exchange, every key is allowed. */
export function isTopicAllowed(
  user: Principal,
  right: 'write' | 'read',
  exchange: Resource,
  key: string,
  client?: Named,
): boolean {
  const permission = user.topicPermissions.get(exchange.vhost.name)?.get(exchange.name);
  if (!permission) return true;
  const own = client?.clientId !== undefined && permission[right].includes('{client_id}');
  const expanded = (): string =>
    permission[right].replace(/\{(username|vhost|client_id)\}/g, (whole, variable) => {
      if (variable === 'client_id') return own ? literalPattern(client.clientId ?? '') : whole;
      return literalPattern(variable === 'vhost' ? exchange.vhost.name : user.name);
    });
  return patternOf(own ? copyFor(client, permission) : permission, right, expanded).test(key);
}

export function checkTopicAccess(
  { user, client }: Asking,
  right: 'write' | 'read',
  exchange: Resource,
  key: string,
): void {
  if (user && !isTopicAllowed(user, right, exchange, key, client))
    throw refusal(user, right, `topic '${key}' in ${describe(exchange)}`, exchange, key);
}
