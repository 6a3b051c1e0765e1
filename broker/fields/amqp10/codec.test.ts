import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ByteWriter, Refusal, unlessRefused } from '../index.ts';
import * as amqp from './index.ts';
import { anyValue } from '../../../tests/support/amqp10-values.ts';

const RUNS = { seed: 10, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const scan = (bytes) => new amqp.SectionIndex().scan(bytes, 0, bytes.length);

describe('values', () => {
  test('come back as they were written, and every way of passing one ends at its end', () => {
    const property = fc.property(anyValue, (value) => {
      const bytes = amqp.encodeValue(value);
      expect(amqp.decodeValue(bytes)).toEqual(value);
      for (const way of ['check', 'skipValue']) {
        const reader = new amqp.ValueReader(bytes);
        reader[way]();
        expect(reader.position).toBe(bytes.length);
      }
    });
    fc.assert(property, RUNS);
  });

  test.each([
    ['43', amqp.uint(0), '70 00000000'],
    ['52 ff', amqp.uint(255), '70 000000ff'],
    ['44', amqp.ulong(0), '53 00'],
    ['80 ffffffffffffffff', amqp.ulong(2n ** 64n - 1n)],
    ['55 80', amqp.long(-128), '81 ffffffffffffff80'],
    ['71 00000080', amqp.int(128)],
    ['41', amqp.boolean(true), '56 01'],
    ['83 0000013167adb8a1', amqp.timestamp(1311704463521)],
    ['a1 02 c3a9', amqp.string('é'), 'b1 00000002 c3a9'],
    ['a1 01 ff', amqp.string(hex('ff'))],
    ['45', amqp.list([]), 'c0 01 00'],
    ['c1 05 02 a3016b 40', amqp.map([[amqp.symbol('k'), amqp.NULL]]), 'd1 00000008 00000002 a3016b 40'],
    ['e0 07 01 b3 0000000161', amqp.array('symbol', [amqp.symbol('a')]), 'e0 04 01 a3 0161'],
    ['00 5324 45', amqp.described(0x24, amqp.list([])), '00 800000000000000024 45'],
  ])('%s has the meaning that the standard gives it', (shortest, value, longer = shortest) => {
    expect(amqp.encodeValue(value)).toEqual(hex(shortest));
    expect(amqp.decodeValue(hex(longer))).toEqual(value);
  });

  const nest = (depth) => (depth === 0 ? amqp.NULL : amqp.list([nest(depth - 1)]));
  const nulls = (count) => Array(count).fill(amqp.NULL);

  test.each([
    ['nested deeper', nest, amqp.MAX_DEPTH],
    ['more than the limit of 65536', (count) => amqp.list(nulls(count)), amqp.MAX_ITEMS],
    ['take no bytes', (count) => amqp.array('null', nulls(count)), amqp.MAX_EMPTY_ITEMS],
  ])('are read up to a limit, and then refused as "%s"', (text, make, limit) => {
    expect(amqp.decodeValue(amqp.encodeValue(make(limit))).value.length).toBeGreaterThan(0);
    expect(() => amqp.decodeValue(amqp.encodeValue(make(limit + 1)))).toThrow(text);
  });

  test.each([
    ['f0 00000005 ffffffff 40', 'limit'],
    ['00'.repeat(100_000), 'nested deeper'],
    ['c1 02 01 40', 'no value'],
    ['c0 02 02 40 40', 'do not match'],
    ['c0 00', 'too short'],
    ['b0 ffffffff', 'past the end'],
    ['57', 'not the code'],
  ])('malformed input %# is refused', (bytes, text) => {
    expect(() => amqp.decodeValue(hex(bytes))).toThrow(text);
  });
});

const damaged = (source) =>
  fc.tuple(source, fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 })).map(([bytes, changes]) => {
    for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
    return bytes;
  });

test('damaged bytes give a value or a refusal, and checking agrees with reading', () => {
  const property = fc.property(damaged(anyValue.map(amqp.encodeValue)), (bytes) => {
    const ends = ['value', 'check'].map((way) => {
      const reader = new amqp.ValueReader(bytes);
      return unlessRefused(() => (reader[way](), reader.position));
    });
    expect(ends[0]).toBe(ends[1]);
  });
  fc.assert(property, RUNS);
});

describe('sections', () => {
  const DATA = '005375 a001 78';

  test('are found in place, whichever form their descriptors have', () => {
    const named = amqp.encodeValue(amqp.described('amqp:properties:list', amqp.list([amqp.ulong(7)])));
    const head = hex('005370 c006 03 41 5009 5264  005371 c10100  005372 c10100');
    const index = scan(Buffer.concat([head, named, hex(`${DATA} ${DATA} 005378 c10100`)]));
    expect(index).toMatchObject({ durable: true, priority: 9, ttlMs: 100, annotationsStart: 17, bareStart: 23 });
    expect(index).toMatchObject({ bodyStart: 23 + named.length, bodyCode: amqp.SECTION.data });
    expect([index.property('message-id'), index.property('to')]).toEqual([amqp.ulong(7), undefined]);
  });

  test.each([
    ['005370 45', 'missing_amqp_message_body'],
    [`${DATA} 005373 45`, 'properties cannot follow data'],
    [`${DATA} 005377 40`, 'amqp-value cannot follow data'],
    ['005377 40 005377 40', 'amqp-value cannot follow amqp-value'],
    [`005374 45 ${DATA}`, 'application-properties is not a map'],
    ['005375 a10178', 'expected a binary but found string'],
    ['005310 45', 'no section'],
  ])('%s is refused', (bytes, text) => {
    expect(() => scan(hex(bytes))).toThrow(Refusal);
    expect(() => scan(hex(bytes))).toThrow(text);
  });

  test('are counted against a limit', () => {
    expect(scan(hex(DATA.repeat(10_000))).bodyCode).toBe(amqp.SECTION.data);
    expect(() => scan(hex(DATA.repeat(10_001)))).toThrow('limit of 10000 sections');
  });

  test('that pass the index can be decoded, however they were damaged', () => {
    const encoded = fc.tuple(anyValue, anyValue, anyValue).map(([annotation, id, header]) => {
      const writer = new ByteWriter();
      amqp.writeMapSection(writer, amqp.SECTION.annotations, [[amqp.symbol('x-a'), annotation]]);
      amqp.writePropertiesSection(writer, { 'correlation-id': id });
      amqp.writeMapSection(writer, amqp.SECTION.applicationProperties, [[amqp.string('h'), header]]);
      amqp.writeDataSection(writer, Buffer.from('body'));
      return writer.view();
    });
    const property = fc.property(damaged(encoded), (bytes) => {
      const index = unlessRefused(() => scan(bytes));
      if (!index) return;
      const reader = new amqp.ValueReader(bytes);
      expect(amqp.readSections(reader).properties['correlation-id']).toEqual(index.property('correlation-id'));
      expect(reader.position).toBe(index.bodyStart);
    });
    fc.assert(property, RUNS);
  });
});
