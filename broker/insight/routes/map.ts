import { Traffic } from '../../core/index.ts';
import { answerMap } from '../../core/map/service-map.ts';
import { mayRead, mayReadUnrouted, seesEverything } from '../access.ts';
import type { Parts } from '../parts.ts';
import { controlledVhost, type Routes, scopeIn } from './lookup.ts';
import { flowOf, recordIn } from './messages.ts';

export function addMapRoutes(routes: Routes, parts: Parts): void {
  routes
    .on('GET /warren/map/:vhost', (c, { query }) => {
      const { user } = c.var;
      const scope = scopeIn(c, parts);
      const { vhost, traffic, counts } = scope;
      const seesAll = seesEverything(user, vhost.name);
      return answerMap(
        {
          traffic,
          vhost,
          snapshot: parts.feeds.snapshot(vhost.name, user) ?? { clients: [], queues: [], consumers: [] },
          hasUntraced: counts.untraced > traffic.untracedBefore,
          mayRead: (kind, name) =>
            seesAll ||
            (kind === 'queue' ? mayRead(user, vhost.name, kind, name) : mayReadUnrouted(user, vhost.name, name)),
        },
        {
          ...query,
          flow: query.flow === undefined ? undefined : flowOf(scope, user, recordIn(c, scope, String(query.flow))),
        },
      );
    })
    .on('DELETE /warren/map/:vhost', (c) => {
      controlledVhost(c, parts);
      const scope = scopeIn(c, parts);
      scope.traffic = new Traffic(scope.counts.untraced);
    });
}
