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

test('holds what a plain set would, while chunks empty and are used again, also past 32 bits', () => {
  const ids = [0, 2 ** 31, 2 ** 32, 2 ** 52].flatMap((base) => [base + 1, base + 2047, base + 2048]);
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom('add', 'delete'), fc.constantFrom(...ids))), (changes) => {
      const [set, plain] = [new LiveSet(), new Set()];
      for (const [change, id] of changes) for (const each of [set, plain]) each[change](id);
      expect([set.size, ids.filter((id) => set.has(id))]).toEqual([plain.size, ids.filter((id) => plain.has(id))]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
