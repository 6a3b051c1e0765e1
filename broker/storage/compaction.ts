import { setImmediate as nextTurn } from 'node:timers/promises';
import { CopyReader, CopyWriter, type LogState } from './log-format.ts';
import { RecordReader, RecordWriter } from './records.ts';
import { type Segment, SegmentLoader } from './segments.ts';

const RECORDS_PER_TURN = 5000;
/** Neighbours are merged only while the work stays short. */
const MAX_MERGED_FILES = 8;

/**
 * The next neighbours to rewrite as one file: those that are mostly dead, with any small ones beside them, so that
 * one old message in each file does not leave thousands of files.
 */
export function chooseRun(sealed: Segment[], segmentBytes: number): Segment[] {
  const small = (segment: Segment): boolean => segment.bytes < segmentBytes / 16;
  let run: Segment[] = [];
  let liveBytes = 0;
  const worthIt = (): boolean => run.length > 1 || run.some(({ sparse }) => sparse);
  for (const segment of sealed) {
    const joins = segment.sparse || small(segment);
    if (!joins || run.length === MAX_MERGED_FILES || liveBytes + segment.liveBytes > segmentBytes) {
      if (worthIt()) return run;
      [run, liveBytes] = [[], 0];
    }
    if (!joins) continue;
    run.push(segment);
    liveBytes += segment.liveBytes;
  }
  return worthIt() ? run : [];
}

/** The live copies of some neighbouring segments, as the bytes of one, and those of them that are newly damaged. */
export async function gatherLive(run: Segment[], state: LogState): Promise<{ bytes: Buffer; damaged: Segment[] }> {
  const loader = new SegmentLoader();
  const writer = new RecordWriter(0);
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
      }
      if (count % RECORDS_PER_TURN === 0) await nextTurn();
    }
    if (!segment.damaged && (records.damagedBytes > 0 || records.soundEnd < bytes.length)) damaged.push(segment);
  }
  return { bytes: writer.view(), damaged };
}
