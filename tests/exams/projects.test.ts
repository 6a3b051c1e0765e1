import { mkdirSync } from 'node:fs';
import { afterAll, beforeAll, test } from 'vitest';
import { join } from 'node:path';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { checkProject, EXAMS } from './projects.ts';

let warren: ServedWarren;
beforeAll(async () => void (warren = await serveWarren()));
afterAll(() => warren?.stop());

const PROJECTS = EXAMS.flatMap((exam) => ['solution', 'starter'].map((variant) => ({ exam, variant })));

test.concurrent.for(PROJECTS)(
  'the amqplib $variant of $exam runs, and only a solution passes',
  async ({ exam, variant }) => {
    const dir = join(warren.dataDir, `${exam}-${variant}`);
    mkdirSync(dir);
    await checkProject(dir, exam, 'amqplib', variant, warren.dataDir);
  },
);
