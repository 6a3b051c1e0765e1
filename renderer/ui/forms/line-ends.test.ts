import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdit, withLineFeeds } from './line-ends.ts';

test.each([
  ['a\r\nb\r\n', 'a\nb\nc', 'a\r\nb\r\nc'],
  ['a\r\nb', 'a\nnew\nb', 'a\r\nnew\r\nb'],
  ['a\r\nb\nc\rd', 'a\nB\nc\nd', 'a\r\nB\nc\rd'],
  ['a\r\nb\r\nc', 'ab\nc', 'ab\r\nc'],
  ['a\nb', 'a\nb\n', 'a\nb\n'],
])('%j, edited to %j, is %j', (text, edited, expected) => {
  expect(applyEdit(text, edited)).toBe(expected);
});

test('the text area always shows what was typed, and no edit is no change', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\r', '\n', '\r\n', '🐇') });
  fc.assert(
    fc.property(text, text.map(withLineFeeds), (original, edited) => {
      expect(withLineFeeds(applyEdit(original, edited))).toBe(edited);
      expect(applyEdit(original, withLineFeeds(original))).toBe(original);
    }),
    { seed: 13, numRuns: 1000 },
  );
});
