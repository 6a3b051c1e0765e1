import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteWriter } from './byte-writer.ts';

test('copies any bytes as they are, also those that spell a NaN or a negative zero', () => {
  const byte = fc.oneof(fc.constantFrom(0, 1, 0x7f, 0x80, 0xf0, 0xf4, 0xff), fc.nat(255));
  fc.assert(
    fc.property(fc.array(byte, { maxLength: 90, size: 'max' }), fc.nat(9), (bytes, skipped) => {
      const [writer, start] = [new ByteWriter(), Math.min(skipped, bytes.length)];
      writer.u8(7);
      writer.copy(Buffer.from(bytes), start, bytes.length);
      expect([...writer.view()]).toEqual([7, ...bytes.slice(start)]);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('writes any text as UTF-8, and leaves no room behind it', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary', maxLength: 90, size: 'max' })), (texts) => {
      const writer = new ByteWriter();
      for (const text of texts) writer.text(text);
      expect(writer.view().toString()).toBe(texts.join(''));
    }),
    { seed: 1, numRuns: 200 },
  );
});
