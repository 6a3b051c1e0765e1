import fc from 'fast-check';
import { type Field, type Table, tableToJson } from '../../broker/fields/index.ts';

export const shortText = fc.string({ unit: 'binary', maxLength: 40 });
export const bytes = fc.uint8Array({ maxLength: 60 }).map((array) => Buffer.from(array));
export const notUtf8 = bytes.map((tail) => Buffer.concat([Buffer.of(0xff), tail]));
export const unsigned = (bits: number) => fc.integer({ min: 0, max: 2 ** bits - 1 });
const signed = (bits: number) => fc.integer({ min: -(2 ** (bits - 1)), max: 2 ** (bits - 1) - 1 });
const typed = (values: Record<string, fc.Arbitrary<unknown>>) =>
  Object.entries(values).map(([type, value]) => value.map((value) => ({ type, value }) as Field));

export const { table } = fc.letrec<{ table: Table; field: Field }>((tie) => ({
  table: fc.array(fc.tuple(shortText, tie('field')), { maxLength: 4 }).map((entries) => new Map(entries)),
  field: fc.oneof(
    { maxDepth: 3 },
    ...typed({
      b: signed(8),
      B: unsigned(8),
      s: signed(16),
      u: unsigned(16),
      I: signed(32),
      i: unsigned(32),
      l: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
      T: fc.bigInt(0n, 2n ** 64n - 1n),
      f: fc.float(),
      d: fc.double(),
      t: fc.boolean(),
      D: fc.tuple(unsigned(8), unsigned(32)).map(([scale, digits]) => ({ scale, digits })),
      S: fc.oneof(shortText, notUtf8),
      x: bytes,
      V: fc.constant(null),
      A: fc.array(tie('field'), { maxLength: 3 }),
      F: tie('table'),
    }),
  ),
}));

export const jsonTable = table.map(tableToJson);
