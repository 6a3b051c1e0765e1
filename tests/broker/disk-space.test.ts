import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { BROKER_ITSELF, Publisher, settle } from '../../broker/core/index.ts';
import { RESIDENT_BYTES } from '../../broker/core/queue/paging/pager.ts';
import { test } from '../support/broker.ts';
import { bytesUnder } from '../support/files.ts';
import { seededRandom } from '../support/random.ts';

test.override({ brokerOptions: { storeOptions: { segmentBytes: 2 ** 20 } } });

const bodyOf = (n, size) => Buffer.alloc(size, `<${n}>`);
const used = (broker, folder) => bytesUnder(join(broker.dataDir, folder));
const onDisk = (broker) => used(broker, 'messages') + used(broker, 'spill');

function publish({ vhost }, exchange, key, body, deliveryMode = 2) {
  new Publisher(vhost, BROKER_ITSELF).publish(exchange, key, { deliveryMode }, body);
}

/** Polls a figure, and meanwhile hurries the upkeep that the broker does once a second. */
const eventually = (broker, figure) =>
  expect.poll(() => (broker.vhost.messages.maintain(), broker.core.store.maintain(), figure()), { timeout: 20_000 });

/** Declares `busy`, and some queues on `amq.fanout`, and uses up the memory for waiting messages. */
async function setUp(broker, idleCount) {
  const channel = await broker.channel();
  const idle = Array.from({ length: idleCount }, (_, n) => `idle-${n}`);
  for (const name of ['busy', 'ballast', ...idle]) await channel.assertQueue(name);
  for (const name of idle) await channel.bindQueue(name, 'amq.fanout', '');
  for (let left = Math.floor(RESIDENT_BYTES / 40_100); left > 0; left--)
    publish(broker, '', 'ballast', Buffer.alloc(40_000), 1);
  return { channel, idle: idle.map((name) => broker.vhost.queue(name)) };
}

function expectBodies(queue, numbers, size) {
  expect(queue.ready).toBe(numbers.length);
  expect(numbers.find((n) => !queue.get(true).message.body.equals(bodyOf(n, size)))).toBeUndefined();
}

test.for([
  ['one in 30 stays in 20 queues', 20, 40_000, 2, (n) => n % 30 === 0],
  ['45% of large ones stay', 1, 40_000, 2, (n) => n % 20 < 9],
  ['70% of large ones stay', 1, 40_000, 2, (n) => n % 10 < 7],
  ['45% of small ones stay', 1, 2000, 2, (n) => n % 200 < 90],
  ['one transient in 10 stays', 1, 60_000, 1, (n) => n % 10 === 0],
])('disk space is given back when %s', async ([, idleCount, size, deliveryMode, stays], { broker }) => {
  const { channel, idle } = await setUp(broker, idleCount);
  const staying = [];
  for (let n = 0; n < 16_000_000 / size; n++) {
    if (stays(n)) staying.push(n);
    publish(broker, stays(n) ? 'amq.fanout' : '', 'busy', bodyOf(n, size), deliveryMode);
  }
  await broker.vhost.synced();
  expect(onDisk(broker)).toBeGreaterThan(15_000_000);
  await channel.purgeQueue('busy');
  await eventually(broker, () => onDisk(broker)).toBeLessThan(1.25 * staying.length * size + 300_000);
  for (const queue of idle) expectBodies(queue, staying, size);
  await eventually(broker, () => onDisk(broker)).toBeLessThan(20_000);
});

test('a message stays until the last of its copies goes, in any order and across a restart', async ({ broker }) => {
  const random = seededRandom(3);
  const { idle } = await setUp(broker, 40);
  const numbers = Array.from({ length: 100 }, (_, n) => n);
  for (const n of numbers) publish(broker, 'amq.fanout', '', bodyOf(n, 40_000));
  const names = idle.map(({ name }) => name).sort(() => random() - 0.5);
  for (const name of names.splice(20)) await broker.vhost.queue(name).empty();
  await broker.restart();
  for (const name of names.splice(1)) await broker.vhost.queue(name).empty();
  const last = broker.vhost.queue(names[0]);
  for (let left = 90; left > 0; left--) last.get(true);
  await eventually(broker, () => onDisk(broker)).toBeLessThan(520_000);
  await broker.restart();
  expectBodies(broker.vhost.queue(names[0]), numbers.slice(90), 40_000);
});

test('the newest file is given back under a trickle of traffic', async ({ broker }) => {
  const { channel } = await setUp(broker, 1);
  for (let n = 0; n < 80; n++) publish(broker, '', 'busy', bodyOf(n, 10_000));
  await channel.purgeQueue('busy');
  await expect
    .poll(async () => {
      publish(broker, '', 'idle-0', bodyOf(0, 1));
      await broker.vhost.synced();
      broker.vhost.messages.maintain();
      return used(broker, 'messages');
    })
    .toBeLessThan(50_000);
});

test.for([
  ['stored', 2],
  ['transient', 1],
])('a small %s message that goes to many queues is not on disk once for each', async ([, mode], { broker }) => {
  const { idle } = await setUp(broker, 200);
  const numbers = Array.from({ length: 200 }, (_, n) => n);
  for (const n of numbers) publish(broker, 'amq.fanout', '', bodyOf(n, 4000), mode);
  await broker.vhost.synced();
  expect(onDisk(broker)).toBeLessThan((200 * 200 * 4000) / 4);
  for (const queue of idle) expectBodies(queue, numbers, 4000);
});

test('scattered stored messages are not written a second time while the disk is nearly full', async ({ broker }) => {
  const { idle } = await setUp(broker, 10);
  broker.core.settings.diskFreeLimitBytes = broker.core.alarms.diskFreeBytes - 100_000_000;
  await broker.core.alarms.check();
  const numbers = Array.from({ length: 2000 }, (_, n) => n);
  for (const n of numbers) for (const { name } of idle) publish(broker, '', name, bodyOf(n, 400));
  await broker.vhost.synced();
  expect(used(broker, 'spill')).toBeLessThan(used(broker, 'messages') / 4);
  for (const queue of idle) expectBodies(queue, numbers, 400);
});

test("a start finishes the removal of a deleted vhost's messages", async ({ broker }) => {
  await (await broker.channel()).assertQueue('q');
  publish(broker, '', 'q', bodyOf(0, 10));
  const logs = join(broker.dataDir, 'messages');
  await broker.restart(() => cpSync(join(logs, readdirSync(logs)[0]), join(logs, 'abc.deleted'), { recursive: true }));
  expect([readdirSync(logs).length, broker.vhost.queue('q').ready]).toEqual([1, 1]);
});

test('what the log noted of requeued messages is given back with them', async ({ broker }) => {
  await (await broker.channel()).assertQueue('q', { arguments: { 'x-queue-type': 'quorum' } });
  const many = Array.from({ length: 20_000 });
  many.forEach(() => publish(broker, '', 'q', Buffer.alloc(0)));
  const taken = many.map(() => broker.vhost.queue('q').get(false));
  settle(taken, 'requeue');
  await broker.restart();
  many.forEach(() => broker.vhost.queue('q').get(true));
  await eventually(broker, () => onDisk(broker)).toBeLessThan(20_000);
});
