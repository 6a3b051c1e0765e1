import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BROKER_ITSELF, Publisher, settle } from '../../broker/core/index.ts';
import { collect, startTestBroker } from '../support/broker.ts';
import { bytesUnder, filesUnder } from '../support/files.ts';
import { scratchDir } from '../support/scratch.ts';
import { SmallDisk } from '../support/small-disk.ts';

const SEGMENT_BYTES = 128 * 1024;
const bodyOf = (n, size = 10_000) => Buffer.alloc(size, `<${n}>`);
const numbersIn = (broker, queue) =>
  Array.from(broker.vhost.queue(queue).browse(0), ({ message }) => Number.parseInt(message.body.toString('latin1', 1)));
const upTo = (count) => Array.from({ length: count }, (_, n) => n);

async function start(dataDir = scratchDir(), disk = new SmallDisk(dataDir)) {
  const storeOptions = { disk, segmentBytes: SEGMENT_BYTES };
  const broker = await startTestBroker({ dataDir, storeOptions, settings: { diskFreeLimitBytes: 500_000 } });
  onTestFinished(() => {
    Object.assign(disk, { capacity: 2 ** 40, contested: false });
    return broker.stop();
  });
  const publish = (queue, body) =>
    new Publisher(broker.vhost, BROKER_ITSELF).publish('', queue, { deliveryMode: 2 }, body);
  const logBytes = () => bytesUnder(join(dataDir, 'messages'));
  /** Polls a figure, and meanwhile hurries the upkeep that the broker does once a second. */
  const eventually = (figure) =>
    expect.poll(
      async () => {
        broker.vhost?.messages.maintain();
        await broker.core.alarms.check();
        return figure();
      },
      { timeout: 20_000 },
    );
  return { broker, disk, publish, logBytes, eventually };
}

/** A queue with 3 MB, on a disk that has since filled up and met a message that the reserve is too small for. */
async function stuck({ queueOptions, alsoPublish } = {}) {
  const parts = await start();
  const { broker, disk, publish, eventually } = parts;
  const channel = await broker.channel();
  await Promise.all([channel.assertQueue('q', queueOptions), channel.assertQueue('other')]);
  for (const n of upTo(300)) {
    publish('q', bodyOf(n));
    alsoPublish?.(publish, n);
  }
  await broker.vhost.synced();
  broker.core.store.maintain();
  await expect.poll(() => bytesUnder(broker.dataDir) - parts.logBytes()).toBeGreaterThan(256 * 1024);
  disk.fill();
  publish('q', bodyOf(300, 600_000));
  await eventually(() => broker.core.store.failing && broker.core.alarms.active).toEqual(['disk']);
  return { ...parts, channel };
}

/** What a kill at this moment would leave, recovered on a disk with room. */
async function afterKill(broker) {
  const image = scratchDir();
  cpSync(broker.dataDir, image, { recursive: true });
  return (await start(image)).broker;
}

test.for([
  ['consumed', (channel) => collect(channel, 'q', { noAck: true })],
  ['purged', (channel) => channel.purgeQueue('q')],
  ['deleted', (channel) => channel.deleteQueue('q')],
])('a full disk recovers when the queue is %s', async ([, empty]) => {
  const { broker, channel, logBytes, eventually } = await stuck();
  const emptied = empty(channel);
  await eventually(() => [broker.core.alarms.active, logBytes() < 10_000]).toEqual([[], true]);
  await emptied;
  const publisher = await broker.channel({ confirm: true });
  publisher.sendToQueue('other', bodyOf(1), { persistent: true });
  await publisher.waitForConfirms();
  await broker.restart();
  expect([numbersIn(broker, 'other'), broker.core.store.damage]).toEqual([[1], []]);
});

test('a full disk recovers when the vhost is deleted', async () => {
  const { broker, logBytes, eventually } = await stuck();
  await broker.core.deleteVhost('/');
  await eventually(() => [broker.core.alarms.active, logBytes()]).toEqual([[], 0]);
});

test('a full disk recovers although every file holds a message that stays', async () => {
  const { broker, channel, logBytes, eventually } = await stuck({
    alsoPublish: (publish, n) => publish('other', bodyOf(n, 100)),
  });
  await collect(channel, 'q', { noAck: true });
  await eventually(() => [broker.core.alarms.active, logBytes() < 100_000]).toEqual([[], true]);
  await broker.restart();
  expect([numbersIn(broker, 'other'), broker.core.store.damage]).toEqual([upTo(300), []]);
});

test('files go although not a byte can be written, and a kill then reports no loss and keeps the rest', async () => {
  const { broker, disk, logBytes, eventually } = await stuck();
  disk.contested = true;
  for (let left = 200; left > 0; left--) broker.vhost.queue('q').get(true);
  await eventually(logBytes).toBeLessThan(1_200_000);
  await expect.poll(() => bytesUnder(broker.dataDir)).toBeLessThan(1_200_000);
  const recovered = await afterKill(broker);
  expect(numbersIn(recovered, 'q').slice(-100)).toEqual(upTo(300).slice(200));
  expect(recovered.core.store.damage).toEqual([]);
});

test('a log with nothing live gives back even its last file while not a byte can be written', async () => {
  const { channel, disk, logBytes, eventually } = await stuck();
  disk.contested = true;
  await collect(channel, 'q', { noAck: true });
  await eventually(logBytes).toBe(0);
});

test('a file stays while the dead letters that replace its messages cannot be written', async () => {
  const queueOptions = { deadLetterExchange: '', deadLetterRoutingKey: 'other' };
  const { broker, disk, logBytes, eventually } = await stuck({ queueOptions });
  disk.contested = true;
  const queue = broker.vhost.queue('q');
  settle(
    upTo(100).map(() => queue.get(false)),
    'reject',
  );
  await new Promise(setImmediate);
  for (let left = 100; left > 0; left--) queue.get(true);
  await eventually(logBytes).toBeLessThan(2_300_000);
  expect(numbersIn(await afterKill(broker), 'q')).toEqual(expect.arrayContaining(upTo(100)));
});

test('very many acks at once count on a full disk, however much waits to be written', async () => {
  const { broker, disk, publish, logBytes, eventually } = await start();
  await (await broker.channel()).assertQueue('q');
  for (const n of upTo(25_000)) publish('q', bodyOf(n, 10));
  await broker.vhost.synced();
  disk.contested = true;
  publish('q', Buffer.alloc(5_000_000));
  await eventually(() => broker.core.store.failing).toBe(true);
  const queue = broker.vhost.queue('q');
  settle(
    upTo(25_001).map(() => queue.get(false)),
    'ack',
  );
  await eventually(() => [queue.unacked, logBytes()]).toEqual([0, 0]);
});

test('a consumer may declare what exists while a new declaration waits for the disk', async () => {
  const { broker, disk, eventually } = await start();
  const [consumer, other] = [await broker.channel(), await broker.channel()];
  const setUp = async () => {
    await consumer.assertExchange('x', 'fanout');
    await consumer.assertQueue('q');
    await consumer.bindQueue('q', 'x', '');
  };
  await setUp();
  disk.contested = true;
  const answered = [];
  const declare = (channel) => channel.assertQueue('new').then(() => answered.push('new'));
  const declared = [declare(other)];
  await eventually(() => broker.core.store.failing).toBe(true);
  declared.push(declare(await broker.channel()));
  await setUp();
  expect(answered).toEqual([]);
  disk.contested = false;
  await Promise.all(declared);
});

test('it starts on a full disk, also with a damaged file, and recovers when drained', async () => {
  const first = await stuck();
  const dataDir = scratchDir();
  cpSync(first.broker.dataDir, dataDir, { recursive: true });
  const [file] = filesUnder(join(dataDir, 'messages'));
  writeFileSync(file, readFileSync(file, 'latin1').replace('<3>', '<x>'), 'latin1');
  const disk = new SmallDisk(dataDir);
  disk.fill();
  const { broker, eventually } = await start(dataDir, disk);
  expect(broker.core.alarms.active).toEqual(['disk']);
  const messages = await collect(await broker.channel(), 'q', { noAck: true });
  await eventually(() => [messages.length, broker.core.alarms.active]).toEqual([299, []]);
});

test('a new data directory starts on a full disk, and is written when there is room', async () => {
  const dataDir = scratchDir();
  const disk = Object.assign(new SmallDisk(dataDir), { contested: true });
  const { broker, eventually } = await start(dataDir, disk);
  await (await broker.channel()).assertQueue('passing', { durable: false });
  expect(existsSync(join(dataDir, 'format-version'))).toBe(false);
  disk.contested = false;
  await eventually(() => broker.core.alarms.active).toEqual([]);
  await broker.core.synced();
  expect(readFileSync(join(dataDir, 'format-version'), 'utf8')).toBe('2\n');
});

test('a stop on a full disk says what that means', async () => {
  const { broker, disk } = await stuck();
  disk.contested = true;
  await expect(broker.stop()).rejects.toThrow('is full, so the last changes were not saved');
});

test('a queue goes on delivering while a mass of its dead letters waits for a full disk', async () => {
  const { broker, disk, publish, eventually } = await start();
  const channel = await broker.channel();
  await channel.assertQueue('dead');
  await channel.assertQueue('q', { deadLetterExchange: '', deadLetterRoutingKey: 'dead' });
  const [rejected, left] = [25_000, 100];
  for (const n of upTo(rejected + left)) publish('q', bodyOf(n, 1000));
  await broker.vhost.synced();
  const queue = broker.vhost.queue('q');
  const held = upTo(rejected).map(() => queue.get(false));
  disk.fill();
  disk.contested = true;
  settle(held, 'reject');
  const got = await collect(channel, 'q', { noAck: true });
  await eventually(() => [got.length, queue.unacked]).toEqual([left, 0]);
  Object.assign(disk, { capacity: 2 ** 40, contested: false });
  await eventually(() => broker.vhost.queue('dead').ready).toBe(rejected);
});
