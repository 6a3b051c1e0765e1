import { afterAll, beforeAll, test, vi } from 'vitest';
import { LESSON_PLUGINS } from '../course/plugins.ts';
import { entries } from '../../tutorials/runner/library.ts';
import { desk } from '../course/acts.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';

const lessons = entries.filter(({ lesson }) => lesson.chapter !== 'challenges');
vi.setConfig({ maxConcurrency: lessons.length, testTimeout: 600_000 });

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren({ plugins: LESSON_PLUGINS });
  await vi.waitUntil(async () => (await warren.api('GET', '/api/warren/status')).tls.state === 'ready', 30_000);
});
afterAll(() => warren.stop());

test.concurrent.for(lessons)(
  'after any first button, $id can be passed or says that it cannot',
  async ({ id, lesson }, { expect }) => {
    const at = desk(warren, id);
    for (const step of lesson.steps) {
      const controls = Object.keys(step.controls);
      const solution = step.solution ?? controls;
      const isOver = async () => {
        const unmet = await at.unmet();
        return unmet.length === 0 || unmet.some(({ isOutOfReach }) => isOutOfReach);
      };
      const reached = (condition: () => Promise<boolean>, timeout: number) =>
        vi.waitUntil(condition, { timeout, interval: 100 }).catch(() => false);
      for (const first of controls.length > 1 ? controls : []) {
        await at.begin(step.id);
        // A button may have nothing to act on, and then it is refused.
        await at.press(first).catch(() => undefined);
        for (const move of solution) {
          const { length } = await at.unmet();
          if (typeof move === 'function')
            await reached(async () => (await isOver()) || (await at.unmet()).length < length, 5000);
          else await at.press(...([move].flat() as [string, object?])).catch(() => undefined);
        }
        expect
          .soft(await reached(isOver, 30_000), `${step.id} after ${first}: ${JSON.stringify(await at.unmet())}`)
          .toBe(true);
      }
    }
  },
);
