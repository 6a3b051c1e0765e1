import type { Entry, MessageStore, Restore, SpillStore } from '../core/index.ts';
import { Committer } from './committer.ts';
import type { StoreContext } from './context.ts';
import type { DefinitionJournal } from './definition-journal.ts';
import { CopyWriter, LogState, writeCheckpoint, writeRemoved, writeReturned, writeStopped } from './log-format.ts';
import { type LogContents, recoverLog } from './log-recovery.ts';
import { LogWriter } from './log-writer.ts';
import { Reclaimer } from './reclaimer.ts';
import type { RecordWriter } from './records.ts';
import { Segment, segmentOf } from './segments.ts';

/** With this much unsynced a commit starts at once, and with `CONGESTED_BYTES` publishers wait for it. */
const HURRY_BYTES = 2 ** 20;
const CONGESTED_BYTES = 4 * 2 ** 20;

/** One vhost's append-only log. A vhost that never stores a message has no files. */
export class MessageLog implements MessageStore {
  readonly #context: StoreContext;
  readonly #definitions: DefinitionJournal;
  readonly #directory: string;
  readonly #writer: LogWriter;
  readonly #committer: Committer;
  readonly #copies = new CopyWriter();
  readonly #reclaimer: Reclaimer;
  readonly #contents: LogContents = { state: new LogState(), segments: [] };
  #checkpointBytes = 0;
  #rollAt = 0;
  /** A first id and a count, again and again. */
  #removedRuns: number[] = [];
  /** A new vhost's directory may hold what a crash left of a deleted one's. */
  #mustClear = true;
  #quiet = true;

  constructor(context: StoreContext, definitions: DefinitionJournal, spill: SpillStore, directory: string) {
    this.#context = context;
    this.#definitions = definitions;
    this.#directory = directory;
    this.#writer = new LogWriter(context.disk);
    this.#committer = new Committer(context, () => this.#commit());
    const settled = async (): Promise<boolean> => (await this.#committer.attempt()) && definitions.attempt();
    this.#reclaimer = new Reclaimer(context, spill, this.#contents, settled);
  }

  get congested(): boolean {
    return this.#writer.unsyncedBytes > CONGESTED_BYTES;
  }

  async recover(vhost: string, restore: Restore): Promise<this> {
    this.#mustClear = false;
    Object.assign(this.#contents, await recoverLog(this.#context, vhost, this.#directory, restore));
    if (this.#contents.segments.length === 0) return this;
    // Before anything is delivered, so that the mark of a clean stop is no longer the last record.
    this.#roll();
    await this.#committer.attempt();
    if (this.#contents.segments.some(({ damaged }) => damaged)) this.#reclaimer.reclaim();
    await this.#reclaimer.task;
    return this;
  }

  append(entry: Entry, ownerId: number, time: number): void {
    // The copies of one message stay in one file, however full, so that they share its bytes.
    const records = this.#copies.shares(entry.message) ? (this.#writer.records as RecordWriter) : this.#records();
    const id = (entry.storeId = this.#contents.state.nextId++);
    const segment = this.#contents.segments.at(-1) as Segment;
    this.#copies.write(records, id, ownerId, time, entry);
    this.#contents.state.live.add(id);
    segment.tally(entry.message.packedSize, 1);
    entry.record = segment.recordOf(entry.message, this.#copies.messageEnd);
    if (records.length > HURRY_BYTES) this.#committer.hurry();
  }

  noteReturn({ storeId, returns, failures }: Entry, withCounts: boolean): void {
    this.#contents.state.delivered.add(storeId);
    if (!withCounts) return;
    this.#contents.state.returns.set(storeId, [returns, failures]);
    writeReturned(this.#records(), [[storeId, [returns, failures]]]);
  }

  remove({ storeId, message }: Entry): void {
    if (storeId === 0 || !this.#contents.state.remove(storeId)) return;
    segmentOf(this.#contents.segments, storeId).tally(message.packedSize, -1);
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
    const active = this.#contents.segments.at(-1);
    if (!active || this.#reclaimer.task || this.#committer.failing) return;
    const mostlyDead = active.bytes > this.#context.segmentBytes / 64 + 2 * (active.liveBytes + this.#checkpointBytes);
    if (this.#quiet && mostlyDead) this.#roll();
    this.#quiet = true;
    this.#reclaimer.reclaim();
  }

  async close(how: 'clean' | 'crash' | 'delete'): Promise<void> {
    this.#reclaimer.stop();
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
    if (how === 'delete' && (await this.#definitions.attempt())) await this.#context.disk.remove(this.#directory);
  }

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

  #commit(): Promise<void> {
    this.#quiet = false;
    this.#flushRemoved();
    this.#copies.reset();
    return this.#writer.commit(async () => {
      if (this.#mustClear) await this.#context.disk.remove(this.#directory);
      this.#mustClear = false;
    });
  }
}
