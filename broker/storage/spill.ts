import { randomUUID } from 'node:crypto';
import { close, mkdirSync, openSync, readSync, writeSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Log, Spilled, SpillStore } from '../core/index.ts';
import { namesIn } from './disk.ts';

/** A file goes when its last block does. Smaller files would give disk space back sooner, but each is kept open. */
const FILE_BYTES = 32 * 2 ** 20;
const SMALLEST_SLOT_BYTES = 2048;

const closeFile = promisify(close);

/** A file of slots of one size. A slot is used again, so the files never take more room than their blocks once did. */
interface SlotFile {
  path: string;
  descriptor: number;
  slotBytes: number;
  slots: number;
  /** The offsets of the empty slots. */
  free: number[];
}

function checkWhole(done: number, { length }: Buffer): void {
  if (done !== length) throw new Error(`only ${done} of ${length} bytes of a scratch file could be moved`);
}

class Slot implements Spilled {
  readonly file: SlotFile;
  readonly offset: number;
  readonly #onRemove: (slot: Slot) => void;

  constructor(file: SlotFile, offset: number, onRemove: (slot: Slot) => void) {
    this.file = file;
    this.offset = offset;
    this.#onRemove = onRemove;
  }

  write(bytes: Buffer): void {
    checkWhole(writeSync(this.file.descriptor, bytes, 0, bytes.length, this.offset), bytes);
  }

  read(into: Buffer): void {
    checkWhole(readSync(this.file.descriptor, into, 0, into.length, this.offset), into);
  }

  remove(): void {
    this.#onRemove(this);
  }
}

/**
 * Blocks in scratch files. Nothing is synced, so reads and writes are copies to and from the page cache. They are
 * synchronous, which keeps promises off a message's path, and the thread pool free for the syncs that confirms wait for.
 */
export class Spill implements SpillStore {
  readonly #root: string;
  readonly #run = randomUUID();
  readonly #log: Log;
  readonly #files = new Set<SlotFile>();
  readonly #filesWithRoom = new Set<SlotFile>();
  #lastFileNumber = 0;
  #failing = false;
  /** Removals go one at a time, so that a purge does not fill the thread pool that syncs need. */
  #removals: Promise<void> = Promise.resolve();

  constructor(dataDir: string, log: Log) {
    this.#root = join(dataDir, 'spill');
    this.#log = log;
    this.#removeInTurn(async () => {
      for (const run of await namesIn(this.#root))
        if (run !== this.#run) await rm(join(this.#root, run), { recursive: true });
    });
  }

  write(bytes: Buffer): Spilled | undefined {
    let slot: Slot | undefined;
    try {
      slot = this.#takeSlot(bytes.length);
      slot.write(bytes);
      this.#failing = false;
      return slot;
    } catch (error) {
      if (!this.#failing)
        this.#log.warn({ err: error }, 'Waiting messages cannot be moved to disk, and stay in memory');
      this.#failing = true;
      slot?.remove();
      return undefined;
    }
  }

  async close(): Promise<void> {
    for (const file of this.#files) this.#removeFile(file);
    this.#removeInTurn(() => rm(this.#root, { recursive: true, force: true }));
    await this.#removals;
  }

  #takeSlot(size: number): Slot {
    const slotBytes = Math.max(SMALLEST_SLOT_BYTES, 2 ** Math.ceil(Math.log2(size)));
    const file = [...this.#filesWithRoom].find((other) => other.slotBytes === slotBytes) ?? this.#addFile(slotBytes);
    const offset = file.free.pop() as number;
    if (file.free.length === 0) this.#filesWithRoom.delete(file);
    return new Slot(file, offset, this.#free);
  }

  readonly #free = ({ file, offset }: Slot): void => {
    if (file.free.push(offset) === file.slots) this.#removeFile(file);
    else this.#filesWithRoom.add(file);
  };

  #addFile(slotBytes: number): SlotFile {
    mkdirSync(join(this.#root, this.#run), { recursive: true, mode: 0o700 });
    const path = join(this.#root, this.#run, String(++this.#lastFileNumber));
    const slots = Math.ceil(FILE_BYTES / slotBytes);
    const free = Array.from({ length: slots }, (_, place) => (slots - 1 - place) * slotBytes);
    const file = { path, descriptor: openSync(path, 'w+', 0o600), slotBytes, slots, free };
    this.#files.add(file);
    this.#filesWithRoom.add(file);
    return file;
  }

  #removeFile(file: SlotFile): void {
    this.#filesWithRoom.delete(file);
    if (!this.#files.delete(file)) return;
    this.#removeInTurn(async () => {
      await closeFile(file.descriptor);
      await rm(file.path, { force: true });
    });
  }

  #removeInTurn(removal: () => Promise<void>): void {
    this.#removals = this.#removals
      .then(removal)
      .catch((error: unknown) => this.#log.warn({ err: error }, 'A scratch file could not be removed'));
  }
}
