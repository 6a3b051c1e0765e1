import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { serveWarren, type ServeOptions } from './serve.ts';

// Everything here lasts until the end of the Vitest test that asks for it.

export function scratchDir(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'warren-test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

export function scratchFile(name: string, content: string | Buffer): string {
  const path = join(scratchDir(), name);
  writeFileSync(path, content);
  return path;
}

export async function scratchWarren(options?: ServeOptions) {
  const warren = await serveWarren(options);
  onTestFinished(() => warren.stop());
  return warren;
}

/** A port that something else is listening on. */
export async function busyPort(): Promise<number> {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return (server.address() as { port: number }).port;
}

/** A program whose `output` grows as it prints, and whose exit code is `ended`. */
export function launch(command: string, args: string[], options: SpawnOptions = {}) {
  const child = spawn(command, args, { ...options, env: { ...process.env, ...options.env } });
  const program = { child, output: '', ended: once(child, 'close').then(([code]) => code as number | null) };
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text) => (program.output += text));
  }
  onTestFinished(async () => {
    if (child.kill()) await program.ended;
  });
  return program;
}

/** Both streams go to one file, because two pipes are not always read in the order in which they were written. */
export async function runToEnd(command: string, args: string[], options?: SpawnOptions) {
  const path = scratchFile('output', '');
  const file = openSync(path, 'a');
  const { ended } = launch(command, args, { ...options, stdio: ['pipe', file, file] });
  closeSync(file);
  return { code: await ended, output: readFileSync(path, 'utf8') };
}
