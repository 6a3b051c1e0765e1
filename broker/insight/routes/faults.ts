import { type Context, Hono } from 'hono';
import {
  ApiError,
  cancelSchema,
  cutSchema,
  faultsSchema,
  NO_FAULTS,
  parseBody,
  restartSchema,
  type VhostFaults,
} from '../../contract/index.ts';
import type { ApiEnv, ConnectionView, Vhost } from '../../core/index.ts';
import { mayHandle, mayView } from '../access.ts';
import { previewRestart } from '../coach/readiness.ts';
import type { Parts } from '../parts.ts';
import { controlledVhost, scopeIn } from './lookup.ts';

export function faultRoutes(parts: Parts): Hono<ApiEnv> {
  const { broker, clients, feeds } = parts;

  function checkHandling(c: Context<ApiEnv>, connection: ConnectionView): void {
    if (mayHandle(c.var.user, clients.of(connection).view)) return;
    throw new ApiError(403, "only an administrator may do this to another user's connection");
  }

  /** A test knows the name that it gave its connection sooner than the id. */
  function connectionsCalled(vhost: Vhost, called: string): ConnectionView[] {
    const all = [...vhost.connections];
    const byId = all.filter(({ id }) => String(id) === called);
    return byId.length > 0
      ? byId
      : all.filter((connection) => [connection.name, clients.of(connection).view.name].includes(called));
  }

  const app = new Hono<ApiEnv>();
  app
    .get('/faults', (c) => {
      const broken = [...broker.vhosts.values()].filter(
        ({ name, faults }) => Object.values(faults).some(Boolean) && mayView(c.var.user, name),
      );
      return c.json(broken.map(({ name, faults }): VhostFaults => ({ vhost: name, faults })));
    })
    .get('/faults/:vhost', (c) => c.json(scopeIn(c, parts).vhost.faults))
    .patch('/faults/:vhost', async (c) => {
      const changes = await parseBody(c.req, faultsSchema.partial());
      const vhost = controlledVhost(c, parts);
      vhost.setFaults({ ...vhost.faults, ...changes });
      return c.json(vhost.faults);
    })
    .delete('/faults/:vhost', (c) => {
      controlledVhost(c, parts).setFaults(NO_FAULTS);
      return c.body(null, 204);
    })
    .post('/faults/:vhost/cut', async (c) => {
      const { client } = await parseBody(c.req, cutSchema);
      const connections = connectionsCalled(scopeIn(c, parts).vhost, client);
      if (connections.length === 0) throw new ApiError(404, `there is no connection '${client}' in this vhost`);
      for (const connection of connections) checkHandling(c, connection);
      for (const connection of connections) connection.cut();
      return c.body(null, 204);
    })
    .post('/faults/:vhost/cancel', async (c) => {
      const { consumer: called } = await parseBody(c.req, cancelSchema);
      const all = [...scopeIn(c, parts).vhost.connections]
        .flatMap(({ channels }) => [...channels.values()])
        .flatMap(({ consumers }) => [...consumers.values()]);
      const consumer = all.find(({ id }) => String(id) === called) ?? all.find(({ tag }) => tag === called);
      if (!consumer) throw new ApiError(404, `there is no consumer '${called}' in this vhost`);
      checkHandling(c, consumer.channel.connection);
      consumer.queue.unsubscribe(consumer, 'broker');
      if (!consumer.queue.deleted) consumer.queue.dispatch();
      return c.body(null, 204);
    })
    .get('/faults/:vhost/restart', (c) => c.json(previewRestart(scopeIn(c, parts).vhost)))
    .post('/faults/:vhost/restart', async (c) => {
      const { mode } = await parseBody(c.req, restartSchema);
      const vhost = controlledVhost(c, parts);
      // What led up to the restart is told before the snapshot that follows it.
      feeds.of(vhost)?.flush();
      await broker.restartVhost(vhost.name, mode);
      return c.body(null, 204);
    });
  return app;
}
