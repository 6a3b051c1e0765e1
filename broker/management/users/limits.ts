import { ApiError, limitRequestSchema, parseBody } from '../../contract/index.ts';
import type { User } from '../../core/index.ts';
import { checkOwnerOr, only, param, vhostOf, vhostsOf } from '../access.ts';
import { found } from '../replies/errors.ts';
import { byName } from '../replies/order.ts';
import { replyDone, replyRows } from '../replies/reply.ts';
import type { Call, Routes, Services } from '../services.ts';

type Limits = Record<string, number>;

export const VHOST_LIMITS = ['max-connections', 'max-queues'];
export const USER_LIMITS = ['max-connections', 'max-channels'];

export function checkLimits(known: string[], limits: Limits): Limits {
  const unknown = Object.keys(limits).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new ApiError(400, `'${unknown}' is not a limit: expected ${known.join(' or ')}`);
  return limits;
}

export const hasLimits = (limits: object): boolean => Object.keys(limits).length > 0;

/** Reads the request now, and returns the change that it makes to a set of limits. */
async function changeOf(c: Call, known: string[]): Promise<(limits: Limits) => Limits> {
  const name = param(c, 'limit');
  const given =
    c.req.method === 'PUT' ? checkLimits(known, { [name]: (await parseBody(c.req, limitRequestSchema)).value }) : {};
  return (limits) => ({ ...Object.fromEntries(Object.entries(limits).filter(([other]) => other !== name)), ...given });
}

export function addLimitRoutes(routes: Routes, { broker }: Services): void {
  const userOf = (c: Call): User => found(broker.users.get(param(c, 'user')));

  routes.on('GET', ['/vhost-limits', '/vhost-limits/:vhost'], (c) => {
    const rows = vhostsOf(c, broker, 'monitoring').map(({ name, options }) => ({ vhost: name, value: options.limits }));
    return replyRows(
      c,
      rows.filter(({ value }) => hasLimits(value)),
    );
  });

  routes.on(['PUT', 'DELETE'], '/vhost-limits/:vhost/:limit', only('administrator'), async (c) => {
    const change = await changeOf(c, VHOST_LIMITS);
    const { name, options } = vhostOf(c, broker);
    broker.putVhost(name, { limits: change(options.limits) });
    return replyDone(c, broker);
  });

  const replyUserLimits = (c: Call, users: User[]): Promise<Response> =>
    replyRows(
      c,
      users.filter(({ limits }) => hasLimits(limits)).map(({ name, limits }) => ({ user: name, value: limits })),
    );
  routes.get('/user-limits', only('administrator'), (c) => replyUserLimits(c, byName(broker.users.list())));
  routes.get('/user-limits/:user', (c) => {
    checkOwnerOr('monitoring', c, broker.users.get(param(c, 'user')));
    return replyUserLimits(c, [userOf(c)]);
  });

  routes.on(['PUT', 'DELETE'], '/user-limits/:user/:limit', only('administrator'), async (c) => {
    const change = await changeOf(c, USER_LIMITS);
    const { name, limits } = userOf(c);
    broker.users.put(name, { limits: change(limits) });
    return replyDone(c, broker);
  });
}
