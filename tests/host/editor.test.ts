import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createWebSocketStream, WebSocket } from 'ws';
import { SOCKET_AMQP_LOGIN_PREFIX, socketProtocols } from '#broker/contract';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

const ALL = { configure: '.*', write: '.*', read: '.*' };

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren();
  await warren.api('PUT', '/api/vhosts/class');
});
afterAll(() => warren.stop());

async function student(name: string) {
  await warren.api('PUT', `/api/users/${name}`, { password: 'secret', tags: 'management' });
  await warren.api('PUT', `/api/permissions/class/${name}`, ALL);
  const { token } = await warren.api('POST', '/api/warren/session', { username: name, password: 'secret' });
  const request = (method: string, path: string, body?: object) =>
    fetch(`${warren.httpUrl}/api/warren/${path}`, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: body && JSON.stringify(body),
    });
  return {
    protocols: socketProtocols(token),
    request,
    read: async (name) => (await request('GET', `programs/${name}`)).json(),
  };
}

const open = (vhost: string, protocols: string[], headers = {}) =>
  new WebSocket(`ws://127.0.0.1:${warren.ports.http}/api/warren/amqp/${encodeURIComponent(vhost)}`, protocols, {
    headers,
  });

/** Connects amqplib through the socket, by way of a port that passes its bytes on. */
async function connectBy(vhost: string, protocols: string[], address = (port) => `amqp://127.0.0.1:${port}`) {
  const bridge = createServer((socket) => {
    const stream = createWebSocketStream(open(vhost, protocols));
    for (const side of [socket, stream]) side.on('error', () => socket.destroy());
    socket.pipe(stream).pipe(socket);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void bridge.close());
  await once(bridge, 'listening');
  return (await connect(address(bridge.address().port))).on('error', () => undefined);
}

test('the socket refuses a missing or wrong login, another site, the sandbox’s own origin and a foreign Host', async () => {
  const { protocols } = await student('ann');
  const outcome = (...what) => once(open('class', ...what), 'open').then(String, ({ message }) => message.slice(-3));
  expect(await outcome(['warren'])).toBe('401');
  expect(await outcome(socketProtocols('guessed'))).toBe('401');
  expect(await outcome(protocols, { origin: 'http://localhost:1' })).toBe('403');
  expect(await outcome(protocols, { origin: 'null' })).toBe('403');
  expect(await outcome(protocols, { host: 'other.example' })).toBe('403');
  const socket = open('class', protocols, { origin: warren.httpUrl });
  await once(socket, 'open');
  socket.close();
});

test('a connection is the socket’s user in the socket’s vhost, whatever it asks for, and carries large bodies', async () => {
  const { protocols } = await student('bea');
  const connection = await connectBy('class', protocols, (port) => `amqp://guest:guest@127.0.0.1:${port}/%2F`);
  expect(await warren.api('GET', '/api/connections')).toMatchObject([{ user: 'bea', vhost: 'class' }]);
  const channel = await connection.createConfirmChannel();
  const { queue } = await channel.assertQueue('', { exclusive: true });
  const bodies = [1, 2, 3].map((n) => Buffer.alloc(n * 2 ** 20, `body ${n}`));
  for (const body of bodies) channel.sendToQueue(queue, body);
  await channel.waitForConfirms();
  for (const body of bodies) expect((await channel.get(queue)).content.equals(body)).toBe(true);
  await connection.close();
});

test('the socket gives no right that its user lacks, and a second login must be right', async () => {
  const { protocols } = await student('cy');
  await expect(connectBy('/', protocols)).rejects.toThrow('ConnectionOpenOk');
  const as = (login: string) => [...protocols, SOCKET_AMQP_LOGIN_PREFIX + Buffer.from(login).toString('hex')];
  await expect(connectBy('/', as('guest:wrong'))).rejects.toThrow('ACCESS_REFUSED');
  await (await connectBy('/', as('guest:guest'))).close();
});

test('a logout ends the connection, and what it held goes back', async () => {
  const { protocols, request } = await student('dee');
  const connection = await connectBy('class', protocols);
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue('held');
  channel.sendToQueue('held', Buffer.from('x'));
  await channel.waitForConfirms();
  await channel.get('held');
  await Promise.all([new Promise((resolve) => connection.on('close', resolve)), request('DELETE', 'session')]);
  await expect.poll(() => warren.api('GET', '/api/queues/class/held')).toMatchObject({ messages_ready: 1 });
});

test('a program belongs to its user, outlives a restart, and goes with the user', async () => {
  const [eve, fay] = [await student('eve'), await student('fay')];
  const source = "console.log('你好')\r\n";
  await eve.request('PUT', 'programs/__proto__', { source });
  await warren.restart('SIGKILL');
  expect([await eve.read('__proto__'), await fay.read('__proto__')]).toEqual([{ source }, { source: null }]);
  await warren.api('DELETE', '/api/users/eve');
  expect(await (await student('eve')).read('__proto__')).toEqual({ source: null });
  await expect.poll(() => readFileSync(join(warren.dataDir, 'programs.json'), 'utf8')).not.toContain('eve');
});

test('a program over the limits is refused, and the last one stays', async () => {
  const { request, read } = await student('gus');
  const put = async (name: string, length: number) =>
    (await request('PUT', `programs/${name}`, { source: 'x'.repeat(length) })).status;
  for (let n = 0; n < 20; n++) expect(await put(`p${n}`, 100_000)).toBe(204);
  expect([await put('p0', 100_001), await put('more', 1), await put('n'.repeat(201), 0)]).toEqual([400, 413, 400]);
  expect((await read('p0')).source).toHaveLength(100_000);
});
