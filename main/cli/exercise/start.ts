import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { examProject, fill, viewExam, WORDS } from '../../../tutorials/exercises/index.ts';
import { CliError } from '../cli-error.ts';
import { printable } from '../printable.ts';
import { examNamed } from './exam-named.ts';
import type { StartOptions } from './index.ts';

export function start(id: string, dir: string, { client, solution, language }: StartOptions): void {
  const entry = examNamed(id);
  const { main, files } = examProject(entry, { client, variant: solution ? 'solution' : 'starter', language });
  const targets = files.map(({ path, text }) => ({ path: join(dir, path), text }));
  try {
    const taken = targets.find(({ path }) => lstatSync(path, { throwIfNoEntry: false }));
    if (taken) throw new Error(`${taken.path} already exists, so nothing was written. Choose another folder.`);
    for (const { path } of targets) mkdirSync(dirname(path), { recursive: true });
    for (const { path, text } of targets) writeFileSync(path, text, { flag: 'wx' });
  } catch (cause) {
    throw new CliError(`error: ${(cause as Error).message}`, 1, { cause });
  }
  const { title, brief } = viewExam(entry, language);
  const next = fill(WORDS[language].project.next, { id, main: printable(join(dir, main)), dir: printable(dir) });
  console.log([title, brief, next].join('\n\n'));
}
