import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { socketProtocols } from '#broker/contract';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

let warren: ServedWarren;
beforeAll(async () => void (warren = await serveWarren()));
afterAll(() => warren.stop());

const basic = (name: string, password: string) => ({ authorization: `Basic ${btoa(`${name}:${password}`)}` });
const GUEST = basic('guest', 'guest');

/** Through node:http, since fetch sets Host itself and tidies the path. */
async function get(path: string, headers = {}, method = 'GET', content?: string) {
  const sent = request({ host: '127.0.0.1', port: warren.ports.http, path, method, headers, agent: false }).end(
    content,
  );
  const [response] = await once(sent, 'response');
  const body = Buffer.concat(await response.toArray()).toString();
  return { status: response.statusCode, headers: response.headers, body };
}

const statusWith = async (token: string) =>
  (await get('/api/warren/status', { authorization: `Bearer ${token}` })).status;
const logIn = (body) => fetch(`${warren.httpUrl}/api/warren/session`, { method: 'POST', body: JSON.stringify(body) });
const tokenOf = async (username: string, password: string) =>
  (await (await logIn({ username, password })).json()).token;
const feed = (token?: string, options = {}) =>
  new WebSocket(`${warren.httpUrl}/api/warren/feed/%2F`, token ? socketProtocols(token) : [], options);

async function addUser(name: string, password: string, tags: string) {
  await warren.api('PUT', `/api/users/${name}`, { password, tags });
  await warren.api('PUT', `/api/permissions/%2F/${name}`, { configure: '.*', write: '.*', read: '.*' });
}

test.each(['overview', 'warren/status', 'warren/findings', 'warren/lessons', 'warren/snippets', 'unknown'])(
  '/api/%s needs a login',
  async (path) => {
    const anonymous = await get(`/api/${path}`);
    expect(anonymous.status).toBe(401);
    expect(anonymous.headers['www-authenticate']).toMatch(/^Basic/);
    expect((await get(`/api/${path}`, basic('guest', 'wrong'))).status).toBe(401);
    expect((await get(`/api/${path}`, { authorization: 'Bearer a.b' })).status).toBe(401);
  },
);

test('refuses a foreign Host or Origin, even with a good login', async () => {
  const own = `localhost:${warren.ports.http}`;
  expect((await get('/api/overview', { ...GUEST, host: own, origin: `http://${own}` })).status).toBe(200);
  for (const path of ['/', '/api/overview']) {
    expect((await get(path, { ...GUEST, host: 'rebound.example' })).status).toBe(403);
    for (const origin of ['https://other.example', 'http://localhost:1', 'null']) {
      expect((await get(path, { ...GUEST, host: own, origin })).status).toBe(403);
    }
  }
});

test('the WebSocket needs a login, its own Host and its own Origin', async () => {
  const token = await tokenOf('guest', 'guest');
  await expect(once(feed(), 'open')).rejects.toThrow('401');
  await expect(once(feed(`${token}x`), 'open')).rejects.toThrow('401');
  await expect(once(feed(token, { origin: 'https://other.example' }), 'open')).rejects.toThrow('403');
  await expect(once(feed(token, { headers: { host: 'rebound.example' } }), 'open')).rejects.toThrow('403');

  const socket = feed(token, { origin: warren.httpUrl });
  expect(String(await once(socket, 'message'))).toContain('snapshot');
  socket.send(Buffer.alloc(64 * 1024 + 1));
  expect((await once(socket, 'close'))[0]).toBe(1009);
});

test("answers a request that offers HTTP/2, as Java's client does", async () => {
  const offer = { ...GUEST, connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c' };
  expect((await get('/api/queues/%2F/from-java', offer, 'PUT', '{"auto_delete":true}')).status).toBe(201);
  expect(JSON.parse((await get('/api/queues/%2F/from-java', offer)).body)).toMatchObject({ auto_delete: true });
});

test('serves the studio under a strict CSP, and no file outside it', async () => {
  const { headers } = await get('/');
  expect(headers['content-security-policy']).toMatch(/default-src 'self'.*frame-ancestors 'none'/);
  expect(headers['content-security-policy']).not.toContain('unsafe-eval');
  expect(headers['set-cookie']).toBeUndefined();
  for (const path of ['/../node/cli.js', '/%2e%2e/node/cli.js', '/..%2fnode%2fcli.js', '/%00']) {
    expect((await get(path)).status, path).toBeOneOf([400, 404]);
  }
});

test('refuses a body over the limit before reading it, and names the limit', async () => {
  const { status, body } = await get('/api/definitions', { ...GUEST, 'content-length': 2 ** 26 + 1 }, 'POST');
  expect([status, body]).toEqual([413, expect.stringContaining('67108864 bytes')]);
  expect((await logIn({ username: 'x'.repeat(5000), password: '' })).status).toBe(413);
  const unmeasured = { method: 'POST', body: new Blob([' '.repeat(5000)]).stream(), duplex: 'half' };
  expect((await fetch(`${warren.httpUrl}/api/warren/session`, unmeasured)).status).toBe(413);
});

test('a launch token works once', async () => {
  const [, launchToken] = (await warren.launchUrl()).split('#launch=');
  expect(await statusWith(launchToken)).toBe(401);
  expect(await statusWith((await (await logIn({ launchToken })).json()).token)).toBe(200);
  expect((await logIn({ launchToken })).status).toBe(401);
});

test("a session outlives a restart, and ends with its user's password", async () => {
  await addUser('ada', 'first-password', 'management');
  const token = await tokenOf('ada', 'first-password');
  await warren.restart();
  expect(await statusWith(token)).toBe(200);

  const socket = feed(token);
  await once(socket, 'message');
  const closed = once(socket, 'close');
  await addUser('ada', 'second-password', 'management');
  expect(await statusWith(token)).toBe(401);
  await closed;
});

test('only administrators reach the settings, and only tagged users the studio', async () => {
  await addUser('viewer', 'viewer-password', 'management');
  await addUser('app', 'app-password', '');
  const viewer = basic('viewer', 'viewer-password');
  expect((await get('/api/warren/status', viewer)).status).toBe(200);
  await get('/api/warren/preferences', viewer, 'PATCH', '{"theme":"dark"}');
  expect(await warren.api('GET', '/api/warren/preferences')).toMatchObject({ theme: 'auto' });
  for (const route of ['GET log', 'GET settings', 'PUT settings/ports', 'POST settings/reset', 'POST launch']) {
    const [method, path] = route.split(' ');
    expect((await get(`/api/warren/${path}`, viewer, method)).status, route).toBe(401);
  }
  expect((await get('/api/warren/status', basic('app', 'app-password'))).body).toContain('Not management user');
  expect((await logIn({ username: 'app', password: 'app-password' })).status).toBe(401);
});

test('no password or token reaches the log, the output, the findings or the disk', async () => {
  await addUser('grace', 'right-secret', 'management');
  await addUser('twin', 'right-secret', 'management');
  const token = await tokenOf('grace', 'right-secret');
  await logIn({ username: 'grace', password: 'wrong-secret' });
  await expect(connect(`amqp://grace:wrong-secret@127.0.0.1:${warren.ports.amqp}`)).rejects.toThrow('403');
  await (await connect(`amqp://grace:right-secret@127.0.0.1:${warren.ports.amqp}`)).close();

  const answers = await Promise.all(
    ['log', 'findings', 'snapshot/%2F'].map((path) => warren.api('GET', `/api/warren/${path}`)),
  );
  const files = readdirSync(warren.dataDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const everything = [
    warren.output,
    JSON.stringify(answers),
    ...files.map((f) => readFileSync(join(f.parentPath, f.name))),
  ];
  expect(JSON.stringify(answers[0])).toContain('grace');
  for (const secret of ['right-secret', 'wrong-secret', token]) expect(everything.join().includes(secret)).toBe(false);

  const [grace, twin] = await Promise.all(['grace', 'twin'].map((name) => warren.api('GET', `/api/users/${name}`)));
  expect(grace.password_hash).not.toBe(twin.password_hash);
});
