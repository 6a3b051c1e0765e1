import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const statOf = (path) => statSync(path, { throwIfNoEntry: false });

/** Every file below a directory, sorted. */
export function filesUnder(directory) {
  if (!statOf(directory)) return [];
  const paths = readdirSync(directory, { recursive: true }).map((name) => join(directory, name));
  return paths.filter((path) => statOf(path)?.isFile()).sort();
}

export const bytesUnder = (directory) =>
  filesUnder(directory).reduce((sum, path) => sum + (statOf(path)?.size ?? 0), 0);
