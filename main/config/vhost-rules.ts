import { FULL_PERMISSION, POLICY_TARGETS, type VhostDefaults } from '#broker';
import { LONGEST_TTL_MS } from '#broker/contract';
import type { Config, Line, Rule } from './config.ts';
import { binaryBytes, durationMs, integer, name, oneOf } from './values.ts';

const ANY = '.*';

function defaultsOf({ broker }: Config): VhostDefaults {
  return (broker.vhostDefaults ??= { limits: [], operatorPolicies: [], users: [] });
}

/** Each rule of a family fills in a part of the item that the name in its key stands for. */
function family<Item>(
  prefix: string,
  itemOf: (defaults: VhostDefaults, name: string) => Item,
  parts: Record<string, (item: Item, value: string, line: Line) => unknown>,
): Rule[] {
  return Object.entries(parts).map(([part, fill]) => [
    `${prefix}.*.${part}`,
    (config, value, line) => fill(itemOf(defaultsOf(config), name(line.name)), value, line),
  ]);
}

function named<Item extends { name: string }>(items: Item[], fresh: Item): Item {
  const known = items.find((item) => item.name === fresh.name);
  if (!known) items.push(fresh);
  return known ?? fresh;
}

const setVhostPattern = (item: { vhostPattern: string }, _: string, line: Line): string =>
  (item.vhostPattern = line.pattern());

const policyKey =
  (key: string, parse: (text: string) => number) =>
  ({ policy }: VhostDefaults['operatorPolicies'][number], value: string): number =>
    (policy.definition[key] = parse(value));

const userRight =
  (right: 'configure' | 'write' | 'read') =>
  ({ permission }: VhostDefaults['users'][number], _: string, line: Line): string =>
    (permission[right] = line.pattern());

export const VHOST_RULES: Rule[] = [
  ...family('default_limits.vhosts', ({ limits }, name) => named(limits, { name, vhostPattern: ANY, limits: {} }), {
    pattern: setVhostPattern,
    max_connections: ({ limits }, value) => (limits['max-connections'] = integer(value, -1)),
    max_queues: ({ limits }, value) => (limits['max-queues'] = integer(value, -1)),
  }),
  ...family(
    'default_policies.operator',
    ({ operatorPolicies }, name) =>
      named(operatorPolicies, {
        name,
        vhostPattern: ANY,
        policy: { name, pattern: ANY, applyTo: 'all', definition: {}, priority: 0 },
      }),
    {
      vhost_pattern: setVhostPattern,
      queue_pattern: ({ policy }, _, line) => (policy.pattern = line.pattern()),
      apply_to: ({ policy }, value) => (policy.applyTo = oneOf(value, POLICY_TARGETS)),
      expires: policyKey('expires', (text) => integer(String(durationMs(text)), 1, LONGEST_TTL_MS)),
      message_ttl: policyKey('message-ttl', (text) => integer(String(durationMs(text)), 0, LONGEST_TTL_MS)),
      max_length: policyKey('max-length', (text) => integer(text, 0)),
      max_length_bytes: policyKey('max-length-bytes', binaryBytes),
      delivery_limit: policyKey('delivery-limit', (text) => integer(text, 0)),
    },
  ),
  ...family(
    'default_users',
    ({ users }, name) => named(users, { name, vhostPattern: ANY, tags: [], permission: { ...FULL_PERMISSION } }),
    {
      vhost_pattern: setVhostPattern,
      password: (user, _, line) => (user.password = name(line.text())),
      tags: (user, value) => (user.tags = value.match(/[^\s,[\]]+/g) ?? []),
      configure: userRight('configure'),
      write: userRight('write'),
      read: userRight('read'),
    },
  ),
];

export function finishVhostDefaults({ broker: { vhostDefaults } }: Config): void {
  if (!vhostDefaults) return;
  // RabbitMQ tries limits in the order of their names.
  vhostDefaults.limits.sort((a, b) => (a.name < b.name ? -1 : 1));
  // A policy is left empty when all its keys are among those that are ignored.
  vhostDefaults.operatorPolicies = vhostDefaults.operatorPolicies.filter(
    ({ policy }) => Object.keys(policy.definition).length > 0,
  );
}
