import { expect, test } from 'vitest';
import { Pattern } from './pattern.ts';

test.each([
  ['^orders', 'orders.eu', true],
  ['eu', 'orders.eu.x', true],
  ['^(?!amq\\.).*', 'amq.gen-1', false],
  ['^(?!amq\\.).*\\.(a|b)+$', 'mine.ab', true],
  ['(?i)^ORDERS', 'orders', true],
  ['\\Aa\\z', 'a', true],
])('%s against %s is %s', (source, name, matches) => {
  expect(new Pattern(source).test(name)).toBe(matches);
});

test.each(['^(a+)+$', '^(a|a)*$', `^${'a*'.repeat(20)}$`, `^${'(a|a)'.repeat(50)}$`])(
  'stops %s at the limit',
  (source) => {
    expect(() => new Pattern(source).test(`${'a'.repeat(200)}!`)).toThrow('took longer than the limit of 100 ms');
  },
);

test('names what is wrong with a pattern', () => {
  expect(() => new Pattern('(')).toThrow(/is not a regular expression: unterminated group$/);
  expect(() => new Pattern('*.orders')).toThrow("for any text write '.*'");
  expect(() => new Pattern('[[:alpha:]]')).toThrow('POSIX class');
});
