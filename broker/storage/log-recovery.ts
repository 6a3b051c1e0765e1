import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Restore } from '../core/index.ts';
import { reportDamage, setAsideIfRoom, type StoreContext } from './context.ts';
import { namesIn } from './disk.ts';
import { LiveSet } from './live-set.ts';
import type { Occupancy } from './occupancy.ts';
import { CopyReader, isCheckpoint, LogState, replay } from './log-format.ts';
import { RecordReader } from './records.ts';
import { listSegments, loadEach, type Segment, SegmentLoader } from './segments.ts';

/** Another vhost may be serving while this one restarts. */
const RECORDS_PER_TURN = 5000;

/** While this empty file is in a log's directory, files may have been reclaimed ahead of the removals that allow it. */
export const AHEAD_NAME = 'reclaimed-ahead';

export interface LogContents {
  state: LogState;
  readonly occupancy: Occupancy;
  /** It is true while the file `AHEAD_NAME` is there. */
  ahead: boolean;
  /** The oldest comes first, and the last is the one being written. */
  segments: Segment[];
}

/** Replays from the newest checkpoint that can be read, to learn which copies are live. */
async function replayState(segments: Segment[], loader: SegmentLoader): Promise<LogState> {
  let from = segments.length - 1;
  for (; from > 0; from--) {
    const first = new RecordReader(await loader.load(segments[from] as Segment)).next();
    if (first && isCheckpoint(first)) break;
  }
  if (from >= 0) (segments[from] as Segment).checkpointed = true;
  const state = new LogState();
  let stoppedCleanly = false;
  for (const segment of segments.slice(Math.max(from, 0))) {
    const bytes = await loader.load(segment);
    const records = new RecordReader(bytes);
    for (let payload = records.next(); payload; payload = records.next())
      stoppedCleanly = replay(payload, records, state);
    if (records.soundEnd < bytes.length || bytes.length === 0) stoppedCleanly = false;
  }
  state.nextId = Math.max(state.nextId, segments.at(-1)?.firstId ?? 0);
  if (!stoppedCleanly) state.suspectBelow = state.nextId;
  return state;
}

async function cutTail({ disk }: StoreContext, segment: Segment, size: number): Promise<void> {
  const file = await disk.open(segment.path);
  try {
    await file.truncate(size);
    await file.sync();
  } finally {
    await file.close();
  }
  segment.bytes = size;
}

/** Reads a vhost's log and hands over each live copy, in order. It cuts a torn tail, and reports any other damage. */
export async function recoverLog(
  context: StoreContext,
  vhost: string,
  directory: string,
  log: LogContents,
  restore: Restore,
): Promise<void> {
  const names = await namesIn(directory);
  log.ahead = names.includes(AHEAD_NAME);
  for (const name of names) if (name.endsWith('.tmp')) await context.disk.remove(join(directory, name));
  const segments = await listSegments(directory);
  const state = (log.state = await replayState(segments, new SegmentLoader()));
  const missing = state.live;
  state.live = new LiveSet();
  const damaged: { file: string | undefined; unreadableBytes: number }[] = [];
  let lastId = 0;

  for await (const [segment, bytes] of loadEach(segments)) {
    const records = new RecordReader(bytes);
    const copies = new CopyReader();
    segment.bytes = bytes.length;
    segment.firstId = Math.max(segment.firstId, lastId + 1);
    log.segments.push(segment);
    let damageEnd = 0;
    for (let payload = records.next(), count = 1; payload; payload = records.next(), count++) {
      if (count % RECORDS_PER_TURN === 0) await nextTurn();
      const copy = copies.read(payload);
      // Ids rise through a log, and a copy is found by its id.
      if (!copy || copy.entry.storeId <= lastId || !missing.delete(copy.entry.storeId)) continue;
      const { entry } = copy;
      const returns = state.returns.size > 0 ? state.returns.get(entry.storeId) : undefined;
      if (returns) [entry.returns, entry.failures] = returns;
      entry.redelivered = entry.storeId < state.suspectBelow || state.delivered.has(entry.storeId);
      if (damageEnd !== records.damageEnd) segment.chunks.close();
      damageEnd = records.damageEnd;
      lastId = entry.storeId;
      log.occupancy.add(state, segment, entry, copy.messageEnd);
      if (!restore(copy.ownerId, entry)) log.occupancy.remove(state, segment, entry);
    }
    const tailBytes = bytes.length - records.soundEnd;
    segment.damaged = records.damagedBytes > 0 || (tailBytes > 0 && segment !== segments.at(-1));
    if (segment.damaged) {
      segment.copy = await setAsideIfRoom(context, segment.path);
      damaged.push({ file: segment.copy, unreadableBytes: records.damagedBytes + tailBytes });
    } else if (tailBytes > 0) await cutTail(context, segment, records.soundEnd);
  }

  const lost = log.ahead ? 0 : missing.size;
  if (damaged.length === 0 && lost > 0) damaged.push({ file: undefined, unreadableBytes: 0 });
  damaged.forEach((damage, place) => reportDamage(context, { vhost, ...damage, lostMessages: place === 0 ? lost : 0 }));
  for (const id of state.returns.keys()) if (!state.live.has(id)) state.returns.delete(id);
}
