// `warren record`, `show` and `replay`, against one Warren. Each test has a vhost of its own.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { connect } from 'amqplib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { tapProperties } from '../../broker/remote/exact-properties.ts';
import { createVhost } from '../support/projects.ts';
import { launch, runToEnd, scratchDir, scratchFile, scratchWarren } from '../support/scratch.ts';
import { CLI, serveWarren } from '../support/serve.ts';

const FIXTURE = join(import.meta.dirname, '../fixtures/recording-1.warren');

let warren;
beforeAll(async () => (warren = await serveWarren()));
afterAll(() => warren.stop());

const cli = (...args) => runToEnd(process.execPath, [CLI, ...args], { env: { WARREN_DATA_DIR: warren.dataDir } });

async function shopIn(url) {
  const connection = await connect(url);
  connection.on('error', () => {});
  onTestFinished(() => void Promise.allSettled([connection.close()]));
  const channel = await connection.createConfirmChannel();
  await channel.assertExchange('shop', 'topic');
  await channel.assertQueue('all');
  await channel.bindQueue('all', 'shop', '#');
  const properties = tapProperties(connection);
  async function drain() {
    const got = [];
    for (let message; (message = await channel.get('all', { noAck: true }));)
      got.push([message.fields.routingKey, properties.shift().toString('hex'), message.content.toString('hex')]);
    return got;
  }
  return { channel, drain };
}

async function recording(host, ...args) {
  const file = join(scratchDir(), 'bug.warren');
  const program = launch(process.execPath, [CLI, 'record', file, '--data-dir', host.dataDir, ...args]);
  await expect.poll(() => program.output).toContain('Recording vhost');
  return { file, program };
}

test('replays what it recorded byte for byte', async () => {
  const [from, into] = [await shopIn(await createVhost(warren, 'from')), await shopIn(await createVhost(warren, 'to'))];
  const { file, program } = await recording(warren, '-p', 'from');
  const headers = { z: { '!': 'short', value: 1 }, 2: { '!': 'float', value: 1 }, bytes: Buffer.from([255]) };
  from.channel.publish('shop', '订单.1', Buffer.alloc(300_000, 'ff00a1', 'hex'), { headers, priority: 0 });
  from.channel.publish('shop', '', Buffer.alloc(0), { persistent: true, timestamp: 1 });
  await from.channel.waitForConfirms();
  const sent = await from.drain();
  program.child.kill('SIGINT');
  expect([await program.ended, program.output]).toEqual([0, expect.stringMatching(/Recorded 2 messages in .*\.\n$/)]);
  expect(statSync(file).mode & 0o077).toBe(0);

  expect(await cli('replay', file, '-p', 'to')).toEqual({
    code: 0,
    output: expect.stringMatching(/^Replayed 2 messages/),
  });
  expect(await into.drain()).toEqual(sent);
  expect(await cli('record', file)).toEqual({ code: 64, output: expect.stringContaining('exists already') });
});

test('searches a recording by its decoded bodies, and shows what a consumer set aside as failed', async () => {
  const { channel } = await shopIn(await createVhost(warren, 'packed'));
  const { file, program } = await recording(warren, '-p', 'packed', '--count', '3');
  const headers = { 'x-exception-message': 'No address' };
  channel.publish('shop', 'zipped', gzipSync(JSON.stringify({ order: { id: 42, to: 'Ann '.repeat(50) } })), {
    headers,
  });
  channel.publish('shop', 'plain', Buffer.from('{"order": {"id": 43}}'));
  channel.publish('shop', 'torn', gzipSync('{"order": {"id": 4}}').subarray(0, -6));
  await program.ended;
  const searches = ['ann ann', 'order.id > 42', 'order.id = 4'].map((text) => cli('show', file, '--text', text));
  expect((await Promise.all(searches)).map(({ output }) => output.match(/\[\w+\].*|No flow matches/g))).toEqual([
    ['[zipped]  ✗ failed'],
    ['[plain]'],
    ['No flow matches'],
  ]);
  expect((await searches[2]).output).toContain('May be incomplete: 1 too large or too damaged');
});

test('shows the flows of a file of format 1, and replays only its roots', async () => {
  const { code, output } = await runToEnd(process.execPath, [CLI, 'show', FIXTURE, '--flow', '2'], {
    env: { WARREN_DATA_DIR: scratchDir() },
  });
  expect(code).toBe(0);
  expect(output).toMatch(/#1 \+0 ms web → shop \[order\.placed\].*\n└─ #2 .*\[order\.paid\].*✗ dead-lettered/s);
  const url = await createVhost(warren, 'roots');
  const { drain } = await shopIn(url);
  expect(await cli('replay', FIXTURE, '--roots', '--at-once', '--url', url)).toMatchObject({ code: 0 });
  expect((await drain()).map(([key]) => key)).toEqual(['order.placed', 'order.placed']);
});

test('publishes nothing from a torn file or to a missing exchange, and says why', async () => {
  const url = await createVhost(warren, 'torn');
  expect(await cli('replay', FIXTURE, '--url', url)).toEqual({
    code: 65,
    output: expect.stringMatching(/0 of 3 messages confirmed: NOT_FOUND - no exchange 'shop'/),
  });
  const { drain } = await shopIn(url);
  const torn = scratchFile('torn.warren', readFileSync(FIXTURE).subarray(0, -5));
  expect(await cli('replay', torn, '--url', url)).toEqual({
    code: 65,
    output: expect.stringMatching(/torn.*--salvage/s),
  });
  expect(await drain()).toEqual([]);
});

test('says that a queue is not there yet, and records it once it is; a stopped replay says how far it came', async () => {
  const url = await createVhost(warren, 'later');
  const { file, program } = await recording(warren, '-p', 'later', '--queue', 'all', '--count', '2');
  expect(program.output).toContain("There is no queue 'all' yet");
  const { channel, drain } = await shopIn(url);
  for (const key of ['first', 'second']) {
    channel.publish('shop', key, Buffer.alloc(0));
    await channel.waitForConfirms();
    await sleep(50);
  }
  expect(await program.ended).toBe(0);
  await drain();

  const replaying = launch(process.execPath, [CLI, 'replay', file, '--speed', '0.001', '--url', url]);
  await expect.poll(async () => (await channel.checkQueue('all')).messageCount).toBe(1);
  replaying.child.kill('SIGINT');
  expect([await replaying.ended, replaying.output]).toEqual([
    130,
    expect.stringContaining('1 of 2 messages confirmed'),
  ]);
  expect((await drain()).map(([key]) => key)).toEqual(['first']);
  const again = await recording(warren, '-p', 'later', '--queue', 'all', '--exchange', 'shop');
  expect(again.program.output).not.toContain('There is no');
});

test('leaves a sound file that says it is incomplete when Warren is killed', async () => {
  const doomed = await scratchWarren();
  const { channel } = await shopIn(doomed.amqpUrl());
  const { file, program } = await recording(doomed);
  channel.publish('shop', 'last', Buffer.from('words'));
  await expect.poll(() => readFileSync(file, 'latin1')).toContain('words');
  await doomed.kill('SIGKILL');
  expect(await program.ended).toBe(69);
  expect(await cli('show', file)).toEqual({
    code: 0,
    output: expect.stringMatching(/\[last\].*incomplete.*broken off/s),
  });
});
