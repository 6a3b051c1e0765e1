import fc from 'fast-check';
import { expect, test } from 'vitest';
import { table } from '../../tests/support/field-arbitraries.ts';
import { isBase64, isTagged, parseJson, parseValue, rabbitJson, tableLiteral } from './json/index.ts';
import { tableFromJson, tableKey, tableToJson } from './index.ts';

const seeded = { seed: 14, numRuns: 500 };

/** Only the width of an integer may change on the way. */
function widened({ type, value }) {
  if ('bBsuIi'.includes(type)) return { type: 'l', value: BigInt(value) };
  if (type === 'A') return { type, value: value.map(widened) };
  return { type, value: type === 'F' ? widenedTable(value) : value };
}
const widenedTable = (fields) => new Map([...fields].map(([name, field]) => [name, widened(field)]));

const ROADS = {
  'plain JSON': (json) => JSON.parse(JSON.stringify(json)),
  'the exact reader': (json) => parseJson(JSON.stringify({ headers: json })).headers,
  'a definitions file': (json) => parseJson(rabbitJson({ queues: [{ arguments: json }] }, 2)).queues[0].arguments,
};

test.each(Object.entries(ROADS))('any table comes back whole through %s', (_, road) => {
  fc.assert(
    fc.property(table, (fields) => {
      const back = tableFromJson(road(tableToJson(fields)));
      expect(back).toStrictEqual(widenedTable(fields));
      expect(tableKey(back)).toBe(tableKey(fields));
    }),
    seeded,
  );
});

const SAMPLES = new Map([
  ['long', { type: 'l', value: 9007199254740993n }],
  ['whole', { type: 'd', value: 1 }],
  ['huge', { type: 'd', value: 1e21 }],
  ['float', { type: 'f', value: Math.fround(0.1) }],
  ['price', { type: 'D', value: { scale: 2, digits: 1990 } }],
  ['when', { type: 'T', value: 1700000000n }],
  ['bytes', { type: 'x', value: Buffer.of(0xff, 0xfe, 1) }],
  ['word', { type: 'x', value: Buffer.from('abc') }],
]);

test("RabbitMQ's form of each type is what RabbitMQ writes, but for the decimal, which it gets wrong", () => {
  expect(rabbitJson({ headers: tableToJson(SAMPLES) })).toBe(
    '{"headers":{"long":9007199254740993,"whole":1.0,"huge":1.0e+21,"float":0.10000000149011612,"price":19.90,' +
      '"when":1700000000,"bytes":"Not UTF-8, base64 is: //4B","word":"abc"}}',
  );
});

test('people are shown every digit', () => {
  expect(tableLiteral(tableToJson(SAMPLES))).toBe(
    '{"long": 9007199254740993, "whole": 1.0, "huge": 1e+21, "float": 0.1, "price": 19.90, "when": 1700000000, ' +
      '"bytes": base64(//4B), "word": base64(YWJj)}',
  );
});

test('a table that looks like a named type stays a table', () => {
  const inner = new Map([
    ['!', { type: 'S', value: 'long' }],
    ['value', { type: 'S', value: '5' }],
  ]);
  const fields = new Map([...inner, ['nested', { type: 'F', value: inner }]]);
  for (const road of Object.values(ROADS)) {
    expect(tableFromJson(road(tableToJson(fields)))).toEqual(fields);
    expect(tableFromJson(road(tableToJson(inner)))).toEqual(inner);
  }
});

test('an argument that was edited in an exported file keeps the edit', () => {
  const text = rabbitJson({ arguments: tableToJson(SAMPLES) }).replace('"price":19.90', '"price":25');
  expect(parseJson(text)).toEqual({ arguments: { ...tableToJson(SAMPLES), price: 25 } });
});

test('a number outside a field table is only a number, and one inside a string is only text', () => {
  const text = '{"workMs":100.0,"payload":"[1.0, 9007199254740993]","headers":{"a":[1.0,1e3,2.5],"b":1.0,"b":2}}';
  const double = (value) => ({ '!': 'double', value });
  expect(parseJson(text)).toEqual({
    workMs: 100,
    payload: '[1.0, 9007199254740993]',
    headers: { a: [double(1), double(1000), 2.5], b: 2 },
  });
});

test('the exact reader takes whatever JSON.parse takes, and reads it alike but for the numbers', () => {
  const withoutNumbers = (json) =>
    JSON.stringify(json, (_, value) => (typeof value === 'number' || isTagged(value) ? 0 : value));
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.nat(2), (json, indent) => {
      const text = `{"__proto__":1.0,"headers":{"__proto__":1.0,"a":${JSON.stringify(json, null, indent)}}}`;
      const read = parseJson(text);
      expect(withoutNumbers(read)).toBe(withoutNumbers(JSON.parse(text)));
      expect(Object.values(read.headers)[0]).toEqual({ '!': 'double', value: 1 });
    }),
    seeded,
  );
  expect(() => parseValue(`${'['.repeat(100_000)}1.0${']'.repeat(100_000)}`)).toThrow('nested more than');
});

test.each([
  ['{"!":"long","value":9007199254740993}', { type: 'l', value: 9007199254740993n }],
  ['{"!":"double","value":1.0}', { type: 'd', value: 1 }],
  ['{"!":"decimal","value":19.90}', { type: 'D', value: { scale: 2, digits: 1990 } }],
  ['{"!":"decimal","value":{"places":2,"digits":1990}}', { type: 'D', value: { scale: 2, digits: 1990 } }],
  ['{"!":"int16","value":7}', { type: 's', value: 7 }],
  ['-9223372036854775808', { type: 'l', value: -(2n ** 63n) }],
  ['100000000000000000000', { type: 'd', value: 1e20 }],
])('%s is read as it is meant', (text, field) => {
  expect(tableFromJson({ n: parseValue(text) }).get('n')).toEqual(field);
});

test.each([
  '9223372036854775808',
  '1e999',
  '{"!":"byte","value":200}',
  '{"!":"timestamp","value":-1}',
  '{"!":"float","value":1e60}',
  '{"!":"decimal","value":"-1.5"}',
  '{"!":"decimal","value":"42949672.96"}',
  '[{"!":"bytes","value":"not base64!!"}]',
])('%s is refused by name, and not altered', (text) => {
  expect(() => tableFromJson({ size: parseValue(text) })).toThrow(/^'size': .* is not a valid .*: expected /);
});

test('base64 is taken where RabbitMQ takes it', () => {
  expect(['', 'YQ==', 'YW Jj\r\n', 'YR=='].filter((text) => !isBase64(text))).toEqual([]);
  expect(['not base64!!', 'YQ', 'Y', 'YQ==YQ==', '-_-_', '====', 'Y==='].filter(isBase64)).toEqual([]);
});
