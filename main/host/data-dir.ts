import { resolve } from 'node:path';
import envPaths from 'env-paths';

/** The same for the desktop app, `serve` and `ctl`, so that all three see the same broker. */
export function resolveDataDir(given?: string): string {
  return resolve(given ?? (process.env.WARREN_DATA_DIR || envPaths('warren', { suffix: '' }).data));
}
