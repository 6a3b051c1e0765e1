import { dirname } from 'node:path';
import type { Disk, DiskFile } from './disk.ts';
import { RecordWriter } from './records.ts';
import type { Segment } from './segments.ts';

interface Batch {
  segment: Segment;
  records: RecordWriter;
}

/** The unsynced end of a log. A batch is kept until it has been synced, so a failed attempt can be made again. */
export class LogWriter {
  /** New records go here, once there is a segment. */
  records: RecordWriter | undefined;
  readonly #disk: Disk;
  #segment: Segment | undefined;
  #closedBatches: Batch[] = [];
  #closedBytes = 0;
  /** Synced batches leave their buffers here, since growing new ones would make megabytes of garbage for each file. */
  #spares: RecordWriter[] = [];
  #writing = false;
  #open: { segment: Segment; file: DiskFile } | undefined;

  constructor(disk: Disk) {
    this.#disk = disk;
  }

  get unsyncedBytes(): number {
    return this.#closedBytes + (this.records?.length ?? 0);
  }

  /** Records go to this segment from now on. */
  start(segment: Segment): RecordWriter {
    const records = this.#closeBatch(0);
    this.#segment = segment;
    segment.unsynced = () => this.#unsyncedOf(segment);
    return records;
  }

  /** Writes and syncs the records there are now. Each file is whole on disk before the next one is made. */
  async commit(before: () => Promise<void>): Promise<void> {
    if (this.records) this.#closeBatch(this.records.endOffset);
    const batches = [...this.#closedBatches];
    this.#writing = true;
    try {
      await before();
      for (const batch of batches) await this.#write(batch);
    } finally {
      this.#writing = false;
    }
  }

  /** Drops what is still to be written of sealed segments that are being deleted. Returns false during a commit. */
  abandon(segments: Segment[]): boolean {
    if (this.#writing) return false;
    this.#closedBatches = this.#closedBatches.filter(({ segment }) => !segments.includes(segment));
    this.#closedBytes = this.#closedBatches.reduce((sum, { records }) => sum + records.length, 0);
    return true;
  }

  /** Gives the buffers back, when the log has been quiet. */
  shrink(): void {
    if (this.unsyncedBytes > 0 || !this.records?.capacity) return;
    this.#spares = [];
    this.records = new RecordWriter(this.records.offset);
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    await open?.file.close();
  }

  async #write({ segment, records }: Batch): Promise<void> {
    const file = await this.#fileOf(segment);
    try {
      await file.write(records.view(), records.offset);
    } catch (error) {
      // Half a batch is of no use, and would keep the last of a full disk from the work that makes room.
      await file.truncate(records.offset);
      throw error;
    }
    await file.sync();
    if (records.offset === 0) await this.#disk.syncDirectory(dirname(segment.path));
    segment.checkpointed = true;
    this.#closedBatches.shift();
    this.#closedBytes -= records.length;
    this.#spares.push(records);
  }

  #unsyncedOf(segment: Segment): RecordWriter[] {
    const closed = this.#closedBatches.filter((batch) => batch.segment === segment).map(({ records }) => records);
    return segment === this.#segment ? [...closed, this.records as RecordWriter] : closed;
  }

  #closeBatch(nextOffset: number): RecordWriter {
    if (this.#segment && this.records?.length) {
      this.#segment.bytes = this.records.endOffset;
      this.#closedBatches.push({ segment: this.#segment, records: this.records });
      this.#closedBytes += this.records.length;
      this.records = this.#spares.pop();
    }
    const records = (this.records ??= new RecordWriter(0));
    records.length = 0;
    records.offset = nextOffset;
    return records;
  }

  async #fileOf(segment: Segment): Promise<DiskFile> {
    if (this.#open?.segment !== segment) {
      await this.close();
      this.#open = { segment, file: await this.#disk.create(segment.path) };
    }
    return this.#open.file;
  }
}
