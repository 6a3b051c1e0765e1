import { once } from 'node:events';
import { constants, open, realpath } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { safeName } from './disk.ts';

/** `open` takes a lock with this flag on macOS and the BSDs. Node has no name for it. */
const O_EXLOCK = 0x20;

async function listenOn(address: string): Promise<() => Promise<void>> {
  const server = createServer((socket) => socket.destroy())
    .listen(address)
    .unref();
  await once(server, 'listening');
  return async () => {
    await once(server.close(), 'close');
  };
}

/**
 * Takes a lock that the kernel holds, so it is free at once after `kill -9` and stays held while a laptop sleeps.
 * Returns the way to release it.
 */
export async function lockDirectory(dataDir: string): Promise<() => Promise<void>> {
  const name = `warren-${safeName(await realpath(dataDir))}`;
  try {
    if (process.platform === 'linux') return await listenOn(`\0${name}`);
    if (process.platform === 'win32') return await listenOn(`\\\\.\\pipe\\${name}`);
    const flags = constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK;
    const handle = await open(join(dataDir, 'lock'), flags);
    return () => handle.close();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'EADDRINUSE' && code !== 'EAGAIN') throw error;
    throw new Error(
      `Another Warren is already using the data directory ${dataDir}. Stop it, or choose another directory with --data-dir.`,
      { cause: error },
    );
  }
}
