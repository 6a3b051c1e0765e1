import { expect } from 'vitest';
import { bodies, collect, drain, test } from '../support/broker.ts';

const AT_LEAST_ONCE = {
  'x-queue-type': 'quorum',
  'x-dead-letter-strategy': 'at-least-once',
  'x-overflow': 'reject-publish',
  'x-dead-letter-exchange': 'dlx',
};
const full = (length: number) => ({ arguments: { 'x-max-length': length, 'x-overflow': 'reject-publish' } });
const numbers = (count: number) => Array.from({ length: count }, (_, index) => String(index));
const retained = (broker, queue = 'work') => broker.vhost.queue(queue).retained?.count ?? 0;

async function rejectMany(channel, count: number, options = {}) {
  for (const body of numbers(count)) channel.sendToQueue('work', Buffer.from(body), { persistent: true, ...options });
  await channel.waitForConfirms();
  for (let left = count; left > 0; left--) channel.reject(await channel.get('work'), false);
  await channel.checkQueue('work');
}

async function addTarget(channel, name = 'dead', options = {}) {
  await channel.assertExchange('dlx', 'direct');
  await channel.assertQueue(name, options);
  await channel.bindQueue(name, 'dlx', 'work');
}

async function workQueue(broker, more = {}) {
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('work', { arguments: { ...AT_LEAST_ONCE, ...more } });
  return channel;
}

test('retains dead letters until their exchange and a binding exist, and then sends each once, in order', async ({
  broker,
}) => {
  const channel = await workQueue(broker);
  await rejectMany(channel, 100);
  expect([retained(broker), (await channel.checkQueue('work')).messageCount]).toEqual([100, 0]);
  await channel.assertExchange('dlx', 'direct');
  await expect.poll(() => broker.vhost.queue('work').retained.obstacle).toEqual({ cause: 'unroutable', key: 'work' });
  await addTarget(channel);
  await expect.poll(() => retained(broker)).toBe(0);
  const dead = await drain(channel, 'dead');
  expect(bodies(dead)).toEqual(numbers(100));
  expect(dead[99].properties.headers['x-death']).toMatchObject([{ count: 1, queue: 'work', reason: 'rejected' }]);
});

test('waits for a full queue, and gives the others on the route no second copy', async ({ broker }) => {
  const channel = await workQueue(broker);
  await addTarget(channel, 'narrow', full(3));
  await addTarget(channel, 'wide');
  await rejectMany(channel, 60);
  expect(retained(broker)).toBe(57);
  const got = await collect(channel, 'narrow', { noAck: true });
  await expect.poll(() => got.length).toBe(60);
  expect(bodies(got)).toEqual(numbers(60));
  expect(bodies(await drain(channel, 'wide'))).toEqual(numbers(60));
  expect(broker.vhost.queue('work').counts.deadLettered).toBe(60);
});

test.for(['clean', 'crash'])(
  'retained dead letters are dead letters still after a %s stop',
  async (how, { broker }) => {
    let channel = await workQueue(broker, { 'x-delivery-limit': 0 });
    await rejectMany(channel, 40);
    channel.sendToQueue('work', Buffer.from('late'), { expiration: '1' });
    await expect.poll(() => retained(broker)).toBe(41);
    channel.sendToQueue('work', Buffer.from('poison'));
    channel.sendToQueue('work', Buffer.from('ready'));
    await channel.waitForConfirms();
    channel.reject(await channel.get('work'), true);
    await expect.poll(() => retained(broker)).toBe(42);
    await broker.vhost.synced();

    await (how === 'clean' ? broker.restart() : broker.core.restartVhost('/', 'crash'));
    channel = await broker.channel();
    expect(bodies(await drain(channel, 'work'))).toEqual(['ready']);
    await addTarget(channel);
    await expect.poll(() => retained(broker)).toBe(0);
    const dead = await drain(channel, 'dead');
    expect(bodies(dead)).toEqual([...numbers(40), 'late', 'poison']);
    const reasons = dead.slice(-3).map(({ properties }) => properties.headers['x-first-death-reason']);
    expect(reasons).toEqual(['rejected', 'expired', 'delivery_limit']);
    await broker.restart();
    expect(retained(broker)).toBe(0);
  },
);

test('retained dead letters count towards the length limit, and a purge takes them for good', async ({ broker }) => {
  const channel = await workQueue(broker, { 'x-max-length': 4 });
  await rejectMany(channel, 5);
  channel.sendToQueue('work', Buffer.from('one more'));
  await expect(channel.waitForConfirms()).rejects.toThrow('nacked');
  expect((await channel.purgeQueue('work')).messageCount).toBe(5);
  await broker.restart();
  expect([retained(broker), broker.vhost.queue('work').ready]).toEqual([0, 0]);
});

test('a dead letter that would go round in a circle is retained', async ({ broker }) => {
  const channel = await workQueue(broker, { 'x-dead-letter-exchange': '', 'x-message-ttl': 0 });
  channel.sendToQueue('work', Buffer.from('x'));
  await expect.poll(() => broker.vhost.queue('work').retained?.obstacle).toEqual({ cause: 'cycle' });
  expect(retained(broker)).toBe(1);
});

test('without reject-publish the strategy is at-most-once, as in RabbitMQ', async ({ broker }) => {
  const channel = await workQueue(broker, { 'x-overflow': 'drop-head' });
  await rejectMany(channel, 2);
  expect([retained(broker), broker.vhost.queue('work').counts.deadLettered]).toEqual([0, 2]);
});

test('large retained dead letters arrive whole', async ({ broker }) => {
  const channel = await workQueue(broker, { 'x-message-ttl': 0 });
  const sent = numbers(12).map((fill) => Buffer.alloc(2 ** 21, fill));
  for (const body of sent) channel.sendToQueue('work', body);
  await expect.poll(() => retained(broker)).toBe(12);
  await addTarget(channel);
  await expect.poll(() => retained(broker)).toBe(0);
  expect((await drain(channel, 'dead')).map(({ content }, index) => content.equals(sent[index]))).toEqual(
    sent.map(() => true),
  );
});
