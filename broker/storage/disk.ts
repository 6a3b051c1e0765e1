import { createHash } from 'node:crypto';
import { constants, writeSync } from 'node:fs';
import { type FileHandle, mkdir, open, readdir, rename, rm, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export interface DiskFile {
  write(bytes: Buffer, position: number): Promise<void>;
  truncate(size: number): Promise<void>;
  sync(): Promise<void>;
  close(): Promise<void>;
}

/** The store changes its logs only through this. Tests put a disk that fills up or loses power in its place. */
export interface Disk {
  /** Makes an empty file, and the directories above it. */
  create(path: string): Promise<DiskFile>;
  open(path: string): Promise<DiskFile>;
  rename(from: string, to: string): Promise<void>;
  /** Removes a file or a directory, which need not exist. */
  remove(path: string): Promise<void>;
  /** Makes the names in a directory safe from a power cut. */
  syncDirectory(path: string): Promise<void>;
  freeBytes(directory: string): Promise<number>;
}

/** On Windows a virus scanner may hold a file for a moment. */
const BUSY_CODES = ['EPERM', 'EBUSY', 'EACCES'];
const BUSY_RETRIES = 10;
/** Copying less than this to the page cache is quicker than waking another thread to do it. */
const SMALL_WRITE_BYTES = 64 * 1024;

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';

export const isOutOfSpace = (error: unknown): boolean => ['ENOSPC', 'EDQUOT'].includes(codeOf(error));

/** A full disk is no fault of Warren's, so it is logged in words and without a stack. */
export const factsOf = (err: unknown): object => (isOutOfSpace(err) ? { cause: 'the disk is full' } : { err });

/** Names a file or a lock after text that may be anything, such as a vhost's name or a path. */
export const safeName = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

/**
 * Opens a file again, for writes that end with their own sync. That spares a trip through the event loop, which is
 * slow when it is busy. Only on Linux is such a sync as full as that of `datasync`.
 */
async function writingThrough(path: string): Promise<FileHandle | undefined> {
  return process.platform === 'linux' ? open(path, constants.O_WRONLY | constants.O_DSYNC) : undefined;
}

/** It never opens in append mode, in which Windows cannot truncate. */
async function openFile(path: string, flags: 'w+' | 'r+'): Promise<DiskFile> {
  const handle = await open(path, flags, 0o600);
  const through = await writingThrough(path).catch(async (error: unknown) => {
    await handle.close();
    throw error;
  });
  let isSynced = false;
  return {
    async write(bytes, position) {
      const isSmall = bytes.length < SMALL_WRITE_BYTES;
      if (isSmall || !through) isSynced = false;
      for (let done = 0; done < bytes.length;) {
        const rest = [bytes, done, bytes.length - done, position + done] as const;
        done += isSmall ? writeSync(handle.fd, ...rest) : (await (through ?? handle).write(...rest)).bytesWritten;
      }
    },
    truncate(size) {
      isSynced = false;
      return handle.truncate(size);
    },
    async sync() {
      if (!isSynced) await handle.datasync();
      isSynced = true;
    },
    async close() {
      await Promise.all([handle.close(), through?.close()]);
    },
  };
}

export const realDisk: Disk = {
  async create(path) {
    const topmost = await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    for (let made = dirname(path); topmost && made.length >= topmost.length; made = dirname(made)) {
      await this.syncDirectory(dirname(made));
    }
    return openFile(path, 'w+');
  },

  open: (path) => openFile(path, 'r+'),

  async rename(from, to) {
    for (let attempt = 1; ; attempt++) {
      try {
        await rename(from, to);
        return;
      } catch (error) {
        if (attempt === BUSY_RETRIES || !BUSY_CODES.includes(codeOf(error))) throw error;
        await sleep(20 * attempt);
      }
    }
  },

  remove: (path) => rm(path, { recursive: true, force: true, maxRetries: BUSY_RETRIES }),

  async syncDirectory(path) {
    if (process.platform === 'win32') return;
    const handle = await open(path, 'r');
    await handle.sync().finally(() => handle.close());
  },

  async freeBytes(directory) {
    const { bavail, bsize } = await statfs(directory);
    return bavail * bsize;
  },
};

/** Writes and syncs what is to replace a file, beside it. Returns where. */
export async function writeDraft(disk: Disk, path: string, bytes: Buffer): Promise<string> {
  const draft = `${path}.tmp`;
  const file = await disk.create(draft);
  try {
    await file.write(bytes, 0);
    await file.sync();
  } catch (error) {
    await file.close();
    await disk.remove(draft);
    throw error;
  }
  await file.close();
  return draft;
}

/** Puts a whole file in place, or leaves the old one. */
export async function replaceFile(disk: Disk, path: string, bytes: Buffer): Promise<void> {
  await disk.rename(await writeDraft(disk, path, bytes), path);
  await disk.syncDirectory(dirname(path));
}

/** Resolves with undefined where the file or directory does not exist. */
export async function ifPresent<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export async function namesIn(directory: string): Promise<string[]> {
  return ((await ifPresent(readdir(directory))) ?? []).sort();
}
