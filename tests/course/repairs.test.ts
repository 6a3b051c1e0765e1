import { describe, expect, test, vi } from 'vitest';
import { entries } from '../../tutorials/runner/library.ts';
import { serveWarren } from '../support/serve.ts';
import { desk, perform, put, type Desk } from './acts.ts';
import { REPAIRS } from './repairs.ts';

const challenges = entries.filter(({ lesson }) => lesson.chapter === 'challenges');
/** A challenge has one vhost in a broker, and a run is mostly waiting, so several brokers share the repairs. */
const BROKERS = 3;
vi.setConfig({ maxConcurrency: BROKERS, testTimeout: 240_000 });

const reasons = async (at: Desk) => (await at.unmet()).map(({ missing }) => missing?.code);

describe.for(challenges)('$id', ({ id }) => {
  test('has two right repairs and four wrong ones', () => {
    const repairs = Object.values(REPAIRS[id] ?? {});
    expect(repairs.filter(({ fails }) => !fails).length).toBeGreaterThanOrEqual(2);
    expect(repairs.filter(({ fails }) => fails).length).toBeGreaterThanOrEqual(4);
  });
});

test.concurrent.for([...Array(BROKERS).keys()])('each repair gets its verdict, part %i', async (part, context) => {
  const { expect } = context;
  const warren = await serveWarren();
  context.onTestFinished(() => warren.stop());
  await Promise.all(
    challenges.map(async ({ id }) => {
      const at = desk(warren, id);
      const share = Object.entries(REPAIRS[id]).filter((_, index) => index % BROKERS === part);
      for (const [name, { acts, during, fails }] of share) {
        await at.begin('repair');
        await perform(at, acts);
        const run = at.press('run');
        if (during) {
          await vi.waitUntil(async () => (await reasons(at)).includes('awaitsProducer'), 30_000);
          await during(at);
        }
        await run;
        const unmet = await at.unmet();
        const label = `${id}, ${name}: ${JSON.stringify(unmet)}`;
        if (fails) expect.soft(await reasons(at), label).toContain(fails);
        else expect.soft(unmet, label).toEqual([]);
      }
    }),
  );
});

test('only a run is judged, and a failed one names the message', async ({ onTestFinished }) => {
  const warren = await serveWarren();
  onTestFinished(() => warren.stop());
  const at = desk(warren, 'empty-after-restart');
  await at.begin('repair');
  await perform(at, [put('invoices', 5, { persistent: true })]);
  expect(await reasons(at)).toEqual(['notRun']);
  await at.press('run');
  expect(await at.unmet()).toMatchObject([
    { missing: { code: 'lostInRestart', facts: { message: '6', body: 'Invoice 1' } } },
  ]);
});
