import type { Context } from 'hono';
import { ApiError, NO_FAULTS, type VhostFaults } from '../../contract/index.ts';
import { type ApiEnv, type Client, type ClientRef, clientsIn, type Vhost } from '../../core/index.ts';
import { mayHandle, mayView } from '../access.ts';
import { previewRestart } from '../coach/readiness.ts';
import type { Parts } from '../parts.ts';
import { controlledVhost, type Routes, scopeIn } from './lookup.ts';

export function addFaultRoutes(routes: Routes, parts: Parts): void {
  const { broker, profiles, feeds } = parts;

  function checkHandling(c: Context<ApiEnv>, client: ClientRef): void {
    if (mayHandle(c.var.user, profiles.of(client).view)) return;
    throw new ApiError(403, "only an administrator may do this to another user's connection");
  }

  /** A test knows the name that it gave its connection sooner than the id. */
  function connectionsCalled(vhost: Vhost, called: string): Client[] {
    const all = clientsIn(vhost);
    const byId = all.filter(({ id }) => String(id) === called);
    return byId.length > 0
      ? byId
      : all.filter((client) => [client.name, profiles.of(client).view.name].includes(called));
  }

  routes
    .on('GET /warren/faults', (c) => {
      const broken = [...broker.vhosts.values()].filter(
        ({ name, faults }) => Object.values(faults).some(Boolean) && mayView(c.var.user, name),
      );
      return broken.map(({ name, faults }): VhostFaults => ({ vhost: name, faults }));
    })
    .on('GET /warren/faults/:vhost', (c) => scopeIn(c, parts).vhost.faults)
    .on('PATCH /warren/faults/:vhost', (c, { body: changes }) => {
      const vhost = controlledVhost(c, parts);
      vhost.setFaults({ ...vhost.faults, ...changes });
      return vhost.faults;
    })
    .on('DELETE /warren/faults/:vhost', (c) => {
      controlledVhost(c, parts).setFaults(NO_FAULTS);
    })
    .on('POST /warren/faults/:vhost/cut', (c, { body: { client } }) => {
      const clients = connectionsCalled(scopeIn(c, parts).vhost, client);
      if (clients.length === 0) throw new ApiError(404, `there is no connection '${client}' in this vhost`);
      for (const client of clients) checkHandling(c, client);
      for (const client of clients) client.cut();
    })
    .on('POST /warren/faults/:vhost/cancel', (c, { body: { consumer: called } }) => {
      const all = clientsIn(scopeIn(c, parts).vhost)
        .flatMap(({ sessions }) => [...sessions.values()])
        .flatMap(({ consumers }) => [...consumers.values()]);
      const consumer = all.find(({ id }) => String(id) === called) ?? all.find(({ tag }) => tag === called);
      if (!consumer) throw new ApiError(404, `there is no consumer '${called}' in this vhost`);
      checkHandling(c, consumer.session.client);
      consumer.queue.unsubscribe(consumer, 'broker');
      if (!consumer.queue.deleted) consumer.queue.dispatch();
    })
    .on('GET /warren/faults/:vhost/restart', (c) => previewRestart(scopeIn(c, parts).vhost))
    .on('POST /warren/faults/:vhost/restart', async (c, { body: { mode } }) => {
      const vhost = controlledVhost(c, parts);
      // What led up to the restart is told before the snapshot that follows it.
      feeds.of(vhost)?.flush();
      await broker.restartVhost(vhost.name, mode);
    });
}
