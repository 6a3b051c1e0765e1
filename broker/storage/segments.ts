import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { LogRecord, Message } from '../core/index.ts';
import { namesIn } from './disk.ts';
import { Excerpts } from './excerpts.ts';
import { COPY_OVERHEAD_BYTES } from './log-format.ts';

const NAME_DIGITS = 16;

/** One file of a vhost's log. It holds the copies from its `firstId` up to the next segment's. */
export class Segment {
  readonly path: string;
  readonly excerpts: Excerpts;
  /** Recovery raises it past any copies that an interrupted compaction also put in the file before. */
  firstId: number;
  bytes = 0;
  liveCount = 0;
  /** What its live copies would take if none shared a message: never less than a compaction would leave of them. */
  liveBytes = 0;
  /** It was already worth compacting at the last look. One that is being consumed empties before the next. */
  sparse = false;
  /** It has been set aside and reported, and is to be rewritten. */
  damaged = false;

  constructor(directory: string, firstId: number) {
    this.path = join(directory, `${String(firstId).padStart(NAME_DIGITS, '0')}.log`);
    this.firstId = firstId;
    this.excerpts = new Excerpts(this.path);
  }

  /** The record of a message that ends at `end`. */
  recordOf({ packedSize }: Message, end: number): LogRecord {
    return { file: this.excerpts, start: end - packedSize - COPY_OVERHEAD_BYTES, end };
  }

  tally(packedSize: number, sign: 1 | -1): void {
    this.liveCount += sign;
    this.liveBytes += sign * (packedSize + COPY_OVERHEAD_BYTES);
  }
}

export async function listSegments(directory: string): Promise<Segment[]> {
  const names = (await namesIn(directory)).filter((name) => /^\d{16}\.log$/.test(name));
  return names.map((name) => new Segment(directory, Number.parseInt(name, 10)));
}

/** The segment that holds an id. */
export function segmentOf(segments: Segment[], id: number): Segment {
  let low = 0;
  let high = segments.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if ((segments[middle] as Segment).firstId <= id) low = middle;
    else high = middle - 1;
  }
  return segments[low] as Segment;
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
