import { expect } from 'vitest';
import { collect, test } from '../support/broker.ts';

async function fill(channel, queue, count, type = 'classic') {
  await channel.assertQueue(queue, { arguments: { 'x-queue-type': type } });
  for (let n = 0; n < count; n++) channel.sendToQueue(queue, Buffer.from(String(n)));
}

/** Starts the consumers under one window, acks `count` deliveries one at a time, and returns whose they were. */
async function takeTurns(channel, consumers, window, count) {
  const deliveries = [];
  await channel.prefetch(window, true);
  for (const [consumerTag, [queue, options]] of Object.entries(consumers)) {
    const args = queue === 'stream' ? { 'x-stream-offset': 'first' } : {};
    await channel.consume(queue, (message) => deliveries.push(message), { consumerTag, arguments: args, ...options });
  }
  for (let done = 0; done < window + count; done++) {
    await channel.checkExchange('amq.direct');
    channel.ack(deliveries[done]);
  }
  return deliveries.slice(window, window + count).map(({ fields }) => fields.consumerTag);
}

const tally = (tags) => tags.reduce((sums, tag) => ({ ...sums, [tag]: (sums[tag] ?? 0) + 1 }), {});

test.for([1, 5])('queues take turns at a window of %i', async (window, { broker }) => {
  const channel = await broker.channel();
  for (const type of ['classic', 'quorum', 'stream']) await fill(channel, type, 50, type);
  const consumers = { a: ['classic'], b: ['quorum'], c: ['stream'] };
  expect(tally(await takeTurns(channel, consumers, window, 30))).toEqual({ a: 10, b: 10, c: 10 });
});

test.for(['classic', 'stream'])('the consumers of one %s queue take turns at the window', async (type, { broker }) => {
  const channel = await broker.channel();
  await fill(channel, type, 50, type);
  const consumers = { a: [type], b: [type], c: [type] };
  expect(tally(await takeTurns(channel, consumers, 1, 30))).toEqual({ a: 10, b: 10, c: 10 });
});

test('room in the window goes to the consumer of the highest priority', async ({ broker }) => {
  const channel = await broker.channel();
  await fill(channel, 'q', 50);
  expect(tally(await takeTurns(channel, { low: ['q'], high: ['q', { priority: 5 }] }, 1, 10))).toEqual({ high: 10 });
});

test('an auto-ack consumer waits while the window is full, and takes no room in it', async ({ broker }) => {
  const channel = await broker.channel();
  await fill(channel, 'manual', 1);
  await fill(channel, 'auto', 20);
  await channel.prefetch(1, true);
  const manual = await collect(channel, 'manual');
  const auto = await collect(channel, 'auto', { noAck: true });
  expect((await channel.checkQueue('auto')).messageCount).toBe(20);
  channel.ack(manual[0]);
  await expect.poll(() => auto.length).toBe(20);
});

test('a direct reply does not wait for the window', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('rpc');
  await channel.prefetch(1, true);
  const replies = await collect(channel, 'amq.rabbitmq.reply-to', { noAck: true });
  await channel.consume('rpc', ({ properties }) => channel.sendToQueue(properties.replyTo, Buffer.from('pong')));
  channel.sendToQueue('rpc', Buffer.from('ping'), { replyTo: 'amq.rabbitmq.reply-to' });
  await expect.poll(() => replies.length).toBe(1);
});
