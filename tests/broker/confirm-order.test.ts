import { expect } from 'vitest';
import { test } from '../support/broker.ts';
import { CONFIRM_ORDERS, publishInARow } from '../support/confirms.ts';
import { seededRandom } from '../support/random.ts';

test("a few publishes in a row are returned and confirmed in RabbitMQ's order", async ({ broker }) => {
  const orders = {};
  for (const letters of Object.keys(CONFIRM_ORDERS))
    orders[letters] = (await publishInARow(broker.port, letters)).frames.join(' ');
  expect(orders).toEqual(CONFIRM_ORDERS);
});

test('every publish of any mixture gets its own answer, once', async ({ broker }) => {
  for (let seed = 0; seed < 30; seed++) {
    const random = seededRandom(seed);
    const letters = Array.from({ length: random.pick([5, 60, 70, 400]) }, () => random.pick([...'ttppfud']));
    const { frames, answers } = await publishInARow(broker.port, letters);
    expect(answers).toEqual(letters.map((letter) => (letter === 'f' ? 'nack' : 'ack')));
    expect(frames.filter((name) => name === 'return').length).toBe(letters.filter((letter) => letter === 'u').length);
  }
});

test('a stream of publishes is confirmed many to a frame', async ({ broker }) => {
  const { frames } = await publishInARow(broker.port, 'tpd'.repeat(2000));
  expect(frames.length).toBeLessThan(1500);
});
