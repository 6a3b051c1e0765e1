import { Hono } from 'hono';
import { ApiError, explainSchema, parseBody, watchSchema } from '../../contract/index.ts';
import { type ApiEnv, explainKey } from '../../core/index.ts';
import { tableFromJson } from '../../fields/index.ts';
import type { Parts } from '../parts.ts';
import { controlledVhost, exchangeIn, scopeIn } from './lookup.ts';

/** Each is tried on every message of the vhost. */
const MOST_WATCHES = 20;

export function liveRoutes(parts: Parts): Hono<ApiEnv> {
  const { broker, feeds } = parts;
  const app = new Hono<ApiEnv>();
  app
    .get('/snapshot/:vhost', (c) => Response.json(feeds.snapshot(scopeIn(c, parts).vhost.name, c.var.user)))
    .post('/explain/:vhost/:exchange', async (c) => {
      const { routing_key: routingKey, headers = {} } = await parseBody(c.req, explainSchema);
      return Response.json(explainKey(exchangeIn(c, parts), routingKey, tableFromJson(headers)));
    })
    .put('/pause/:vhost', (c) => {
      controlledVhost(c, parts).pause();
      return c.body(null, 204);
    })
    .delete('/pause/:vhost', (c) => {
      controlledVhost(c, parts).resume();
      return c.body(null, 204);
    })
    .post('/step/:vhost', (c) => {
      const vhost = controlledVhost(c, parts);
      if (!vhost.paused) throw new ApiError(409, `vhost '${vhost.name}' is not paused`);
      return c.json({ delivered: vhost.step() !== undefined });
    })
    .post('/watches/:vhost', async (c) => {
      const wanted = await parseBody(c.req, watchSchema);
      const vhost = controlledVhost(c, parts);
      const { sampler } = scopeIn(c, parts);
      if (sampler.watches.size >= MOST_WATCHES)
        throw new ApiError(409, `a vhost can have at most ${MOST_WATCHES} watches`);
      const watch = sampler.watch(wanted);
      broker.observer.controlsChanged?.(vhost);
      return c.json(watch, 201);
    })
    .delete('/watches/:vhost/:id', (c) => {
      const vhost = controlledVhost(c, parts);
      const { sampler } = scopeIn(c, parts);
      const watch = sampler.watches.get(c.req.param('id'));
      if (watch) sampler.unwatch(watch);
      broker.observer.controlsChanged?.(vhost);
      return c.body(null, 204);
    });
  return app;
}
