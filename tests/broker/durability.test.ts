import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { BROKER_ITSELF, declareQueue, deleteQueue } from '../../broker/core/index.ts';
import { bodies, collect, drain, startTestBroker, test } from '../support/broker.ts';
import { bytesUnder, filesUnder } from '../support/files.ts';
import { scratchDir } from '../support/scratch.ts';
import { FragileDisk } from '../support/fragile-disk.ts';

const persistent = { persistent: true };
const send = (channel, queue, texts, options = persistent) => {
  for (const text of texts) channel.sendToQueue(queue, Buffer.from(text), options);
};

test('a restart keeps durable definitions and persistent messages, and nothing transient', async ({ broker }) => {
  const channel = await broker.channel({ confirm: true });
  await channel.assertExchange('kept', 'headers', { durable: true });
  await channel.assertExchange('passing', 'fanout', { durable: false });
  await channel.assertQueue('kept', { durable: true, maxLength: 9 });
  await channel.assertQueue('passing', { durable: false });
  await channel.assertQueue('private', { durable: true, exclusive: true });
  await channel.assertQueue('deleted', { durable: true });
  await channel.deleteQueue('deleted');
  await channel.bindQueue('kept', 'kept', '', { n: { '!': 'short', value: 7 } });
  await channel.bindQueue('kept', 'passing', '');
  channel.publish('kept', 'k', Buffer.from('stays'), { ...persistent, headers: { n: 7 }, messageId: 'id' });
  send(channel, 'kept', ['goes'], {});
  await channel.waitForConfirms();
  await broker.restart();

  expect([...broker.vhost.queues.keys()]).toEqual(['kept']);
  expect(broker.vhost.exchanges.has('passing')).toBe(false);
  const after = await broker.channel();
  await after.assertQueue('kept', { durable: true, maxLength: 9 });
  after.publish('kept', '', Buffer.from('routed'), { headers: { n: 7 } });
  const messages = await drain(after, 'kept');
  expect(bodies(messages)).toEqual(['stays', 'routed']);
  expect(messages[0]).toMatchObject({
    fields: { exchange: 'kept', routingKey: 'k' },
    properties: { messageId: 'id', headers: { n: 7 } },
  });
});

test('after a clean stop only what was delivered is marked redelivered; after a crash, everything is', async ({
  broker,
}) => {
  const flags = () => Array.from(broker.vhost.queue('q').browse(0), ({ redelivered }) => redelivered);
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('q');
  send(channel, 'q', ['acked', 'held', 'waiting']);
  channel.ack(await channel.get('q'));
  await channel.get('q');
  await broker.restart();
  expect(flags()).toEqual([true, false]);
  await broker.core.restartVhost('/', 'crash');
  expect(flags()).toEqual([true, true]);
  await broker.restart();
  expect(flags()).toEqual([true, true]);
});

test("a fanout's copies are kept and acked apart", async ({ broker }) => {
  const channel = await broker.channel({ confirm: true });
  for (const queue of ['a', 'b'])
    await channel.assertQueue(queue).then(() => channel.bindQueue(queue, 'amq.fanout', ''));
  channel.publish('amq.fanout', '', Buffer.from('m'), persistent);
  await drain(channel, 'a');
  await broker.restart();
  const after = await broker.channel();
  expect([bodies(await drain(after, 'a')), bodies(await drain(after, 'b'))]).toEqual([[], ['m']]);
});

test('purged messages, and those of a deleted queue or vhost, do not come back after a crash', async ({ broker }) => {
  const channel = await broker.channel({ confirm: true });
  for (const queue of ['purged', 'deleted'])
    await channel.assertQueue(queue).then(() => send(channel, queue, ['held', 'ready']));
  await channel.get('purged');
  await channel.purgeQueue('purged');
  await channel.deleteQueue('deleted');
  await channel.assertQueue('deleted');
  await broker.core.restartVhost('/', 'crash');
  expect([broker.vhost.queue('purged').ready, broker.vhost.queue('deleted').ready]).toEqual([1, 0]);
  await broker.core.deleteVhost('/');
  expect(filesUnder(join(broker.dataDir, 'messages'))).toEqual([]);
});

test('a purge is answered before the log has heard of each message, and holds through a crash', async ({ broker }) => {
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('q');
  send(channel, 'q', Array(20).fill('old'));
  await channel.waitForConfirms();
  broker.vhost.messages.remove = () => undefined;
  expect(await channel.purgeQueue('q')).toEqual({ messageCount: 20 });
  send(channel, 'q', ['new']);
  await channel.waitForConfirms();
  await broker.core.restartVhost('/', 'crash');
  await broker.restart();
  expect(bodies(await drain(await broker.channel(), 'q'))).toEqual(['new']);
});

test('a durable auto-delete queue outlives a restart that ends its consumer', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q', { autoDelete: true });
  await collect(channel, 'q');
  await broker.restart();
  expect(broker.vhost.queues.has('q')).toBe(true);
});

describe('with small log files', () => {
  test.override({ brokerOptions: { storeOptions: { segmentBytes: 64 * 1024 } } });

  test('disk space is reclaimed as messages are acked, even while old ones stay', async ({ broker }) => {
    const channel = await broker.channel({ confirm: true });
    await Promise.all(['old', 'busy'].map((queue) => channel.assertQueue(queue)));
    const kept = Array.from({ length: 30 }, (_, n) => `old ${n}`);
    for (const text of kept) {
      send(channel, 'old', [text]);
      send(channel, 'busy', Array(100).fill('x'.repeat(1000)));
    }
    await channel.waitForConfirms();
    const log = join(broker.dataDir, 'messages');
    expect(bytesUnder(log)).toBeGreaterThan(3_000_000);
    await collect(channel, 'busy', { noAck: true });
    await expect
      .poll(() => (broker.vhost.messages.maintain(), bytesUnder(log) < 10_000 && filesUnder(log).length < 4))
      .toBe(true);
    await broker.core.restartVhost('/', 'crash');
    const after = await broker.channel();
    expect([bodies(await drain(after, 'old')), await drain(after, 'busy')]).toEqual([kept, []]);
  });
});

test('the definitions file does not grow with churn', async ({ broker }) => {
  const channel = await broker.channel();
  const declaration = { name: 'q', durable: true, exclusive: false, autoDelete: false, arguments: new Map() };
  for (let round = 0; round < 2000; round++) {
    declareQueue(broker.vhost, BROKER_ITSELF, declaration);
    deleteQueue(broker.vhost, BROKER_ITSELF, 'q');
    if (round % 50 === 0) await broker.core.synced();
  }
  await channel.assertQueue('last');
  await broker.restart();
  expect([...broker.vhost.queues.keys()]).toEqual(['last']);
  expect(readFileSync(join(broker.dataDir, 'definitions.log')).length).toBeLessThan(200_000);
});

describe.each([
  ['a full disk', 'write', 'ENOSPC'],
  ['a failed sync', 'sync', 'EIO'],
])('%s', (_, failing, code) => {
  test('confirms nothing and blocks publishers, and all goes on when the disk works again', async ({
    onTestFinished,
  }) => {
    const [disk, dataDir, image] = [new FragileDisk(), scratchDir(), scratchDir()];
    const broker = await startTestBroker({ dataDir, storeOptions: { disk } });
    onTestFinished(() => broker.stop());
    const [channel, later, declaring] = [
      await broker.channel({ confirm: true }),
      await broker.channel(),
      await broker.channel(),
    ];
    await channel.assertQueue('q');
    let failures = 0;
    disk.before = (operation) => {
      if (operation === failing && ++failures) throw Object.assign(new Error(code), { code });
    };
    const answered = [];
    channel.sendToQueue('q', Buffer.from('first'), persistent, (error) => answered.push(error ?? 'confirm'));
    const declared = declaring.assertQueue('new').then(() => answered.push('declare-ok'));
    await expect.poll(() => failures > 2 && broker.core.alarms.active).toEqual(['disk']);
    const blocked = new Promise((resolve) => later.model.once('blocked', resolve));
    send(later, 'q', ['second'], {});
    expect(await blocked).toBe('low on disk');
    expect(answered).toEqual([]);

    disk.before = () => undefined;
    await Promise.all([channel.waitForConfirms(), declared]);
    expect(answered.sort()).toEqual(['confirm', 'declare-ok']);
    disk.cutPower(dataDir, image, () => 0);
    const recovered = await startTestBroker({ dataDir: image });
    expect([recovered.vhost.queue('q').ready, recovered.vhost.queues.has('new')]).toEqual([1, true]);
    await recovered.stop();
    await expect.poll(() => broker.vhost.queue('q').ready).toBe(2);
  });
});

test('a second broker is refused the data directory until the first has stopped', async ({ broker }) => {
  await expect(startTestBroker({ dataDir: broker.dataDir })).rejects.toThrow(
    `Another Warren is already using the data directory ${broker.dataDir}`,
  );
  await broker.restart();
  expect(broker.vhost.running).toBe(true);
});

test("a folder of the user's own, with names that Warren uses, is refused untouched", async () => {
  const dataDir = scratchDir();
  mkdirSync(join(dataDir, 'spill'));
  writeFileSync(join(dataDir, 'spill', 'notes.txt'), 'mine');
  await expect(startTestBroker({ dataDir })).rejects.toThrow("already has a 'spill' that Warren would write over");
  expect(filesUnder(dataDir)).toEqual([join(dataDir, 'spill', 'notes.txt')]);
});

test('a data directory of a newer format is refused, untouched', async () => {
  const dataDir = scratchDir();
  writeFileSync(join(dataDir, 'format-version'), '3\r\n');
  writeFileSync(join(dataDir, 'definitions.log'), 'of the future');
  const contents = () => filesUnder(dataDir).map((path) => [path, readFileSync(path, 'utf8')]);
  const before = contents();
  await expect(startTestBroker({ dataDir })).rejects.toThrow(
    'written by a newer Warren (format 3; this one reads up to format 2)',
  );
  expect(contents()).toEqual(before);
});
