import { closeSync, openSync, readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { Chunks } from './chunks.ts';
import { namesIn } from './disk.ts';
import type { RecordWriter } from './records.ts';

const NAME_DIGITS = 16;

const noRecords = (): RecordWriter[] => [];

/** One file of a vhost's log. It holds the copies from its `firstId` up to the next segment's. */
export class Segment {
  readonly path: string;
  /** Recovery raises it past any copies that an interrupted compaction also put in the file before. */
  firstId: number;
  bytes = 0;
  liveCount = 0;
  /** A compaction would leave this much of it. */
  liveBytes = 0;
  chunks = new Chunks();
  /** The end of the file is here, oldest first, while it is only in memory. */
  unsynced: () => RecordWriter[] = noRecords;
  /** It opens with a checkpoint, and that is on disk. */
  checkpointed = false;
  /** This many commits had begun when a copy last left it that may have been replaced by a new one. */
  replacedAt = -1;
  /** It was already worth compacting at the last look. One that is being consumed empties before the next. */
  sparse = false;
  /** Recovery has reported it, and it is to be rewritten once there is a `copy` of it. */
  damaged = false;
  copy: string | undefined;
  /** It was found damaged later, and is left as it is for the next recovery. */
  unreadable = false;
  #reviewedCount = 0;

  constructor(directory: string, firstId: number) {
    this.path = join(directory, `${String(firstId).padStart(NAME_DIGITS, '0')}.log`);
    this.firstId = firstId;
  }

  /** It is so when more than half is dead or, if nothing has left it since the last look, more than a fifth. */
  review(overheadBytes = 0): boolean {
    const idle = this.liveCount === this.#reviewedCount;
    this.#reviewedCount = this.liveCount;
    return this.bytes - overheadBytes > (idle ? 1.25 : 2) * this.liveBytes;
  }

  read(into: Buffer, start: number): void {
    const unsynced = this.unsynced();
    const inFile = Math.min(into.length, (unsynced[0]?.offset ?? Infinity) - start);
    if (inFile > 0) {
      // It is opened each time, since Windows cannot replace a file that is open.
      const descriptor = openSync(this.path, 'r');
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

  /** Takes new contents. While `rename` puts them in place the file may be either, so they are read from memory. */
  async replace(records: RecordWriter, chunks: Chunks, rename: () => Promise<void>): Promise<void> {
    const old = this.chunks;
    this.chunks = chunks;
    this.unsynced = () => [records];
    try {
      await rename();
    } catch (error) {
      this.chunks = old;
      throw error;
    } finally {
      this.unsynced = noRecords;
    }
    this.bytes = records.length;
    this.sparse = this.damaged = this.checkpointed = false;
  }

  /** Its file now holds the live copies of the next one too. */
  absorb(next: Segment): void {
    this.liveCount += next.liveCount;
    this.liveBytes += next.liveBytes;
    this.replacedAt = Math.max(this.replacedAt, next.replacedAt);
  }
}

export async function listSegments(directory: string): Promise<Segment[]> {
  const names = (await namesIn(directory)).filter((name) => /^\d{16}\.log$/.test(name));
  return names.map((name) => new Segment(directory, Number.parseInt(name, 10)));
}

/** Gives each segment with its bytes, which are good until the next. That one is read meanwhile, on another thread. */
export async function* loadEach(segments: Segment[]): AsyncGenerator<[Segment, Buffer]> {
  let [loader, other] = [new SegmentLoader(), new SegmentLoader()];
  let loading: Promise<Buffer> | undefined;
  for (const [place, segment] of segments.entries()) {
    const bytes = await (loading ?? loader.load(segment));
    [loader, other] = [other, loader];
    const next = segments[place + 1];
    loading = next && loader.load(next);
    // A failure is thrown when that segment's turn comes.
    loading?.catch(() => undefined);
    yield [segment, bytes];
  }
}

/** Reads whole segments into one buffer, so that going through gigabytes takes the memory of one file. */
export class SegmentLoader {
  #buffer = Buffer.alloc(0);

  /** What it returns is good until the next call. */
  async load({ path }: Segment): Promise<Buffer> {
    const handle = await open(path, 'r');
    try {
      const { size } = await handle.stat();
      if (size > this.#buffer.length) this.#buffer = Buffer.allocUnsafeSlow(size + (size >>> 4));
      let filled = 0;
      for (let read = -1; filled < size && read !== 0; filled += read) {
        read = (await handle.read(this.#buffer, filled, size - filled, filled)).bytesRead;
      }
      return this.#buffer.subarray(0, filled);
    } finally {
      await handle.close();
    }
  }
}
