import { resolveDataDir } from '../host/data-dir.ts';
import { readHostFile } from '../host/host-file.ts';
import { CliError, EXIT } from './cli-error.ts';

export interface FoundHost {
  url: string;
  amqpPort: number;
  token: string;
}

/** Finds the Warren that owns a data directory, be it the desktop app or `warren serve`. */
export function findHost(dataDirFlag?: string): FoundHost {
  const dataDir = resolveDataDir(dataDirFlag);
  try {
    const { pid, ports, token } = readHostFile(dataDir);
    // A killed host leaves its file behind, and another program may have its port by now.
    process.kill(pid, 0);
    return { url: `http://127.0.0.1:${ports.http}`, amqpPort: ports.amqp, token };
  } catch (cause) {
    const message =
      (cause as NodeJS.ErrnoException).code === 'EACCES'
        ? `Warren's data in ${dataDir} belongs to another user. Run this command as that user.`
        : `Warren is not running with the data directory ${dataDir}.\n` +
          'Start it with "warren" or "warren serve", or name its directory with --data-dir.';
    throw new CliError(message, EXIT.unavailable, { cause });
  }
}
