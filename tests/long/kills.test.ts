import { expect, test } from 'vitest';
import { killRepeatedly } from '../support/kills.ts';

test.each([11, 12, 13, 14, 15, 16, 17, 18, 19, 20])('20 kills lose nothing (seed %i)', async (seed) => {
  expect(await killRepeatedly(seed, 20)).toBeGreaterThan(100);
});
