import { expect, test } from 'vitest';
import { patienceFor, PROGRAM_FILE } from '../exams/driver.ts';
import { PROGRAMS } from '../exams/programs/index.js';
import { checkProject, EXAMS, exercise } from '../exams/projects.ts';
import { scratchDir } from '../support/scratch.ts';

const PROJECTS = ['pika', 'java', 'spring'].flatMap((client) =>
  EXAMS.flatMap((exam) => ['solution', 'starter'].map((variant) => ({ client, exam, variant }))),
);

test.for(PROJECTS)(
  'the $client $variant of $exam runs, and only a solution passes',
  async ({ client, exam, variant }) => {
    await checkProject(scratchDir(), exam, client, variant);
  },
);

test.for(PROGRAMS)('$exam: a process that $name gets $code every time', async ({ exam, name, code }) => {
  const dir = scratchDir();
  const args = [
    'check',
    exam,
    '--json',
    '--patience',
    String(patienceFor(code)),
    '--',
    process.execPath,
    PROGRAM_FILE,
    exam,
    name,
  ];
  const runs = await Promise.all([1, 2, 3].map(() => exercise(dir, args)));
  expect(runs.map(({ stdout }) => JSON.parse(stdout).code)).toEqual([code, code, code]);
});
