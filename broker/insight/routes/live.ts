import { ApiError } from '../../contract/index.ts';
import { explainKey } from '../../core/index.ts';
import { tableFromJson } from '../../fields/index.ts';
import type { Parts } from '../parts.ts';
import { controlledVhost, exchangeIn, type Routes, scopeIn } from './lookup.ts';

/** Each is tried on every message of the vhost. */
const MOST_WATCHES = 20;

export function addLiveRoutes(routes: Routes, parts: Parts): void {
  const { broker, feeds } = parts;
  routes
    .on('GET /warren/snapshot/:vhost', (c) => {
      const { name } = scopeIn(c, parts).vhost;
      const snapshot = feeds.snapshot(name, c.var.user);
      if (!snapshot) throw new ApiError(404, `there is no vhost '${name}'`);
      return snapshot;
    })
    .on('POST /warren/explain/:vhost/:exchange', (c, { body }) => {
      const { routing_key: routingKey, headers = {} } = body;
      return explainKey(exchangeIn(c, parts), routingKey, tableFromJson(headers));
    })
    .on('PUT /warren/pause/:vhost', (c) => {
      controlledVhost(c, parts).pause();
    })
    .on('DELETE /warren/pause/:vhost', (c) => {
      controlledVhost(c, parts).resume();
    })
    .on('POST /warren/step/:vhost', (c) => {
      const vhost = controlledVhost(c, parts);
      if (!vhost.paused) throw new ApiError(409, `vhost '${vhost.name}' is not paused`);
      return { delivered: vhost.step() !== undefined };
    })
    .on('POST /warren/watches/:vhost', (c, { body: wanted }) => {
      const vhost = controlledVhost(c, parts);
      const { sampler } = scopeIn(c, parts);
      if (sampler.watches.size >= MOST_WATCHES)
        throw new ApiError(409, `a vhost can have at most ${MOST_WATCHES} watches`);
      const watch = sampler.watch(wanted);
      broker.observer.controlsChanged?.(vhost);
      return c.json(watch, 201);
    })
    .on('DELETE /warren/watches/:vhost/:id', (c) => {
      const vhost = controlledVhost(c, parts);
      const { sampler } = scopeIn(c, parts);
      const watch = sampler.watches.get(c.req.param('id'));
      if (watch) sampler.unwatch(watch);
      broker.observer.controlsChanged?.(vhost);
    });
}
