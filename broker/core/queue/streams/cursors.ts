import type { BufferPool } from '../../message/buffer-pool.ts';
import type { Consumer } from '../consumer.ts';
import type { Entry } from '../entry.ts';
import type { Cursor, PageList } from '../paging/page-list.ts';
import { firstOffsetOf, isBefore, type Reading, type Start } from './reading.ts';
import { isPlainBatch, unpack } from './unpack.ts';

/** Release 0.1.0 gave one time to any number of messages, and those are read as several chunks. */
const MOST_CHUNK_ENTRIES = 10_000;

export function seek(pages: PageList, start: Start): Cursor | undefined {
  const cursor = pages.cursor((page) => isBefore(start, page.lastSequence, page.lastTime));
  cursor?.skipWhile((entry) => isBefore(start, entry.sequence, entry.time));
  return cursor;
}

/** A reader that retention has overtaken goes on from the oldest message left. */
function cursorOf(pages: PageList, reading: Reading): Cursor | undefined {
  if (reading.cursor && pages.holds(reading.cursor)) return reading.cursor;
  reading.cursor?.release();
  return (reading.cursor = seek(pages, reading));
}

function advance(consumer: Consumer, reading: Reading, first: Entry, last: Entry): void {
  const missed = reading.nextOffset === undefined ? 0 : firstOffsetOf(first) - reading.nextOffset;
  if (missed > 0 && consumer.counts.delivered > 0) consumer.queue.vhost.observer.overtaken?.(consumer, missed);
  reading.nextOffset = last.sequence + 1;
}

/** Takes a batch apart, unless it is compressed. */
export function nextMessage(pages: PageList, consumer: Consumer, reading: Reading): Entry | undefined {
  const unpacked = reading.unpacking?.next().value;
  if (unpacked) return unpacked;
  const entry = cursorOf(pages, reading)?.read();
  if (entry) advance(consumer, reading, entry, entry);
  const opens = entry && isPlainBatch(entry) && !isBefore(reading, entry.sequence, entry.time);
  reading.unpacking = opens ? unpack(consumer.queue.vhost.broker.pager.pool, entry, reading.fromOffset) : undefined;
  return reading.unpacking?.next().value ?? entry;
}

/** Returns nothing at the end, and at the chunk of `openTime`, which may still grow. */
export function nextChunk(
  pages: PageList,
  consumer: Consumer,
  reading: Reading,
  openTime: number,
): Entry[] | undefined {
  const cursor = cursorOf(pages, reading);
  const time = cursor?.nextTime();
  if (!cursor || time === undefined || time === openTime) return undefined;
  const entries: Entry[] = [];
  do entries.push(cursor.read() as Entry);
  while (entries.length < MOST_CHUNK_ENTRIES && cursor.nextTime() === time);
  advance(consumer, reading, entries[0] as Entry, entries.at(-1) as Entry);
  return entries;
}

export function* browseFrom(pages: PageList, pool: BufferPool, fromOffset: number): Generator<Entry> {
  const cursor = seek(pages, { fromOffset, fromTime: 0 });
  try {
    for (let entry = cursor?.read(); entry; entry = cursor?.read())
      yield* isPlainBatch(entry) ? unpack(pool, entry, fromOffset) : [entry];
  } finally {
    cursor?.release();
  }
}
