import { isLoopback, type User } from '#broker';
import { hasRole, type Reach } from '#broker/contract';
import { likelyNames } from '../addresses.ts';
import type { Host } from '../host.ts';

const MOST_LOGINS = 50;

function rightsOf(login: User | undefined, vhost: string): Reach['rights'] {
  const patterns = Object.values(login?.permissions.get(vhost) ?? {});
  if (patterns.length === 0) return 'none';
  return patterns.every((pattern) => /^\^?\.[*+]\$?$/.test(pattern)) ? 'all' : 'some';
}

/** The plain AMQP port may be shut to other machines while the HTTP port is open. */
function outsideHosts({ network }: Host): string[] {
  const addresses = network.bound.flatMap(({ name, address }) =>
    name === 'amqp' && !isLoopback(address) ? address : [],
  );
  if (!addresses.some((address) => address === '0.0.0.0' || address === '::')) return addresses;
  return network.names.length > 0 ? network.names : likelyNames();
}

/** Says how programs get into a vhost. `username` is the login on show, and only an administrator is told of others. */
export function reachOf(host: Host, asker: User, username: string, vhost: string): Reach {
  const { users } = host.parts.engine.broker;
  const logins = (hasRole(asker, 'administrator') ? users.list() : [asker]).filter(
    ({ name, passwordHash, permissions }) => name !== 'guest' && passwordHash !== '' && permissions.has(vhost),
  );
  return {
    vhost,
    rights: rightsOf(users.get(username), vhost),
    outsideHosts: outsideHosts(host),
    // The newest comes first, since it is the one that "Open up" has just made.
    outsideLogins: logins
      .slice(-MOST_LOGINS)
      .map(({ name }) => name)
      .reverse(),
    needsClientCertificate: host.parts.config.tls.failIfNoPeerCert === true,
  };
}
