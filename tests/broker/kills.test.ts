import { expect, test } from 'vitest';
import { connectChannels10 } from '../support/amqp10-channels.ts';
import { killRepeatedly } from '../support/kills.ts';

test('kill -9 under traffic, in compaction and in recovery loses nothing that was confirmed', async () => {
  expect(await killRepeatedly(1, 6)).toBeGreaterThan(0);
});

test('over AMQP 1.0, kill -9 loses nothing that was accepted', async () => {
  expect(await killRepeatedly(2, 2, connectChannels10)).toBeGreaterThan(0);
});
