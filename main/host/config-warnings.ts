import { unmetDefaults, type Broker, type VhostDefaults } from '#broker';
import type { Config } from '../config/config.ts';

const FAMILIES: Record<keyof VhostDefaults, string> = {
  limits: 'default_limits',
  operatorPolicies: 'default_policies',
  users: 'default_users',
};

function isSeededAsAsked({ users, vhosts, settings }: Broker, asked: Config['broker']): boolean {
  const { defaultUser, defaultPassword, defaultVhost, defaultUserTags, defaultPermission } = settings;
  const user = users.get(defaultUser);
  const asksLogin = (asked.defaultUser ?? asked.defaultPassword) !== undefined;
  const permission = user?.permissions.get(defaultVhost);
  return (
    (!asksLogin || users.authenticate(defaultUser, defaultPassword, true) !== undefined) &&
    (asked.defaultVhost === undefined || vhosts.has(defaultVhost)) &&
    (!asked.defaultUserTags || user?.tags.toSorted().join() === defaultUserTags.toSorted().join()) &&
    (!asked.defaultPermission ||
      (['configure', 'write', 'read'] as const).every((right) => permission?.[right] === defaultPermission[right]))
  );
}

/** Warns of defaults that have no effect, because the data directory was seeded before they were configured. */
export function unappliedDefaults(broker: Broker, asked: Config['broker']): string[] {
  const warnings = isSeededAsAsked(broker, asked)
    ? []
    : ['The default user, password and vhost were not applied: as in RabbitMQ, they only seed a new data directory.'];
  const vhost = broker.vhosts.get(broker.settings.defaultVhost);
  if (!vhost) return warnings;
  const hasOtherType = (asked.defaultQueueType ?? vhost.options.defaultQueueType) !== vhost.options.defaultQueueType;
  const keys = [...(hasOtherType ? ['default_queue_type'] : []), ...unmetDefaults(vhost).map((kind) => FAMILIES[kind])];
  if (keys.length === 0) return warnings;
  return [
    ...warnings,
    `Vhost '${vhost.name}' exists already, so it has not taken ${keys.join(', ')}: a vhost takes its defaults when it is made. ` +
      'Change it in Manage, or start on a new data directory.',
  ];
}
