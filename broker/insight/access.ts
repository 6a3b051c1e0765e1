import type { ClientView, DestinationKind, Finding } from '../contract/index.ts';
import { ApiError } from '../contract/request.ts';
import { FULL_PERMISSION, isAllowed, mayEnter, type User } from '../core/index.ts';
import type { MessageRecord } from './history/record.ts';

/*
 * As in RabbitMQ's management API, whoever has permissions in a vhost sees what is declared there. Messages need the
 * right to read, and other users' connections the monitoring tag.
 */

export const isAdministrator = (user: User): boolean => user.tags.includes('administrator');
const isMonitor = (user: User): boolean => isAdministrator(user) || user.tags.includes('monitoring');

export function mayView(user: User, vhost: string): boolean {
  return isMonitor(user) || (user.tags.length > 0 && mayEnter(user, vhost));
}

export function mayRead(user: User, vhost: string, kind: DestinationKind, name: string): boolean {
  return isAllowed(user, 'read', { kind, name, vhost: { name: vhost } });
}

/** Whether nothing in the vhost is hidden from this user, so that nothing need be filtered. */
export function seesEverything(user: User, vhost: string): boolean {
  return user.internal || (isMonitor(user) && user.permissions.get(vhost)?.read === FULL_PERMISSION.read);
}

/** A message is for those who could take it from a queue it reached or, if it reached none, bind to its exchange. */
export function mayReadMessage(user: User, vhost: string, record: MessageRecord): boolean {
  const { copies } = record;
  for (const { queue } of copies) if (mayRead(user, vhost, 'queue', queue)) return true;
  return copies.length === 0 && mayReadUnrouted(user, vhost, record.exchange);
}

export function mayReadUnrouted(user: User, vhost: string, exchange: string): boolean {
  return !user.topicPermissions.get(vhost)?.has(exchange) && mayRead(user, vhost, 'exchange', exchange);
}

export function maySeeFinding(user: User, { code, facts, vhost, queue, exchange }: Finding): boolean {
  if (isMonitor(user)) return true;
  if (vhost === null || !mayView(user, vhost)) return false;
  // It says no more than the user's own client was told.
  if (code === 'permission-denied' && facts.user === user.name) return true;
  if (queue !== null) return mayRead(user, vhost, 'queue', queue);
  return exchange === null || mayRead(user, vhost, 'exchange', exchange);
}

export function clientAsSeenBy(user: User, client: ClientView): ClientView {
  return isMonitor(user) || client.user === user.name ? client : { ...client, user: '', peer: '', connection: '' };
}

export function mayHandle(user: User, client: ClientView): boolean {
  return isAdministrator(user) || client.user === user.name;
}

/** Pausing, faults, watches and mutes reach every client of a vhost. */
export function checkControl(user: User, vhost: string): void {
  const permission = user.permissions.get(vhost);
  const ownsAll = permission && Object.values(permission).every((pattern) => pattern === FULL_PERMISSION.read);
  if (ownsAll || isAdministrator(user)) return;
  throw new ApiError(
    403,
    `this affects all of vhost '${vhost}', so it needs an administrator or '.*' permissions there`,
    { denial: { needs: 'whole-vhost', vhost } },
  );
}
