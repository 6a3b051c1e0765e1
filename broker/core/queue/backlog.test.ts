import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Backlog } from './backlog.ts';
import { BufferPool } from '../message/buffer-pool.ts';
import { Entry } from './entry.ts';
import { Garbage } from '../message/garbage.ts';
import { Message } from '../message/message.ts';
import { Pager, RESIDENT_BYTES } from './paging/pager.ts';

/** A pager whose memory is already used up, so that every page worth a file is spilled. */
function fullPager() {
  const files = new Map();
  const logged = new Map();
  let lastId = 0;
  function write(bytes) {
    const id = ++lastId;
    files.set(id, Buffer.from(bytes));
    return { read: (into) => files.get(id).copy(into), remove: () => files.delete(id) };
  }
  const pager = new Pager({ write }, new BufferPool(new Garbage()));
  const filler = pager.pool.lend(RESIDENT_BYTES);
  filler.writer.reserve(RESIDENT_BYTES);
  pager.keep(filler);
  const messages = { chunkOf: (id) => id, reader: () => ({ read: (id) => logged.get(id), release() {} }) };
  return { paging: { broker: { pager }, messages }, logged, files, written: () => lastId };
}

const entryOf = (id, size) =>
  Object.assign(
    new Entry(Object.assign(Message.compose('x', `key-${id}`, {}, Buffer.alloc(size, id)), { traceId: id % 2 })),
    {
      storeId: id,
      time: id % 3,
      returns: id % 5,
    },
  );
const look = ({ storeId, message }) => `${storeId} ${message.routingKey} ${message.bodySize} ${message.body.at(-1)}`;

test('behaves as a list sorted by priority and then age, through spills, requeues and browsing', () => {
  const step = fc.oneof(
    fc.record({
      push: fc.integer({ min: 1, max: 40 }),
      size: fc.constantFrom(1, 300, 9000, 40_000),
      priority: fc.nat(2),
    }),
    fc.record({ take: fc.nat(40) }),
    fc.record({ requeue: fc.nat() }),
    fc.record({ skip: fc.nat(60) }),
  );
  let spilled = 0;
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30, size: 'max' }), (steps) => {
      const { paging, logged, files, written } = fullPager();
      const backlog = new Backlog(paging);
      const model = [];
      const out = [];
      let lastId = 0;
      for (const { push = 0, size, priority, take = 0, requeue, skip } of steps) {
        for (let left = push; left > 0; left--) {
          const entry = entryOf(++lastId, size);
          logged.set(lastId, entry.message);
          backlog.push(entry, priority);
          model.push({ id: lastId, priority, size, look: look(entry) });
        }
        if (requeue !== undefined && out.length > 0) {
          const [[entry, item]] = out.splice(requeue % out.length, 1);
          backlog.putBack(entry, item.priority);
          model.push(item);
        }
        model.sort((a, b) => b.priority - a.priority || a.id - b.id);
        for (const item of model.splice(0, take)) {
          out.push([backlog.shift(), item]);
          expect(look(out.at(-1)[0])).toBe(item.look);
        }
        if (skip !== undefined)
          expect(Array.from(backlog.browse(skip), look)).toEqual(model.slice(skip).map((item) => item.look));
        expect([backlog.count, backlog.bytes]).toEqual([model.length, model.reduce((sum, item) => sum + item.size, 0)]);
      }
      expect(out.map(([entry]) => look(entry))).toEqual(out.map(([, item]) => item.look));
      backlog.clear();
      expect(files.size).toBe(0);
      spilled += written();
    }),
    { seed: 11, numRuns: 60 },
  );
  expect(spilled).toBeGreaterThan(100);
});

test('queues share one copy of a large message, which goes with the last of them', () => {
  const { paging, files } = fullPager();
  const { message } = entryOf(1, 100_000);
  const backlogs = [new Backlog(paging), new Backlog(paging)];
  for (const backlog of backlogs) backlog.push(new Entry(message), 0);
  expect(files.size).toBe(1);
  for (const backlog of backlogs) expect(backlog.shift().message.body.equals(message.body)).toBe(true);
  expect(files.size).toBe(0);
});
