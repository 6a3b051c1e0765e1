import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Message } from '../../../core/index.ts';
import * as amqp from '../../../fields/amqp10/index.ts';
import { longField, textField } from '../../../fields/index.ts';
import { streamFilter } from './index.ts';
import { likeTest } from './sql-like.ts';
import { byteString } from './subject.ts';

const RUNS = { seed: 10, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const headers = new Map([
  ['n', longField(7)],
  ['big', { type: 'l', value: 2n ** 62n + 1n }],
  ['city', textField('Zürich')],
]);
const message = Message.compose('', 'q', { headers }, Buffer.alloc(0));
const sqlPair = (sql) => [amqp.symbol('sql-filter'), amqp.described(0x120, amqp.string(sql))];
const sql = (text) => streamFilter([sqlPair(text)]);

// The conformance corpus holds the rules against RabbitMQ. These are the limits and the reasons, which it cannot show.
describe('an SQL filter', () => {
  test('keeps integers exact past 2^53', () => {
    expect(sql('big = 4611686018427387905').wants(message)).toBe(true);
    expect(sql('big = 4611686018427387904').wants(message)).toBe(false);
  });

  test.each([
    ['n = 7 and n = 7', "'and' is reserved"],
    ['n = ', 'it ends too soon'],
    ['n = 7 7', "'7' is out of place"],
    ['n # 7', 'from character 3 on'],
    ['p.colour = 1', "'p.colour' is not a field"],
    ['('.repeat(201), 'limit of 200 tokens'],
    [`'${'x'.repeat(4095)}'`, 'limit of 4096 characters'],
  ])('that is not valid is left out, with the reason (%#)', (text, why) => {
    expect(sql(text)).toMatchObject({
      applied: [],
      ignored: [{ name: 'sql-filter', why: expect.stringContaining(why) }],
    });
  });

  test('of any tokens is left out or gives an answer', () => {
    const words =
      "n big city none 0 1 2.5 1.0E308 'a%' 0x00 TRUE ( ) , + - * / % = <> < AND OR NOT IN IS NULL LIKE ESCAPE UTC() [ ] '";
    const tokens = fc.array(fc.constantFrom(...words.split(' ')), { maxLength: 7 });
    const property = fc.property(tokens, (parts) => {
      const { wants, ignored } = sql(parts.join(' '));
      expect(wants ? typeof wants(message) : ignored.length).toBe(wants ? 'boolean' : 1);
    });
    fc.assert(property, RUNS);
  });
});

describe('LIKE', () => {
  test('agrees with the regular expression that it stands for', () => {
    const text = (...characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 6 });
    const property = fc.property(text('a', '😀', '%', '_'), text('a', '😀', '\n'), (pattern, subject) => {
      const model = new RegExp(`^${pattern.replaceAll('%', '.*').replaceAll('_', '.')}$`, 'su');
      expect(likeTest(pattern, undefined)(byteString(subject))).toBe(model.test(subject));
    });
    fc.assert(property, RUNS);
  });

  test('answers for a pattern that would keep a regular expression busy for years', () => {
    expect(likeTest(`${'%a'.repeat(100)}%b`, undefined)('a'.repeat(10_000))).toBe(false);
  });
});
