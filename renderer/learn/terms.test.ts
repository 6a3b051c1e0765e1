import { expect, test } from 'vitest';
import { termMarker } from './terms.ts';

const glossary = ['exchange', 'default exchange', 'ack / acknowledgement', '队列 / queue', '排他队列'].map((term) => ({
  id: term,
  term,
  definition: '',
}));
const marked = (mark, text) => mark(text).flatMap((run) => (run.term ? [[run.text, run.term.id]] : []));

test('marks the longest spelling, in any letter case or number, and each term once', () => {
  const mark = termMarker(glossary);
  expect(marked(mark, 'The default exchange and two Exchanges')).toEqual([
    ['default exchange', 'default exchange'],
    ['Exchanges', 'exchange'],
  ]);
  expect(marked(mark, 'another exchange')).toEqual([]);
});

test('finds Chinese terms inside a sentence, but no English term inside a word', () => {
  expect(marked(termMarker(glossary), '申请排他队列, backlog, auto-ack')).toEqual([['排他队列', '排他队列']]);
});

test('keeps every character of the text', () => {
  const text = 'An ack, a queue and an ack.';
  expect(
    termMarker(glossary)(text)
      .map((run) => run.text)
      .join(''),
  ).toBe(text);
});
