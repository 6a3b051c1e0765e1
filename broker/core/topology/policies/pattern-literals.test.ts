import { expect, test } from 'vitest';
import { seededRandom } from '../../../../tests/support/random.ts';
import { cluesOf, foldCase } from './pattern-literals.ts';

test.each([
  ['^svc7\\.(.*\\.)?jobs$', [['SVC7.'], ['JOBS']]],
  ['^(orders|billing)\\.dlq', [['ORDERS', 'BILLING'], ['.DLQ']]],
  ['^a1$|^b2$', [['A1', 'B2']]],
  ['^(?!amq\\.).*', []],
  ['abc?', [['AB']]],
  ['\\x41bc', []],
])('reads %s', (source, clues) => {
  expect(cluesOf(new RegExp(source))).toEqual(clues);
});

test('every name that a pattern matches holds each of its clues', () => {
  const random = seededRandom('clues');
  const parts = String.raw`a b a b B ß é \. . * + ? {2} {0,1} { } ] ( ) ( ) (?: (?! (?= (?<! (?<= | ^ $ [ab] [^a] [(|] \w \b \( \1 \x61`;
  const text = (choices: string[], most: number) =>
    Array.from({ length: 1 + random.below(most) }, () => random.pick(choices)).join('');
  const names = Array.from({ length: 150 }, () => text([...'aaabbABÉéß.({}]'], 6));
  let checked = 0;
  for (let round = 0; round < 6000; round++) {
    let expression: RegExp;
    try {
      expression = new RegExp(text(parts.split(' '), 7), random.pick(['', 'i']));
    } catch {
      continue;
    }
    const clues = cluesOf(expression);
    const matching = names.filter((name) => expression.test(name));
    const missed = matching.filter((name) => !clues.every((clue) => clue.some((t) => foldCase(name).includes(t))));
    if (missed.length > 0) expect([expression, missed]).toEqual([expression, []]);
    checked += clues.length * matching.length;
  }
  expect(checked).toBeGreaterThan(5000);
});
