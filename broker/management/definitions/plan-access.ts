import { isDeepStrictEqual } from 'node:util';
import { ApiError, type Definition } from '../../contract/index.ts';
import {
  type Credential,
  type HashingAlgorithm,
  isUsable,
  passwordMatches,
  permissionPattern,
  type VhostOptions,
} from '../../core/index.ts';
import { checkLimits, hasLimits, VHOST_LIMITS } from '../users/limits.ts';
import { userChanges } from '../users/users.ts';
import { optionsOf } from '../topology/vhosts.ts';
import type { Plan, VhostPlan } from './plan.ts';

function optionsIn(item: Definition<'vhosts'>): Partial<VhostOptions> {
  return {
    ...optionsOf(item.metadata ?? {}),
    ...optionsOf(item),
    ...(hasLimits(item.limits) && { limits: checkLimits(VHOST_LIMITS, item.limits) }),
  };
}

export function planVhost(plan: Plan, item: Definition<'vhosts'>): void {
  const vhost = plan.addVhost(item.name);
  vhost.changes = optionsIn(item);
  vhost.isListed = true;
}

/**
 * The receiving vhost keeps any settings of its own, and its default type if it has queues, since their programs'
 * declarations would stop matching.
 */
export function planVhostSettings(plan: Plan, vhost: VhostPlan, item: Definition<'vhosts'>): void {
  const { description, tags, defaultQueueType, limits, protectedFromDeletion } = optionsIn(item);
  const { options: own, queues } = vhost.existing ?? {};
  const kept: string[] = [];
  function offer(field: string, change: Partial<VhostOptions>, isFree: boolean): void {
    if (isFree) Object.assign(vhost.changes, change);
    else if (!isDeepStrictEqual(own, { ...own, ...change })) kept.push(field);
  }
  if (description) offer('description', { description }, !own?.description);
  if (tags?.length) offer('tags', { tags }, !own?.tags.length);
  if (defaultQueueType)
    offer(
      'default_queue_type',
      { defaultQueueType },
      own?.defaultQueueType === plan.broker.settings.defaultQueueType && queues?.size === 0,
    );
  if (protectedFromDeletion) vhost.changes.protectedFromDeletion = true;
  if (limits) vhost.changes.limits = limits;
  if (kept.length > 0) plan.leaveOut({ kind: 'vhost', name: vhost.name, why: 'differs', keys: kept });
}

/** Before 3.6 RabbitMQ had only MD5, and its files do not say so. */
export function algorithmOf(rabbitVersion: unknown): HashingAlgorithm | undefined {
  return /^(2|3\.[0-5])\./.test(String(rabbitVersion)) ? 'rabbit_password_hashing_md5' : undefined;
}

export function planUser(plan: Plan, item: Definition<'users'>, fileAlgorithm: HashingAlgorithm | undefined): void {
  const { name } = item;
  const { users, settings } = plan.broker;
  users.checkName(name);
  const { credential, tags, limits } = userChanges({
    ...item,
    hashing_algorithm: item.hashing_algorithm ?? (item.password ? undefined : fileAlgorithm),
  });
  if (credential.passwordHash !== '' && !isUsable(credential))
    plan.leaveOut({ kind: 'password', name, why: 'unusable-hash', keys: [credential.hashingAlgorithm] });
  const current = users.get(name);
  // A new hash ends the user's sessions, so one that is only salted differently is not taken, where that can be told.
  const hasSamePassword = (known: Credential): boolean =>
    (known.passwordHash === credential.passwordHash && known.hashingAlgorithm === credential.hashingAlgorithm) ||
    [item.password ?? 'guest', settings.defaultPassword].some(
      (password) => passwordMatches(known, password) && passwordMatches(credential, password),
    );
  const keepsPassword = current !== undefined && hasSamePassword(current);
  const keepsLogin = keepsPassword && isDeepStrictEqual(current.tags, tags);
  const wanted = { ...current, ...(!keepsPassword && credential), tags, limits: limits ?? current?.limits };
  if (!plan.replaces('users', [name], current && { ...current }, wanted)) return;
  if (current && !keepsLogin) plan.report.replacedUsers.push(name);
  Object.assign(plan.addUser(name), { credential: keepsPassword ? undefined : credential, tags, limits });
}

/** Checks a permission's user and patterns. */
function checkGrant(plan: Plan, name: string, patterns: Record<string, string>): void {
  if (!plan.users.has(name) && !plan.broker.users.get(name))
    throw new ApiError(400, `user '${name}' is neither in the file nor on the broker`);
  for (const source of Object.values(patterns)) permissionPattern(source);
}

export function planPermission(plan: Plan, item: Definition<'permissions'>): void {
  const { user: name, configure, write, read } = item;
  const [vhost, permission] = [plan.vhostOf(item).name, { configure, write, read }];
  checkGrant(plan, name, permission);
  const current = plan.broker.users.get(name)?.permissions.get(vhost);
  if (plan.replaces('permissions', [name, vhost], current, permission))
    plan.addUser(name).permissions.push([vhost, permission]);
}

export function planTopicPermission(plan: Plan, item: Definition<'topic_permissions'>): void {
  const { user: name, exchange, write, read } = item;
  const [vhost, permission] = [plan.vhostOf(item).name, { write, read }];
  checkGrant(plan, name, permission);
  const current = plan.broker.users.get(name)?.topicPermissions.get(vhost)?.get(exchange);
  if (plan.replaces('topic_permissions', [name, vhost, exchange], current, permission))
    plan.addUser(name).topicPermissions.push([vhost, exchange, permission]);
}
