import { expect, vi } from 'vitest';
import { BROKER_ITSELF, Publisher, settle } from '../../broker/core/index.ts';
import { FRAME_BODY } from '../../broker/protocols/amqp091/codec/index.ts';
import { bodies, collect, test } from '../support/broker.ts';
import { frame, headerFrame, methodFrame, rawClient } from '../support/raw-client.ts';
import { seededRandom } from '../support/random.ts';

/* Whatever waits leaves memory, so that it raises no alarm. */

const MIB = 2 ** 20;
/** What backlogs, sets of requeued messages and spare buffers may keep together. */
const ALLOWED_BYTES = 55 * MIB;
const bodyOf = (n, size) => Buffer.alloc(size, `<${n}>`);
const upTo = (count) => Array.from({ length: count }, (_, n) => n);

/** Returns the way to ask how much more memory the process holds than now. */
async function meter(broker) {
  async function used() {
    await broker.vhost.synced();
    await new Promise(setImmediate);
    broker.core.garbage.collectAll();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  }
  const before = await used();
  return async () => (await used()) - before;
}

async function publishAll(broker, exchange, key, count, size, propertiesOf) {
  const publisher = new Publisher(broker.vhost, BROKER_ITSELF);
  for (const n of upTo(count)) {
    publisher.publish(exchange, key, propertiesOf(n), bodyOf(n, size));
    if (broker.vhost.congested) await broker.vhost.synced();
  }
}

function expectBodies(queue, numbers, size) {
  expect(queue.ready).toBe(numbers.length);
  expect(numbers.find((n) => !queue.get(true).message.body.equals(bodyOf(n, size)))).toBeUndefined();
}

test.for([
  ['classic', { 'x-queue-type': 'classic' }, 100_000, 2],
  ['quorum', { 'x-queue-type': 'quorum' }, 4000, 2],
  ['priority', { 'x-max-priority': 3 }, 4000, 1],
])('requeued messages of a %s queue leave memory, and keep their order', async ([, args, size, mode], { broker }) => {
  const random = seededRandom(1);
  const priorityOf = (n) => (args['x-max-priority'] ? n % 3 : 0);
  await (await broker.channel()).assertQueue('q', { arguments: args });
  const grown = await meter(broker);
  const count = 100_000_000 / size;
  await publishAll(broker, '', 'q', count, size, (n) => ({ deliveryMode: mode, priority: priorityOf(n) }));
  const queue = broker.vhost.queue('q');
  const taken = upTo(count).map(() => queue.get(false));
  // A quorum queue delivers them in the order in which they came back.
  if (queue.type !== 'quorum') taken.sort(() => random() - 0.5);
  settle(taken.splice(0), 'requeue');
  await expect.poll(() => queue.ready).toBe(count);
  await expect.poll(grown).toBeLessThan(ALLOWED_BYTES);
  expect(queue.browse(count - 1).next().value).toMatchObject({ redelivered: true, returns: 1 });
  expectBodies(
    queue,
    upTo(count).sort((a, b) => priorityOf(b) - priorityOf(a)),
    size,
  );
});

test('delayed messages leave memory, also after a restart, and come out soonest first', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'fanout' } });
  await channel.assertQueue('q');
  await channel.bindQueue('q', 'later', '');
  const grown = await meter(broker);
  const hoursOf = (n) => 1 + ((n * 7) % 10);
  await publishAll(broker, 'later', '', 10_000, 10_000, (n) => ({
    headers: new Map([['x-delay', { type: 'I', value: hoursOf(n) * 3_600_000 }]]),
  }));
  await expect.poll(grown).toBeLessThan(ALLOWED_BYTES);
  await broker.restart();
  await expect.poll(grown).toBeLessThan(ALLOWED_BYTES);

  broker.vhost.pause();
  const now = vi.spyOn(broker.vhost.clock, 'now').mockReturnValue(Date.now() + 11 * 3_600_000);
  broker.vhost.resume();
  await expect.poll(() => broker.vhost.queue('q').ready, { timeout: 20_000 }).toBe(10_000);
  now.mockRestore();
  expectBodies(
    broker.vhost.queue('q'),
    upTo(10_000).sort((a, b) => hoursOf(a) - hoursOf(b)),
    10_000,
  );
});

test('queues with a TTL keep no copy of their first message in memory, also after a restart', async ({ broker }) => {
  const channel = await broker.channel();
  for (const n of upTo(30)) {
    await channel.assertQueue(`q${n}`, { messageTtl: 86_400_000 });
    await channel.bindQueue(`q${n}`, 'amq.fanout', '');
  }
  const grown = await meter(broker);
  await publishAll(broker, 'amq.fanout', '', 1, 13 * MIB, () => ({ deliveryMode: 2 }));
  await expect.poll(grown).toBeLessThan(ALLOWED_BYTES);
  await broker.restart();
  await expect.poll(grown).toBeLessThan(ALLOWED_BYTES);
  expectBodies(broker.vhost.queue('q29'), [0], 13 * MIB);
});

test('an open transaction leaves memory, so that no alarm of its own blocks its commit', async ({ broker }) => {
  await (await broker.channel()).assertQueue('q');
  const client = await rawClient(broker.port);
  await client.call(1, 'tx.select');
  const grown = await meter(broker);
  for (const n of upTo(1000)) {
    const publish = methodFrame(1, 'basic.publish', { routingKey: 'q' });
    client.write(publish, headerFrame(1, 100_000), frame(FRAME_BODY, 1, bodyOf(n, 100_000)));
  }
  await client.call(1, 'basic.qos');
  await expect.poll(grown).toBeLessThan(ALLOWED_BYTES);
  await client.call(1, 'tx.commit');
  expectBodies(broker.vhost.queue('q'), upTo(1000), 100_000);
});

test('under a memory alarm, many queues give up the pages that they are writing and reading', async ({ broker }) => {
  const channel = await broker.channel();
  for (const n of upTo(1000)) {
    await channel.assertQueue(`q${n}`, { durable: false });
    await channel.bindQueue(`q${n}`, 'amq.fanout', '');
  }
  const grown = await meter(broker);
  await publishAll(broker, 'amq.fanout', '', 3, 20_000, () => ({}));
  const before = await grown();
  broker.core.settings.memoryLimitBytes = 1;
  await broker.core.alarms.check();
  await expect.poll(grown, { timeout: 20_000 }).toBeLessThan(before - 20 * MIB);
  await publishAll(broker, 'amq.fanout', '', 1, 20_000, () => ({}));
  for (const n of upTo(1000)) expectBodies(broker.vhost.queue(`q${n}`), [0, 1, 2, 0], 20_000);
});

test('what the disk refused to spill leaves memory when the disk works again', async ({ broker }) => {
  await (await broker.channel()).assertQueue('q');
  const grown = await meter(broker);
  const { spill } = broker.core.store;
  spill.write = () => undefined;
  await publishAll(broker, '', 'q', 1000, 100_000, () => ({}));
  expect(await grown()).toBeGreaterThan(ALLOWED_BYTES);
  delete spill.write;
  await expect.poll(grown, { timeout: 20_000 }).toBeLessThan(ALLOWED_BYTES);
  expectBodies(broker.vhost.queue('q'), upTo(1000), 100_000);
});

test("a pause moves no stream message's timestamp", async ({ broker, onTestFinished }) => {
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('s', { arguments: { 'x-queue-type': 'stream' } });
  const send = (text) => (channel.sendToQueue('s', Buffer.from(text)), channel.waitForConfirms());
  const start = Date.now();
  vi.useFakeTimers({ toFake: ['Date'], now: start });
  onTestFinished(() => vi.useRealTimers());
  await send('before');
  broker.vhost.pause();
  vi.setSystemTime(start + 10_000);
  await send('during');
  vi.setSystemTime(start + 20_000);
  await channel.checkQueue('s');
  broker.vhost.resume();
  await send('after');
  await channel.prefetch(10);
  const from = (offset) => collect(channel, 's', { arguments: { 'x-stream-offset': offset } });
  const since = (ms) => from({ '!': 'timestamp', value: Math.floor((start + ms) / 1000) });
  const read = [await since(0), await since(5000), await since(15_000), await from('5s')];
  await expect
    .poll(() => read.map(bodies))
    .toEqual([['before', 'during', 'after'], ['during', 'after'], ['after'], ['after']]);
});
