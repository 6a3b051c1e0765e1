import { expect, test } from 'vitest';
import { jsonFaultOf } from './json-fault.ts';

test('a file that stops anywhere is cut off', () => {
  const text = JSON.stringify(
    { queues: [{ name: 'q"\u0001]', durable: true, arguments: { n: -1.5, z: null } }] },
    null,
    1,
  );
  for (let length = 1; length < text.length; length++)
    expect(jsonFaultOf(text.slice(0, length)), text.slice(0, length)).toEqual({ code: 'cut-off' });
});

test.each([
  ['', { code: 'empty' }],
  [' \r\n', { code: 'empty' }],
  ['hello', { code: 'mistake', line: 1 }],
  ['{\r\n"a": 1,\r\n}\r\n', { code: 'mistake', line: 3 }],
  ['{\n// why\n"a": 1}', { code: 'mistake', line: 2 }],
  ['{}\n{}', { code: 'mistake', line: 2 }],
])('finds the fault of %j', (text, fault) => expect(jsonFaultOf(text)).toEqual(fault));

test('endless nesting is a fault like any other', () => {
  expect(jsonFaultOf('['.repeat(1e6))).toEqual({ code: 'too-deep' });
});
