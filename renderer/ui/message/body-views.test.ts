import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indentJson } from './body-views.ts';

test('indents JSON as the standard printer does', () => {
  const property = fc.property(fc.array(fc.jsonValue({ maxDepth: 4 })), (value) => {
    expect(indentJson(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
  });
  fc.assert(property, { seed: 1 });
});

test('keeps long numbers and repeated keys as they were written', () => {
  expect(indentJson('{"a":9007199254740993,"a":1.0}')).toBe('{\n  "a": 9007199254740993,\n  "a": 1.0\n}');
});

test('leaves other text alone', () => {
  expect(['{"a":', 'hello', '12'].map(indentJson)).toEqual([undefined, undefined, undefined]);
});
