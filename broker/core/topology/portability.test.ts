import { expect, test } from 'vitest';
import { inPcre, withFewestHashes } from './portability.ts';

function* keysOf(words: string[], length: number): Iterable<string[]> {
  yield [];
  if (length > 0) for (const word of words) for (const rest of keysOf(words, length - 1)) yield [word, ...rest];
}

function matches([first, ...rest]: string[], key: string[]): boolean {
  if (first === undefined) return key.length === 0;
  if (first === '#') return matches(rest, key) || (key.length > 0 && matches([first, ...rest], key.slice(1)));
  return key.length > 0 && (first === '*' || first === key[0]) && matches(rest, key.slice(1));
}

test('a binding key with fewer # matches just what it did', () => {
  const keys = [...keysOf(['a', 'b'], 4)];
  for (const pattern of [...keysOf(['#', '*', 'a'], 5)].slice(1)) {
    const shorter = withFewestHashes(pattern.join('.')).split('.');
    expect(keys.filter((key) => matches(shorter, key))).toEqual(keys.filter((key) => matches(pattern, key)));
  }
  expect(withFewestHashes('#.*.#.a.#.#')).toBe('#.*.a.#');
});

test.each([
  ['^[\\u4e00-\\u9fa5]+$', '(*UTF)^[\\x{4e00}-\\x{9fa5}]+$'],
  ['a[^]*|[]', 'a[\\s\\S]*|[^\\s\\S]'],
  ['^\\\\u0041\\[][a\\][]', '^\\\\u0041\\[][a\\][]'],
])('%s is %s in PCRE', (pattern, expected) => expect(inPcre(pattern)).toBe(expected));
