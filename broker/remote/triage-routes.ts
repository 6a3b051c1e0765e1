import type { Context } from 'hono';
import type { Router, ROUTES } from '../contract/index.ts';
import type { ApiEnv } from '../core/index.ts';
import { exportLetters, groupLetters, listLetters } from '../core/triage/looking.ts';
import { amqpAddress } from './address.ts';
import type { Attachment } from './attachment.ts';
import type { HeldLetters } from './held-letters.ts';

export function addTriageRoutes(routes: Router<typeof ROUTES, ApiEnv>, attachment: () => Attachment): void {
  const held = (c: Context<ApiEnv>): HeldLetters =>
    attachment().letters(c.req.param('vhost') ?? '', c.req.param('queue') ?? '');
  routes
    .on('PUT /warren/remote/dead-letters/:vhost/:queue', (c, { body: { amqpUrl } }) =>
      attachment().holdLetters(c.req.param('vhost'), c.req.param('queue'), amqpAddress(amqpUrl)),
    )
    .on('DELETE /warren/remote/dead-letters/:vhost/:queue', (c) =>
      attachment().releaseLetters(c.req.param('vhost'), c.req.param('queue')),
    )
    .on('GET /warren/remote/dead-letters/:vhost/:queue', async (c, { query }) => ({
      unread: held(c).unread,
      ...(await groupLetters(held(c), query.maskNumbers)),
    }))
    .on('GET /warren/remote/dead-letters/:vhost/:queue/messages', (c, { query }) => listLetters(held(c), query))
    .on('POST /warren/remote/dead-letters/:vhost/:queue/return', (c, { body }) => held(c).giveBack(body))
    .on('POST /warren/remote/dead-letters/:vhost/:queue/discard', (c, { body }) => held(c).discard(body))
    .on('POST /warren/remote/dead-letters/:vhost/:queue/export', (c, { body }) => exportLetters(held(c), body));
}
