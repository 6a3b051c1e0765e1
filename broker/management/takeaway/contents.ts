import type { ApiPermission, ApiPolicy, ApiTopicPermission } from '../../contract/index.ts';
import type { User, Vhost } from '../../core/index.ts';
import { contentsOf, type VhostContents } from '../definitions/export.ts';
import { permissionsOf, topicPermissionsOf } from '../users/permissions.ts';
import { policiesOf } from '../topology/policies.ts';
import { withoutTies } from './ties.ts';

export const USERNAME = 'warren-admin';

/** A definitions file keeps the last two among its parameters. */
export interface Contents extends Omit<VhostContents, 'parameters'> {
  permissions: ApiPermission[];
  topic_permissions: ApiTopicPermission[];
  operatorPolicies: ApiPolicy[];
  limits: { name: string; value: number }[];
}

/** RabbitMQ makes no default user when it loads definitions, and `guest` is no login for a cluster. */
export function usersOf({ name: vhost, broker }: Vhost): User[] {
  return broker.users
    .list()
    .filter(({ name, permissions }) => name !== 'guest' && name !== USERNAME && permissions.has(vhost));
}

export async function gather(vhost: Vhost): Promise<Contents> {
  const { policies, exchanges, queues, bindings } = await contentsOf([vhost]);
  const isHere = (permission: { vhost: string }): boolean => permission.vhost === vhost.name;
  return {
    permissions: usersOf(vhost).flatMap(permissionsOf).filter(isHere),
    topic_permissions: usersOf(vhost).flatMap(topicPermissionsOf).filter(isHere),
    operatorPolicies: withoutTies(vhost, 'operator-policy', policiesOf(vhost, 'operator-policy')),
    limits: Object.entries(vhost.options.limits).map(([name, value]) => ({ name, value })),
    policies: withoutTies(vhost, 'policy', policies),
    exchanges,
    queues,
    bindings,
  };
}
