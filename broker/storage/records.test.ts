import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RecordReader, RecordWriter } from './records.ts';

test('damage to any bytes costs exactly the records that they are in', () => {
  const sizes = fc.array(fc.constantFrom(0, 3, 300, 20_000, 65_523, 70_000), { minLength: 1, maxLength: 20 });
  const flips = fc.array(fc.record({ record: fc.nat(), place: fc.oneof(fc.nat(12), fc.nat()) }), { maxLength: 3 });
  const property = fc.property(sizes, flips, (sizes, flips) => {
    const writer = new RecordWriter(100);
    const starts = sizes.map((size, type) => {
      const start = writer.length;
      writer.begin(type);
      writer.reserve(size);
      writer.bytes.fill(type, writer.length - size, writer.length);
      writer.end();
      return start;
    });
    const bytes = Buffer.from(writer.view());
    const damaged = flips.map(({ record, place }, bit) => {
      const type = record % sizes.length;
      bytes[starts[type] + (place % (13 + sizes[type]))] ^= 1 << bit;
      return type;
    });
    const reader = new RecordReader(bytes, 100);
    const read = [];
    for (let payload; (payload = reader.next());) read.push(payload.u8());
    expect(read).toEqual([...sizes.keys()].filter((type) => !damaged.includes(type)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
