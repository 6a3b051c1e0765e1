import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export function filesIn(folder: string, names: RegExp): string[] {
  const found = readdirSync(folder).filter((name) => names.test(name) && !name.startsWith('.'));
  return found.sort().flatMap((name) => (isFolder(join(folder, name)) ? [] : join(folder, name)));
}

/**
 * Finds what a configuration in `folder` means by a path. One that is not on this machine was most likely written for
 * a container, so the longest end of it that lies beside the configuration stands in for it.
 */
export function locate(path: string, folder: string): { path: string; isStandIn: boolean } | undefined {
  const asWritten = resolve(folder, path);
  if (existsSync(asWritten)) return { path: asWritten, isStandIn: false };
  const names = path.split(/[\\/]/).filter((name) => !['', '.', '..'].includes(name));
  const homes = basename(folder) === 'conf.d' ? [folder, dirname(folder)] : [folder];
  const candidates = names.flatMap((_, start) => homes.map((home) => resolve(home, ...names.slice(start))));
  const found = candidates.find((candidate) => existsSync(candidate));
  return found === undefined ? undefined : { path: found, isStandIn: true };
}
