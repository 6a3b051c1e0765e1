import type { Context } from 'hono';
import { ApiError, exchangeOfAlias, type Router, type ROUTES } from '../../contract/index.ts';
import type { ApiEnv, Exchange, Vhost } from '../../core/index.ts';
import { checkControl, mayView } from '../access.ts';
import type { Parts } from '../parts.ts';
import type { Scope } from '../scope.ts';

export type Routes = Router<typeof ROUTES, ApiEnv>;

/** Whether a vhost exists is not told to those who may not see it. */
export function scopeIn(c: Context<ApiEnv>, { scopes }: Parts): Scope {
  const name = c.req.param('vhost') ?? '';
  if (!mayView(c.var.user, name)) throw new ApiError(403, `user '${c.var.user.name}' has no access to vhost '${name}'`);
  const scope = scopes.named(name);
  if (!scope) throw new ApiError(404, `there is no vhost '${name}'`);
  if (!scope.vhost.running) throw new ApiError(503, `vhost '${name}' is restarting; try again in a moment`);
  return scope;
}

export function controlledVhost(c: Context<ApiEnv>, parts: Parts): Vhost {
  const { vhost } = scopeIn(c, parts);
  checkControl(c.var.user, vhost.name);
  return vhost;
}

export function exchangeIn(c: Context<ApiEnv>, parts: Parts): Exchange {
  return scopeIn(c, parts).vhost.exchange(exchangeOfAlias(c.req.param('exchange') ?? ''));
}
