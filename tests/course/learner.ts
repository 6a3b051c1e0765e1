import { expect, vi } from 'vitest';
import type { LessonStatus } from '#tutorials/contract';
import type { ServedWarren } from '../support/serve.ts';

/** Takes one lesson over HTTP, as the studio does. */
export function learner(warren: ServedWarren, lesson: string) {
  const path = `/api/warren/lessons/${lesson}/play`;
  const move = (body: object): Promise<LessonStatus> => warren.api('POST', path, body);
  const state = (): Promise<LessonStatus> => warren.api('GET', path);
  const unmet = async () => (await state()).goals.filter(({ met }) => !met);
  return {
    vhost: `lesson-${lesson}`,
    move,
    state,
    unmet,
    async go(step: string) {
      await move({ type: 'open' });
      return move({ type: 'go', step });
    },
    press: (control: string, values = {}) => move({ type: 'press', control, values }),
    // Not expect.poll, which loses track of its test among concurrent ones.
    passes: (message?: string) =>
      vi.waitFor(async () => expect(await unmet(), message).toEqual([]), { timeout: 45_000, interval: 100 }),
  };
}
