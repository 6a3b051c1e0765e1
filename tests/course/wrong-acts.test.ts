import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { LESSON_PLUGINS } from './plugins.ts';
import { entries } from '../../tutorials/runner/library.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { desk, perform } from './acts.ts';
import { WRONG_ACTS } from './wrong-acts.ts';

const lessons = entries.filter(({ lesson }) => lesson.chapter !== 'challenges');
vi.setConfig({ maxConcurrency: lessons.length, testTimeout: 240_000 });

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren({ plugins: LESSON_PLUGINS });
});
afterAll(() => warren.stop());

function casesOf(lesson: string) {
  return Object.entries(WRONG_ACTS[lesson] ?? {}).map(([name, acts]) => {
    const [step, ...goals] = name.replace(' !', '').split(' ');
    return { name, acts, step, goals, isDeadEnd: name.endsWith('!') };
  });
}

test.for(lessons)('every goal of $id has a wrong act', ({ id, lesson }) => {
  const covered = casesOf(id).flatMap(({ step, goals }) => goals.map((goal) => `${step} ${goal}`));
  // The steps that ask for a program have their wrong programs in programs.ts.
  const all = lesson.steps
    .filter(({ program }) => !program)
    .flatMap((step) => Object.keys(step.goals).map((goal) => `${step.id} ${goal}`));
  expect(new Set(covered)).toEqual(new Set(all));
});

test.concurrent.for(lessons)('$id passes no wrong act, and says when it is a dead end', async ({ id }, { expect }) => {
  const at = desk(warren, id);
  for (const { name, acts, step, goals, isDeadEnd } of casesOf(id)) {
    await at.begin(step);
    await perform(at, acts);
    const unmet = await at.unmet();
    expect
      .soft(
        unmet.map((goal) => goal.id),
        name,
      )
      .toEqual(expect.arrayContaining(goals));
    expect
      .soft(
        unmet.some(({ isOutOfReach }) => isOutOfReach),
        name,
      )
      .toBe(isDeadEnd);
  }
});
