import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IdTable } from './id-table.ts';

const change = fc.oneof(
  fc.record({ add: fc.integer({ min: 1, max: 200 }), gap: fc.constantFrom(1, 1, 1, 7, 5000) }),
  fc.record({ keepEach: fc.integer({ min: 2, max: 60 }) }),
  fc.record({ dropOldest: fc.integer({ min: 1, max: 300 }) }),
);

test('holds what a map would and in its order, while it grows, turns and shrinks, also past 31 bits', () => {
  fc.assert(
    fc.property(fc.constantFrom(0, 2 ** 31 - 100), fc.array(change), (start, changes) => {
      const [table, plain, asked] = [new IdTable(), new Map(), [NaN, -1, 0, start + 1.5]];
      let last = start;
      for (const each of changes) {
        for (let left = ('add' in each) ? each.add : 0; left > 0; left--) {
          asked.push((last += 'gap' in each ? each.gap : 0), last + 1);
          table.add(last, asked.length);
          plain.set(last, asked.length);
        }
        let place = 0;
        for (const id of table.keys()) {
          const goes = 'keepEach' in each ? place % each.keepEach > 0 : 'dropOldest' in each && place < each.dropOldest;
          if (goes) for (const from of [table, plain]) from.delete(id);
          place++;
        }
      }
      expect([table.size, [...table.keys()]]).toEqual([plain.size, [...plain.keys()]]);
      expect(asked.map((id) => table.get(id))).toEqual(asked.map((id) => plain.get(id) ?? 0));
    }),
    { seed: 1, numRuns: 150 },
  );
});
