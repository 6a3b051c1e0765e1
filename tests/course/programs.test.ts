import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { entries, viewOf } from '../../tutorials/runner/library.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { learner } from './learner.ts';
import { edited, runUnderNode, VARIANTS } from './programs.ts';

const lessons = entries.filter(({ lesson }) => lesson.steps.at(-1)?.program);
vi.setConfig({ maxConcurrency: lessons.length, testTimeout: 240_000 });

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren();
});
afterAll(() => warren.stop());

const programOf = (entry, language = 'en') => viewOf(entry, language).steps.at(-1).program;
const withoutComments = (source: string) => source.replace(/ *\/\/.*\n/g, '');

test('the five models, acknowledgements, confirms, request-reply and dead letters end with a program', () => {
  expect(lessons.map(({ id }) => id)).toEqual(Object.keys(VARIANTS));
});

test.for(lessons)('$id has the same code in both languages, with comments in each', (entry) => {
  for (const variant of ['starter', 'solution']) {
    const [english, chinese] = ['en', 'zh-CN'].map((language) => programOf(entry, language)[variant]);
    expect(withoutComments(chinese)).toBe(withoutComments(english));
    expect([/\p{Script=Han}/u.test(english), /\p{Script=Han}/u.test(chinese)]).toEqual([false, true]);
    expect(english.includes('TODO')).toBe(variant === 'starter');
  }
});

test.concurrent.for(lessons)(
  '$id tells the starter and each wrong program why, and passes right ones',
  async (entry) => {
    const { starter, solution } = programOf(entry);
    const variants = VARIANTS[entry.id];
    const student = learner(warren, entry.id);
    await student.go('write');

    async function whileRunning(source: string, look: () => Promise<unknown>) {
      await student.move({ type: 'reset' });
      const end = runUnderNode(source, warren.amqpUrl(student.vhost));
      await look().finally(end);
      const connections = () => warren.api('GET', `/api/vhosts/${student.vhost}/connections`);
      await vi.waitUntil(
        async () => (await connections()).every((each) => each.client_properties.warren_actor),
        30_000,
      );
    }

    const wrong = Object.entries(variants.wrong).map(([name, [miss, ...edits]]) => [
      name,
      miss,
      edited(solution, edits),
    ]);
    for (const [name, miss, source] of [['the starter', variants.starter, starter], ...wrong]) {
      const [goal, code] = miss.split(' ');
      async function isTold() {
        const { activity, goals } = await student.state();
        expect(activity, name).toBeNull();
        expect(goals.find(({ id }) => id === goal).missing?.code, name).toBe(code);
      }
      await whileRunning(source, () => vi.waitFor(isTold, { timeout: 30_000, interval: 100 }));
      expect((await student.state()).done, name).toEqual([]);
    }
    for (const [name, edits] of Object.entries({ 'the solution': [], ...variants.right }))
      await whileRunning(edited(solution, edits), () => student.passes(name));
    expect((await student.state()).done).toEqual(['write']);
  },
);
