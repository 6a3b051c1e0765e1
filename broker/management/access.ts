import { ApiError, hasRole, type Role } from '../contract/index.ts';
import { type Requester, type Broker, mayEnter, type User, type Vhost } from '../core/index.ts';
import { found, NamedError, notFound } from './replies/errors.ts';
import { byName } from './replies/order.ts';
import type { Call } from './services.ts';

/** What belongs to one user, such as a connection, is open to them and to those with the role. */
export function checkOwnerOr(role: Role, c: Call, owner: User | undefined): void {
  if (owner !== c.var.user && !hasRole(c.var.user, role))
    throw new ApiError(401, 'User not authorised to access object');
}

export function actorOf(c: Call): Requester {
  return { user: c.var.user };
}

export function param(c: Call, name: string): string {
  return found(c.req.param(name));
}

export function userOf(c: Call, broker: Broker): User {
  return found(broker.users.get(param(c, 'user')));
}

/** As in RabbitMQ 4, a vhost that the user may not enter looks like one that is not there. */
export function vhostOf(c: Call, broker: Broker, seesAll: Role = 'administrator'): Vhost {
  const vhost = broker.vhosts.get(param(c, 'vhost'));
  if (vhost && (hasRole(c.var.user, seesAll) || mayEnter(c.var.user, vhost.name))) return vhost;
  // RabbitMQ has other words for it where something was to be made there.
  throw ['PUT', 'POST'].includes(c.req.method) ? new NamedError(404, 'not_found', 'vhost_not_found') : notFound();
}

/** A path that names no vhost stands for all that the user may see. */
export function vhostsOf(c: Call, broker: Broker, seesAll: Role = 'administrator'): Vhost[] {
  if (c.req.param('vhost') !== undefined) return [vhostOf(c, broker, seesAll)];
  const { user } = c.var;
  return byName(broker.vhosts.values()).filter(({ name }) => hasRole(user, seesAll) || mayEnter(user, name));
}
