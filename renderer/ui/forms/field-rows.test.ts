import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonTable } from '../../../tests/support/field-arbitraries.ts';
import { toRows, toTable } from './field-rows.ts';

test('any table comes out of a form as it went in, though a one-line field drops line ends', () => {
  fc.assert(
    fc.property(jsonTable, (table) => {
      const json = Object.fromEntries(Object.entries(table).filter(([name]) => name !== ''));
      const rows = toRows(json).map((row) => ({ ...row, text: row.text.replace(/[\r\n]/g, '') }));
      expect(toTable(rows)).toEqual(json);
    }),
    { seed: 7, numRuns: 500 },
  );
});

test.each([
  ['number', ' +007 ', 7],
  ['number', '1e3', 1000],
  ['number', '.5', 0.5],
  ['number', '1.0', { '!': 'double', value: 1 }],
  ['number', '9007199254740993', { '!': 'long', value: '9007199254740993' }],
  ['decimal', '19.90', { '!': 'decimal', value: '19.90' }],
  [
    'json',
    '[1.0, 9007199254740993]',
    [
      { '!': 'double', value: 1 },
      { '!': 'long', value: '9007199254740993' },
    ],
  ],
])('the %s %j is taken as it is meant', (type, text, value) => {
  expect(toTable([{ name: 'n', type, text }])).toEqual({ n: value });
});

test.each([
  ['number', ''],
  ['number', '1,5'],
  ['number', '9223372036854775808'],
  ['decimal', '-1'],
  ['timestamp', 'today'],
  ['float', ''],
  ['bytes', 'not base64!!'],
  ['json', '{a}'],
])('the %s %j is refused by its name', (type, text) => {
  expect(() => toTable([{ name: 'size', type, text }])).toThrow('“size” must be');
});
