import { expect, test } from 'vitest';
import { AMQP10_WORDS } from './amqp10.ts';
import { fill, WORDS } from './index.ts';

const factsIn = (words: unknown) =>
  typeof words === 'string'
    ? [...new Set(words.match(/\{\w+\}/g))].sort()
    : Object.entries(words ?? {}).map(([key, inner]) => [key, factsIn(inner)]);

test('each Chinese sentence uses the facts of the English one', () => {
  expect(factsIn(WORDS['zh-CN'])).toEqual(factsIn(WORDS.en));
  expect(factsIn(AMQP10_WORDS['zh-CN'])).toEqual(factsIn(AMQP10_WORDS.en));
});

test('the words for AMQP 1.0 use only facts that the usual ones have', () => {
  for (const [code, words] of Object.entries(AMQP10_WORDS.en.failures))
    expect(factsIn(WORDS.en.failures[code].join())).toEqual(expect.arrayContaining(factsIn(words.join())));
});

test('a fact is never read as a template', () => {
  expect(fill('{body} in {queue}', { body: '{queue} $&', queue: 'q' })).toBe('{queue} $& in q');
});

test('a number keeps its space before a Chinese word, and loses it before punctuation', () => {
  expect(fill('{subject}和{subject}：', { subject: '任务 7 ' })).toBe('任务 7 和任务 7：');
});
