import { connect } from 'amqplib';
import { expect, test } from 'vitest';
import { scratchWarren } from '../support/scratch.ts';

const COUNT = 10_000;
const DEAD = '/api/warren/dead-letters/%2F/dead';

test('a kill in the middle of a return loses no dead letter, and an answered one stays done', async () => {
  const warren = await scratchWarren();
  const open = async () => (await connect(warren.amqpUrl())).on('error', () => {}).createConfirmChannel();
  const channel = await open();
  for (const queue of ['dead', 'work']) await channel.assertQueue(queue);
  for (let n = 0; n < COUNT; n++) {
    const headers = { 'x-original-queue': n % 4 ? 'work' : 'gone' };
    channel.sendToQueue('dead', Buffer.from(`${n}`), { persistent: true, headers });
  }
  await channel.waitForConfirms();

  const returning = Promise.allSettled([warren.api('POST', `${DEAD}/return`, { groups: [{}] })]);
  while ((await channel.checkQueue('work')).messageCount < COUNT / 10);
  await warren.restart('SIGKILL');
  await returning;
  await warren.api('POST', `${DEAD}/return`, { groups: [{}] });
  await warren.restart('SIGKILL');

  const numbersIn = async (queue) => {
    const got = await warren.api('POST', `/api/queues/%2F/${queue}/get`, {
      count: COUNT,
      ackmode: 'ack_requeue_false',
      encoding: 'auto',
    });
    return got.map(({ payload }) => Number(payload));
  };
  const all = Array.from({ length: COUNT }, (_, n) => n);
  expect(await numbersIn('dead')).toEqual(all.filter((n) => n % 4 === 0));
  expect([...new Set(await numbersIn('work'))]).toEqual(all.filter((n) => n % 4 !== 0));
});
