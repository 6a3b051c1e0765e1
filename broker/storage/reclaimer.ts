import type { SpillStore } from '../core/index.ts';
import { chooseRun, gatherLive } from './compaction.ts';
import { setAside, type StoreContext } from './context.ts';
import { replaceFile } from './disk.ts';
import type { LogContents } from './log-recovery.ts';
import type { Segment } from './segments.ts';

/** Gives back the disk space of a log's sealed segments. No file changes until the removals that justify it are on disk. */
export class Reclaimer {
  /** What it is doing. While there is something, it starts nothing else. */
  task: Promise<unknown> | undefined;
  readonly #context: StoreContext;
  readonly #spill: SpillStore;
  readonly #log: LogContents;
  /** Resolves with whether all that has happened so far is on disk. */
  readonly #settled: () => Promise<boolean>;
  #stopped = false;

  constructor(context: StoreContext, spill: SpillStore, log: LogContents, settled: () => Promise<boolean>) {
    this.#context = context;
    this.#spill = spill;
    this.#log = log;
    this.#settled = settled;
  }

  /** Deletes the dead segments. */
  sweep(): void {
    this.#start(() => this.#dropDead());
  }

  /** Also compacts those that are damaged, or were already sparse the last time. */
  reclaim(): void {
    this.#start(async () => {
      const alive = await this.#dropDead();
      if (alive) await this.#compactSparse(alive);
    });
  }

  stop(): void {
    this.#stopped = true;
  }

  #start(work: () => Promise<unknown>): void {
    if (this.#stopped) return;
    this.task ??= work()
      .catch((err: unknown) =>
        this.#context.log.warn({ err }, 'Disk space could not be reclaimed; it will be tried again'),
      )
      .finally(() => (this.task = undefined));
  }

  /** Returns the sealed segments that are left, or undefined if a dead one has to stay for now. */
  async #dropDead(): Promise<Segment[] | undefined> {
    const sealed = this.#log.segments.slice(0, -1);
    const dead = sealed.filter(({ liveCount }) => liveCount === 0);
    if (dead.length === 0) return sealed;
    if (!(await this.#settled())) return undefined;
    // Those that nobody reads from go first, since that makes room on a full disk.
    const stillRead = dead.filter(({ excerpts }) => !excerpts.unused);
    await this.#drop(dead.filter((segment) => !stillRead.includes(segment)));
    if (!(await this.#vacate(stillRead))) return undefined;
    await this.#drop(stillRead);
    return sealed.filter((segment) => !dead.includes(segment));
  }

  async #compactSparse(alive: Segment[]): Promise<void> {
    const { segmentBytes } = this.#context;
    for (const segment of alive) segment.sparse ||= segment.damaged;
    for (let run = chooseRun(alive, segmentBytes); run.length > 0 && !this.#stopped;) {
      if (!(await this.#compact(run))) return;
      run = chooseRun(alive.slice(alive.indexOf(run.at(-1) as Segment) + 1), segmentBytes);
    }
    for (const segment of alive) segment.sparse = 2 * segment.liveBytes < segment.bytes;
  }

  /** Returns whether no queue reads from them any more. */
  async #vacate(segments: Segment[]): Promise<boolean> {
    for (const { excerpts } of segments) if (!(await excerpts.moveTo(this.#spill))) return false;
    return true;
  }

  async #compact(run: Segment[]): Promise<boolean> {
    const [first, ...rest] = run as [Segment, ...Segment[]];
    if (!(await this.#settled())) return false;
    const { bytes, damaged } = await gatherLive(run, this.#log.state);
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
    this.#log.segments = this.#log.segments.filter((segment) => !segments.includes(segment));
    for (const { path } of segments) await this.#context.disk.remove(path);
  }
}
