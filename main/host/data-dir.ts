import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** The desktop app, `serve` and `ctl` all ask here, so that all three see the same broker. */
export function resolveDataDir(given?: string): string {
  return resolve(given ?? (process.env.WARREN_DATA_DIR || envPaths('warren', { suffix: '' }).data));
}

const temporaries = new Set<() => void>();

function removeTemporaries(): void {
  for (const remove of temporaries) remove();
}

/** The directory is deleted when `remove` is called, or else when the process exits. */
export function temporaryDataDir(): { path: string; remove: () => void } {
  const path = mkdtempSync(join(tmpdir(), 'warren-'));
  function remove(): void {
    temporaries.delete(remove);
    if (temporaries.size === 0) process.off('exit', removeTemporaries);
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
  if (temporaries.size === 0) process.on('exit', removeTemporaries);
  temporaries.add(remove);
  return { path, remove };
}
