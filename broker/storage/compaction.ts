import { setImmediate as nextTurn } from 'node:timers/promises';
import { Chunks } from './chunks.ts';
import { COPY_OVERHEAD_BYTES, CopyReader, CopyWriter, type LogState } from './log-format.ts';
import { RecordReader, RecordWriter } from './records.ts';
import { type Segment, SegmentLoader } from './segments.ts';

const RECORDS_PER_TURN = 5000;
/** Neighbours are merged only while the work stays short. */
const MAX_MERGED_FILES = 8;

const isDue = ({ sparse, damaged, unreadable }: Segment): boolean => (sparse || damaged) && !unreadable;

/**
 * The neighbours to rewrite as one file each: those that are sparse, with any small ones beside them, so that one old
 * message in each file does not leave thousands of files. When `shortOfRoom`, those that need the least go first.
 */
export function chooseRuns(sealed: Segment[], segmentBytes: number, shortOfRoom: boolean): Segment[][] {
  if (shortOfRoom) {
    const due = sealed.filter(isDue).sort((a, b) => a.liveBytes - b.liveBytes);
    return due.map((segment) => [segment]);
  }
  const runs: Segment[][] = [];
  let run: Segment[] = [];
  let liveBytes = 0;
  for (const segment of sealed) {
    const joins = isDue(segment) || (segment.bytes < segmentBytes / 16 && !segment.unreadable);
    if (!joins || run.length === MAX_MERGED_FILES || liveBytes + segment.liveBytes > segmentBytes) {
      runs.push(run);
      [run, liveBytes] = [[], 0];
    }
    if (!joins) continue;
    run.push(segment);
    liveBytes += segment.liveBytes;
  }
  return [...runs, run].filter((each) => each.length > 1 || each.some(isDue));
}

interface Gathered {
  records: RecordWriter;
  chunks: Chunks;
  /** These were found damaged only now. */
  damaged: Segment[];
}

/** Joins the live copies of some neighbouring segments into the contents of one. */
export async function gatherLive(run: Segment[], state: LogState): Promise<Gathered> {
  const chunks = new Chunks();
  const loader = new SegmentLoader();
  const liveBytes = run.reduce((sum, segment) => sum + segment.liveBytes, 0);
  const writer = new RecordWriter(0, liveBytes);
  const copies = new CopyWriter();
  const damaged: Segment[] = [];
  let lastId = 0;
  for (const segment of run) {
    const bytes = await loader.load(segment);
    const records = new RecordReader(bytes);
    const reader = new CopyReader();
    for (let payload = records.next(), count = 1; payload; payload = records.next(), count++) {
      const copy = reader.read(payload);
      if (copy && copy.entry.storeId > lastId && state.live.has(copy.entry.storeId)) {
        lastId = copy.entry.storeId;
        copies.write(writer, lastId, copy.ownerId, copy.entry.time, copy.entry);
        chunks.add(lastId, copies.messageEnd - copy.entry.message.packedSize - COPY_OVERHEAD_BYTES, copies.messageEnd);
      }
      if (count % RECORDS_PER_TURN === 0) await nextTurn();
    }
    if (!segment.damaged && (records.damagedBytes > 0 || records.soundEnd < bytes.length)) damaged.push(segment);
  }
  return { records: writer, chunks, damaged };
}
