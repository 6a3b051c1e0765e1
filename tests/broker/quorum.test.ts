import { expect, onTestFinished, vi } from 'vitest';
import { bodies, collect, drain, test } from '../support/broker.ts';

const HOUR_MS = 3_600_000;
const quorum = (args = {}) => ({ arguments: { 'x-queue-type': 'quorum', ...args } });

async function filled(broker, args, names = ['a', 'b', 'c']) {
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('q', quorum(args));
  for (const name of names) channel.sendToQueue('q', Buffer.from(name));
  await channel.waitForConfirms();
  return channel;
}

/** Returns once a queue that was declared just now, and expires after `ms`, has gone. */
async function outwait(broker, channel, ms) {
  await channel.assertQueue('hourglass', { expires: ms });
  await expect.poll(() => broker.vhost.queues.has('hourglass')).toBe(false);
}

test('declaring a quorum queue again does not keep it from expiring', async ({ broker }) => {
  const channel = await filled(broker, { 'x-expires': 300 });
  const declare = () => channel.assertQueue('q', quorum({ 'x-expires': 300 }));
  await expect.poll(async () => (await declare()).messageCount).toBe(0);
});

test('a quorum queue does not expire while a get holds one of its messages', async ({ broker }) => {
  const channel = await broker.channel();
  broker.vhost.pause();
  await channel.assertQueue('q', quorum({ 'x-expires': 20 }));
  channel.sendToQueue('q', Buffer.from('m'));
  const held = await channel.get('q');
  broker.vhost.resume();
  await outwait(broker, channel, 100);
  expect(broker.vhost.queues.has('q')).toBe(true);
  channel.ack(held);
  await expect.poll(() => broker.vhost.queues.has('q')).toBe(false);
});

test('messages come back before any priority, in the order they were returned', async ({ broker }) => {
  const channel = await filled(broker);
  const [a, b] = [await channel.get('q'), await channel.get('q')];
  channel.sendToQueue('q', Buffer.from('urgent'), { priority: 31 });
  channel.nack(b);
  channel.nack(a);
  expect(bodies(await drain(channel, 'q'))).toEqual(['b', 'a', 'urgent', 'c']);
});

test.for([
  ['all', []],
  ['failed', ['b']],
  ['returned', ['a']],
  ['disabled', ['a', 'b']],
])('a delayed retry of type %s leaves %j ready', async ([type, ready], { broker }) => {
  const channel = await filled(broker, { 'x-delayed-retry-type': type, 'x-delayed-retry-min': HOUR_MS }, ['a', 'b']);
  const [a, b] = [await channel.get('q'), await channel.get('q')];
  channel.reject(a, true);
  channel.nack(b);
  expect(bodies(await drain(channel, 'q'))).toEqual(ready);
  expect((await channel.purgeQueue('q')).messageCount).toBe(2 - ready.length);
  await broker.restart();
  expect(broker.vhost.queues.get('q').ready).toBe(0);
});

test('delayed messages are delivered again in order, with their counts', async ({ broker }) => {
  const names = Array.from({ length: 3000 }, (_, n) => String(n).padEnd(500));
  const channel = await filled(broker, { 'x-delayed-retry-type': 'all', 'x-delayed-retry-min': 30 }, names);
  const first = [];
  while (first.length < names.length) first.push(await channel.get('q'));
  channel.nackAll();
  const again = await collect(channel, 'q', { noAck: true });
  await expect.poll(() => again.length).toBe(names.length);
  expect(bodies(again)).toEqual(bodies(first));
  expect(again.at(-1).properties.headers).toEqual({ 'x-acquired-count': 1 });
});

test('thousands that are delayed at once stay ahead of one that comes a millisecond later', async ({ broker }) => {
  const names = Array.from({ length: 1500 }, (_, n) => String(n));
  const channel = await filled(broker, { 'x-delayed-retry-type': 'all', 'x-delayed-retry-min': HOUR_MS }, names);
  const taken = await collect(channel, 'q');
  await expect.poll(() => taken.length).toBe(names.length);
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  for (const last of taken.slice(-2)) {
    channel.nack(last, true);
    await channel.checkQueue('q');
    vi.setSystemTime(Date.now() + 1);
  }
  expect(Array.from(broker.vhost.queue('q').delayed.browse(0), ({ message }) => `${message.body}`)).toEqual(names);
});

test('a delayed message counts towards the length limit, and a restart keeps it', async ({ broker }) => {
  const limit = { 'x-max-length': 0, 'x-overflow': 'reject-publish' };
  const channel = await filled(broker, { ...limit, 'x-delayed-retry-type': 'all', 'x-delayed-retry-min': HOUR_MS }, [
    'a',
  ]);
  channel.nack(await channel.get('q'));
  channel.sendToQueue('q', Buffer.from('b'));
  await expect(channel.waitForConfirms()).rejects.toThrow('nacked');
  await broker.restart();
  expect(bodies(await drain(await broker.channel(), 'q'))).toEqual(['a']);
});

test('a message that comes back to a full queue is delivered again before any is dropped', async ({ broker }) => {
  const channel = await filled(broker, { 'x-max-length': 0 }, []);
  const deliveries = await collect(channel, 'q');
  channel.sendToQueue('q', Buffer.from('m'));
  await channel.waitForConfirms();
  channel.nack(deliveries[0]);
  await expect.poll(() => bodies(deliveries)).toEqual(['m', 'm']);
});

test('a consumer that fills its prefetch loses its place in the turn', async ({ broker }) => {
  const channel = await filled(broker, {}, []);
  await channel.prefetch(1);
  const [first, second] = [await collect(channel, 'q'), await collect(channel, 'q')];
  for (const name of ['a', 'b']) channel.sendToQueue('q', Buffer.from(name));
  await channel.waitForConfirms();
  channel.ack(second[0]);
  channel.ack(first[0]);
  channel.sendToQueue('q', Buffer.from('c'));
  await channel.waitForConfirms();
  expect([bodies(first), bodies(second)]).toEqual([['a'], ['b', 'c']]);
});

test("a lost channel's messages come back a consumer at a time, and those of gets last", async ({ broker }) => {
  const channel = await filled(broker);
  await channel.get('q');
  await collect(channel, 'q');
  await channel.close();
  expect(bodies(await drain(await broker.channel(), 'q'))).toEqual(['b', 'c', 'a']);
});
