import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EMPTY_TABLE } from '../fields/index.ts';
import { alignWords } from './explain-topic.ts';
import { TopicMatcher } from './topic.ts';

const shown = (pattern, key) =>
  alignWords(pattern, key).map((word) => `${word.pattern ?? ''}${word.matched ? '=' : '≠'}${word.words.join('.')}`);

test.each([
  ['china.#', 'china.a.b', ['china=china', '#=a.b']],
  ['china.#', 'china', ['china=china', '#=']],
  ['*.weather', 'china.news', ['*=china', 'weather≠news']],
  ['#.news', 'china.weather', ['#=china', 'news≠weather']],
  ['china.*', 'china.a.b.c', ['china=china', '*=a', '≠b.c']],
  ['china.*', 'china', ['china=china', '*≠']],
  ['*', '', ['*≠']],
])('lines %s up with %s', (pattern, key, expected) => {
  expect(shown(pattern, key)).toEqual(expected);
});

test('finds no fault exactly when the matcher matches, and accounts for every word', () => {
  const dotted = (...words) => fc.array(fc.constantFrom(...words), { maxLength: 6 }).map((list) => list.join('.'));
  fc.assert(
    fc.property(dotted('a', 'b', '', '*', '#'), dotted('a', 'b', '', '*', '#'), (pattern, key) => {
      const matcher = new TopicMatcher();
      matcher.add({ key: pattern, arguments: EMPTY_TABLE, destination: { name: 'q' } });
      const matches = [];
      matcher.match(key, { properties: {} }, matches);
      const verdicts = alignWords(pattern, key);
      expect(verdicts.every(({ matched }) => matched)).toBe(matches.length === 1);
      expect(verdicts.flatMap(({ words }) => words).join('.')).toBe(key);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
