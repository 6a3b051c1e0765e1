import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { createServer as createTcpServer, type Server } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { freePorts } from '../../bench/peers.ts';
import { writeCertificate } from '../support/certificates.ts';
import { serveWarren } from '../support/serve.ts';
import { sharedWarren } from './support.ts';

const { warren, http, api, newUser, newVhost, client } = sharedWarren();
const attach = (url: string, login?: string) =>
  http('PUT', 'warren/remote', { url, username: 'guest', password: 'guest' }, login);

async function listening(server: Server) {
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as { port: number }).port}`;
}

const webServer = async (listener: RequestListener) => `http://${await listening(createServer(listener))}`;
const hangingUp = () => listening(createTcpServer((socket) => socket.once('data', () => socket.resetAndDestroy())));
const closedPort = async () => `127.0.0.1:${(await freePorts(1))[0]}`;
const selfSigned = async () => listening(createTlsServer(await writeCertificate(warren().dataDir, 'stranger')));

test.each([
  ['closed-port', closedPort],
  ['not-http', () => `127.0.0.1:${warren().ports.amqp}`],
  ['not-tls', () => webServer((_, response) => response.end()).then((url) => url.replace('http', 'https'))],
  ['cut-off', hangingUp],
  ['cut-off', selfSigned],
  ['untrusted-certificate', async () => `https://${await selfSigned()}`],
  ['not-management-api', () => webServer((_, response) => response.writeHead(404).end())],
  ['request-failed', () => webServer((_, response) => response.writeHead(500).end('{"reason":"{badarg,[]}"}'))],
  ['bad-address', () => 'amqp://127.0.0.1'],
])("attaching fails as %s, in Warren's own words", async (code, address) => {
  const { body } = await attach(await address());
  expect(body.problem.code).toBe(code);
  expect(body.reason).not.toMatch(/HPE_|ERR_|SELF_SIGNED|ECONN|undefined|badarg/);
});

test('a login without the management tag is told apart from a wrong password', async () => {
  const [username, password] = (await newUser('')).split(':');
  const codeFor = async (login) =>
    (await http('PUT', 'warren/remote', { url: warren().httpUrl, ...login })).body.problem.code;
  expect([await codeFor({ username, password }), await codeFor({ username, password: 'wrong' })]).toEqual([
    'login-without-tag',
    'login-refused',
  ]);
});

test('the firehose says why it cannot start, and tracing stays off until it can', async () => {
  const other = await serveWarren();
  onTestFinished(() => other.stop());
  await other.api('PUT', '/api/vhosts/only-there');
  await other.api('PUT', '/api/users/only-there', { password: 'secret', tags: 'administrator' });
  const [there, here] = [other, warren()].map(({ ports }) => `127.0.0.1:${ports.amqp}`);
  const start = async (amqpUrl: string, vhost = '%2F') =>
    (await http('PUT', `warren/remote/firehose/${vhost}`, { amqpUrl })).body?.problem.code;
  await attach(other.httpUrl);
  await api('PATCH', 'warren/remote', { writable: true });
  expect(await start(await closedPort())).toBe('closed-port');
  expect(await start(`127.0.0.1:${other.ports.http}`)).toBe('not-amqp');
  expect(await start(`127.0.0.1:${warren().ports.http}`)).toBe('not-amqp');
  expect(await start(`amqps://${there}`)).toBe('not-tls');
  expect(await start(`amqps://127.0.0.1:${other.ports.amqps}`)).toBe('untrusted-certificate');
  expect(await start(here)).toBe('other-broker');
  expect(await start(here, 'only-there')).toBe('vhost-refused');
  await other.api('PUT', '/api/vhost-limits/%2F/max-queues', { value: 0 });
  expect(await start(there)).toBe('firehose-queue-refused');
  await other.api('DELETE', '/api/vhost-limits/%2F/max-queues');

  await api('PUT', 'warren/remote', { url: other.httpUrl, username: 'only-there', password: 'secret' });
  await api('PATCH', 'warren/remote', { writable: true });
  expect([await start(here), await start(there)]).toEqual(['amqp-login-refused', 'vhost-refused']);
  const permit = (own: string, read: string) =>
    other.api('PUT', '/api/permissions/%2F/only-there', { configure: own, write: own, read });
  await permit('^$', '^$');
  expect(await start(there)).toBe('firehose-forbidden');
  expect([(await other.api('GET', '/api/vhosts/%2F')).tracing, await api('GET', 'queues/%2F')]).toEqual([false, []]);

  await permit('^warren-firehose-', '^(warren-firehose-|amq\\.rabbitmq\\.trace$)');
  expect(await start(there)).toBeUndefined();
  await api('DELETE', 'warren/remote');
});

test('a copy has the limits and operator policies of its original, and names the exclusive queue that it lacks', async () => {
  const [original, into] = [await newVhost(), await newVhost()];
  await api('PUT', `queues/${original}/jobs`, { durable: true });
  await api('PUT', `operator-policies/${original}/cap`, { pattern: '', definition: { 'max-length': 5 } });
  await api('PUT', `vhost-limits/${original}/max-queues`, { value: 9 });
  await (await client(original)).channel.assertQueue('mine', { exclusive: true });
  await attach(warren().httpUrl);
  expect(await api('POST', `warren/remote/copy/${original}`, { into })).toEqual([
    { kind: 'queue', name: 'mine', why: 'exclusive' },
  ]);
  expect(await api('GET', `queues/${into}`)).toMatchObject([{ effective_policy_definition: { 'max-length': 5 } }]);
  expect(await api('GET', `vhost-limits/${into}`)).toMatchObject([{ value: { 'max-queues': 9 } }]);
});

test('a redirect is not followed, so the login goes to no other address', async () => {
  let visits = 0;
  const elsewhere = await webServer((_, response) => response.end(String(++visits)));
  const url = await webServer((_, response) => response.writeHead(302, { location: elsewhere }).end());
  expect(await attach(url)).toMatchObject({
    status: 502,
    body: { reason: expect.stringContaining(`redirects to ${elsewhere}`) },
  });
  expect(visits).toBe(0);
});

test('a web server that is not RabbitMQ is named as the cause', async () => {
  const url = await webServer((_, response) => response.end('<h1>It works</h1>'));
  expect((await attach(url)).body.reason).toContain("does not answer as RabbitMQ's management API does");
});

test('only an administrator may attach, or see what is attached', async () => {
  const login = await newUser('monitoring');
  expect([
    (await attach(warren().httpUrl, login)).status,
    (await http('GET', 'warren/remote', undefined, login)).status,
  ]).toEqual([401, 401]);
});

test('tracing is not turned on when the note of it could not be kept', async () => {
  const [file, newer] = [join(warren().dataDir, 'remote.json'), '{"version":2}'];
  writeFileSync(file, newer);
  await warren().restart();
  // Warren answers as RabbitMQ does, so it can be attached to itself.
  await attach(warren().httpUrl);
  await api('PATCH', 'warren/remote', { writable: true });
  expect(
    (await http('PUT', 'warren/remote/firehose/%2F', { amqpUrl: `127.0.0.1:${warren().ports.amqp}` })).body.reason,
  ).toContain('from a newer Warren');
  expect([(await api('GET', 'vhosts/%2F')).tracing, readFileSync(file, 'utf8')]).toEqual([false, newer]);
});
