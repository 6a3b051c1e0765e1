import { createHash } from 'node:crypto';
import { mkdir, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import type { Log, Store } from '../core/index.ts';
import type { StoreContext } from './context.ts';
import { DefinitionJournal } from './definition-journal.ts';
import { type Disk, realDisk } from './disk.ts';
import { checkFormat, writeFormat } from './format.ts';
import { lockDirectory } from './lock.ts';
import { MessageLog } from './message-log.ts';
import { speedUpChecksums } from './records.ts';
import { Spill } from './spill.ts';

export interface StoreOptions {
  disk?: Disk;
  segmentBytes?: number;
}

/** Locks a data directory and reads its definitions. Throws if it is in use or of a newer format. */
export async function openStore(dataDir: string, log: Log, options: StoreOptions = {}): Promise<Store> {
  const { disk = realDisk, segmentBytes = 16 * 2 ** 20 } = options;
  const context: StoreContext = { dataDir, disk, log, segmentBytes, failing: new Set(), damage: [] };
  speedUpChecksums();
  const versioned = await checkFormat(dataDir);
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const unlock = await lockDirectory(dataDir);
  let definitions: DefinitionJournal;
  try {
    if (!versioned) await writeFormat(disk, dataDir);
    definitions = await DefinitionJournal.open(context);
  } catch (error) {
    await unlock();
    throw error;
  }
  const spill = new Spill(dataDir, log);

  /** Named by a hash, since a vhost's name may be anything. */
  const logOf = (vhost: string): MessageLog => {
    const name = createHash('sha256').update(vhost).digest('hex').slice(0, 32);
    return new MessageLog(context, definitions, spill, join(dataDir, 'messages', name));
  };

  return {
    definitions,
    spill,
    damage: context.damage,
    get failing() {
      return context.failing.size > 0;
    },
    createMessages: logOf,
    recoverMessages: (vhost, restore) => logOf(vhost).recover(vhost, restore),
    async freeBytes() {
      const { bavail, bsize } = await statfs(dataDir);
      return bavail * bsize;
    },
    async close() {
      try {
        await spill.close();
        await definitions.close();
      } finally {
        await unlock();
      }
    },
  };
}
