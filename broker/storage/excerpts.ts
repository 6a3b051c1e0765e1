import { closeSync, openSync, readSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Excerpt, LogFile, LogRecord, Spilled, SpillStore } from '../core/index.ts';
import { RecordReader, type RecordWriter } from './records.ts';

/** The records of a segment that queues read back, because their messages do not fit in memory. */
export class Excerpts implements LogFile {
  /** The end of the file while it is only in memory, oldest first. */
  unsynced: () => RecordWriter[] = () => [];
  readonly #path: string;
  /** Those that are still read from the file. */
  readonly #inFile = new Set<Excerpt>();
  readonly #moved = new WeakMap<Excerpt, Spilled>();

  constructor(path: string) {
    this.#path = path;
  }

  get unused(): boolean {
    return this.#inFile.size === 0;
  }

  excerpt({ start, end }: LogRecord): Excerpt {
    const excerpt: Excerpt = {
      start,
      end,
      read: (into) => {
        const moved = this.#moved.get(excerpt);
        if (moved) moved.read(into);
        else this.#read(into, start);
        this.#check(into, start);
      },
      remove: () => {
        if (!this.#inFile.delete(excerpt)) this.#moved.get(excerpt)?.remove();
      },
    };
    this.#inFile.add(excerpt);
    return excerpt;
  }

  /** Makes them independent of the file, which is about to be rewritten or deleted. Returns false if the disk refused. */
  async moveTo(spill: SpillStore): Promise<boolean> {
    for (const excerpt of this.#inFile) {
      const bytes = Buffer.allocUnsafeSlow(excerpt.end - excerpt.start);
      this.#read(bytes, excerpt.start);
      const moved = spill.write(bytes);
      if (!moved) return false;
      this.#moved.set(excerpt, moved);
      this.#inFile.delete(excerpt);
      await nextTurn();
    }
    return true;
  }

  #read(into: Buffer, start: number): void {
    const unsynced = this.unsynced();
    const inFile = Math.min(into.length, (unsynced[0]?.offset ?? Infinity) - start);
    if (inFile > 0) {
      // Opened each time, since Windows cannot replace a file that is open.
      const descriptor = openSync(this.#path, 'r');
      try {
        into.fill(0, readSync(descriptor, into, 0, inFile, start), inFile);
      } finally {
        closeSync(descriptor);
      }
    }
    for (const { bytes, offset, endOffset } of unsynced) {
      const [from, to] = [Math.max(start, offset), Math.min(start + into.length, endOffset)];
      if (from < to) bytes.copy(into, from - start, from - offset, to - offset);
    }
  }

  #check(bytes: Buffer, start: number): void {
    const records = new RecordReader(bytes, start);
    while (records.next());
    if (records.damagedBytes > 0 || records.soundEnd < bytes.length)
      throw new Error(`${this.#path} is damaged. Restart Warren to recover the messages that can still be read`);
  }
}
