// One exam for each of the other clients. tests/long has them all.
import { test } from 'vitest';
import { checkProject } from '../exams/projects.ts';
import { scratchDir } from '../support/scratch.ts';

test.for([
  ['pika', 'rpc-client'],
  ['java', 'safe-worker'],
  ['spring', 'safe-publisher'],
])('the %s solution of %s is built, run and passed', { timeout: 300_000 }, async ([client, exam]) => {
  await checkProject(scratchDir(), exam, client, 'solution');
});
