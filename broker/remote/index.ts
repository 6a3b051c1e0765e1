import { type Context, Hono } from 'hono';
import type { WebSocket } from 'ws';
import {
  ApiError,
  checkRole,
  exchangeOfAlias,
  type FeedMessage,
  hasRole,
  type ImportReport,
  type LeftoverTracing,
  router,
  ROUTES,
} from '../contract/index.ts';
import type { ApiEnv, Broker, User } from '../core/index.ts';
import { answerMap } from '../core/map/service-map.ts';
import { Recordings } from '../core/recording/recordings.ts';
import { amqpAddress, managementUrl } from './address.ts';
import { Attachment, readCluster } from './attachment.ts';
import { governedOtherwise, readOriginal } from './copy.ts';
import { RemoteError } from './failures.ts';
import { RabbitApi } from './rabbit-api.ts';
import { figuresOf, type Reading, readVhost } from './reading.ts';
import type { MessageReader } from './traced-messages.ts';
import { type NoteFile, TracingSwitch } from './tracing.ts';
import { addTriageRoutes } from './triage-routes.ts';
import type { VhostPoller } from './vhost-poller.ts';

export type { NoteFile };

export interface Remote {
  /** These are to be mounted at `/api`. */
  routes: Hono<ApiEnv>;
  serveFeed: (socket: WebSocket, user: User, vhost: string) => void;
  /** Puts RabbitMQ's tracing back as it was. */
  stop(): Promise<void>;
}

interface RemoteOptions {
  broker: Broker;
  notes: NoteFile;
  reader: MessageReader;
  importInto: (vhost: string, definitions: string) => Promise<ImportReport>;
}

function refuseForgotten(): never {
  throw new ApiError(404, 'That message is no longer among the latest that the firehose showed.');
}

/** Shows a real RabbitMQ through the contract of Warren's own feed. Nothing is sent anywhere until someone attaches. */
export function createRemote({ broker, notes, reader, importInto }: RemoteOptions): Remote {
  const { log } = broker;
  const tracing = new TracingSwitch(notes);
  let current: Attachment | undefined;

  function attachment(): Attachment {
    if (!current) throw new ApiError(409, 'No RabbitMQ is attached.');
    return current;
  }

  async function replace(next: Attachment | undefined): Promise<void> {
    const previous = current;
    current = next;
    await previous?.leave();
  }

  async function pollerOf(vhost: string): Promise<VhostPoller> {
    const poller = await attachment().poll(vhost);
    await poller.reading();
    return poller;
  }

  /** A copy is of the vhost as it is now, and never of a reading from before RabbitMQ stopped answering. */
  async function freshReading(api: RabbitApi, vhost: string): Promise<Reading> {
    const reading = await readVhost(api, vhost);
    if (!reading) throw new RemoteError('missing-vhost', { vhost }, { status: 404 });
    return reading;
  }

  const leftovers = (): LeftoverTracing[] =>
    tracing.notes.filter(({ url, vhost }) => url !== current?.api.url || vhost !== current.tracedVhost);

  function leftoverOf(c: Context<ApiEnv>): LeftoverTracing {
    const note = leftovers().find(({ id }) => id === c.req.param('id'));
    if (!note) throw new ApiError(404, 'That tracing has been dealt with already.');
    return note;
  }

  for (const { url, vhost } of leftovers())
    log.warn({}, `Tracing was left on in vhost '${vhost}' at ${url}. The studio offers to turn it off.`);

  const app = new Hono<ApiEnv>();
  const routes = router(app, ROUTES);

  routes.on('GET /warren/remote', (_, { query }) => {
    if (query.refresh) void current?.refresh();
    return { attachment: current?.view() ?? null, leftovers: leftovers() };
  });
  routes.on('PUT /warren/remote', async (_, { body: { url, ...login } }) => {
    const api = new RabbitApi(managementUrl(url), login, log);
    const attached = new Attachment(api, await readCluster(api), tracing, log);
    await replace(attached);
    return attached.view();
  });
  routes.on('PATCH /warren/remote', (_, { body }) => attachment().allow(body.writable));
  routes.on('DELETE /warren/remote', () => replace(undefined));

  routes.on('GET /warren/remote/vhosts/:vhost', async (c) =>
    figuresOf(await (await pollerOf(c.req.param('vhost'))).reading()),
  );
  routes.on('GET /warren/remote/definitions/:vhost', async (c) => {
    const { api } = attachment();
    return (await readOriginal(api, await freshReading(api, c.req.param('vhost')))).definitions;
  });
  routes.on('POST /warren/remote/copy/:vhost', async (c, { body: { into } }) => {
    const { api } = attachment();
    const copy = broker.vhosts.get(into);
    if (!copy) throw new ApiError(404, `Warren has no vhost '${into}' to copy into. Create it first.`);
    const reading = await freshReading(api, c.req.param('vhost'));
    const { definitions, omissions } = await readOriginal(api, reading);
    const { leftOut } = await importInto(into, JSON.stringify(definitions));
    return [...leftOut, ...governedOtherwise(reading, copy), ...omissions];
  });

  routes.on('POST /warren/remote/explain/:vhost/:exchange', async (c, { body: request }) => {
    const { vhost, exchange } = c.req.param();
    return (await pollerOf(vhost)).routing.explain(exchangeOfAlias(exchange), request);
  });
  routes.on('GET /warren/remote/messages/:vhost', async (c, { query }) =>
    (await pollerOf(c.req.param('vhost'))).messages.search(query, reader),
  );
  routes.on('GET /warren/remote/messages/:vhost/:id', async (c) => {
    const { messages } = await pollerOf(c.req.param('vhost'));
    return (await messages.detail(Number(c.req.param('id')), reader)) ?? refuseForgotten();
  });
  routes.on('GET /warren/remote/flows/:vhost/:id', async (c) => {
    const { messages } = await pollerOf(c.req.param('vhost'));
    return messages.flow(Number(c.req.param('id'))) ?? refuseForgotten();
  });
  routes.on('GET /warren/remote/map/:vhost', async (c, { query }) => {
    const { messages, routing } = await pollerOf(c.req.param('vhost'));
    const flow = query.flow === undefined ? undefined : (messages.flow(query.flow) ?? refuseForgotten());
    return answerMap(messages.traffic.sources(routing.vhost), { ...query, flow });
  });

  routes.on('PUT /warren/remote/firehose/:vhost', async (c, { body: { amqpUrl } }) => {
    await attachment().startFirehose(c.req.param('vhost'), amqpAddress(amqpUrl));
  });
  routes.on('DELETE /warren/remote/firehose/:vhost', () => attachment().stopFirehose());

  addTriageRoutes(routes, attachment);

  const recordings = new Recordings();
  routes.on('GET /warren/remote/record/:vhost', (c, { query }) =>
    recordings.respond(c.req.url, ...attachment().recorder(c.req.param('vhost'), query)),
  );
  routes.on('DELETE /warren/remote/record/:vhost/:id', (c) => recordings.stop(c.req.param('id')));

  routes.on('POST /warren/remote/leftovers/:id', async (c, { body: login }) => {
    const note = leftoverOf(c);
    await tracing.undo(new RabbitApi(note.url, login, log), note);
  });
  routes.on('DELETE /warren/remote/leftovers/:id', (c) => {
    tracing.forget(leftoverOf(c));
  });

  async function subscribe(socket: WebSocket, user: User, vhost: string): Promise<void> {
    checkRole(user, 'administrator');
    const poller = await attachment().poll(vhost);
    if (socket.readyState === socket.OPEN) poller.subscribe(socket);
  }

  return {
    routes: app,
    serveFeed(socket, user, vhost) {
      subscribe(socket, user, vhost).catch(() => {
        const reason = hasRole(user, 'administrator') ? 'missing' : 'forbidden';
        socket.send(JSON.stringify({ type: 'unavailable', reason } satisfies FeedMessage));
        socket.close();
      });
    },
    stop: () => replace(undefined),
  };
}
