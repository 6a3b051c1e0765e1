import { ApiError } from '../../contract/index.ts';
import { checkAccess } from '../../core/index.ts';
import { browseDelayed, browseQueue } from '../queues/browse.ts';
import { moveMessages } from '../queues/move.ts';
import type { Parts } from '../parts.ts';
import { exchangeIn, type Routes, scopeIn } from './lookup.ts';

export function addQueueRoutes(routes: Routes, parts: Parts): void {
  routes
    .on('GET /warren/queues/:vhost/:queue/messages', (c, { query: { state, ...range } }) => {
      const { vhost } = scopeIn(c, parts);
      const name = c.req.param('queue');
      // Looking changes nothing, so an exclusive queue need not refuse it.
      checkAccess({ user: c.var.user }, 'read', { kind: 'queue', name, vhost });
      const queue = vhost.replyQueues.get(name) ?? vhost.queue(name);
      return browseQueue(queue, state, range, parts.profiles);
    })
    .on('POST /warren/queues/:vhost/:queue/move', async (c, { body: { to, count } }) => {
      return await moveMessages(scopeIn(c, parts).vhost, c.var.user, c.req.param('queue'), to, count);
    })
    .on('GET /warren/delayed/:vhost/:exchange', (c, { query }) => {
      const exchange = exchangeIn(c, parts);
      checkAccess({ user: c.var.user }, 'read', exchange);
      if (!exchange.delayLine) throw new ApiError(400, `exchange '${exchange.name}' is not of type x-delayed-message`);
      return browseDelayed(exchange.delayLine, query);
    });
}
