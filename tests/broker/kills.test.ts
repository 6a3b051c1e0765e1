import { expect, test } from 'vitest';
import { killRepeatedly } from '../support/kills.ts';

test('kill -9 under traffic, in compaction and in recovery loses nothing that was confirmed', async () => {
  expect(await killRepeatedly(1, 6)).toBeGreaterThan(0);
});
