import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';

/** Replaces a small file in one step, readable by its owner alone. */
export function writePrivateFile(path: string, content: string | Buffer): void {
  try {
    writeFileSync(`${path}.new`, content, { mode: 0o600, flush: true });
  } catch (error) {
    rmSync(`${path}.new`, { force: true });
    throw error;
  }
  renameSync(`${path}.new`, path);
}

/** Reads and writes a private text file that may not exist yet. */
export function privateNote(path: string): { read(): string | undefined; write(text: string): void } {
  return {
    read: () => (existsSync(path) ? readFileSync(path, 'utf8') : undefined),
    write: (text) => writePrivateFile(path, text),
  };
}
