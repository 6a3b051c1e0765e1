import { unescape } from 'node:querystring';
import type { Hint } from '../../../contract/index.ts';
import { type Broker, isAllowed, isUsable, mayEnter, type Right, type User } from '../../../core/index.ts';
import type { Diagnose, Diagnoses } from '../detector.ts';
import { steadyName } from '../findings.ts';
import { didYouMean } from '../memory.ts';
import { objectOf } from './declaring.ts';

function vhostHints({ vhosts }: Broker, user: User | undefined, typed: string): Hint[] {
  const bare = (name: string): string => name.trim().replace(/^\/+|\/+$/g, '');
  const names = [...vhosts.keys()].filter((name) => user && mayEnter(user, name));
  const name = names.find((candidate) => bare(candidate) === bare(unescape(typed)));
  if (name === undefined) return didYouMean(typed, names);
  return [{ code: 'corrected-vhost', facts: { name, encoded: encodeURIComponent(name) } }];
}

export const unknownVhost: Diagnose = ({ client, error }, { broker }) => {
  const { name = '' } = error.facts;
  const hints = vhostHints(broker, client.user, name);
  return { code: 'unknown-vhost', subject: name, hints, isOver: () => broker.vhosts.has(name) };
};

export const connectingRefusals = {
  mechanism: () => ({ code: 'unknown-mechanism' }),
  'vhost-down': () => ({ code: 'vhost-down' }),
  pattern: () => ({ code: 'slow-pattern' }),

  /** It is told the user's name, and never the password. */
  login({ client, error }, { broker, profiles }) {
    const { name = '', value } = error.facts;
    const user = broker.users.get(name);
    const about = { subject: name, facts: { user: name } };
    if (!user) return { code: 'unknown-user', ...about, isOver: () => broker.users.get(name) !== undefined };
    if (name === 'guest' && value === 'remote')
      return { code: 'guest-from-elsewhere', facts: { user: name, peer: profiles.of(client).view.peer } };
    if (user.passwordHash === '') return { code: 'login-refused', variant: 'no-password', ...about };
    return { code: 'login-refused', variant: isUsable(user) ? undefined : 'unusable-hash', ...about };
  },

  tune({ error }, { broker: { settings } }) {
    const { argument, value } = error.facts;
    const limit = argument === 'frame_max' ? settings.frameMax : settings.channelMax;
    const isTooLow = value !== 0 && (limit === 0 || Number(value) < limit);
    return { code: 'tuning-refused', variant: isTooLow ? 'too-low' : undefined, subject: argument, facts: { limit } };
  },

  permission({ client: { user, vhost }, error }) {
    const { kind, name = '', argument } = error.facts;
    if (!user) return undefined;
    const code = 'permission-denied';
    if (!vhost || (kind !== 'queue' && kind !== 'exchange'))
      return { code, variant: 'vhost', subject: name, isOver: () => mayEnter(user, name) };
    const right = argument as Right;
    const about = { code, ...objectOf(error), subject: steadyName(name) } as const;
    const isOver = (now = vhost): boolean => isAllowed(user, right, { kind, name, vhost: now });
    if (!mayEnter(user, vhost.name)) return { ...about, variant: 'vhost', facts: { name: vhost.name }, isOver };
    const variant = steadyName(name) === name ? undefined : 'generated';
    // Permissions know the default exchange by this name.
    return { ...about, variant, facts: { right, name: name || 'amq.default' }, isOver };
  },

  'topic-permission'({ error }) {
    const { name: exchange, argument: right, value: routingKey } = error.facts;
    return { code: 'permission-denied', variant: 'topic', exchange, facts: { right, routingKey } };
  },

  'connection-limit'({ error }) {
    const { scope, value: limit } = error.facts;
    const variant = scope === 'vhost' || scope === 'user' ? scope : undefined;
    return { code: 'connection-limit', variant, subject: scope, facts: { limit } };
  },

  'channel-limit'({ error }) {
    const { scope, value: limit } = error.facts;
    return { code: 'channel-limit', variant: scope === 'user' ? scope : undefined, subject: scope, facts: { limit } };
  },
} satisfies Diagnoses;
