import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EMPTY_TABLE, tableFromJson } from '../fields/index.ts';
import { erlangHash } from './erlang-hash.ts';
import { createMatcher } from './index.ts';

const seeded = { seed: 3, numRuns: 500 };
const rule = (key, args = {}, name = key) => ({
  key,
  arguments: tableFromJson(args),
  destination: { kind: 'queue', name },
});

function matching(matcher, key, headers = {}) {
  const found = [];
  matcher.match(key, { properties: { headers: tableFromJson(headers) } }, found);
  return found;
}

function matcherOf(type, rules, args = EMPTY_TABLE) {
  const matcher = createMatcher(type, args);
  for (const each of rules) matcher.add(each);
  return matcher;
}

const words = (key) => (key === '' ? [] : key.split('.'));

/** The definition, with no thought for speed. */
function fits([first, ...rest], key) {
  if (first === undefined) return key.length === 0;
  if (first === '#') return fits(rest, key) || (key.length > 0 && fits([first, ...rest], key.slice(1)));
  return key.length > 0 && (first === '*' || first === key[0]) && fits(rest, key.slice(1));
}

test('the topic trie agrees with the definition, lists each binding once, and forgets removed ones', () => {
  const dotted = fc
    .array(fc.constantFrom('a', 'b', '', '*', '#', '__proto__'), { maxLength: 5 })
    .map((list) => list.join('.'));
  fc.assert(
    fc.property(
      fc.array(dotted, { maxLength: 12 }),
      fc.nat(4),
      fc.array(dotted, { maxLength: 5 }),
      (patterns, removed, keys) => {
        const rules = patterns.map((pattern) => rule(pattern));
        const matcher = matcherOf('topic', rules);
        for (const gone of rules.splice(0, removed)) matcher.remove(gone);
        for (const key of keys) {
          const expected = rules.filter((each) => fits(words(each.key), words(key)));
          expect(
            matching(matcher, key)
              .map((found) => found.key)
              .sort(),
          ).toEqual(expected.map((each) => each.key).sort());
        }
      },
    ),
    seeded,
  );
});

test('a pattern full of # ends, where backtracking would not', () => {
  const matcher = matcherOf('topic', [rule(`${'#.a.'.repeat(60)}b`)]);
  expect(matching(matcher, `${'a.'.repeat(120)}c`)).toEqual([]);
  expect(matching(matcher, `${'a.'.repeat(120)}b`)).toHaveLength(1);
});

test('the headers matcher agrees with the definition', () => {
  const headers = fc.dictionary(fc.constantFrom('a', 'b', 'x-c'), fc.constantFrom(1, '1', true, null));
  const mode = fc.constantFrom('all', 'any', 'all-with-x', 'any-with-x');
  fc.assert(
    fc.property(fc.array(fc.tuple(mode, headers)), fc.nat(2), headers, (bindings, removed, sent) => {
      const rules = bindings.map(([match, wanted], place) => rule(String(place), { ...wanted, 'x-match': match }));
      const matcher = matcherOf('headers', rules);
      for (const gone of rules.slice(0, removed)) matcher.remove(gone);
      const expected = bindings.flatMap(([match, wanted], place) => {
        const counted = Object.entries(wanted).filter(([name]) => match.endsWith('x') || name !== 'x-c');
        const holds = ([name, value]) => name in sent && (value === null || value === sent[name]);
        return place >= removed && (match.startsWith('all') ? counted.every(holds) : counted.some(holds))
          ? [String(place)]
          : [];
      });
      expect(
        matching(matcher, '', sent)
          .map(({ key }) => key)
          .sort(),
      ).toEqual(expected.sort());
    }),
    seeded,
  );
});

test('consistent hashing follows the weights, and moves only the keys of a queue that goes', () => {
  const rules = [rule('1', {}, 'a'), rule('1', {}, 'b'), rule('2', {}, 'c')];
  const matcher = matcherOf('x-consistent-hash', rules);
  const place = () => Array.from({ length: 8000 }, (_, n) => matching(matcher, `key-${n}`)[0].destination.name);
  const before = place();
  const shares = ['a', 'b', 'c'].map((name) => Math.round(before.filter((at) => at === name).length / 400));
  expect(shares).toEqual([5, 5, 10]);
  matcher.remove(rules[0]);
  expect(place().filter((name, n) => name !== before[n] && before[n] !== 'a')).toEqual([]);
});

test('consistent hashing can use a header in place of the key', () => {
  const matcher = matcherOf(
    'x-consistent-hash',
    [rule('1', {}, 'a'), rule('1', {}, 'b')],
    tableFromJson({ 'hash-header': 'user' }),
  );
  const reached = (headersOf) =>
    new Set(Array.from({ length: 50 }, (_, n) => matching(matcher, `key-${n}`, headersOf(n))[0]));
  expect(reached(() => ({ user: 'same' })).size).toBe(1);
  expect(reached((n) => ({ user: n })).size).toBe(2);
});

test("keys hash to what Erlang's phash2 makes of them", () => {
  const keys = [[''], ['a'], ['order.12345'], ['abcdefghijkl'], ['订单.创建.与更长的一个键'], ['a', '', 'b']];
  expect(keys.map(erlangHash)).toEqual([38220213, 53691870, 104843721, 89208944, 21229604, 74072289]);
});

test('a modulus hash orders its bindings by name, whatever their keys and the order they came in', () => {
  const rules = ['c', 'a', 'b'].map((name, place) => rule(`key-${place}`, {}, name));
  const matcher = matcherOf('x-modulus-hash', rules);
  const reached = (key) => matching(matcher, key).map(({ destination }) => destination.name);
  expect(['a', '', 'abcdefghijkl'].map(reached)).toEqual([['a'], ['a'], ['c']]);
  for (const each of rules) matcher.remove(each);
  expect(reached('a')).toEqual([]);
});
