import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { WORDS } from '../../tutorials/exercises/words/index.ts';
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
  const words = [verdict.story, verdict.advice, ...verdict.steps].join(' ');
  if (program.isAmqp10) expect(words).not.toMatch(/\b(n?ack(ed)?|confirms?|prefetch|default exchange|delivery mode)\b/);
  if (program.name === 'crashes on a payment') expect(verdict.advice).toBe(WORDS.en.crashAdvice);
  if (program.name === 'only acks') expect(verdict.advice).not.toBe(WORDS.en.crashAdvice);
});

test('some program gets each verdict that a program can cause, and the host logs no error', () => {
  const untested = Object.keys(WORDS.en.failures).filter((code) => !PROGRAMS.some((program) => program.code === code));
  // The tests of the command line and of the API have these.
  expect(untested).toEqual(['output-flood', 'forks', 'interrupted']);
  expect(warren.output).not.toMatch(/internal error|task failed|course failed/);
});
