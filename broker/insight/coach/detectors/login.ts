import { unescape } from 'node:querystring';
import type { Hint } from '../../../contract/index.ts';
import { type Broker, mayEnter, type User } from '../../../core/index.ts';
import type { Detector } from '../detector.ts';
import { didYouMean } from '../memory.ts';

function vhostHints({ vhosts }: Broker, user: User | undefined, typed: string): Hint[] {
  const bare = (name: string): string => name.trim().replace(/^\/+|\/+$/g, '');
  const names = [...vhosts.keys()].filter((name) => user && mayEnter(user, name));
  const name = names.find((candidate) => bare(candidate) === bare(unescape(typed)));
  if (name === undefined) return didYouMean(typed, names);
  return [{ code: 'corrected-vhost', facts: { name, encoded: encodeURIComponent(name) } }];
}

/** A wrong user, password or vhost. It is told the user's name, and never the password. */
export const login: Detector = ({ broker, clients }) => ({
  diagnose({ connection, error: { facts } }) {
    const { rule, kind, name = '' } = facts ?? {};
    if (kind === 'vhost' && rule === 'not-found') {
      return {
        code: 'unknown-vhost',
        subject: name,
        facts: { name },
        hints: vhostHints(broker, connection.user, name),
      };
    }
    if (rule !== 'login') return undefined;
    if (!broker.users.get(name)) return { code: 'unknown-user', subject: name, facts: { user: name } };
    if (name === 'guest' && facts?.value === 'remote') {
      return { code: 'guest-from-elsewhere', facts: { user: name, peer: clients.of(connection).view.peer } };
    }
    return { code: 'login-refused', subject: name, facts: { user: name } };
  },
});
