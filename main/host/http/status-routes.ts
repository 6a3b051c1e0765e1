import { readFile } from 'node:fs/promises';
import { Hono, type Context } from 'hono';
import { ApiError, parseBody, preferencesSchema, type Endpoint, type HostStatus } from '#broker/contract';
import { hasRole, only } from '#broker/api';
import type { Host } from '../host.ts';
import { snippetsFor } from '../snippets/index.ts';
import { isLocal, type WebEnv } from './caller.ts';
import { reachOf } from './reach.ts';
import { hostNameOf } from './same-site.ts';

/** What any user of the studio may know of the host. */
export function statusRoutes(host: Host): Hono<WebEnv> {
  const { engine, saved, dataDir, flags, log } = host.parts;

  function endpointFor(c: Context<WebEnv>): Endpoint {
    const fromLoopback = isLocal(c.env.incoming);
    return host.endpoint(c.var.user, fromLoopback ? undefined : hostNameOf(c.req.header('host')), fromLoopback);
  }

  async function caFile(): Promise<string | null> {
    await host.tlsSettled;
    if (host.tls.status.state !== 'ready') throw new ApiError(404, 'TLS is not running');
    return host.tls.status.caFile;
  }

  const app = new Hono<WebEnv>();
  app
    .get('/status', (c) =>
      c.json({
        version: engine.broker.settings.version,
        user: { name: c.var.user.name, tags: c.var.user.tags },
        startedAt: engine.broker.startedAt,
        endpoint: endpointFor(c),
        open: host.network.isOpen,
        tls: host.tls.status,
        dataDir,
        ephemeral: flags.ephemeral === true,
        alarms: engine.broker.alarms.active,
        warnings: host.warnings,
      } satisfies HostStatus),
    )
    .get('/reach', (c) => {
      const { username, vhost } = endpointFor(c);
      return c.json(reachOf(host, c.var.user, username, c.req.query('vhost') ?? vhost));
    })
    .get('/snippets', async (c) => {
      const endpoint = endpointFor(c);
      const wantsTls = c.req.query('tls') === 'true';
      // On another machine, the CA file is the copy that the user downloads.
      const localCa = wantsTls && isLocal(c.env.incoming) ? await caFile() : null;
      const tls = wantsTls ? { caFile: localCa ?? 'ca.pem' } : undefined;
      return c.json(snippetsFor({ ...endpoint, vhost: c.req.query('vhost') ?? endpoint.vhost }, tls));
    })
    .get('/ca.pem', async (c) => {
      const file = await caFile();
      if (file === null) throw new ApiError(404, 'the configuration names no CA file');
      // Certificates alone, in case the user's own file also holds a key.
      const certificates = (await readFile(file, 'utf8')).match(/-+BEGIN CERTIFICATE[^]+?END CERTIFICATE-+/g) ?? [];
      return c.text(`${certificates.join('\n')}\n`);
    })
    .get('/preferences', (c) => c.json(saved.current.preferences))
    .patch('/preferences', async (c) => {
      const change = await parseBody(c.req, preferencesSchema.partial());
      // They are the whole host's, so another user's choice lasts only in that user's own tab.
      if (hasRole(c.var.user, 'administrator')) {
        saved.save({ preferences: { ...saved.current.preferences, ...change } });
        host.parts.onChange?.();
      }
      return c.json(saved.current.preferences);
    })
    .get('/log', only('administrator'), (c) => c.json(log.recent()));
  return app;
}
