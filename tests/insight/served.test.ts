import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect as connectTls } from 'node:tls';
import { gzipSync } from 'node:zlib';
import amqplib from 'amqplib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { runToEnd, scratchFile } from '../support/scratch.ts';
import { CLI, serveWarren } from '../support/serve.ts';
import { flood, send } from './support.ts';

let warren;
let channel;

beforeAll(async () => {
  warren = await serveWarren();
  channel = await (await amqplib.connect(warren.amqpUrl())).on('error', () => undefined).createConfirmChannel();
  await channel.assertQueue('orders');
  await channel.bindQueue('orders', 'amq.topic', 'orders.#');
});

afterAll(() => warren.stop());

function trace(...args) {
  const child = spawn(process.execPath, [CLI, 'trace', '--data-dir', warren.dataDir, ...args]);
  const run = {
    stdout: '',
    stderr: '',
    exit: once(child, 'close'),
    ready: () => expect.poll(() => run.stderr).toContain('Tracing'),
  };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (run[stream] += text));
  onTestFinished(() => void child.kill());
  return run;
}

const alerts = async () =>
  (await warren.api('GET', '/api/warren/findings')).filter(({ vhost }) => vhost === null).map(({ code }) => code);

test('warren trace prints the messages that match, with control characters made harmless', async () => {
  const run = trace('orders.*');
  await run.ready();
  await send(channel, 'amq.topic', 'orders.new.eu', 'not matched');
  await send(channel, 'amq.topic', 'orders.new', 'one\n\x1b[2Jtwo');

  await expect
    .poll(() => run.stdout)
    .toMatch(/^\S+ #\d+ amqplib \d+ → amq\.topic \[orders\.new\] → orders {2}11 B {2}one\\n\\u001b\[2Jtwo\n$/);
});

test('warren trace --json follows every message, beyond the sampling budget', async () => {
  const run = trace('#', '--json');
  await run.ready();
  await flood(channel, 'amq.topic', 'orders.bulk', 5000);

  await expect.poll(() => run.stdout.split('\n').length).toBe(5001);
  expect(JSON.parse(run.stdout.split('\n')[4999])).toMatchObject({ queues: ['orders'], body: { data: 'flood' } });
});

test('warren trace and warren search read packed bodies, by the names that warren proto gives', async () => {
  const cli = (...args) => runToEnd(process.execPath, [CLI, ...args, '--data-dir', warren.dataDir]);
  const file = scratchFile('paid.proto', 'syntax = "proto3"; message Paid { int32 order = 1; }');
  expect(await cli('proto', file)).toEqual({ code: 0, output: 'paid.proto: Paid\n' });
  const run = trace('orders.paid');
  await run.ready();
  await send(channel, 'amq.topic', 'orders.paid', gzipSync(Buffer.of(8, 42)));
  await expect.poll(() => run.stdout).toContain('(gzip, protobuf) {"order":42}');

  const [hit, miss] = await Promise.all([cli('search', '--field', 'order = 42'), cli('search', 'absent')]);
  expect(hit).toEqual({ code: 0, output: expect.stringMatching(/^[^\n]* orders \(waiting\) .* {"order":42}\n$/) });
  expect(miss).toEqual({ code: 1, output: 'No message matches.\n' });
});

test('warren trace names a vhost that does not exist, and ends when its vhost is deleted', async () => {
  const missing = trace('-p', 'nowhere');
  expect([(await missing.exit)[0], missing.stderr]).toEqual([65, expect.stringContaining("no vhost 'nowhere'")]);

  await warren.api('PUT', '/api/vhosts/brief');
  const run = trace('-p', 'brief');
  await run.ready();
  await warren.api('DELETE', '/api/vhosts/brief');
  expect((await run.exit)[0]).toBe(69);
});

test('the coach speaks in the output of warren serve', async () => {
  await send(channel, '', 'ordrs');

  await expect.poll(() => warren.output).toContain("1 message went to queue 'ordrs', which does not exist");
  expect(warren.output).toContain("Did you mean 'orders'?");
});

test('the coach names the wrong port and an untrusted certificate, and says nothing of the right ones', async () => {
  await expect.poll(async () => (await warren.api('GET', '/api/warren/status')).tls.state).toBe('ready');
  const { amqps, http } = warren.ports;
  const secure = await amqplib.connect(`amqps://localhost:${amqps}`, { ca: readFileSync(warren.caFile) });
  await secure.close();
  expect(await alerts()).toEqual([]);

  for (const port of [amqps, http]) await expect(amqplib.connect(`amqp://127.0.0.1:${port}`)).rejects.toThrow();
  await once(connectTls(amqps, '127.0.0.1'), 'error');
  await expect.poll(alerts).toEqual(['plain-to-tls-port', 'amqp-to-http-port', 'tls-handshake']);
});

test('a client without a name is called the same by the management API and on the canvas', async () => {
  const [{ name, client_name }] = await warren.api('GET', '/api/connections');
  const { clients } = await warren.api('GET', '/api/warren/snapshot/%2F');
  expect(client_name).toMatch(/^amqplib \d+$/);
  expect(clients.find(({ connection }) => connection === name).name).toBe(client_name);
});
