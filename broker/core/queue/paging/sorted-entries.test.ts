import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BufferPool } from '../../message/buffer-pool.ts';
import { Entry } from '../entry.ts';
import { Garbage } from '../../message/garbage.ts';
import { Message } from '../../message/message.ts';
import { Pager } from './pager.ts';
import { SortedEntries } from './sorted-entries.ts';

const order = (a, b) => a.time - b.time || a.sequence - b.sequence;
const look = ({ time, sequence, message }) => `${time} ${sequence} ${message.bodySize} ${message.body.at(-1)}`;

test('behaves as a sorted list however much is paged out, and leaves nothing held', () => {
  const added = fc.record({ time: fc.integer({ min: 1, max: 50 }), size: fc.constantFrom(1, 9000, 70_000) });
  const step = fc.record({ add: fc.array(added, { maxLength: 60, size: 'max' }), take: fc.nat(30), skip: fc.nat(99) });
  let paged = 0;
  fc.assert(
    fc.property(fc.array(step, { maxLength: 10, size: 'max' }), (steps) => {
      const pager = new Pager({ write: () => undefined }, new BufferPool(new Garbage()));
      const entries = new SortedEntries({ broker: { pager }, messages: { reader: () => ({ release() {} }) } }, order);
      const model = [];
      let sequence = 0;
      for (const { add, take, skip } of steps) {
        for (const { time, size } of add) {
          const message = Message.compose('', '', {}, Buffer.alloc(size, ++sequence));
          model.push({ time, sequence, message });
          entries.add(Object.assign(new Entry(message), { time, sequence }));
        }
        model.sort(order);
        for (const item of model.splice(0, take)) expect(look(entries.take())).toBe(look(item));
        expect(Array.from(entries.browse(skip), look)).toEqual(model.slice(skip).map(look));
        expect([entries.count, entries.first?.sequence]).toEqual([model.length, model[0]?.sequence]);
      }
      paged += pager.residentBytes;
      entries.clear();
      expect([pager.residentBytes, pager.looseBytes]).toEqual([0, 0]);
    }),
    { seed: 2, numRuns: 25 },
  );
  expect(paged).toBeGreaterThan(10_000_000);
});
