import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { englishFindingWords } from '#broker/contract';
import { coach } from '../../renderer/i18n/en/coach.ts';
import { spoken } from './advice/follow.ts';
import { hosted, rows as inProcess } from './advice/index.ts';
import { elsewhere } from './advice/elsewhere.ts';

const rows = [...inProcess, ...hosted, ...elsewhere];
const { findings, steps } = englishFindingWords;

const wordings = Object.entries(findings).flatMap(([code, { fix, variants = {} }]) => [
  { code, variant: undefined, fix },
  ...Object.entries(variants).map(([variant, words]) => ({ code, variant, fix: words.fix ?? fix })),
]);

const rowsOf = ({ code, variant }) =>
  rows.filter(({ finding }) => finding.code === code && finding.variant === variant);

/** The sentences and alternatives of a piece of advice that none of these rows follows. */
function unfollowed(advice, followers) {
  const phrases = followers.flatMap(({ remedies }) => Object.keys(remedies).map(spoken));
  return advice
    .split(/\. |, or /)
    .map(spoken)
    .filter((part) => !phrases.some((phrase) => part.includes(phrase)));
}

test('every finding, in each of its variants, has a row that makes the mistake', () => {
  expect(wordings.filter((wording) => rowsOf(wording).length === 0)).toEqual([]);
});

test('every sentence and every alternative of the advice is followed by a row', () => {
  const gaps = wordings.flatMap(({ code, fix }) => {
    const sharing = wordings.filter((other) => other.code === code && other.fix === fix);
    return unfollowed(fix, sharing.flatMap(rowsOf)).map((part) => `${code}: ${part}`);
  });
  for (const [code, step] of Object.entries(steps))
    gaps.push(
      ...unfollowed(
        step,
        rows.filter(({ hints }) => hints?.includes(code)),
      ).map((part) => `${code}: ${part}`),
    );
  expect(gaps.join('\n')).toBe('');
});

test('every finding that has words for its end has a row that ends it', () => {
  const ending = Object.keys(findings).filter((code) => findings[code].over);
  expect(ending.filter((code) => !rows.some(({ finding, ends }) => finding.code === code && ends))).toEqual([]);
});

test('every kind of button is pressed by a row', () => {
  const pressed = rows
    .filter(({ button }) => button)
    .map(({ finding }) => finding.fix?.action)
    .filter(Boolean);
  expect(new Set(pressed)).toEqual(new Set(Object.keys(coach.fixes)));
});

test('the advice that needs another stage is followed by the test that its row names', () => {
  for (const { finding, remedies, file } of elsewhere) {
    const source = readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8');
    for (const words of [finding.code, ...Object.keys(remedies)]) expect(source).toContain(words);
  }
});

test('the manual lists every finding', () => {
  const manual = readFileSync(new URL('../../docs/coach.md', import.meta.url), 'utf8');
  expect(Object.keys(findings).filter((code) => !manual.includes(`\`${code}\``))).toEqual([]);
});
