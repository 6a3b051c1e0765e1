import { expect, test } from 'vitest';
import { connectChannels10 } from '../support/amqp10-channels.ts';
import { killRepeatedly } from '../support/kills.ts';

test.each([11, 12, 13, 14, 15, 16, 17, 18, 19, 20])('20 kills lose nothing (seed %i)', async (seed) => {
  expect(await killRepeatedly(seed, 20)).toBeGreaterThan(100);
});

test.each([21, 22, 23])('20 kills lose nothing over AMQP 1.0 (seed %i)', async (seed) => {
  expect(await killRepeatedly(seed, 20, connectChannels10)).toBeGreaterThan(100);
});
