import { type Allowed, ApiError } from '../../contract/index.ts';
import { isAllowed, mapInSlices } from '../../core/index.ts';
import { isAdministrator } from '../access.ts';
import type { Parts } from '../parts.ts';
import { type Routes, scopeIn } from './lookup.ts';

/** Answers from the check that the broker itself makes, so that the studio needs no copy of it. */
export function addAllowedRoutes(routes: Routes, parts: Parts): void {
  routes.on('GET /warren/allowed/:vhost/:user', async (c) => {
    if (!isAdministrator(c.var.user)) throw new ApiError(403, "only an administrator may see a user's permissions");
    const { queues, exchanges } = scopeIn(c, parts).vhost;
    const user = parts.broker.users.get(c.req.param('user'));
    if (!user) throw new ApiError(404, `there is no user '${c.req.param('user')}'`);
    return mapInSlices([...queues.values(), ...exchanges.values()], (target): Allowed => ({
      kind: target.kind,
      name: target.name,
      configure: isAllowed(user, 'configure', target),
      write: isAllowed(user, 'write', target),
      read: isAllowed(user, 'read', target),
    }));
  });
}
