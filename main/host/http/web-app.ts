import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { createApi, errorHandler, type NodeFacts } from '#broker/api';
import { PLUGIN_LISTENERS } from '#broker/contract';
import { createCourse } from '#tutorials';
import { courseControl } from '../course-control.ts';
import type { Host } from '../host.ts';
import { privateNote } from '../private-file.ts';
import type { WebEnv } from './caller.ts';
import { loginRoutes } from './login-routes.ts';
import { settingsRoutes } from './settings-routes.ts';
import { statusRoutes } from './status-routes.ts';
import { CONTENT_SECURITY_POLICY, studioFiles } from './studio-files.ts';
import { webSockets } from './web-sockets.ts';

/** A request gets here only once its `Host` and `Origin` have been accepted. */
export interface WebApp {
  request(request: IncomingMessage, response: ServerResponse): Promise<void>;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  stop(): Promise<void>;
}

const SAFETY_HEADERS = new Map([
  ['Content-Security-Policy', CONTENT_SECURITY_POLICY],
  ['X-Content-Type-Options', 'nosniff'],
  ['Referrer-Policy', 'no-referrer'],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
]);

const PROTOCOLS = { amqp: 'amqp', amqps: 'amqp/ssl', http: 'http', ...PLUGIN_LISTENERS } as const;

function nodeFacts({ network, plugins, tls: { status } }: Host): NodeFacts {
  return {
    listeners: network.bound.map(({ name, address, port }) => ({ protocol: PROTOCOLS[name], address, port })),
    plugins: plugins.names,
    certificateExpiresAt: status.state === 'ready' ? status.expiresAt : null,
  };
}

export async function createWebApp(host: Host): Promise<WebApp> {
  const { engine, dataDir, codeDir, log } = host.parts;
  const app = new Hono<WebEnv>();
  const api = await createApi(engine, {
    node: () => nodeFacts(host),
    remoteNotes: privateNote(join(dataDir, 'remote.json')),
  });
  const course = createCourse({
    control: courseControl(host, (request, user) => app.fetch(request, { user })),
    dataDir,
    workerPath: join(codeDir, 'actors.js'),
    onError: (err) => log.error({ err }, 'The course failed'),
  });
  engine.broker.users.watchers.add((user, isDeleted) => isDeleted && course.forget(user.name));

  app
    .route('/api', loginRoutes(host))
    .route('/api', statusRoutes(host))
    .route('/api', settingsRoutes(host, course))
    .route('/api', course.routes)
    .route('/api', api.routes)
    .route('/', studioFiles(join(codeDir, '../studio')))
    .onError(errorHandler(log));
  const listener = getRequestListener(app.fetch);

  return {
    request(request, response) {
      for (const [name, value] of SAFETY_HEADERS) response.setHeader(name, value);
      return listener(request, response);
    },
    upgrade: webSockets(host, api),
    async stop() {
      await Promise.all([course.stop(), api.stop()]);
    },
  };
}
