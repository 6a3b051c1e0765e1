import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Log, SpillStore } from '../core/index.ts';
import { namesIn } from './disk.ts';

/**
 * A file for each block. Nothing is synced, so reads and writes are copies to and from the page cache, and are done
 * synchronously to keep the path from publish to deliver free of promises.
 */
export class Spill implements SpillStore {
  readonly #root: string;
  readonly #run = randomUUID();
  readonly #log: Log;
  #lastId = 0;
  #works = false;
  #warned = false;
  /** Removals go one at a time, so that a purge does not fill the thread pool that syncs need. */
  #removals: Promise<void>;
  #closed = false;

  constructor(dataDir: string, log: Log) {
    this.#root = join(dataDir, 'spill');
    this.#log = log;
    this.#removals = this.#attempt(async () => {
      for (const run of await namesIn(this.#root))
        if (run !== this.#run) await rm(join(this.#root, run), { recursive: true });
    });
  }

  write(bytes: Buffer): number | undefined {
    const id = ++this.#lastId;
    try {
      if (!this.#works) mkdirSync(join(this.#root, this.#run), { recursive: true, mode: 0o700 });
      writeFileSync(this.#path(id), bytes);
      this.#works = true;
      return id;
    } catch (error) {
      if (this.#works || !this.#warned)
        this.#log.warn({ err: error }, 'Waiting messages cannot be moved to disk, and stay in memory');
      this.#works = false;
      this.#warned = true;
      this.remove(id);
      return undefined;
    }
  }

  read(id: number): Buffer {
    return readFileSync(this.#path(id));
  }

  remove(id: number): void {
    this.#removals = this.#removals.then(() =>
      this.#closed ? undefined : this.#attempt(() => rm(this.#path(id), { force: true })),
    );
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#removals;
    await this.#attempt(() => rm(this.#root, { recursive: true, force: true }));
  }

  #path(id: number): string {
    return join(this.#root, this.#run, String(id));
  }

  #attempt(removal: () => Promise<void>): Promise<void> {
    return removal().catch((error: unknown) => this.#log.warn({ err: error }, 'A scratch file could not be removed'));
  }
}
