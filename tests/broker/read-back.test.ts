import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { BROKER_ITSELF, Publisher } from '../../broker/core/index.ts';
import { RESIDENT_BYTES } from '../../broker/core/queue/paging/pager.ts';
import { collect, drain, test } from '../support/broker.ts';
import { bytesUnder, filesUnder } from '../support/files.ts';
import { FragileDisk } from '../support/fragile-disk.ts';
import { seededRandom } from '../support/random.ts';

/* Stored messages that do not fit in memory are read back from the log. */

const bodyOf = (n, size) => Buffer.alloc(size, `<${n}>`);
const spilledBytes = (broker) => bytesUnder(join(broker.dataDir, 'spill'));
const logs = (broker) => filesUnder(join(broker.dataDir, 'messages'));

function publish({ vhost }, exchange, key, body, deliveryMode = 2) {
  new Publisher(vhost, BROKER_ITSELF).publish(exchange, key, { deliveryMode }, body);
}

/** Uses up the memory for waiting messages, in a way that outlasts a restart. */
async function fillMemory(broker) {
  const channel = await broker.channel();
  await channel.assertQueue('ballast');
  for (let left = RESIDENT_BYTES / 40_000; left > 0; left--) publish(broker, '', 'ballast', Buffer.alloc(40_000));
  return channel;
}

test.for([
  ['classic', 1000],
  ['stream', 1000],
  ['quorum', 100_000],
])('a stored backlog of a %s queue with %i B messages is on disk once', async ([type, size], { broker }) => {
  const count = 30_000_000 / size;
  await (await fillMemory(broker)).assertQueue('q', { arguments: { 'x-queue-type': type } });
  for (let n = 0; n < count; n++) publish(broker, '', 'q', bodyOf(n, size));
  await broker.vhost.synced();
  expect(spilledBytes(broker)).toBeLessThan(3_000_000);
  await broker.restart();
  expect(spilledBytes(broker)).toBeLessThan(3_000_000);

  const channel = await broker.channel();
  await channel.prefetch(count);
  const from = type === 'stream' ? 12_345 : 0;
  const messages = await collect(channel, 'q', { arguments: from ? { 'x-stream-offset': from } : {} });
  await expect.poll(() => messages.length, { timeout: 20_000 }).toBe(count - from);
  expect(messages.findIndex(({ content }, n) => !content.equals(bodyOf(from + n, size)))).toBe(-1);
});

test('a log that is damaged under a backlog delivers nothing wrong, and a restart recovers the rest', async ({
  broker,
}) => {
  const channel = await fillMemory(broker);
  await channel.assertQueue('q');
  for (let n = 0; n < 300; n++) publish(broker, '', 'q', bodyOf(n, 10_000));
  await broker.vhost.synced();
  const bytes = readFileSync(logs(broker)[0]);
  bytes[bytes.indexOf('<250>')] ^= 0xff;
  writeFileSync(logs(broker)[0], bytes);

  const before = [];
  for (let message; (message = await channel.get('q').catch(() => false));) before.push(message);
  expect(before.length).toBeGreaterThan(200);
  expect((await channel.failure).code).toBe(541);
  expect(broker.logged.find(({ err }) => err).err.message).toContain(`${logs(broker)[0]} is damaged`);
  expect(before.every(({ content }, n) => content.equals(bodyOf(n, 10_000)))).toBe(true);
  await broker.restart();
  expect(await drain(await broker.channel(), 'q')).toHaveLength(299);
});

describe('while a file is being replaced', () => {
  const disk = new FragileDisk();
  test.override({ brokerOptions: { storeOptions: { disk, segmentBytes: 2 ** 20 } } });

  test('its messages are read whole, before and after the rename, and when that fails', async ({ broker }) => {
    const channel = await broker.channel();
    await Promise.all(['ballast', 'stays', 'goes'].map((name) => channel.assertQueue(name)));
    for (let left = RESIDENT_BYTES / 40_000; left > 0; left--) publish(broker, '', 'ballast', Buffer.alloc(40_000), 1);
    for (let n = 0; n < 90; n++) publish(broker, '', n % 3 === 0 ? 'stays' : 'goes', bodyOf(n, 40_000));
    const readings = [];
    const read = () =>
      readings.push(
        Array.from(broker.vhost.queue('stays').browse(0)).every(({ message }, n) =>
          message.body.equals(bodyOf(3 * n, 40_000)),
        ),
      );
    const rename = disk.rename.bind(disk);
    disk.rename = async (from, to) => {
      if (read() === 1) throw new Error('EBUSY');
      await rename(from, to);
      read();
    };
    await channel.purgeQueue('goes');
    const after = (figure) => expect.poll(() => broker.vhost.messages.maintain().then(figure));
    await after(() => readings.length).toBeGreaterThan(0);
    read();
    await after(() => bytesUnder(join(broker.dataDir, 'messages'))).toBeLessThan(1_600_000);
    read();
    expect(readings.length).toBeGreaterThan(4);
    expect(readings).not.toContain(false);
  });
});

describe('with small files', () => {
  test.override({ brokerOptions: { storeOptions: { segmentBytes: 2 ** 20 } } });

  test('a transient queue keeps its large messages when their stored copies and files have gone', async ({
    broker,
  }) => {
    const channel = await fillMemory(broker);
    for (const name of ['stored', 'transient']) {
      await channel.assertQueue(name, { durable: name === 'stored' });
      await channel.bindQueue(name, 'amq.fanout', '');
    }
    for (let n = 0; n < 50; n++) publish(broker, 'amq.fanout', '', bodyOf(n, 100_000));
    await broker.vhost.synced();
    const files = logs(broker).length;
    await channel.purgeQueue('stored');
    await expect.poll(() => (broker.vhost.messages.maintain(), logs(broker).length)).toBeLessThan(files - 2);
    const messages = await drain(channel, 'transient');
    expect(messages.map(({ content }, n) => content.equals(bodyOf(n, 100_000)))).toEqual(Array(50).fill(true));
  });

  test.for([1, 2, 3])('queues keep every byte through compactions and restarts (seed %i)', async (seed, { broker }) => {
    const random = seededRandom(seed);
    const channel = await fillMemory(broker);
    const waiting = { a: [], b: [], transient: [] };
    for (const name of Object.keys(waiting)) {
      await channel.assertQueue(name, { durable: name !== 'transient' });
      await channel.bindQueue(name, 'amq.fanout', '');
    }
    function take(name, count) {
      for (const { n, size } of waiting[name].splice(0, count))
        if (!broker.vhost.queue(name).get(true).message.body.equals(bodyOf(n, size))) expect.fail(`${n} has changed`);
      expect(broker.vhost.queue(name).ready).toBe(waiting[name].length);
    }
    const files = new Set();
    for (let round = 0, n = 0; round < 120; round++) {
      const [key, size] = [random.pick(['a', 'a', 'a', 'b', '']), random.pick([50, 3000, 3000, 20_000, 60_000])];
      for (let left = random.below(Math.min(400, 600_000 / size)); left > 0; left--) {
        const persistent = random() > 0.05;
        publish(broker, key ? '' : 'amq.fanout', key, bodyOf(++n, size), persistent ? 2 : 1);
        for (const name of key ? [key] : Object.keys(waiting)) waiting[name].push({ n, size, persistent });
      }
      take('a', random.below(200));
      if (random() < 0.1) take(random.pick(Object.keys(waiting)), random.below(300));
      broker.vhost.messages.maintain();
      if (random() < 0.7) await broker.vhost.synced();
      for (const file of logs(broker)) files.add(file);
      if (round !== 80) continue;
      take('transient', Infinity);
      await broker.restart();
      delete waiting.transient;
      for (const name of ['a', 'b']) waiting[name] = waiting[name].filter(({ persistent }) => persistent);
    }
    expect(logs(broker).length).toBeLessThan(files.size);
    for (const name of ['a', 'b']) take(name, Infinity);
    await (await broker.channel()).deleteQueue('ballast');
    await expect.poll(() => spilledBytes(broker)).toBe(0);
    expect(broker.logged.filter(({ level }) => level !== 'info')).toEqual([]);
  });
});
