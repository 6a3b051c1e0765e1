import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { CLI } from '../support/serve.ts';

export const EXAMS = [
  'hello-world',
  'work-queue',
  'publish-subscribe',
  'routing',
  'topics',
  'safe-worker',
  'safe-publisher',
  'charge-once',
  'key-order',
  'retry-backoff',
  'rpc-server',
  'rpc-client',
];

/** Runs `warren exercise` in a folder. With no `dataDir` it finds no running Warren. */
export function exercise(cwd: string, args: string[], dataDir = join(cwd, 'no-warren')) {
  const env = { ...process.env, WARREN_DATA_DIR: dataDir, LC_ALL: 'C.UTF-8' };
  let child;
  const done = new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    child = execFile(process.execPath, [CLI, 'exercise', ...args], { cwd, env }, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code) : 0, stdout, stderr }),
    );
  });
  return Object.assign(done, { child });
}

/** Starts a project in the folder, and checks it with its own command. This checkout's amqplib saves an install. */
export async function checkProject(dir: string, exam: string, client: string, variant: string, dataDir?: string) {
  const isSolution = variant === 'solution';
  const started = await exercise(dir, ['start', exam, '.', '--client', client, ...(isSolution ? ['--solution'] : [])]);
  expect(started.code, started.stderr).toBe(0);
  if (client === 'amqplib')
    symlinkSync(fileURLToPath(new URL('../../node_modules', import.meta.url)), join(dir, 'node_modules'), 'junction');
  const { code, stdout, stderr } = await exercise(
    dir,
    ['check', exam, '--json', '--patience', isSolution ? '20' : '3'],
    dataDir,
  );
  const verdict = JSON.parse(stdout);
  expect(verdict, stdout + stderr).toMatchObject({ passed: isSolution, story: expect.any(String) });
  expect(code).toBe(isSolution ? 0 : 1);
  // A starter builds and runs: it fails only for what it leaves undone.
  expect(verdict.notes.join(' '), stderr).not.toMatch(/code [^0]/);
}
