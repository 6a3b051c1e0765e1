import type { Context } from 'hono';
import { ApiError, type Finding, findingText } from '../../contract/index.ts';
import type { ApiEnv } from '../../core/index.ts';
import { checkControl, isAdministrator, maySeeFinding } from '../access.ts';
import { applyFix, isApplicable } from '../coach/fixes.ts';
import { readinessOf } from '../coach/readiness.ts';
import type { Parts } from '../parts.ts';
import { type Routes, scopeIn } from './lookup.ts';

export function addFindingRoutes(routes: Routes, parts: Parts): void {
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

  routes
    .on('GET /warren/findings', (c, { query: { vhost } }) => {
      const wanted = (finding: Finding): boolean => vhost === undefined || finding.vhost === vhost;
      const visible = coach.list().filter((finding) => wanted(finding) && maySeeFinding(c.var.user, finding));
      return visible.map((finding) => ({ ...finding, text: findingText(finding) }));
    })
    .on('DELETE /warren/findings/:id', (c) => {
      findings.dismiss(controlledFinding(c).id);
    })
    .on(['PUT /warren/findings/:id/mute', 'DELETE /warren/findings/:id/mute'], (c) => {
      findings.mute(controlledFinding(c).id, c.req.method === 'PUT');
    })
    .on('POST /warren/findings/:id/fix', async (c, { query: { shown } }) => {
      const { id, fix, vhost: name } = findingIn(c);
      const vhost = name === null ? undefined : broker.vhosts.get(name);
      if (!fix || !vhost) throw new ApiError(409, 'this finding has no fix that the coach can make');
      // A later message can change the fix, so a button says which one it showed.
      if (!isApplicable(vhost, fix) || (shown !== undefined && shown !== JSON.stringify(fix)))
        throw new ApiError(409, 'the fix has changed since it was shown, so nothing was done');
      applyFix(vhost, c.var.user, fix);
      findings.dismiss(id);
      await broker.synced();
    })
    .on('GET /warren/readiness/:vhost', (c) =>
      readinessOf(scopeIn(c, parts).vhost, coach.habits, isAdministrator(c.var.user)),
    );
}
