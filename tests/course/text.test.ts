import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { sceneOf } from '../../tutorials/kit/parts.ts';
import { entries, glossary, viewOf } from '../../tutorials/runner/library.ts';

const LANGUAGES = ['en', 'zh-CN'] as const;
const HAN = /\p{Script=Han}/u;

const strings = (value: unknown): string[] =>
  typeof value === 'string'
    ? [value]
    : Object.entries(value ?? {}).flatMap(([key, inner]) =>
        ['initial', 'program'].includes(key) ? [] : strings(inner),
      );

test('the course has 33 lessons and 6 challenges, and starts with the five models', () => {
  expect(entries.filter(({ lesson }) => lesson.chapter !== 'challenges')).toHaveLength(33);
  expect(entries.filter(({ lesson }) => lesson.chapter === 'challenges')).toHaveLength(6);
  expect(entries.slice(0, 5).map(({ id }) => id)).toEqual([
    'hello-world',
    'work-queues',
    'publish-subscribe',
    'routing',
    'topics',
  ]);
});

describe.for(entries)('$id', (entry) => {
  test('has valid scenes, and something to predict and to do', () => {
    const { steps, chapter } = entry.lesson;
    if (chapter !== 'challenges') expect(steps.length).toBeOneOf([5, 6, 7, 8]);
    expect(steps.filter((step) => step.prediction).length).toBeGreaterThanOrEqual(steps.length / 2);
    for (const { scene, controls, goals, prediction, program } of steps) {
      expect(sceneOf(scene).version).toBe(1);
      if (!program) expect(Object.keys(controls)).not.toEqual([]);
      expect(Object.keys(goals)).not.toEqual([]);
      if (prediction) expect(prediction.options).toEqual(expect.arrayContaining([prediction.answer].flat()));
    }
  });

  test.for(LANGUAGES)('has all its words in %s, with no stray markup', (language) => {
    const view = viewOf(entry, language);
    for (const text of [
      view.summary,
      view.recap,
      ...view.steps.flatMap(({ body, hint, outcome }) => [body, hint, outcome]),
    ]) {
      expect(HAN.test(text), text).toBe(language === 'zh-CN');
    }
    for (const text of strings(view)) {
      const prose = marked.parse(text, { async: false }).replace(/<code[ >].*?<\/code>/gs, '');
      expect(prose).not.toMatch(/[*`]|<li>\w+ \S+: /);
    }
  });

  test('labels the same options in both languages', () => {
    const [english, chinese] = LANGUAGES.map((language) =>
      viewOf(entry, language).steps.flatMap(
        ({ prediction }) => prediction?.options.map(({ value, label }) => [value, label === `\`${value}\``]) ?? [],
      ),
    );
    expect(chinese).toEqual(english);
  });
});

test('the glossary has the same terms in both languages', () => {
  const [english, chinese] = LANGUAGES.map((language) => glossary(language).map(({ id }) => id));
  expect(english).toContain('prefetch');
  expect(chinese).toEqual(english);
});
