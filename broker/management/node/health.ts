import type { Hono } from 'hono';
import type { ApiEnv } from '../../core/index.ts';
import { ApiError } from '../../contract/index.ts';
import { param, vhostOf } from '../access.ts';
import type { Call, Services } from '../services.ts';

const DAY_MS = 86_400_000;
const UNITS = new Map([
  ['days', DAY_MS],
  ['weeks', 7 * DAY_MS],
  ['months', 30 * DAY_MS],
  ['years', 365 * DAY_MS],
]);
const PROTOCOL_ALIASES = new Map([
  ['amqp091', 'amqp'],
  ['amqp0.9.1', 'amqp'],
  ['amqp0-9-1', 'amqp'],
  ['amqps', 'amqp/ssl'],
  ['amqp/tls', 'amqp/ssl'],
  ['management', 'http'],
  ['mqtts', 'mqtt/ssl'],
  ['stomps', 'stomp/ssl'],
  ['streams', 'stream'],
  ['web-mqtt', 'http/web-mqtt'],
  ['web-stomp', 'http/web-stomp'],
]);

/** These ask about a cluster or a node that is still starting. One node that answers at all passes them. */
const PASSED_BY_ANSWERING = [
  '/healthchecks/node',
  '/healthchecks/node/:node',
  '/health/checks/is-in-service',
  '/health/checks/node-is-mirror-sync-critical',
  '/health/checks/metadata-store/initialized',
  '/health/checks/metadata-store/initialized/with-data',
  '/health/checks/reached-target-cluster-size',
  '/health/checks/quorum-queues-without-elected-leaders/all-vhosts',
  '/health/checks/quorum-queues-without-elected-leaders/all-vhosts/pattern/:pattern',
  '/health/checks/quorum-queues-without-elected-leaders/vhost/:vhost',
  '/health/checks/quorum-queues-without-elected-leaders/vhost/:vhost/pattern/:pattern',
];

function verdict(c: Call, failure: (Record<string, unknown> & { reason: string }) | false, facts?: object): Response {
  return failure ? c.json({ status: 'failed', ...failure }, 503) : c.json({ status: 'ok', ...facts });
}

/** These take no input and the studio calls none, so they are not in the table of routes. */
export function addHealthRoutes(routes: Hono<ApiEnv>, { broker, node }: Services): void {
  routes.on('GET', PASSED_BY_ANSWERING, (c) => verdict(c, false));
  routes.get('/health/checks/node-is-quorum-critical', (c) => verdict(c, false, { reason: 'single node cluster' }));

  routes.get('/aliveness-test/:vhost', (c) =>
    verdict(c, !vhostOf(c, broker).running && { reason: 'The virtual host is down' }),
  );

  routes.on('GET', ['/health/checks/alarms', '/health/checks/local-alarms'], (c) => {
    const alarms = broker.alarms.active.map((resource) => ({ node: broker.settings.nodeName, resource }));
    return verdict(c, alarms.length > 0 && { reason: 'There are alarms in effect on the node', alarms });
  });

  routes.get('/health/checks/virtual-hosts', (c) => {
    const down = [...broker.vhosts.values()].filter(({ running }) => !running).map(({ name }) => name);
    return verdict(c, down.length > 0 && { reason: 'Some virtual hosts are down', 'virtual-hosts': down });
  });

  routes.on('GET', ['/health/checks/below-node-connection-limit', '/health/checks/ready-to-serve-clients'], (c) =>
    verdict(c, broker.clients.size >= broker.settings.maxConnections && { reason: 'node connection limit is reached' }),
  );

  routes.get('/health/checks/port-listener/:port', (c) => {
    const port = Number(param(c, 'port'));
    if (!Number.isInteger(port)) throw new ApiError(400, 'the port is not a number');
    const ports = [...new Set(node().listeners.map((listener) => listener.port))];
    return verdict(c, !ports.includes(port) && { reason: 'No active listener', missing: port, ports }, { port });
  });

  routes.get('/health/checks/protocol-listener/:protocols', (c) => {
    const asked = param(c, 'protocols')
      .toLowerCase()
      .split(',')
      .map((name) => PROTOCOL_ALIASES.get(name) ?? name);
    const protocols = [...new Set<string>(node().listeners.map(({ protocol }) => protocol))];
    const missing = asked.filter((protocol) => !protocols.includes(protocol));
    return verdict(c, missing.length > 0 && { reason: 'No active listener', missing, protocols }, { protocols: asked });
  });

  routes.get('/health/checks/certificate-expiration/:within/:unit', (c) => {
    const withinMs = Number(param(c, 'within')) * (UNITS.get(param(c, 'unit')) ?? NaN);
    if (!(withinMs > 0))
      throw new ApiError(400, `expected a positive number, and one of ${[...UNITS.keys()].join(', ')}`);
    const expiresAt = node().certificateExpiresAt ?? Infinity;
    return verdict(
      c,
      expiresAt < Date.now() + withinMs && {
        reason: 'Certificates expiring',
        expires_on: new Date(expiresAt).toISOString(),
      },
    );
  });
}
