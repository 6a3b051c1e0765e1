import { expect, test } from 'vitest';
import { tableFromJson } from '../../fields/index.ts';
import { retryDelayMs } from './delayed-retries.ts';

const delays = (args, definition = {}) =>
  [0, 1, 2, 3, 4].map((failures) =>
    retryDelayMs({ arguments: tableFromJson(args), policy: { definition } }, { failures }, true),
  );
const ALL = { 'x-delayed-retry-type': 'all', 'x-delayed-retry-min': 100 };

test('the delay grows with each failure, from the minimum to the maximum', () => {
  expect(delays({ ...ALL, 'x-delayed-retry-max': 350 })).toEqual([100, 100, 200, 300, 350]);
  expect(delays(ALL)).toEqual([100, 100, 100, 100, 100]);
});

test("a policy's type overrides the argument's, and of two times the lower counts", () => {
  expect(delays(ALL, { 'delayed-retry-type': 'disabled' })[1]).toBe(0);
  expect(delays(ALL, { 'delayed-retry-min': 50 })[1]).toBe(50);
  expect(delays(ALL, { 'delayed-retry-min': 500 })[1]).toBe(100);
});

test('without a positive minimum there is no delay', () => {
  for (const min of [0, -1, '100']) expect(delays({ ...ALL, 'x-delayed-retry-min': min })[1]).toBe(0);
});
