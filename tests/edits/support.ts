import { connect } from 'amqplib';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

export const queue = (name: string, settings = {}) => ({ kind: 'queue', name, ...settings });
export const exchange = (name: string, settings = {}) => ({ kind: 'exchange', name, ...settings });
export const open = (scene: object, mode = 'replace') => ({ do: 'open-scene', scene: { version: 1, ...scene }, mode });

/** Each loss as `kind name fate`, with what goes with it. */
export function summary({ losses }) {
  return Object.fromEntries(
    losses.map(({ kind, name, fate, counts }) => [
      `${kind} ${name.replace(/^amq\.gen-.*/, 'amq.gen')} ${fate}`,
      Object.fromEntries(Object.entries(counts).filter(([, count]) => count !== 0)),
    ]),
  );
}

/** One Warren for the file. What it returns makes a vhost for a test. */
export function useVhosts() {
  let warren: ServedWarren;
  let count = 0;
  beforeAll(async () => {
    warren = await serveWarren();
  });
  afterAll(() => warren.stop());

  return async (scene = {}) => {
    const vhost = `edits-${++count}`;
    await warren.api('PUT', `/api/vhosts/${vhost}`);
    await warren.api('POST', `/api/warren/scene/${vhost}`, { scene: { version: 1, ...scene } });
    const plan = (...changes) => warren.api('POST', `/api/warren/plan/${vhost}`, { changes });
    const attempt = (changes, shown?) => warren.request('POST', `/api/warren/edits/${vhost}`, { changes, shown });
    const client = async () => {
      const connection = await connect(warren.amqpUrl(vhost));
      let isOpen = true;
      connection.on('error', () => undefined).on('close', () => (isOpen = false));
      onTestFinished(() => (isOpen ? connection.close() : undefined));
      return connection.createConfirmChannel();
    };
    let own: ReturnType<typeof client> | undefined;
    const actors = async () => (await warren.api('GET', `/api/warren/actors/${vhost}`)).actors;
    return {
      warren,
      vhost,
      plan,
      attempt,
      client,
      /** Agrees to the plan, as the user does. */
      async edit(...changes) {
        const { losses } = await plan(...changes);
        return warren.api('POST', `/api/warren/edits/${vhost}`, { changes, shown: losses });
      },
      async publish(to: string, key: string, times = 1, options = {}) {
        const channel = await (own ??= client());
        for (let sent = 0; sent < times; sent++) channel.publish(to, key, Buffer.from('ten bytes.'), options);
        await channel.waitForConfirms();
      },
      async as(permission: object, tags = 'management') {
        await warren.api('PUT', `/api/users/${vhost}`, { password: 'secret', tags });
        const everything = { configure: '.*', write: '.*', read: '.*' };
        await warren.api('PUT', `/api/permissions/${vhost}/${vhost}`, { ...everything, ...permission });
        const post = (route: string, body: object) =>
          fetch(`${warren.httpUrl}/api/warren/${route}/${vhost}`, {
            method: 'POST',
            headers: { authorization: `Basic ${btoa(`${vhost}:secret`)}` },
            body: JSON.stringify(body),
          });
        return async (...changes) => {
          const { losses } = await (await post('plan', { changes })).json();
          return post('edits', { changes, shown: losses });
        };
      },
      scene: () => warren.api('GET', `/api/warren/scene/${vhost}`),
      depth: async (name: string) => (await warren.api('GET', `/api/queues/${vhost}/${name}`)).messages,
      actor: async (name: string) => (await actors()).find(({ actor }) => actor.name === name),
      async holds(name: string, held: number) {
        await expect
          .poll(async () => (await actors()).find(({ actor }) => actor.name === name).held)
          .toHaveLength(held);
      },
    };
  };
}
