import { expect } from 'vitest';
import { bodies, collect, drain, test } from '../support/broker.ts';

// amqplib has no calls for transactions.
const txSelect = (channel) => channel.rpc(5898250, {}, 5898251);
const txCommit = (channel) => channel.rpc(5898260, {}, 5898261);
const DELAYED = ['later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'fanout' } }];

test('a commit reaches a queue and a delayed exchange that were declared again after the publish', async ({
  broker,
}) => {
  const [channel, tx] = [await broker.channel(), await broker.channel()];
  const declare = async () => {
    await channel.assertQueue('q');
    await channel.assertExchange(...DELAYED);
    await channel.bindQueue('q', 'later', '');
  };
  await declare();
  await txSelect(tx);
  tx.sendToQueue('q', Buffer.from('direct'), { persistent: true });
  tx.publish('later', '', Buffer.from('delayed'), { headers: { 'x-delay': 1 } });
  await tx.checkQueue('q');
  await channel.deleteQueue('q');
  await channel.deleteExchange('later');
  await declare();
  await txCommit(tx);
  await expect.poll(() => broker.vhost.queue('q').ready).toBe(2);
  expect(bodies(await drain(channel, 'q'))).toEqual(['direct', 'delayed']);
});

test('a commit fails if a queue that it published to has gone', async ({ broker }) => {
  const [channel, tx] = [await broker.channel(), await broker.channel()];
  await channel.assertQueue('q');
  await txSelect(tx);
  tx.sendToQueue('q', Buffer.from('x'));
  await tx.checkQueue('q');
  await channel.deleteQueue('q');
  await expect(txCommit(tx)).rejects.toThrow('partial tx completion');
});

/** Stops the vhost cleanly in the first turn in which `isUnderWay` holds. */
function stopWhen(broker, isUnderWay: () => boolean) {
  return new Promise((resolve) => {
    const look = () => (isUnderWay() ? resolve(broker.core.restartVhost('/', 'clean')) : setImmediate(look));
    look();
  });
}

test('a clean stop finishes the dead letters that are waiting', async ({ broker }) => {
  const count = 15_000;
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('dead');
  await channel.assertQueue('work', { deadLetterExchange: '', deadLetterRoutingKey: 'dead' });
  for (let n = 0; n < count; n++) channel.sendToQueue('work', Buffer.from('x'), { persistent: true });
  const held = await collect(channel, 'work');
  await expect.poll(() => held.length).toBe(count);
  channel.nackAll(false);
  await stopWhen(broker, () => !broker.vhost.deadLetters.idle || broker.vhost.unfinished.size > 0);
  expect([broker.vhost.queue('work').ready, broker.vhost.queue('dead').ready]).toEqual([0, count]);
});

test('a clean stop finishes a commit that is under way, acks and all', async ({ broker }) => {
  const count = 15_000;
  const channel = await broker.channel();
  await channel.assertQueue('in');
  await channel.assertQueue('out');
  channel.sendToQueue('in', Buffer.from('task'), { persistent: true });
  const task = await channel.get('in');
  await txSelect(channel);
  for (let n = 0; n < count; n++) channel.sendToQueue('out', Buffer.from('x'), { persistent: true });
  channel.ack(task);
  const committed = txCommit(channel).catch(() => 'closed first');
  await stopWhen(broker, () => broker.vhost.unfinished.size > 0);
  await committed;
  expect([broker.vhost.queue('in').ready, broker.vhost.queue('out').ready]).toEqual([0, count]);
});
