import { expect } from 'vitest';
import { bodies, drain, test } from '../support/broker.ts';

const QUEUES = ['c', 'a', 'b'];

async function spread(broker, type) {
  const channel = await broker.channel({ confirm: true });
  await channel.assertExchange('x', type);
  for (const queue of QUEUES) {
    await channel.assertQueue(queue);
    await channel.bindQueue(queue, 'x', '');
  }
  return channel;
}

async function contents(channel) {
  await channel.waitForConfirms();
  const found = {};
  for (const queue of QUEUES) found[queue] = bodies(await drain(channel, queue));
  return found;
}

test('a modulus hash sends a key to the queue that RabbitMQ would, also after a restart and with CC', async ({
  broker,
}) => {
  await spread(broker, 'x-modulus-hash');
  await broker.restart();
  const channel = await broker.channel({ confirm: true });
  for (const key of ['a', 'abcdefghijkl', '订单.创建.与更长的一个键']) channel.publish('x', key, Buffer.from(key));
  channel.publish('x', 'abcdefghijkl', Buffer.from('with CC'), { CC: ['a'] });
  expect(await contents(channel)).toEqual({
    a: ['a', 'with CC'],
    b: [],
    c: ['abcdefghijkl', '订单.创建.与更长的一个键'],
  });
});

test('a local random exchange gives each message to one queue, and uses them all', async ({ broker }) => {
  const channel = await spread(broker, 'x-local-random');
  for (let n = 0; n < 200; n++) channel.publish('x', 'same', Buffer.from(String(n)));
  const lists = Object.values(await contents(channel));
  expect(lists.flat().toSorted((a, b) => a - b)).toEqual(Array.from({ length: 200 }, (_, n) => String(n)));
  expect(lists.map((list) => list.length > 0)).toEqual([true, true, true]);
});

test('a local random exchange binds only classic queues, with no key', async ({ broker }) => {
  const channel = await spread(broker, 'x-local-random');
  await channel.assertQueue('quorum', { arguments: { 'x-queue-type': 'quorum' } });
  const other = () => broker.channel();
  await expect((await other()).bindQueue('a', 'x', 'key')).rejects.toThrow("Non empty binding 'key' key not permitted");
  await expect((await other()).bindQueue('quorum', 'x', '')).rejects.toThrow('rabbit_quorum_queue not valid');
  await expect((await other()).bindExchange('amq.direct', 'x', '')).rejects.toThrow('Destination not found');
});

test('a hash exchange refuses a weight or a header name that RabbitMQ does', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertExchange('x', 'x-consistent-hash');
  await channel.assertQueue('q');
  await expect(channel.bindQueue('q', 'x', '10001')).rejects.toThrow('must not exceed 10000');
  const declared = (await broker.channel()).assertExchange('y', 'x-consistent-hash', {
    arguments: { 'hash-header': 1 },
  });
  await expect(declared).rejects.toThrow("invalid type 'byte' for arg 'hash-header'");
});
