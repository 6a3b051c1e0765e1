import { randomBytes } from 'node:crypto';
import { appendFile, stat, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Log } from '../core/index.ts';
import { type Disk, ifPresent, isOutOfSpace } from './disk.ts';

export const RESERVE_NAME = 'disk-reserve';

/** This is enough for definitions, certificates and the record of some acks. The file also grows by this step. */
const LEAST_BYTES = 256 * 1024;
/** This is enough to rewrite any file of a log, or to finish the write that met the full disk. */
const MOST_BYTES = 16 * 2 ** 20;
const SHARE_OF_LOGS = 1 / 16;

/** Disk space that is held in a file and let go when the disk is full, since giving space back takes a little first. */
export class Reserve {
  bytes = 0;
  /** It was needed, and there has not been room to take it again. */
  spent = false;
  readonly logBytes = new Map<object, number>();
  readonly #dataDir: string;
  readonly #path: string;
  readonly #disk: Disk;
  readonly #log: Log;
  readonly #oneAtATime = pLimit(1);

  constructor(dataDir: string, disk: Disk, log: Log) {
    this.#dataDir = dataDir;
    this.#path = join(dataDir, RESERVE_NAME);
    this.#disk = disk;
    this.#log = log;
  }

  /** A start has files to write, so on a full disk it lets go of what an earlier run held. */
  open(): Promise<void> {
    return this.#inTurn(async () => {
      this.bytes = (await ifPresent(stat(this.#path)))?.size ?? 0;
      if ((await this.#disk.freeBytes(this.#dataDir)) < LEAST_BYTES) await this.#empty();
    });
  }

  /** Lets go of it if this error is that of a full disk. */
  spendOn(error: unknown): Promise<void> {
    return this.#inTurn(() => (isOutOfSpace(error) ? this.#empty() : undefined));
  }

  /** Keeps it in proportion to the logs. */
  maintain(): void {
    let logBytes = 0;
    for (const bytes of this.logBytes.values()) logBytes += bytes;
    const steps = Math.ceil(Math.min(logBytes * SHARE_OF_LOGS, MOST_BYTES) / LEAST_BYTES);
    const wanted = Math.max(steps, 1) * LEAST_BYTES;
    const isBusy = this.#oneAtATime.activeCount + this.#oneAtATime.pendingCount > 0;
    if (!isBusy && (this.bytes < wanted || this.bytes > 2 * wanted)) void this.#inTurn(() => this.#resize(wanted));
  }

  close(): Promise<void> {
    return this.#inTurn(() => undefined);
  }

  async #resize(wanted: number): Promise<void> {
    if (wanted < this.bytes) return truncate(this.#path, (this.bytes = wanted));
    if ((await this.#disk.freeBytes(this.#dataDir)) < 4 * wanted) return;
    // The bytes are random, since a file system that compresses would set nothing aside for zeros.
    const step = randomBytes(LEAST_BYTES);
    for (; this.bytes < wanted; this.bytes += step.length) await appendFile(this.#path, step, { mode: 0o600 });
    this.spent = false;
  }

  /** The empty file stays, and marks the directory as Warren's even if nothing else could be written. */
  async #empty(): Promise<void> {
    this.spent = true;
    await writeFile(this.#path, '', { mode: 0o600 });
    this.bytes = 0;
  }

  #inTurn(work: () => Promise<void> | undefined): Promise<void> {
    return this.#oneAtATime(work).catch((err: unknown) => {
      if (!this.spent) this.#log.warn({ err }, 'No disk space could be set aside for a full disk');
      this.spent = true;
    });
  }
}
