import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Log, Store } from '../core/index.ts';
import type { StoreContext } from './context.ts';
import { DefinitionJournal } from './definition-journal.ts';
import { type Disk, namesIn, realDisk, safeName } from './disk.ts';
import { checkFormat, writeFormatIfRoom } from './format.ts';
import { lockDirectory } from './lock.ts';
import { DELETED_SUFFIX, MessageLog } from './message-log.ts';
import { speedUpChecksums } from './records.ts';
import { Reserve } from './reserve.ts';
import { Spill } from './spill.ts';

export { isOutOfSpace } from './disk.ts';

export interface StoreOptions {
  disk?: Disk;
  segmentBytes?: number;
}

/** Locks a data directory and reads its definitions. Throws if it is in use or of a newer format. */
export async function openStore(dataDir: string, log: Log, options: StoreOptions = {}): Promise<Store> {
  const { disk = realDisk, segmentBytes = 16 * 2 ** 20 } = options;
  const reserve = new Reserve(dataDir, disk, log);
  const context: StoreContext = { dataDir, disk, log, segmentBytes, failing: new Set(), damage: [], reserve };
  const spill = new Spill(dataDir, log, () => reserve.spent && context.failing.size > 0);
  const logsDir = join(dataDir, 'messages');
  speedUpChecksums();
  const versioned = await checkFormat(dataDir);
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const unlock = await lockDirectory(dataDir);
  const definitions = new DefinitionJournal(context);
  try {
    await spill.clear();
    for (const name of await namesIn(logsDir))
      if (name.endsWith(DELETED_SUFFIX)) await disk.remove(join(logsDir, name));
    await reserve.open();
    await definitions.load(versioned || (await writeFormatIfRoom(context)));
  } catch (error) {
    await unlock();
    throw error;
  }

  return {
    definitions,
    spill,
    damage: context.damage,
    get failing() {
      return context.failing.size > 0;
    },
    openMessages: (vhost) => new MessageLog(context, definitions, vhost, join(logsDir, safeName(vhost))),
    freeBytes: async () => (await disk.freeBytes(dataDir)) + reserve.bytes,
    maintain() {
      spill.maintain();
      if (context.failing.size === 0) reserve.maintain();
    },
    async close() {
      try {
        await Promise.all([spill.clear(), reserve.close()]);
        await definitions.close();
      } finally {
        await unlock();
      }
    },
  };
}
