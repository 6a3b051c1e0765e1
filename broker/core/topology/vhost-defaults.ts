import { hashPassword } from '../access/passwords.ts';
import { Pattern } from '../access/pattern.ts';
import type { Settings, VhostDefaults, VhostOptions } from './settings.ts';
import type { Vhost } from './vhost.ts';

function matching<T extends { vhostPattern: string }>(defaults: T[], vhost: string): T[] {
  return defaults.filter(({ vhostPattern }) => new Pattern(vhostPattern).test(vhost));
}

/** Returns what a vhost of this name starts with, where its maker does not say otherwise. */
export function defaultVhostOptions(
  { defaultQueueType, vhostDefaults }: Settings,
  name: string,
): Pick<VhostOptions, 'defaultQueueType' | 'limits'> {
  return { defaultQueueType, limits: { ...matching(vhostDefaults.limits, name)[0]?.limits } };
}

/** Gives a new vhost its operator policies and users. A user who exists keeps their password and tags. */
export function applyVhostDefaults(vhost: Vhost): void {
  const { users, settings } = vhost.broker;
  for (const { policy } of matching(settings.vhostDefaults.operatorPolicies, vhost.name)) {
    vhost.policies.put('operator-policy', policy);
  }
  for (const { name, password, tags, permission } of matching(settings.vhostDefaults.users, vhost.name)) {
    const credential = password === undefined ? undefined : hashPassword(password);
    users.setPermission(users.get(name) ?? users.put(name, { credential, tags }), vhost.name, permission);
  }
}

/** Lists the kinds of default that a vhost lacks, as one does that is older than they are. */
export function unmetDefaults({ broker, name, options, policies }: Vhost): (keyof VhostDefaults)[] {
  const { limits, operatorPolicies, users } = broker.settings.vhostDefaults;
  const isUnmet = {
    limits: Object.keys(matching(limits, name)[0]?.limits ?? {}).some((limit) => !(limit in options.limits)),
    operatorPolicies: matching(operatorPolicies, name).some(
      ({ policy }) => !policies.of('operator-policy').has(policy.name),
    ),
    users: matching(users, name).some((user) => !broker.users.get(user.name)?.permissions.has(name)),
  };
  return (['limits', 'operatorPolicies', 'users'] as const).filter((kind) => isUnmet[kind]);
}
