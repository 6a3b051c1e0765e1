import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LiveSet } from './live-set.ts';

test('finds the lowest id of a range, across words and chunks', () => {
  const id = fc.oneof(fc.integer({ min: 1, max: 9000 }), fc.constantFrom(31, 32, 63, 2047, 2048, 4095));
  fc.assert(
    fc.property(fc.array(id), id, id, (ids, from, to) => {
      const set = new LiveSet();
      for (const each of ids) set.add(each);
      expect(set.firstIn(from, to)).toBe(ids.toSorted((a, b) => a - b).find((each) => each >= from && each <= to) ?? 0);
    }),
    { seed: 1, numRuns: 500 },
  );
});
