import { ApiError } from '../../contract/index.ts';
import type { User } from '../../core/index.ts';
import { checkOwnerOr, param, userOf, vhostOf, vhostsOf } from '../access.ts';
import { byName } from '../replies/order.ts';
import { replyDone, replyRows } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

type Limits = Record<string, number>;
type LimitsRow = { value: Limits } & ({ vhost: string } | { user: string });

export const VHOST_LIMITS = ['max-connections', 'max-queues'];
export const USER_LIMITS = ['max-connections', 'max-channels'];

export function checkLimits(known: string[], limits: Limits): Limits {
  const unknown = Object.keys(limits).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new ApiError(400, `'${unknown}' is not a limit: expected ${known.join(' or ')}`);
  return limits;
}

export const hasLimits = (limits: object): boolean => Object.keys(limits).length > 0;

/** Sets the limit that the path names or, for a request without a body, removes it. */
function withChange(c: Call, known: string[], limits: Limits, body: { value: number } | undefined): Limits {
  const name = param(c, 'limit');
  const others = Object.fromEntries(Object.entries(limits).filter(([other]) => other !== name));
  return body ? { ...others, ...checkLimits(known, { [name]: body.value }) } : others;
}

function replyLimits(c: Call, rows: LimitsRow[]): Promise<Response> {
  const limited = rows.filter(({ value }) => hasLimits(value));
  return replyRows(c, limited);
}

export function addLimitRoutes(routes: Routes, { broker }: Services): void {
  routes.on(['GET /vhost-limits', 'GET /vhost-limits/:vhost'], (c) => {
    const rows = vhostsOf(c, broker, 'monitoring').map(({ name, options }) => ({ vhost: name, value: options.limits }));
    return replyLimits(c, rows);
  });

  routes.on(['PUT /vhost-limits/:vhost/:limit', 'DELETE /vhost-limits/:vhost/:limit'], (c, { body }) => {
    const { name, options } = vhostOf(c, broker);
    broker.putVhost(name, { limits: withChange(c, VHOST_LIMITS, options.limits, body) });
    return replyDone(c, broker);
  });

  const userRow = ({ name, limits }: User): LimitsRow => ({ user: name, value: limits });
  routes.on('GET /user-limits', (c) => replyLimits(c, byName(broker.users.list()).map(userRow)));
  routes.on('GET /user-limits/:user', (c) => {
    checkOwnerOr('monitoring', c, broker.users.get(param(c, 'user')));
    return replyLimits(c, [userRow(userOf(c, broker))]);
  });

  routes.on(['PUT /user-limits/:user/:limit', 'DELETE /user-limits/:user/:limit'], (c, { body }) => {
    const { name, limits } = userOf(c, broker);
    broker.users.put(name, { limits: withChange(c, USER_LIMITS, limits, body) });
    return replyDone(c, broker);
  });
}
