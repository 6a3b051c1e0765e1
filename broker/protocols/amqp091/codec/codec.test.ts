import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bytes, notUtf8, shortText, table, unsigned } from '../../../../tests/support/field-arbitraries.ts';
import {
  ByteReader,
  ByteWriter,
  decodeHeader,
  decodeProperties,
  decodeTable,
  decodeText,
  encodeTable,
  fieldKey,
  MAX_TABLE_DEPTH,
  PROPERTY,
  PROPERTY_LIST,
  Refusal,
  rewriteHeaders,
  tableFromJson,
  TableScan,
  tableToJson,
  writeProperties,
} from '../../../fields/index.ts';
import { decodeMethod, METHODS, replyTo, writeMethod } from './index.ts';

const seeded = { seed: 91, numRuns: 300 };

const KINDS = {
  bit: fc.boolean(),
  octet: unsigned(8),
  short: unsigned(16),
  long: unsigned(32),
  longlong: fc.maxSafeNat(),
  timestamp: fc.maxSafeNat(),
  name: shortText,
  label: shortText,
  text: fc.oneof(shortText, notUtf8),
  longstr: bytes,
  table,
};

const method = fc.constantFrom(...Object.keys(METHODS)).chain((name) => {
  const fields = Object.entries(METHODS[name][2]).map(([field, kind]) => [field, KINDS[kind]]);
  return fc.record({ name: fc.constant(name), ...Object.fromEntries(fields) }, { noNullPrototype: true });
});
const properties = fc.record(Object.fromEntries(PROPERTY_LIST.map(({ name, kind }) => [name, KINDS[kind]])), {
  requiredKeys: [],
  noNullPrototype: true,
});

function written(write) {
  const writer = new ByteWriter();
  write(writer);
  return writer.view();
}

const CODECS = {
  table: { values: table, encode: encodeTable, decode: decodeTable },
  method: {
    values: method,
    encode: (value) => written((writer) => writeMethod(writer, value.name, value)),
    decode: (input) => decodeMethod(input, 0, input.length),
  },
  properties: {
    values: properties,
    encode: (value) => written((writer) => writeProperties(writer, value)),
    decode: (input) => decodeProperties(input, 0, input.length),
  },
};

describe.each(Object.entries(CODECS))('the %s codec', (_, { values, encode, decode }) => {
  test('reads back what it wrote', () => {
    fc.assert(
      fc.property(values, (value) => void expect(decode(encode(value))).toEqual(value)),
      seeded,
    );
  });

  test('answers damaged bytes with a value or a frame error, and nothing else', () => {
    const edits = fc.array(fc.tuple(fc.nat(), unsigned(8)), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(values, edits, fc.nat(8), (value, changes, cut) => {
        const input = encode(value);
        for (const [place, byte] of changes) input[place % input.length] = byte;
        try {
          decode(input.subarray(0, input.length - cut));
        } catch (error) {
          expect(error).toMatchObject({ reason: 'FRAME_ERROR' });
        }
      }),
      { ...seeded, numRuns: 1000 },
    );
  });
});

test('tables may nest to the limit, and no deeper', () => {
  const nest = (depth) => new Map(depth === 1 ? [] : [['k', { type: 'F', value: nest(depth - 1) }]]);
  expect(decodeTable(encodeTable(nest(MAX_TABLE_DEPTH)))).toEqual(nest(MAX_TABLE_DEPTH));
  expect(() => decodeTable(encodeTable(nest(MAX_TABLE_DEPTH + 1)))).toThrow('deeper than the limit of 64');
});

test('a key named __proto__ stays a key', () => {
  const json = JSON.parse('{"__proto__":{"polluted":true}}');
  expect(JSON.stringify(tableToJson(decodeTable(encodeTable(tableFromJson(json)))))).toBe(JSON.stringify(json));
  expect({}.polluted).toBeUndefined();
});

test('values compare by value: widths are alike, but 1 is neither 1.0 nor "1"', () => {
  const keys = [
    { type: 'b', value: 1 },
    { type: 'l', value: 1n },
    { type: 'd', value: 1 },
    { type: 'S', value: '1' },
    { type: 'x', value: Buffer.from('1') },
  ].map(fieldKey);
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3, 3]);
});

test('a long reply text is cut between characters', () => {
  const { text } = replyTo(new Refusal('NOT_FOUND', `x${'队'.repeat(100)}`, { rule: 'not-found' }));
  expect(text).toBe(`NOT_FOUND - x${'队'.repeat(79)}...`);
});

test('a scan refuses the same tables as decoding does, with the same error', () => {
  const outcome = (read) => {
    try {
      return void read();
    } catch (error) {
      return error.message;
    }
  };
  const refusals = new Set();
  const agree = (input) => {
    const refusal = outcome(() => decodeTable(input));
    const scanned = outcome(() => {
      for (const scan = new TableScan(new ByteReader(input)); scan.next(););
    });
    expect(scanned).toBe(refusal);
    refusals.add(refusal?.slice(0, 12));
  };
  fc.assert(
    fc.property(table, fc.array(fc.tuple(fc.nat(), unsigned(8)), { maxLength: 2 }), (value, changes) => {
      const input = encodeTable(value);
      for (const [place, byte] of changes) input[place % input.length] = byte;
      agree(input);
    }),
    seeded,
  );
  let deep = new Map();
  for (let depth = 0; depth <= MAX_TABLE_DEPTH; depth++)
    agree(encodeTable((deep = new Map([['a', { type: 'F', value: deep }]]))));
  expect(refusals.size).toBe(4);
});

test('changing headers in their encoded form gives what changing the decoded ones does', () => {
  const field = { type: 'l', value: 7n };
  const names = fc.subarray(['BCC', 'x-set', 'x-se']);
  fc.assert(
    fc.property(properties, names, fc.boolean(), (value, present, dropsExpiration) => {
      for (const name of present) value.headers?.set(name, { type: 'S', value: 'old' });
      const input = CODECS.properties.encode(value);
      const output = written((writer) =>
        rewriteHeaders(writer, input, 0, input.length, [['BCC'], ['x-set', field]], dropsExpiration),
      );
      const headers = new Map(value.headers).set('x-set', field);
      headers.delete('BCC');
      expect(CODECS.properties.decode(output)).toEqual({
        ...value,
        headers,
        ...(dropsExpiration && { expiration: undefined }),
      });
      expect(decodeHeader(input, 0, input.length, 'x-set')).toEqual(value.headers?.get('x-set'));
      expect(decodeText(input, 0, input.length, PROPERTY.expiration)).toEqual(value.expiration);
    }),
    seeded,
  );
});
