import type { Entry, MessageStore, Restore, SpillStore } from '../core/index.ts';
import { Committer } from './committer.ts';
import { chooseRun, gatherLive } from './compaction.ts';
import { setAside, type StoreContext } from './context.ts';
import type { DefinitionJournal } from './definition-journal.ts';
import { replaceFile } from './disk.ts';
import { CopyWriter, LogState, writeCheckpoint, writeRemoved, writeReturned, writeStopped } from './log-format.ts';
import { recoverLog } from './log-recovery.ts';
import { LogWriter } from './log-writer.ts';
import type { RecordWriter } from './records.ts';
import { Segment, segmentOf } from './segments.ts';

/** With this much unsynced a commit starts at once, and with `CONGESTED_BYTES` publishers wait for it. */
const HURRY_BYTES = 2 ** 20;
const CONGESTED_BYTES = 4 * 2 ** 20;

/**
 * One vhost's append-only log. A vhost that never stores a message has no files.
 */
export class MessageLog implements MessageStore {
  readonly #context: StoreContext;
  readonly #definitions: DefinitionJournal;
  readonly #spill: SpillStore;
  readonly #directory: string;
  readonly #writer: LogWriter;
  readonly #committer: Committer;
  readonly #copies = new CopyWriter();
  #state = new LogState();
  /** Oldest first. The last is being written. */
  #segments: Segment[] = [];
  #checkpointBytes = 0;
  #rollAt = 0;
  /** A first id and a count, again and again. */
  #removedRuns: number[] = [];
  /** A new vhost's directory may hold what a crash left of a deleted one's. */
  #mustClear = true;
  #quiet = true;
  #maintenance: Promise<void> | undefined;
  #closed = false;

  constructor(context: StoreContext, definitions: DefinitionJournal, spill: SpillStore, directory: string) {
    this.#context = context;
    this.#definitions = definitions;
    this.#spill = spill;
    this.#directory = directory;
    this.#writer = new LogWriter(context.disk);
    this.#committer = new Committer(context, () => this.#commit());
  }

  get congested(): boolean {
    return this.#writer.unsyncedBytes > CONGESTED_BYTES;
  }

  async recover(vhost: string, restore: Restore): Promise<this> {
    this.#mustClear = false;
    ({ state: this.#state, segments: this.#segments } = await recoverLog(
      this.#context,
      vhost,
      this.#directory,
      restore,
    ));
    if (this.#segments.length === 0) return this;
    // Before anything is delivered, so that the mark of a clean stop is no longer the last record.
    this.#roll();
    await this.#committer.attempt();
    if (this.#segments.some(({ damaged }) => damaged)) await this.#reclaim();
    return this;
  }

  append(entry: Entry, ownerId: number, time: number): void {
    // The copies of one message stay in one file, however full, so that they share its bytes.
    const records = this.#copies.shares(entry.message) ? (this.#writer.records as RecordWriter) : this.#records();
    const id = (entry.storeId = this.#state.nextId++);
    const segment = this.#segments.at(-1) as Segment;
    this.#copies.write(records, id, ownerId, time, entry);
    this.#state.live.add(id);
    segment.tally(entry.message.packedSize, 1);
    entry.record = segment.recordOf(entry.message, this.#copies.messageEnd);
    if (records.length > HURRY_BYTES) this.#committer.hurry();
  }

  noteReturn({ storeId, returns, failures }: Entry, withCounts: boolean): void {
    this.#state.delivered.add(storeId);
    if (!withCounts) return;
    this.#state.returns.set(storeId, [returns, failures]);
    writeReturned(this.#records(), [[storeId, [returns, failures]]]);
  }

  remove({ storeId, message }: Entry): void {
    if (storeId === 0 || !this.#state.remove(storeId)) return;
    segmentOf(this.#segments, storeId).tally(message.packedSize, -1);
    const runs = this.#removedRuns;
    const last = runs.length - 1;
    if (last > 0 && (runs[last - 1] as number) + (runs[last] as number) === storeId) (runs[last] as number)++;
    else runs.push(storeId, 1);
    this.#committer.changed();
  }

  synced(callback: () => void): void {
    this.#committer.synced(() => this.#definitions.synced(callback));
  }

  maintain(): void {
    if (this.#quiet) this.#writer.shrink();
    const active = this.#segments.at(-1);
    if (!active || this.#maintenance || this.#committer.failing) return;
    const mostlyDead = active.bytes > this.#context.segmentBytes / 64 + 2 * (active.liveBytes + this.#checkpointBytes);
    if (this.#quiet && mostlyDead) this.#roll();
    this.#quiet = true;
    this.#maintenance = this.#reclaim().finally(() => (this.#maintenance = undefined));
  }

  async close(how: 'clean' | 'crash' | 'delete'): Promise<void> {
    this.#closed = true;
    if (how === 'clean' && this.#segments.length > 0) {
      this.#flushRemoved();
      writeStopped(this.#records(), this.#state);
    }
    try {
      await this.#committer.stop(how === 'clean');
    } finally {
      await this.#maintenance;
      await this.#writer.close();
    }
    this.#committer.dismiss();
    if (how === 'delete' && (await this.#definitions.attempt())) await this.#context.disk.remove(this.#directory);
  }

  #records(): RecordWriter {
    const { records } = this.#writer;
    this.#committer.changed();
    return records && records.endOffset < this.#rollAt ? records : this.#roll();
  }

  #roll(): RecordWriter {
    this.#flushRemoved();
    // An id is skipped, so that a segment with no message still has a name of its own.
    const segment = new Segment(this.#directory, ++this.#state.nextId);
    this.#segments.push(segment);
    this.#copies.reset();
    const records = this.#writer.start(segment);
    writeCheckpoint(records, this.#state);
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

  #commit(): Promise<void> {
    this.#quiet = false;
    this.#flushRemoved();
    this.#copies.reset();
    return this.#writer.commit(async () => {
      if (this.#mustClear) await this.#context.disk.remove(this.#directory);
      this.#mustClear = false;
    });
  }

  /** Deletes dead segments and compacts sparse ones. No file changes until the removals that justify it are on disk. */
  async #reclaim(): Promise<void> {
    try {
      const sealed = this.#segments.slice(0, -1);
      const dead = sealed.filter(({ liveCount }) => liveCount === 0);
      if (dead.length > 0 && !(await this.#settled())) return;
      // Those that nobody reads from go first, since that makes room on a full disk.
      await this.#drop(dead.filter(({ excerpts }) => excerpts.unused));
      if (!(await this.#vacate(dead))) return;
      await this.#drop(dead.filter((segment) => this.#segments.includes(segment)));
      const alive = sealed.filter((segment) => !dead.includes(segment));
      for (const segment of alive) segment.sparse ||= segment.damaged;
      for (let run = chooseRun(alive, this.#context.segmentBytes); run.length > 0 && !this.#closed;) {
        if (!(await this.#compact(run))) return;
        run = chooseRun(alive.slice(alive.indexOf(run.at(-1) as Segment) + 1), this.#context.segmentBytes);
      }
      for (const segment of alive) segment.sparse = 2 * segment.liveBytes < segment.bytes;
    } catch (error) {
      this.#context.log.warn({ err: error }, 'Disk space could not be reclaimed; it will be tried again');
    }
  }

  async #settled(): Promise<boolean> {
    return (await this.#committer.attempt()) && (await this.#definitions.attempt());
  }

  /** Returns whether no queue reads from them any more. */
  async #vacate(segments: Segment[]): Promise<boolean> {
    for (const { excerpts } of segments) if (!(await excerpts.moveTo(this.#spill))) return false;
    return true;
  }

  async #compact(run: Segment[]): Promise<boolean> {
    const [first, ...rest] = run as [Segment, ...Segment[]];
    if (!(await this.#settled())) return false;
    const { bytes, damaged } = await gatherLive(run, this.#state);
    if (!(await this.#settled()) || !(await this.#vacate(run))) return false;
    for (const { path } of damaged) {
      const file = await setAside(this.#context, path);
      this.#context.log.error({ file }, 'A log file is damaged. Some of its messages would not survive a restart');
    }
    await replaceFile(this.#context.disk, first.path, bytes);
    first.bytes = bytes.length;
    first.sparse = first.damaged = false;
    for (const segment of rest) {
      first.liveCount += segment.liveCount;
      first.liveBytes += segment.liveBytes;
    }
    await this.#drop(rest);
    return true;
  }

  async #drop(segments: Segment[]): Promise<void> {
    if (segments.length === 0) return;
    this.#segments = this.#segments.filter((segment) => !segments.includes(segment));
    for (const { path } of segments) await this.#context.disk.remove(path);
  }
}
