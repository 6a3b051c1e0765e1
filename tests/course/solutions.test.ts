import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { LESSON_PLUGINS } from './plugins.ts';
import { entries, findEntry, viewOf } from '../../tutorials/runner/library.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { learner } from './learner.ts';
import { runUnderNode } from './programs.ts';

// A lesson spends its time waiting for work and timers, and each has a vhost of its own.
vi.setConfig({ maxConcurrency: entries.length, testTimeout: 240_000 });

let warren: ServedWarren;
beforeAll(async () => {
  warren = await serveWarren({ plugins: LESSON_PLUGINS });
  await vi.waitUntil(async () => (await warren.api('GET', '/api/warren/status')).tls.state === 'ready', 30_000);
});
afterAll(() => warren.stop());

const solutionOf = (id: string) => viewOf(findEntry(id), 'en').steps.at(-1).program.solution;

test.concurrent.for(entries)('$id is passed by its solution, and not by doing nothing', async ({ id, lesson }) => {
  const play = learner(warren, id);
  await play.move({ type: 'open' });
  for (const step of lesson.steps) {
    // Arriving by Next, and after Reset, no step may be passed already.
    await play.move({ type: 'go', step: step.id });
    expect(await play.unmet(), `${step.id} on arrival`).not.toEqual([]);
    await play.move({ type: 'reset' });
    // A snapshot flushes the feed, so the runner has now heard all that the step's own set-up did.
    await warren.api('GET', `/api/warren/snapshot/${play.vhost}`);
    const { done, shown } = await play.state();
    expect([...done, ...shown], `${step.id} after Reset`).not.toContain(step.id);
    expect(
      (await play.unmet()).filter(({ isOutOfReach }) => isOutOfReach),
      step.id,
    ).toEqual([]);

    expect((await play.move({ type: 'show' })).problem, step.id).toBeNull();
    // The host runs no program: the studio does, and here Node.
    const end = step.program && runUnderNode(solutionOf(id), warren.amqpUrl(play.vhost));
    await play.passes(step.id).finally(end);

    const findings = await warren.api('GET', `/api/warren/findings?vhost=${play.vhost}`);
    const trouble = findings.filter(({ kind, vhost }) => kind !== 'note' && vhost === play.vhost);
    expect(
      trouble.filter(({ code }) => !lesson.provokes?.includes(code)),
      step.id,
    ).toEqual([]);
  }
  expect(await play.state()).toMatchObject({ done: [], shown: lesson.steps.map((step) => step.id) });
});
