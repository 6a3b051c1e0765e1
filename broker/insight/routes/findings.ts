import { type Context, Hono } from 'hono';
import { ApiError, type Finding, findingText } from '../../contract/index.ts';
import type { ApiEnv } from '../../core/index.ts';
import { checkControl, isAdministrator, maySeeFinding } from '../access.ts';
import { applyFix, isApplicable } from '../coach/fixes.ts';
import { readinessOf } from '../coach/readiness.ts';
import type { Parts } from '../parts.ts';
import { scopeIn } from './lookup.ts';

export function findingRoutes(parts: Parts): Hono<ApiEnv> {
  const { broker, coach } = parts;
  const { findings } = coach;

  function findingIn(c: Context<ApiEnv>): Finding {
    const id = c.req.param('id') ?? '';
    const finding = findings.get(id);
    if (!finding || !maySeeFinding(c.var.user, finding)) throw new ApiError(404, `there is no finding ${id}`);
    return finding;
  }

  /** Muting or dismissing a finding hides it from everyone. */
  function controlledFinding(c: Context<ApiEnv>): Finding {
    const finding = findingIn(c);
    if (finding.vhost !== null) checkControl(c.var.user, finding.vhost);
    else if (!isAdministrator(c.var.user)) throw new ApiError(403, 'a finding of no vhost needs an administrator');
    return finding;
  }

  const app = new Hono<ApiEnv>();
  app
    .get('/findings', (c) => {
      const vhost = c.req.query('vhost');
      const wanted = (finding: Finding): boolean => vhost === undefined || finding.vhost === vhost;
      const visible = coach.list().filter((finding) => wanted(finding) && maySeeFinding(c.var.user, finding));
      return Response.json(visible.map((finding) => ({ ...finding, text: findingText(finding) })));
    })
    .delete('/findings/:id', (c) => {
      findings.dismiss(controlledFinding(c).id);
      return c.body(null, 204);
    })
    .on(['PUT', 'DELETE'], '/findings/:id/mute', (c) => {
      findings.mute(controlledFinding(c).id, c.req.method === 'PUT');
      return c.body(null, 204);
    })
    .post('/findings/:id/fix', async (c) => {
      const { id, fix, vhost: name } = findingIn(c);
      const vhost = name === null ? undefined : broker.vhosts.get(name);
      if (!fix || !vhost) throw new ApiError(409, 'this finding has no fix that the coach can make');
      // A later message can change the fix, so a button says which one it showed.
      const shown = c.req.query('shown');
      if (!isApplicable(vhost, fix) || (shown !== undefined && shown !== JSON.stringify(fix)))
        throw new ApiError(409, 'the fix has changed since it was shown, so nothing was done');
      applyFix(vhost, c.var.user, fix);
      findings.dismiss(id);
      await broker.synced();
      return c.body(null, 204);
    })
    .get('/readiness/:vhost', (c) =>
      c.json(readinessOf(scopeIn(c, parts).vhost, coach.habits, c.var.user.tags.includes('administrator'))),
    );
  return app;
}
