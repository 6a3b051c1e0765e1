import type { Context } from 'hono';
import type { ApiEnv } from '../../core/index.ts';
import type { Parts } from '../parts.ts';
import { type Routes, scopeIn } from '../routes/lookup.ts';
import { exportLetters, groupLetters, listLetters } from '../../core/triage/looking.ts';
import { Sifting } from './sifting.ts';
import { discardLetters, returnLetters } from './taking.ts';

export function addTriageRoutes(routes: Routes, parts: Parts): void {
  const sifting = (c: Context<ApiEnv>): Sifting =>
    new Sifting(scopeIn(c, parts).vhost, c.var.user, c.req.param('queue') ?? '');
  routes
    .on('GET /warren/dead-letters/:vhost/:queue', (c, { query }) => groupLetters(sifting(c), query.maskNumbers))
    .on('GET /warren/dead-letters/:vhost/:queue/messages', (c, { query }) => listLetters(sifting(c), query))
    .on('POST /warren/dead-letters/:vhost/:queue/return', (c, { body }) => returnLetters(sifting(c), body))
    .on('POST /warren/dead-letters/:vhost/:queue/discard', (c, { body }) => discardLetters(sifting(c), body))
    .on('POST /warren/dead-letters/:vhost/:queue/export', (c, { body }) => exportLetters(sifting(c), body));
}
