import { execSync } from 'node:child_process';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchDir, scratchWarren } from '../support/scratch.ts';

export const ROOT = join(import.meta.dirname, '../..');
export const INSTALL = 'npm install --prefer-offline --no-audit --no-fund';

// npm hands its own settings down to scripts, and they name this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
);
export const run = (command: string, cwd: string) => execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

/** The working tree as a fresh clone would have it. */
export function freshCopy(): string {
  const copy = scratchDir();
  for (const file of run('git ls-files -z --cached --others --exclude-standard', ROOT).split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy, file));
  }
  return copy;
}

export function emptyProject(): string {
  const project = scratchDir();
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  return project;
}

export async function expectAppToRun(project: string) {
  expect(run('npx --no -- warren --version', project)).toMatch(/^\d+\.\d+\.\d+/);
  const warren = await scratchWarren({
    command: [process.execPath, join(project, 'node_modules/warren-studio/dist/node/cli.js')],
  });
  const [, script] = /src="([^"]+\.js)"/.exec(await (await fetch(warren.httpUrl)).text());
  expect((await fetch(warren.httpUrl + script)).status).toBe(200);
  expect(existsSync(warren.caFile)).toBe(true);

  // A lesson's actors are real clients in a worker of their own, so this needs every built file.
  const lessons = await warren.api('GET', '/api/warren/lessons');
  expect(lessons.length).toBeGreaterThanOrEqual(5);
  await warren.api('POST', '/api/warren/lessons/work-queues/play', { type: 'open' });
  await expect.poll(async () => (await warren.api('GET', '/api/connections')).length).toBeGreaterThan(0);
}
