import { readFile } from 'node:fs/promises';
import { Hono, type Context } from 'hono';
import { AMQP10_PLUGIN, ApiError, type Endpoint, hasRole, router, ROUTES } from '#broker/contract';
import type { Host } from '../host.ts';
import { pluginStatuses } from '../plugins/plugin-status.ts';
import { pluginSnippets, snippetsFor } from '../snippets/index.ts';
import { isLocal, type WebEnv } from './caller.ts';
import { reachOf } from './reach.ts';
import { hostNameOf } from './same-site.ts';

/** Serves the host's status, its log and the studio's preferences. */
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
  router(app, ROUTES)
    .on('GET /warren/status', (c) => ({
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
    }))
    .on('GET /warren/reach', (c, { query }) => {
      const { username, vhost } = endpointFor(c);
      return reachOf(host, c.var.user, username, query.vhost ?? vhost);
    })
    .on('GET /warren/snippets', async (c, { query }) => {
      const endpoint = endpointFor(c);
      // On another machine, the CA file is the copy that the user downloads.
      const localCa = query.tls && isLocal(c.env.incoming) ? await caFile() : null;
      const tls = query.tls ? { caFile: localCa ?? 'ca.pem' } : undefined;
      const inVhost = { ...endpoint, vhost: query.vhost ?? endpoint.vhost };
      const isAmqp10 = query.plugin === AMQP10_PLUGIN;
      if (query.plugin === undefined || isAmqp10) return snippetsFor(inVhost, tls, isAmqp10);
      const plugin = pluginStatuses(host, endpoint.host).find(({ name }) => name === query.plugin);
      const listener = plugin?.listeners.find((one) => one.tls === (tls !== undefined));
      if (!plugin || !listener) throw new ApiError(404, `${query.plugin} has no ${tls ? 'TLS' : 'plain'} port here`);
      return pluginSnippets(plugin.name, { endpoint: inVhost, url: listener.url, port: listener.port, tls });
    })
    .on('GET /warren/plugins', (c) => pluginStatuses(host, endpointFor(c).host))
    .on('GET /warren/ca.pem', async (c) => {
      const file = await caFile();
      if (file === null) throw new ApiError(404, 'the configuration names no CA file');
      // Only certificates are sent, in case the user's own file also holds a key.
      const certificates = (await readFile(file, 'utf8')).match(/-+BEGIN CERTIFICATE[^]+?END CERTIFICATE-+/g) ?? [];
      return c.text(`${certificates.join('\n')}\n`);
    })
    .on('GET /warren/preferences', () => saved.current.preferences)
    .on('PATCH /warren/preferences', (c, { body: change }) => {
      // They are the whole host's, so another user's choice lasts only in that user's own tab.
      if (hasRole(c.var.user, 'administrator')) {
        saved.save({ preferences: { ...saved.current.preferences, ...change } });
        host.parts.onChange?.();
      }
      return saved.current.preferences;
    })
    .on('GET /warren/log', () => log.recent());
  return app;
}
