import type { Context } from 'hono';
import { ApiError, type WireConnection } from '../../contract/index.ts';
import type { ApiEnv } from '../../core/index.ts';
import { mayHandle } from '../access.ts';
import type { ClientProfile } from '../clients.ts';
import type { Parts } from '../parts.ts';
import { type Routes, scopeIn } from './lookup.ts';

function connectionOf({
  view: { id, name, protocol, peer, tls, connectedAt, closedAt },
  vhost,
}: ClientProfile): WireConnection {
  return { id, name, protocol, peer, tls, connectedAt, closedAt, vhost };
}

export function addWireRoutes(routes: Routes, parts: Parts): void {
  const { recordings } = parts.wire;

  /** Those that were refused before they reached a vhost show in every one. */
  function profilesIn(c: Context<ApiEnv>): ClientProfile[] {
    const { name } = scopeIn(c, parts).vhost;
    const isHere = ({ vhost, view }: ClientProfile): boolean =>
      vhost === name || (vhost === null && view.closedAt !== null);
    return [...recordings.keys()].filter((profile) => isHere(profile) && mayHandle(c.var.user, profile.view));
  }

  routes
    .on('GET /warren/wire/:vhost', (c) => profilesIn(c).reverse().map(connectionOf))
    .on('GET /warren/wire/:vhost/:client', (c) => {
      const id = c.req.param('client');
      const profile = profilesIn(c).find(({ view }) => view.id === id);
      if (!profile) throw new ApiError(404, `no frames are kept of connection ${id}`);
      return {
        connection: connectionOf(profile),
        frames: recordings.get(profile)?.frames() ?? [],
      };
    });
}
