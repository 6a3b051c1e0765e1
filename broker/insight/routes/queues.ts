import { Hono } from 'hono';
import { ApiError, browseQuerySchema, moveSchema, parseBody, parseInput } from '../../contract/index.ts';
import { type ApiEnv, checkAccess } from '../../core/index.ts';
import { browseDelayed, browseQueue } from '../queues/browse.ts';
import { moveMessages } from '../queues/move.ts';
import type { Parts } from '../parts.ts';
import { exchangeIn, scopeIn } from './lookup.ts';

export function queueRoutes(parts: Parts): Hono<ApiEnv> {
  const app = new Hono<ApiEnv>();
  app
    .get('/queues/:vhost/:queue/messages', (c) => {
      const { vhost } = scopeIn(c, parts);
      const name = c.req.param('queue');
      const { state, ...range } = parseInput(browseQuerySchema, c.req.query());
      // Looking changes nothing, so an exclusive queue need not refuse it.
      checkAccess({ user: c.var.user }, 'read', { kind: 'queue', name, vhost });
      const queue = vhost.replyQueues.get(name) ?? vhost.queue(name);
      return Response.json(browseQueue(queue, state, range, parts.clients));
    })
    .post('/queues/:vhost/:queue/move', async (c) => {
      const { to, count } = await parseBody(c.req, moveSchema);
      return c.json(await moveMessages(scopeIn(c, parts).vhost, c.var.user, c.req.param('queue'), to, count));
    })
    .get('/delayed/:vhost/:exchange', (c) => {
      const exchange = exchangeIn(c, parts);
      checkAccess({ user: c.var.user }, 'read', exchange);
      if (!exchange.delayLine) throw new ApiError(400, `exchange '${exchange.name}' is not of type x-delayed-message`);
      return Response.json(browseDelayed(exchange.delayLine, parseInput(browseQuerySchema, c.req.query())));
    });
  return app;
}
