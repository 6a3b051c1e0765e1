import type { BufferPool, Entry, LogReader, MessageStore, Restore } from '../core/index.ts';
import { ChunkReader } from './chunk-reader.ts';
import { holderOf } from './chunks.ts';
import { Committer } from './committer.ts';
import type { StoreContext } from './context.ts';
import type { DefinitionJournal } from './definition-journal.ts';
import { ifPresent } from './disk.ts';
import { CopyWriter, LogState, writeCheckpoint, writeRemoved, writeReturned, writeStopped } from './log-format.ts';
import { type LogContents, recoverLog } from './log-recovery.ts';
import { LogWriter } from './log-writer.ts';
import { Occupancy } from './occupancy.ts';
import { Reclaimer } from './reclaimer.ts';
import type { RecordWriter } from './records.ts';
import { Segment } from './segments.ts';

/** With this much unsynced a commit starts at once, and with `CONGESTED_BYTES` publishers wait for it. */
const HURRY_BYTES = 2 ** 20;
const CONGESTED_BYTES = 4 * 2 ** 20;
/** A file that is still being written is sealed, to be reclaimed, when it has been sparse at this many looks. */
const SPARSE_LOOKS = 3;
/** One live copy adds at most this to a checkpoint: a chunk of the set of ids, and its returns. */
const MOST_CHECKPOINT_BYTES_PER_COPY = 282;

/** A deleted vhost's directory is renamed first, so that the next start can finish a removal that a crash cut short. */
export const DELETED_SUFFIX = '.deleted';

/** One vhost's append-only log. A vhost that never stores a message has no files. */
export class MessageLog implements MessageStore {
  readonly #context: StoreContext;
  readonly #definitions: DefinitionJournal;
  readonly #vhost: string;
  readonly #directory: string;
  readonly #writer: LogWriter;
  readonly #committer: Committer;
  readonly #copies = new CopyWriter();
  readonly #reclaimer: Reclaimer;
  readonly #contents: LogContents = { state: new LogState(), occupancy: new Occupancy(), ahead: false, segments: [] };
  #checkpointBytes = 0;
  #rollAt = 0;
  /** It holds pairs of a first id and a count. */
  #removedRuns: number[] = [];
  /** A new vhost's directory may hold what a crash left of a deleted one's. */
  #mustClear = true;
  #quiet = true;
  #sparseLooks = 0;
  /** A copy has been appended in the current event, so one that is removed now may be what it replaces. */
  #appending = false;
  /** These count the commits that have begun, and those that are on disk with the definitions that they need. */
  #commits = 0;
  #safeCommits = 0;

  constructor(context: StoreContext, definitions: DefinitionJournal, vhost: string, directory: string) {
    this.#vhost = vhost;
    this.#context = context;
    this.#definitions = definitions;
    this.#directory = directory;
    this.#writer = new LogWriter(context.disk);
    this.#committer = new Committer(context, () => this.#commit());
    this.#reclaimer = new Reclaimer(context, directory, this.#contents, {
      settled: async () => (await this.#committer.attempt()) && definitions.attempt(),
      awaitsReplacement: ({ replacedAt }) => replacedAt >= this.#safeCommits,
      abandon: (segments) => this.#writer.abandon(segments),
    });
  }

  get congested(): boolean {
    return this.#writer.unsyncedBytes > CONGESTED_BYTES;
  }

  async recover(restore: Restore): Promise<void> {
    this.#mustClear = false;
    await recoverLog(this.#context, this.#vhost, this.#directory, this.#contents, restore);
    if (this.#contents.segments.length === 0) return;
    // This precedes any delivery, so that the mark of a clean stop is no longer the last record.
    this.#roll();
    await this.#committer.attempt();
    if (this.#contents.segments.some(({ damaged }) => damaged)) await this.#reclaimer.reclaim();
  }

  chunkOf(storeId: number): number {
    return holderOf(this.#contents.segments, storeId).chunks.of(storeId).firstId;
  }

  reader(pool: BufferPool): LogReader {
    return new ChunkReader(this.#contents, pool);
  }

  append(entry: Entry, ownerId: number, time: number): void {
    // The copies of one message stay in one file, however full, so that they share its bytes.
    const records = this.#copies.shares(entry.message) ? (this.#writer.records as RecordWriter) : this.#records();
    const { state, segments, occupancy } = this.#contents;
    const id = (entry.storeId = state.nextId++);
    this.#copies.write(records, id, ownerId, time, entry);
    occupancy.add(state, segments.at(-1) as Segment, entry, this.#copies.messageEnd);
    if (records.length > HURRY_BYTES) this.#committer.hurry();
    if (!this.#appending) process.nextTick(this.#endAppending);
    this.#appending = true;
  }

  noteReturn({ storeId, returns, failures }: Entry, withCounts: boolean): void {
    this.#contents.state.delivered.add(storeId);
    if (!withCounts) return;
    this.#contents.state.returns.set(storeId, [returns, failures]);
    writeReturned(this.#records(), [[storeId, [returns, failures]]]);
  }

  remove(entry: Entry): void {
    const { storeId } = entry;
    const { state, segments, occupancy } = this.#contents;
    if (storeId === 0 || segments.length === 0) return;
    const segment = holderOf(segments, storeId);
    if (!occupancy.remove(state, segment, entry)) return;
    if (this.#appending) segment.replacedAt = this.#commits;
    const runs = this.#removedRuns;
    const last = runs.length - 1;
    if (last > 0 && (runs[last - 1] as number) + (runs[last] as number) === storeId) (runs[last] as number)++;
    else runs.push(storeId, 1);
    this.#committer.changed();
  }

  synced(callback: () => void): void {
    this.#committer.synced(() => this.#definitions.synced(callback));
  }

  async maintain(): Promise<void> {
    if (this.#quiet) this.#writer.shrink();
    const { segments, state } = this.#contents;
    const { reserve, segmentBytes } = this.#context;
    const active = segments.at(-1);
    if (!active || this.#reclaimer.task) {
      await this.#reclaimer.task;
      return;
    }
    const logBytes = segments.reduce((sum, { bytes }) => sum + bytes, 0);
    reserve.logBytes.set(this, logBytes);
    // A new file would need its own checkpoint, but not for the copies that have gone since this one's.
    const checkpointBytes = Math.min(this.#checkpointBytes, (state.live.size + 1) * MOST_CHECKPOINT_BYTES_PER_COPY);
    this.#sparseLooks = active.review(segmentBytes / 64 + 2 * checkpointBytes) ? this.#sparseLooks + 1 : 0;
    if (this.#sparseLooks >= (this.#quiet ? 1 : SPARSE_LOOKS)) this.#roll();
    this.#quiet = true;
    await this.#reclaimer.reclaim();
  }

  async close(how: 'clean' | 'crash' | 'delete'): Promise<void> {
    this.#reclaimer.stop();
    this.#context.reserve.logBytes.delete(this);
    if (how === 'clean' && this.#contents.segments.length > 0) {
      this.#flushRemoved();
      writeStopped(this.#records(), this.#contents.state);
    }
    try {
      await this.#committer.stop(how === 'clean');
    } finally {
      await this.#reclaimer.task;
      await this.#writer.close();
    }
    this.#committer.dismiss();
    if (how !== 'delete') return;
    // A full disk may need the room for the very record of the deletion. A crash before that leaves the vhost empty.
    await this.#definitions.attempt();
    const { disk } = this.#context;
    const doomed = this.#directory + DELETED_SUFFIX;
    await disk.remove(doomed);
    await ifPresent(disk.rename(this.#directory, doomed));
    await disk.remove(doomed);
  }

  readonly #endAppending = (): void => {
    this.#appending = false;
  };

  #records(): RecordWriter {
    const { records } = this.#writer;
    this.#committer.changed();
    if (records && records.endOffset < this.#rollAt) return records;
    const next = this.#roll();
    // A flood fills dozens of files between two calls of `maintain`.
    this.#reclaimer.sweep();
    return next;
  }

  #roll(): RecordWriter {
    this.#flushRemoved();
    // An id is skipped, so that a segment with no message still has a name of its own.
    const segment = new Segment(this.#directory, ++this.#contents.state.nextId);
    this.#contents.segments.push(segment);
    this.#copies.reset();
    this.#sparseLooks = 0;
    const records = this.#writer.start(segment);
    writeCheckpoint(records, this.#contents.state);
    this.#checkpointBytes = records.length;
    this.#rollAt = this.#context.segmentBytes + 2 * records.length;
    this.#committer.changed();
    return records;
  }

  #flushRemoved(): void {
    if (this.#removedRuns.length === 0) return;
    writeRemoved(this.#writer.records as RecordWriter, this.#removedRuns);
    this.#removedRuns = [];
  }

  async #commit(): Promise<void> {
    const commits = ++this.#commits;
    this.#quiet = false;
    this.#flushRemoved();
    this.#copies.reset();
    await this.#writer.commit(async () => {
      await this.#definitions.stateFormat();
      if (this.#mustClear) await this.#context.disk.remove(this.#directory);
      this.#mustClear = false;
      // Otherwise a crash could empty a queue whose deletion it undoes, or leave a dead letter to one that it forgets.
      await this.#definitions.attempt();
    });
    this.#definitions.synced(() => (this.#safeCommits = commits));
  }
}
