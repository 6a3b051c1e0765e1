import { Refusal, type RefusalFacts, type Rule } from '../../fields/index.ts';
import { mayEnter } from '../access/permissions.ts';
import type { User } from '../access/users.ts';
import { limitedBy } from '../topology/node-limits.ts';
import type { BrokerNode, Vhost } from '../topology/vhost.ts';

interface Counted {
  readonly user: User | undefined;
  readonly sessions: { readonly size: number };
}

type Broker = BrokerNode & { readonly clients: ReadonlySet<Counted> };

const clientsOf = ({ clients }: Broker, user: User): Counted[] => [...clients].filter((client) => client.user === user);
const sessionsOf = (clients: Counted[]): number => clients.reduce((sum, { sessions }) => sum + sessions.size, 0);

/** Returns the vhost, if the user may enter it and neither it, the user nor the node has too many clients. */
export function enterableVhost(broker: Broker, user: User, name: string): Vhost {
  const refuse = (rule: Rule, text: string): Refusal => new Refusal('NOT_ALLOWED', text, { rule, kind: 'vhost', name });
  const tooMany = (scope: RefusalFacts['scope'], value: number, text: string): Refusal =>
    new Refusal('NOT_ALLOWED', text, { rule: 'connection-limit', kind: 'vhost', name, scope, value });
  const vhost = broker.vhosts.get(name);
  if (!vhost) throw refuse('not-found', `vhost ${name} not found`);
  const denied = `access to vhost '${name}' refused for user '${user.name}'`;
  if (!mayEnter(user, name)) throw refuse('permission', denied);
  vhost.checkRunning();
  const { maxConnections } = broker.settings;
  if (broker.clients.size >= maxConnections) {
    throw tooMany('node', maxConnections, `connection refused: node connection limit (${maxConnections}) is reached`);
  }
  const vhostLimit = vhost.options.limits['max-connections'] ?? -1;
  if (vhostLimit >= 0 && vhost.clients.size >= vhostLimit)
    throw tooMany('vhost', vhostLimit, `${denied}: connection limit (${vhostLimit}) is reached`);
  const userLimit = user.limits['max-connections'] ?? -1;
  if (userLimit >= 0 && clientsOf(broker, user).length >= userLimit) {
    const text = `connection refused for user '${user.name}': user connection limit (${userLimit}) is reached`;
    throw tooMany('user', userLimit, text);
  }
  return vhost;
}

/** Throws if the user or the node has as many sessions as it may. */
export function checkRoomForSession(broker: Broker, user: User): void {
  const limit = user.limits['max-channels'] ?? -1;
  if (limit >= 0 && sessionsOf(clientsOf(broker, user)) >= limit) {
    const text = `number of channels opened for user '${user.name}' has reached the maximum allowed user limit of (${limit})`;
    throw new Refusal('NOT_ALLOWED', text, { rule: 'channel-limit', scope: 'user', value: limit });
  }
  const { maxChannels, nodeName } = broker.settings;
  if (maxChannels === Infinity || sessionsOf([...broker.clients]) < maxChannels) return;
  const text = `number of channels opened on node '${nodeName}' has reached the maximum allowed limit of ${maxChannels}`;
  throw new Refusal('NOT_ALLOWED', text, limitedBy('channel_max_per_node', maxChannels));
}

/** Throws if a session that has so many consumers may have no more. */
export function checkRoomForConsumer({ settings: { maxConsumersPerChannel: limit } }: BrokerNode, count: number): void {
  if (count < limit) return;
  const text = `reached maximum (${limit}) of consumers per channel`;
  throw new Refusal('NOT_ALLOWED', text, limitedBy('consumer_max_per_channel', limit));
}
