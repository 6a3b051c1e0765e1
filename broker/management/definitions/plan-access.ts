import { isDeepStrictEqual } from 'node:util';
import { ApiError, type Definition } from '../../contract/index.ts';
import { passwordMatches, permissionPattern, type User } from '../../core/index.ts';
import { checkLimits, hasLimits, VHOST_LIMITS } from '../limits.ts';
import { userChanges } from '../users.ts';
import { optionsOf } from '../vhosts.ts';
import type { Plan } from './plan.ts';

export function planVhost(plan: Plan, item: Definition<'vhosts'>): void {
  const vhost = plan.addVhost(item.name);
  vhost.changes = {
    ...optionsOf(item.metadata ?? {}),
    ...optionsOf(item),
    ...(hasLimits(item.limits) && { limits: checkLimits(VHOST_LIMITS, item.limits) }),
  };
  const current = vhost.existing?.options;
  plan.count('vhosts', current !== undefined, isDeepStrictEqual(current, { ...current, ...vhost.changes }));
}

export function planUser(plan: Plan, item: Definition<'users'>): void {
  const { users } = plan.broker;
  const changes = userChanges(item);
  const current = users.get(item.name);
  const isSame =
    current !== undefined &&
    (item.password
      ? passwordMatches(current, item.password)
      : current.passwordHash === changes.credential.passwordHash) &&
    isDeepStrictEqual([current.tags, current.limits], [changes.tags, changes.limits ?? current.limits]);
  plan.userNames.add(item.name);
  if (!plan.count('users', current !== undefined, isSame)) return;
  if (current) plan.report.replacedUsers.push(item.name);
  plan.finalSteps.push(() => users.put(item.name, changes));
}

/** Checks a permission's user and patterns, and returns the step that gives it to the user there will be by then. */
function grantStep(plan: Plan, name: string, patterns: object, grant: (user: User) => void): () => void {
  const { users } = plan.broker;
  if (!plan.userNames.has(name) && !users.get(name))
    throw new ApiError(400, `user '${name}' is neither in the file nor on the broker`);
  for (const source of Object.values(patterns) as string[]) permissionPattern(source);
  return () => {
    const user = users.get(name);
    if (user) grant(user);
  };
}

export function planPermission(plan: Plan, item: Definition<'permissions'>): void {
  const { users } = plan.broker;
  const { user: name, configure, write, read } = item;
  const [vhost, permission] = [plan.vhostOf(item).name, { configure, write, read }];
  const step = grantStep(plan, name, permission, (user) => users.setPermission(user, vhost, permission));
  const current = users.get(name)?.permissions.get(vhost);
  if (plan.count('permissions', current !== undefined, isDeepStrictEqual(current, permission)))
    plan.finalSteps.push(step);
}

export function planTopicPermission(plan: Plan, item: Definition<'topic_permissions'>): void {
  const { users } = plan.broker;
  const { user: name, exchange, write, read } = item;
  const [vhost, permission] = [plan.vhostOf(item).name, { write, read }];
  const step = grantStep(plan, name, permission, (user) => users.setTopicPermission(user, vhost, exchange, permission));
  const current = users.get(name)?.topicPermissions.get(vhost)?.get(exchange);
  if (plan.count('topic_permissions', current !== undefined, isDeepStrictEqual(current, permission)))
    plan.finalSteps.push(step);
}
