import { expect, test } from 'vitest';
import { fill, WORDS } from './index.ts';

const factsIn = (words: unknown) =>
  typeof words === 'string'
    ? [...new Set(words.match(/\{\w+\}/g))].sort()
    : Object.entries(words).map(([key, inner]) => [key, factsIn(inner)]);

test('each Chinese sentence uses the facts of the English one', () => {
  expect(factsIn(WORDS['zh-CN'])).toEqual(factsIn(WORDS.en));
});

test('a fact is never read as a template', () => {
  expect(fill('{body} in {queue}', { body: '{queue} $&', queue: 'q' })).toBe('{queue} $& in q');
});

test('a number keeps its space before a Chinese word, and loses it before punctuation', () => {
  expect(fill('{subject}和{subject}：', { subject: '任务 7 ' })).toBe('任务 7 和任务 7：');
});
