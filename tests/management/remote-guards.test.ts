import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sharedWarren } from './support.ts';

const { warren, http, api, newUser } = sharedWarren();
const attach = (url: string, login?: string) =>
  http('PUT', 'warren/remote', { url, username: 'guest', password: 'guest' }, login);

async function webServer(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as { port: number }).port}`;
}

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
