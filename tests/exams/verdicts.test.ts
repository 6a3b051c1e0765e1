import { afterAll, beforeAll, test, vi } from 'vitest';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { takeExam } from './driver.ts';
import { PROGRAMS } from './programs/index.js';

// An exam mostly waits.
vi.setConfig({ maxConcurrency: 16 });

let warren: ServedWarren;
beforeAll(async () => void (warren = await serveWarren()));
afterAll(() => warren?.stop());

test.concurrent.for(PROGRAMS)('$exam: a program that $name gets $code', async (program, { expect }) => {
  const { verdict } = await takeExam(warren.api.bind(warren), program);
  expect(verdict, JSON.stringify(verdict)).toMatchObject({ code: program.code, passed: program.code === 'passed' });
});
