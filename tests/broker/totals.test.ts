import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { test } from '../support/broker.ts';
import { seededRandom } from '../support/random.ts';

const toPlain = { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'plain' };
const QUEUES = {
  plain: {},
  expiring: { 'x-message-ttl': 2, ...toPlain },
  short: { 'x-max-length': 2, ...toPlain },
  refusing: { 'x-max-length': 2, 'x-overflow': 'reject-publish' },
  quorum: { 'x-queue-type': 'quorum', 'x-delivery-limit': 1 },
  stream: { 'x-queue-type': 'stream', 'x-max-length-bytes': 300, 'x-stream-max-segment-size-bytes': 100 },
};

test.for([1, 2, 3])("a vhost's totals are always the sums over its queues (seed %i)", async (seed, { broker }) => {
  const random = seededRandom(seed);
  const channel = await broker.channel();
  const [held, consumers, countsOfDeleted] = [[], [], []];
  const declare = (name) => channel.assertQueue(name, { arguments: QUEUES[name] });
  const fifo = () => random.pick(Object.keys(QUEUES).slice(0, -1));
  const publish = (name) => channel.sendToQueue(name, Buffer.alloc(50), { persistent: true });
  const steps = [
    ...Array(6).fill(publish),
    async () => held.push(...[await channel.get(fifo())].filter(Boolean)),
    () => channel.get(fifo(), { noAck: true }),
    async (name) => consumers.push(await channel.consume(name, (message) => message && held.push(message))),
    () => consumers.length > 0 && channel.cancel(consumers.pop().consumerTag),
    () => consumers.length > 0 && channel.cancel(consumers.shift().consumerTag),
    () => held.length > 0 && channel.ack(held.shift()),
    () => held.length > 0 && channel.reject(held.pop(), random() < 0.5),
    () => channel.purgeQueue(fifo()),
    () => broker.vhost.queue('plain').moveTo(broker.vhost.queue('quorum'), 2),
    () => sleep(3),
    async () => {
      const queue = broker.vhost.queue('refusing');
      broker.core.observer.queueRemoved = () => countsOfDeleted.push({ ...queue.counts });
      await channel.deleteQueue(queue.name);
      await declare(queue.name);
    },
  ];
  function check() {
    const figures = Array.from(broker.vhost.queues.values(), ({ counts, ready, unacked, consumers: { size } }) => ({
      ...counts,
      ...{ ready, unacked, consumers: size },
    }));
    const sums = {};
    for (const [name, figure] of [...figures, ...countsOfDeleted].flatMap(Object.entries))
      sums[name] = (sums[name] ?? 0) + figure;
    expect(broker.vhost.totals.read()).toEqual(sums);
  }

  await channel.prefetch(2);
  for (const name of Object.keys(QUEUES)) await declare(name);
  for (let left = 600; left > 0; left--) {
    await random.pick(steps)(random.pick(Object.keys(QUEUES)));
    await channel.checkExchange('amq.direct');
    check();
  }
  await broker.restart();
  countsOfDeleted.length = 0;
  check();
});
