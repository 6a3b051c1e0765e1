import type { z } from 'zod';
import { ApiError, type ApiVhost, vhostRequestSchema } from '../../contract/index.ts';
import { FULL_PERMISSION, type Vhost, type VhostOptions } from '../../core/index.ts';
import { param, vhostOf, vhostsOf } from '../access.ts';
import { type Asked, nameOf, replyDone, replyList, replyOne } from '../replies/reply.ts';
import type { Routes, Services } from '../services.ts';

export function metadataOf({ options }: Vhost): ApiVhost['metadata'] {
  const { description, tags, defaultQueueType, protectedFromDeletion } = options;
  return { description, tags, default_queue_type: defaultQueueType, protected_from_deletion: protectedFromDeletion };
}

/** It leaves out what is not given, so that the rest stays as it was. */
export function optionsOf(request: Partial<z.output<typeof vhostRequestSchema>>): Partial<VhostOptions> {
  const { description, tags, tracing, protected_from_deletion: protectedFromDeletion } = request;
  const defaultQueueType = request.default_queue_type ?? request.defaultqueuetype;
  const given = Object.entries({ description, tags, tracing, defaultQueueType, protectedFromDeletion });
  return Object.fromEntries(given.filter(([, value]) => value !== undefined && value !== null));
}

export function addVhostRoutes(routes: Routes, { broker, statistics }: Services): void {
  function view(vhost: Vhost, asked: Asked): ApiVhost {
    return {
      name: vhost.name,
      ...metadataOf(vhost),
      protected_from_deletion: vhost.options.protectedFromDeletion ?? false,
      metadata: metadataOf(vhost),
      tracing: vhost.tracing,
      cluster_state: { [broker.settings.nodeName]: 'running' },
      message_stats: asked.wants('message_stats')
        ? statistics.vhostTraffic.rated(vhost, asked.now, asked.messageRates)
        : {},
      ...statistics.vhostDepth.rated(vhost, asked.now, asked.lengths),
    };
  }

  routes.on('GET /vhosts', (c) => replyList(c, vhostsOf(c, broker, 'monitoring'), view, nameOf));
  routes.on('GET /vhosts/:vhost', (c) => replyOne(c, vhostOf(c, broker), view));

  routes.on('PUT /vhosts/:vhost', (c, { body: request }) => {
    const name = param(c, 'vhost');
    const isNew = !broker.vhosts.has(name);
    broker.putVhost(name, optionsOf(request));
    // The studio's own login needs no permission, so it acts for the default user, whom the snippets log in as.
    const maker = c.var.user.internal ? broker.users.get(broker.settings.defaultUser) : c.var.user;
    if (isNew && maker && c.req.query('grant') !== 'false') broker.users.setPermission(maker, name, FULL_PERMISSION);
    return replyDone(c, broker, isNew);
  });

  routes.on('DELETE /vhosts/:vhost', async (c) => {
    const { name, options } = vhostOf(c, broker);
    if (options.protectedFromDeletion)
      throw new ApiError(412, `Refusing to delete virtual host '${name}' because it is protected from deletion`);
    await broker.deleteVhost(name);
    return replyDone(c, broker);
  });

  routes.on(['POST /vhosts/:vhost/deletion/protection', 'DELETE /vhosts/:vhost/deletion/protection'], (c) => {
    broker.putVhost(vhostOf(c, broker).name, { protectedFromDeletion: c.req.method === 'POST' });
    return replyDone(c, broker);
  });
}
