import { connect, type ChannelModel, type ConfirmChannel, type ConsumeMessage, type Options } from 'amqplib';
import { vi } from 'vitest';
import type { ServedWarren } from '../support/serve.ts';
import { learner } from './learner.ts';

/** A learner in one lesson, with the canvas, Manage and programs of their own at hand. */
export function desk(warren: ServedWarren, lesson: string) {
  const student = learner(warren, lesson);
  const connections: ChannelModel[] = [];
  const api = (method: string, resource: string, rest = '', body?: object) =>
    warren.api(method, `/api/${resource}/${student.vhost}${rest}`, body);
  return {
    ...student,
    api,
    async channel(name = 'mine') {
      const connection = await connect(warren.amqpUrl(student.vhost), { clientProperties: { connection_name: name } });
      // A lesson's crash cuts the connection, which is no fault of the test.
      connection.on('error', () => undefined);
      connections.push(connection);
      return connection.createConfirmChannel();
    },
    /** Ends the programs, brings back the built-in clients, and sets the step up anew. */
    async begin(step: string) {
      await Promise.allSettled(connections.splice(0).map(async (connection) => connection.close()));
      const { aside, step: current } = await student.move({ type: 'open' });
      for (const actor of aside) await student.move({ type: 'aside', actor, aside: false });
      if (current !== step) await student.move({ type: 'go', step });
      await student.move({ type: 'reset' });
    },
  };
}

export type Desk = ReturnType<typeof desk>;
export type Act = (desk: Desk) => Promise<unknown>;

/** A string presses the control of that name. */
export async function perform(at: Desk, acts: readonly (Act | string)[]) {
  for (const act of acts) await (typeof act === 'string' ? at.press(act) : act(at));
  // A snapshot flushes the feed, so the judge has now heard of everything.
  await at.api('GET', 'warren/snapshot');
}

export const press =
  (control: string, values: object): Act =>
  (at) =>
    at.press(control, values);
export const aside =
  (actor: string): Act =>
  (at) =>
    at.move({ type: 'aside', actor, aside: true });
export const tell =
  (actor: string, type: string, more = {}): Act =>
  (at) =>
    at.api('POST', 'warren/actors', '/commands', { actor, command: { type, ...more } });
export const add =
  (actor: object): Act =>
  (at) =>
    at.api('POST', 'warren/actors', '', actor);
export const set =
  (names: string | string[], settings: object): Act =>
  async (at) => {
    for (const { actor } of (await at.state()).actors)
      if ([names].flat().includes(actor.name)) await add({ ...actor, ...settings })(at);
  };

const edit =
  (...changes: object[]): Act =>
  async (at) => {
    const { losses } = await at.api('POST', 'warren/plan', '', { changes });
    await at.api('POST', 'warren/edits', '', { changes, shown: losses });
  };
/** Adds a queue, or changes one as the inspector does. */
export const declare = (name: string, table = {}, durable = true): Act =>
  edit({ do: 'amend', definition: { kind: 'queue', name, durable, autoDelete: false, arguments: table } });
export const exchange =
  (name: string, type: string): Act =>
  (at) =>
    at.api('PUT', 'exchanges', `/${name}`, { type, durable: true });
export const bind =
  (source: string, queue: string, key = '', table = {}): Act =>
  (at) =>
    at.api('POST', 'bindings', `/e/${source}/q/${queue}`, { routing_key: key, arguments: table });
export const unbind =
  (source: string, queue: string, key = '~'): Act =>
  (at) =>
    at.api('DELETE', 'bindings', `/e/${source}/q/${queue}/${encodeURIComponent(key)}`);
export const policy =
  (name: string, definition: object): Act =>
  (at) =>
    at.api('PUT', 'policies', `/${name}`, { pattern: `^${name}$`, definition });
export const drop =
  (queue: string): Act =>
  (at) =>
    at.api('DELETE', 'queues', `/${queue}`);
export const purge =
  (queue: string): Act =>
  (at) =>
    at.api('DELETE', 'queues', `/${queue}/contents`);
/** Uses Get in Manage. */
export const get =
  (queue: string, count = 1, ackmode = 'ack_requeue_false'): Act =>
  (at) =>
    at.api('POST', 'queues', `/${queue}/get`, { count, ackmode, encoding: 'auto' });

/** Publishes from a program of the learner's. */
export const publish =
  (to: string, key: string, count = 1, options: Options.Publish & { body?: string } = {}): Act =>
  async (at) => {
    const channel = await at.channel();
    for (let n = 1; n <= count; n++) channel.publish(to, key, Buffer.from(options.body ?? `Mine ${n}`), options);
    await Promise.allSettled([channel.waitForConfirms()]);
  };
export const put = (queue: string, count = 1, options = {}): Act => publish('', queue, count, options);

export type Handler = (message: ConsumeMessage, channel: ConfirmChannel) => unknown;
/** Starts a consumer of the learner's. */
export const consume =
  (queue: string, handle: Handler, prefetch = 1, noAck = false): Act =>
  async (at) => {
    const channel = await at.channel();
    await channel.prefetch(prefetch);
    await channel.consume(queue, (message) => message && void handle(message, channel), { noAck });
  };

/** Waits until one of a queue's counts has reached a figure. */
export const until =
  (queue: string, count: string, least = 1): Act =>
  (at) =>
    vi.waitUntil(
      async () =>
        (await at.api('GET', 'warren/snapshot')).queues.find(({ name }) => name === queue).counts[count] >= least,
      { timeout: 30_000, interval: 50 },
    );
