import { Hono } from 'hono';
import { FULL_PERMISSION, hashPassword, type Broker } from '#broker';
import { ApiError, hasRole, type Ports, router, ROUTES } from '#broker/contract';
import { PLUGINS } from '#broker/plugins';
import type { Course } from '#tutorials';
import { COURSE_ROUTES } from '#tutorials/contract';
import { isSwitchable, whyNoPlugin } from '../../config/plugin-names.ts';
import { LISTENER_NAMES } from '../addresses.ts';
import type { Host } from '../host.ts';
import { pluginStatuses } from '../plugins/plugin-status.ts';
import { PortsBusyError, StartError } from '../start-error.ts';
import { isLocal, type WebEnv } from './caller.ts';
import { hostNameOf } from './same-site.ts';

function putAdministrator({ users, vhosts }: Broker, name: string, password: string): void {
  const tags = [...new Set(['administrator', ...(users.get(name)?.tags ?? [])])];
  const permissions = Array.from(vhosts.keys(), (vhost): [string, typeof FULL_PERMISSION] => [vhost, FULL_PERMISSION]);
  users.put(name, { credential: hashPassword(password), tags, permissions });
}

/** Deletes every vhost, and makes the default one again with the permissions that it had. */
async function startAfresh(broker: Broker, name: string): Promise<void> {
  const rights = broker.users.list().map((user) => ({
    user,
    permission: user.permissions.get(name) ?? (hasRole(user, 'administrator') ? FULL_PERMISSION : undefined),
    topics: [...(user.topicPermissions.get(name) ?? [])],
  }));
  // The permissions go at once, since each deletion would write a user's other permissions again.
  broker.users.forgetAllVhosts();
  await Promise.all(Array.from(broker.vhosts.keys(), (vhost) => broker.deleteVhost(vhost)));
  broker.putVhost(name, { description: 'Default virtual host' });
  for (const { user, permission, topics } of rights) {
    broker.users.setPermission(user, name, permission);
    for (const [exchange, topic] of topics) broker.users.setTopicPermission(user, name, exchange, topic);
  }
  await broker.synced();
}

export function settingsRoutes(host: Host, course: Course): Hono<WebEnv> {
  const { network, logins } = host;
  const { broker } = host.parts.engine;

  async function listen(change: Parameters<Host['listen']>[0]): Promise<void> {
    try {
      await host.listen(change);
    } catch (cause) {
      const free = cause instanceof PortsBusyError && change?.enable ? Object.values(cause.suggested) : [];
      const advice = free.length > 0 ? ` Stop it, or choose another port, such as ${free.join(' and ')}.` : '';
      throw cause instanceof StartError ? new ApiError(409, cause.message + advice, { cause }) : cause;
    }
    await host.tlsSettled;
  }

  const app = new Hono<WebEnv>();
  router(app, { ...ROUTES, ...COURSE_ROUTES })
    .on('POST /warren/launch', (c) => {
      if (!c.var.user.internal) throw new ApiError(403, "only the data directory's owner can make a launch address");
      return { url: host.launchUrl().replace('localhost', hostNameOf(c.req.header('host'))) };
    })
    .on('GET /warren/settings', () => network.settings)
    .on('PUT /warren/settings/ports', async (c, { body: wanted }) => {
      const before = network.ports;
      const ports: Partial<Ports> = {};
      for (const name of LISTENER_NAMES) {
        if (wanted[name] !== undefined && wanted[name] !== before[name]) ports[name] = wanted[name];
      }
      await listen({ ports });
      const moved = new URL(c.var.user.internal ? host.launchUrl() : host.studioUrl);
      if (!isLocal(c.env.incoming)) moved.hostname = new URL(c.req.url).hostname;
      const studioUrl = network.ports.http === before.http ? null : moved.href;
      return { settings: network.settings, studioUrl };
    })
    .on('PUT /warren/plugins', async (_, { body: { enable = [], disable = [], ports } }) => {
      const problem = [...enable, ...disable].map(whyNoPlugin).find(Boolean);
      if (problem) throw new ApiError(400, problem);
      const going = PLUGINS.filter(({ name, needs = name }) => disable.includes(name) || disable.includes(needs));
      await listen({ enable: enable.filter(isSwitchable), disable: going.map(({ name }) => name), ports });
      return pluginStatuses(host);
    })
    .on('PUT /warren/settings/access', async (_, { body: request }) => {
      if (network.settings.fixed.includes('access')) {
        throw new ApiError(409, '--host or the configuration file sets the access; change it there');
      }
      if (request.open) {
        if (['guest', logins.owner.name].includes(request.username)) {
          throw new ApiError(400, `${request.username} may only log in from this computer; choose another name`);
        }
        putAdministrator(broker, request.username, request.password);
        await broker.synced();
      }
      await listen({ openAs: request.open ? request.names.map((name) => name.toLowerCase()) : null });
      return network.settings;
    })
    .on('GET /warren/settings/reset', () => course.planReset())
    .on('POST /warren/settings/reset', async (c, { body }) => {
      await course.reset(body, c.var.user);
      await startAfresh(broker, host.endpoint().vhost);
      broker.log.warn({ user: c.var.user.name }, 'Started afresh: every vhost was deleted');
    });
  return app;
}
