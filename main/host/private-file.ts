import { renameSync, writeFileSync } from 'node:fs';

/** Replaces a small file in one step, readable by its owner alone. */
export function writePrivateFile(path: string, content: string | Buffer): void {
  writeFileSync(`${path}.new`, content, { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
}
