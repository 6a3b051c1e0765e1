import { join } from 'node:path';
import { chooseRuns, gatherLive } from './compaction.ts';
import { setAside, type StoreContext } from './context.ts';
import { factsOf, writeDraft } from './disk.ts';
import { AHEAD_NAME, type LogContents } from './log-recovery.ts';
import type { Segment } from './segments.ts';

/** The reclaimer must know this much of the writing of its log. */
export interface Progress {
  /** Resolves with whether all that has happened so far is on disk. */
  settled(): Promise<boolean>;
  /** Tells whether a copy that left this segment may have been replaced by one that is not on disk yet. */
  awaitsReplacement(segment: Segment): boolean;
  /** Gives up writing the rest of these segments. Returns false while a write is under way. */
  abandon(segments: Segment[]): boolean;
}

/**
 * Gives back the disk space of a log's sealed segments. As a rule no file changes until the removals that justify it
 * are on disk. When those cannot be written it goes ahead of them, since that is what makes room on a full disk.
 */
export class Reclaimer {
  /** While this work is under way, it starts nothing else. */
  task: Promise<unknown> | undefined;
  readonly #context: StoreContext;
  readonly #directory: string;
  readonly #log: LogContents;
  readonly #progress: Progress;
  /** These files are no part of the log any more. */
  readonly #obsolete = new Set<string>();
  /** A rewritten file is in place, but not yet safe from a power cut. */
  #renamed = false;
  #failed = false;
  #stopped = false;

  constructor(context: StoreContext, directory: string, log: LogContents, progress: Progress) {
    this.#context = context;
    this.#directory = directory;
    this.#log = log;
    this.#progress = progress;
  }

  sweep(): void {
    this.#start(() => this.#dropDead());
  }

  /** Also compacts those that are damaged, or were already sparse the last time. */
  async reclaim(): Promise<void> {
    this.#start(async () => {
      await this.#dropDead();
      await this.#compactSparse();
      if (this.#log.ahead && (await this.#progress.settled())) {
        await this.#context.disk.remove(join(this.#directory, AHEAD_NAME));
        this.#log.ahead = false;
      }
      this.#failed = false;
    });
    await this.task;
  }

  stop(): void {
    this.#stopped = true;
  }

  #start(work: () => Promise<unknown>): void {
    if (this.#stopped) return;
    this.task ??= work()
      .catch((err: unknown) => {
        if (!this.#failed)
          this.#context.log.warn(factsOf(err), 'Disk space could not be reclaimed; it will be tried again');
        this.#failed = true;
        return this.#context.reserve.spendOn(err);
      })
      .finally(() => (this.task = undefined));
  }

  async #dropDead(): Promise<void> {
    const dead = this.#log.segments.slice(0, -1).filter(({ liveCount }) => liveCount === 0);
    if (dead.length > 0) this.#retire(await this.#changeable(dead, true));
    await this.#removeObsolete();
  }

  async #compactSparse(): Promise<void> {
    const { segmentBytes, failing } = this.#context;
    const sealed = this.#log.segments.slice(0, -1);
    const runs = chooseRuns(sealed, segmentBytes, this.#failed || failing.size > 0);
    for (const segment of sealed) segment.sparse = segment.review();
    for (const run of runs) if (!this.#stopped) await this.#compact(run);
  }

  /** Picks the sealed segments that may now be rewritten or, with `deleting`, deleted. */
  async #changeable(segments: Segment[], deleting = false): Promise<Segment[]> {
    const progress = this.#progress;
    if (await progress.settled()) return segments;
    if (this.#stopped) return [];
    const free = new Set(segments.filter((segment) => !progress.awaitsReplacement(segment)));
    if (free.size === 0) return [];
    await this.#markAhead();
    const all = this.#log.segments;
    // Recovery needs the newest checkpoint on disk and all after it, unless no older file is left for it to speak of.
    const firstNeeded = all.findLastIndex(({ checkpointed }) => checkpointed);
    const firstKept = all.findIndex((segment) => !free.has(segment));
    const leading = all.slice(0, firstKept);
    if (deleting && leading.length > firstNeeded && progress.abandon(leading)) return leading;
    return all.filter((segment, place) => place < firstNeeded && free.has(segment));
  }

  /** An empty file takes no room. It tells recovery that the copies which it misses were removed, not lost. */
  async #markAhead(): Promise<void> {
    if (this.#log.ahead) return;
    const { disk } = this.#context;
    await (await disk.create(join(this.#directory, AHEAD_NAME))).close();
    await disk.syncDirectory(this.#directory);
    this.#log.ahead = true;
  }

  async #compact(run: Segment[]): Promise<void> {
    const context = this.#context;
    const [first, ...rest] = run as [Segment, ...Segment[]];
    if ((await this.#changeable(run)).length < run.length) return;
    const { records, chunks, damaged } = await gatherLive(run, this.#log.state);
    for (const segment of damaged) {
      segment.unreadable = true;
      context.log.error({ file: segment.path }, 'A log file is damaged. A restart recovers what can still be read');
    }
    if (damaged.length > 0 || (await this.#changeable(run)).length < run.length) return;
    for (const segment of run) if (segment.damaged) segment.copy ??= await setAside(context, segment.path);
    const draft = await writeDraft(context.disk, first.path, records.view());
    await first.replace(records, chunks, () => context.disk.rename(draft, first.path));
    this.#renamed = true;
    for (const segment of rest) first.absorb(segment);
    this.#retire(rest);
    await this.#removeObsolete();
  }

  #retire(segments: Segment[]): void {
    for (const { path } of segments) this.#obsolete.add(path);
    this.#log.segments = this.#log.segments.filter(({ path }) => !this.#obsolete.has(path));
  }

  async #removeObsolete(): Promise<void> {
    const { disk } = this.#context;
    // The file that has taken over their copies must be safe first.
    if (this.#renamed) await disk.syncDirectory(this.#directory);
    this.#renamed = false;
    for (const path of this.#obsolete) {
      await disk.remove(path);
      this.#obsolete.delete(path);
    }
  }
}
