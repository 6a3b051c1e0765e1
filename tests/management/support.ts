import { connect, type ChannelModel } from 'amqplib';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

const FULL_ACCESS = { configure: '.*', write: '.*', read: '.*' };

/** One `warren serve` for a whole file, whose tests each keep to a vhost of their own. */
export function sharedWarren() {
  let warren: ServedWarren;
  let made = 0;
  beforeAll(async () => {
    warren = await serveWarren();
  });
  afterAll(() => warren.stop());

  /** A request below `/api` with Basic authentication. A `body` of text or bytes goes as it is. */
  async function http(method: string, path: string, body?: unknown, login = 'guest:guest') {
    const response = await fetch(`${warren.httpUrl}/api/${path}`, {
      method,
      headers: { authorization: `Basic ${Buffer.from(login).toString('base64')}` },
      body:
        typeof body === 'string' || body instanceof Uint8Array || body instanceof FormData
          ? body
          : JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, body: text ? JSON.parse(text) : undefined, headers: response.headers };
  }

  async function api(method: string, path: string, body?: unknown, login?: string) {
    const answer = await http(method, path, body, login);
    if (answer.status >= 300) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.body?.reason}`);
    return answer.body;
  }

  async function newVhost() {
    const name = `v${++made}`;
    await api('PUT', `vhosts/${name}`);
    return name;
  }

  /** Returns `name:password`. */
  async function newUser(tags: string, vhost?: string, permission = {}) {
    const name = `u${++made}`;
    await api('PUT', `users/${name}`, { password: 'secret', tags });
    if (vhost) await api('PUT', `permissions/${vhost}/${name}`, { ...FULL_ACCESS, ...permission });
    return `${name}:secret`;
  }

  async function client(vhost: string, login = 'guest:guest', name = 'test client') {
    const url = warren.amqpUrl(vhost).replace('guest:guest', encodeURI(login));
    const connection: ChannelModel = await connect(url, { clientProperties: { connection_name: name } });
    const closed = new Promise<Error | undefined>((resolve) => connection.on('error', resolve).on('close', resolve));
    onTestFinished(async () => void (await Promise.allSettled([connection.close()])));
    const channel = await connection.createConfirmChannel();
    const channelError = new Promise<Error>((resolve) => channel.on('error', resolve));
    return { connection, channel, closed, channelError };
  }

  return { warren: () => warren, http, api, newVhost, newUser, client };
}

export const publication = (routingKey: string, payload: string, more = {}) => ({
  routing_key: routingKey,
  payload,
  payload_encoding: 'string',
  properties: {},
  ...more,
});
