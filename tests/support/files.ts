import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A directory that goes when the test ends. */
export function scratchDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'warren-test-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }));
  return directory;
}

const statOf = (path) => statSync(path, { throwIfNoEntry: false });

/** Every file below a directory, sorted. */
export function filesUnder(directory) {
  if (!statOf(directory)) return [];
  const paths = readdirSync(directory, { recursive: true }).map((name) => join(directory, name));
  return paths.filter((path) => statOf(path)?.isFile()).sort();
}

export const bytesUnder = (directory) =>
  filesUnder(directory).reduce((sum, path) => sum + (statOf(path)?.size ?? 0), 0);
