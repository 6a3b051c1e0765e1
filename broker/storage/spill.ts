import { randomUUID } from 'node:crypto';
import { close, mkdirSync, openSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import type { Log, Spilled, SpillStore } from '../core/index.ts';
import { factsOf } from './disk.ts';
import { Slots, type SlotFiles } from './slots.ts';

const SMALLEST_SLOT_BYTES = 2048;

const closeFile = promisify(close);

/**
 * Blocks in scratch files. Nothing is synced, so reads and writes are copies to and from the page cache. They are
 * synchronous, which keeps promises off a message's path, and the thread pool free for the syncs that confirms wait for.
 */
export class Spill implements SpillStore {
  readonly #root: string;
  readonly #log: Log;
  readonly #isDiskFull: () => boolean;
  readonly #slots = new Map<number, Slots>();
  #failing = false;
  /** Removals go one at a time, so that a purge does not fill the thread pool that syncs need. */
  readonly #inTurn = pLimit(1);

  /** While `isDiskFull`, it leaves what little room there is to the logs. */
  constructor(dataDir: string, log: Log, isDiskFull: () => boolean) {
    this.#root = join(dataDir, 'spill');
    this.#log = log;
    this.#isDiskFull = isDiskFull;
  }

  write(bytes: Buffer): Spilled | undefined {
    if (this.#isDiskFull()) return undefined;
    const slotBytes = Math.max(SMALLEST_SLOT_BYTES, 2 ** Math.ceil(Math.log2(bytes.length)));
    const slots = this.#slots.get(slotBytes) ?? new Slots(slotBytes, this.#files);
    this.#slots.set(slotBytes, slots);
    try {
      const slot = slots.write(bytes);
      this.#failing = false;
      return slot;
    } catch (error) {
      this.#report(error, 'Waiting messages cannot be moved to disk, and stay in memory until they can');
      return undefined;
    }
  }

  /** Gives back the room of removed blocks. Called about once a second. */
  maintain(): void {
    for (const slots of this.#slots.values())
      slots.maintain().catch((error: unknown) => this.#report(error, 'A scratch file could not be made smaller'));
  }

  /** Removes every scratch file, also those of an earlier run. */
  clear(): Promise<void> {
    for (const slots of this.#slots.values()) slots.clear();
    return this.#removeInTurn(() => rm(this.#root, { recursive: true, force: true }));
  }

  readonly #files: SlotFiles = {
    create: () => {
      mkdirSync(this.#root, { recursive: true, mode: 0o700 });
      const path = join(this.#root, randomUUID());
      return { path, descriptor: openSync(path, 'w+', 0o600) };
    },
    remove: ({ path, descriptor }) =>
      void this.#removeInTurn(async () => {
        await closeFile(descriptor);
        await rm(path, { force: true });
      }),
  };

  #report(error: unknown, text: string): void {
    if (!this.#failing) this.#log.warn(factsOf(error), text);
    this.#failing = true;
  }

  #removeInTurn(removal: () => Promise<void>): Promise<void> {
    return this.#inTurn(removal).catch((err: unknown) =>
      this.#log.warn({ err }, 'A scratch file could not be removed'),
    );
  }
}
