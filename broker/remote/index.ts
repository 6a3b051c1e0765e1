import { type Context, Hono } from 'hono';
import type { WebSocket } from 'ws';
import {
  allowSchema,
  ApiError,
  attachSchema,
  type CopyOmission,
  copySchema,
  DEFAULT_EXCHANGE_ALIAS,
  explainSchema,
  type FeedMessage,
  firehoseSchema,
  type ImportReport,
  type LeftoverTracing,
  parseBody,
  remoteLoginSchema,
  type RemoteStatus,
} from '../contract/index.ts';
import type { ApiEnv, Broker, User } from '../core/index.ts';
import { amqpAddress, managementUrl } from './address.ts';
import { Attachment, readCluster } from './attachment.ts';
import { governedOtherwise, readOriginal } from './copy.ts';
import { RemoteError } from './failures.ts';
import { RabbitApi } from './rabbit-api.ts';
import { figuresOf, type Reading, readVhost } from './reading.ts';
import { type NoteFile, TracingSwitch } from './tracing.ts';
import type { Watch } from './watch.ts';

export type { NoteFile };

export interface Remote {
  /** For `/api/warren/remote`. */
  routes: Hono<ApiEnv>;
  serveFeed: (socket: WebSocket, user: User, vhost: string) => void;
  /** Puts RabbitMQ's tracing back as it was. */
  stop(): Promise<void>;
}

interface RemoteOptions {
  broker: Broker;
  notes: NoteFile;
  importInto: (vhost: string, definitions: string) => Promise<ImportReport>;
}

const mayAttach = (user: User): boolean => user.tags.includes('administrator');

/** A real RabbitMQ, seen through the contract of Warren's own feed. Nothing is sent anywhere until someone attaches. */
export function createRemote({ broker, notes, importInto }: RemoteOptions): Remote {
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

  async function watchOf(vhost: string): Promise<Watch> {
    const watch = await attachment().watch(vhost);
    await watch.reading();
    return watch;
  }

  /** A copy is of the vhost as it is now, and never of a picture from before RabbitMQ stopped answering. */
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

  const routes = new Hono<ApiEnv>();
  routes.use((c, next) => {
    if (!mayAttach(c.var.user)) throw new ApiError(401, 'Not administrator user');
    return next();
  });

  routes.get('/', (c) => {
    if (c.req.query('refresh') !== 'false') void current?.refresh();
    return c.json({ attachment: current?.view() ?? null, leftovers: leftovers() } satisfies RemoteStatus);
  });
  routes.put('/', async (c) => {
    const { url, ...login } = await parseBody(c.req, attachSchema);
    const api = new RabbitApi(managementUrl(url), login, log);
    const attached = new Attachment(api, await readCluster(api), tracing, log);
    await replace(attached);
    return c.json(attached.view());
  });
  routes.patch('/', async (c) => {
    await attachment().allow((await parseBody(c.req, allowSchema)).writable);
    return c.body(null, 204);
  });
  routes.delete('/', async (c) => {
    await replace(undefined);
    return c.body(null, 204);
  });

  routes.get('/vhosts/:vhost', async (c) => c.json(figuresOf(await (await watchOf(c.req.param('vhost'))).reading())));
  routes.get('/definitions/:vhost', async (c) => {
    const { api } = attachment();
    return c.json((await readOriginal(api, await freshReading(api, c.req.param('vhost')))).definitions);
  });
  routes.post('/copy/:vhost', async (c) => {
    const { api } = attachment();
    const { into } = await parseBody(c.req, copySchema);
    const copy = broker.vhosts.get(into);
    if (!copy) throw new ApiError(404, `Warren has no vhost '${into}' to copy into. Create it first.`);
    const reading = await freshReading(api, c.req.param('vhost'));
    const { definitions, omissions } = await readOriginal(api, reading);
    const { leftOut } = await importInto(into, JSON.stringify(definitions));
    return c.json([...leftOut, ...governedOtherwise(reading, copy), ...omissions] satisfies CopyOmission[]);
  });

  routes.post('/explain/:vhost/:exchange', async (c) => {
    const { vhost, exchange } = c.req.param();
    const request = await parseBody(c.req, explainSchema);
    return c.json((await watchOf(vhost)).shadow.explain(exchange === DEFAULT_EXCHANGE_ALIAS ? '' : exchange, request));
  });
  routes.get('/messages/:vhost/:id', async (c) => {
    const detail = (await watchOf(c.req.param('vhost'))).sightings.detail(Number(c.req.param('id')));
    if (!detail) throw new ApiError(404, 'That message is no longer among the latest that the firehose showed.');
    return c.json(detail);
  });

  routes.put('/firehose/:vhost', async (c) => {
    const { amqpUrl } = await parseBody(c.req, firehoseSchema);
    await attachment().startFirehose(c.req.param('vhost'), amqpAddress(amqpUrl));
    return c.body(null, 204);
  });
  routes.delete('/firehose/:vhost', async (c) => {
    await attachment().stopFirehose();
    return c.body(null, 204);
  });

  routes.post('/leftovers/:id', async (c) => {
    const note = leftoverOf(c);
    await tracing.undo(new RabbitApi(note.url, await parseBody(c.req, remoteLoginSchema), log), note);
    return c.body(null, 204);
  });
  routes.delete('/leftovers/:id', (c) => {
    tracing.forget(leftoverOf(c));
    return c.body(null, 204);
  });

  async function subscribe(socket: WebSocket, user: User, vhost: string): Promise<void> {
    if (!mayAttach(user)) throw new ApiError(401, 'Not administrator user');
    const watch = await attachment().watch(vhost);
    if (socket.readyState === socket.OPEN) watch.subscribe(socket);
  }

  return {
    routes,
    serveFeed(socket, user, vhost) {
      subscribe(socket, user, vhost).catch(() => {
        socket.send(
          JSON.stringify({
            type: 'unavailable',
            reason: mayAttach(user) ? 'missing' : 'forbidden',
          } satisfies FeedMessage),
        );
        socket.close();
      });
    },
    stop: () => replace(undefined),
  };
}
