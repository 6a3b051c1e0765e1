import { copyFile, mkdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Damage, Log } from '../core/index.ts';
import { type Disk, isOutOfSpace } from './disk.ts';
import type { Reserve } from './reserve.ts';

export interface StoreContext {
  dataDir: string;
  disk: Disk;
  log: Log;
  /** A log file is sealed once it is this large. */
  segmentBytes: number;
  /** A writer is here while its last attempt has failed. */
  failing: Set<object>;
  damage: Damage[];
  reserve: Reserve;
}

/** Keeps a copy of a damaged file, before recovery rewrites it with what was readable. */
export async function setAside({ dataDir }: StoreContext, path: string): Promise<string> {
  const directory = join(dataDir, 'damaged');
  const copy = join(directory, `${Date.now()}-${basename(path)}`);
  await mkdir(directory, { recursive: true, mode: 0o700 });
  try {
    await copyFile(path, copy);
  } catch (error) {
    await rm(copy, { force: true });
    throw error;
  }
  return copy;
}

/** A full disk does not stop a start. The copy is then made later, before the file is rewritten. */
export async function setAsideIfRoom(context: StoreContext, path: string): Promise<string | undefined> {
  try {
    return await setAside(context, path);
  } catch (error) {
    if (isOutOfSpace(error)) return undefined;
    throw error;
  }
}

export function reportDamage(context: StoreContext, damage: Omit<Damage, 'at'>): void {
  const { vhost, file, unreadableBytes, lostMessages } = damage;
  context.damage.push({ ...damage, at: Date.now() });
  const lost =
    vhost === undefined
      ? 'The stored definitions are damaged: some queues, exchanges, bindings, users or policies may be missing'
      : `The stored messages are damaged: ${lostMessages} known to be lost`;
  const kept = file ? ` ${unreadableBytes} bytes could not be read, and the file is kept as ${file}.` : '';
  context.log.error({ vhost, file }, `${lost}. Everything readable was recovered.${kept}`);
}
