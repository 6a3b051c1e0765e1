import type { StoreContext } from './context.ts';
import { factsOf, isOutOfSpace } from './disk.ts';

/** Changes that nobody is waiting for linger this long, so that they share a sync with those that somebody is. */
const LINGER_MS = 10;
const RETRY_MS = 500;

/**
 * Group commit. One write and sync is in flight at a time; whatever comes meanwhile is the next. A failure is tried
 * again until it works, and until then nobody is told that anything is safe.
 */
export class Committer {
  readonly #context: StoreContext;
  /** Writes and syncs every change so far. After a failure it writes them again: a failed sync may have dropped them. */
  readonly #commit: () => Promise<void>;
  #dirty = false;
  #stopped = false;
  #waitingForNext: (() => void)[] = [];
  /** It is set while a commit is in flight. */
  #waitingForCurrent: (() => void)[] | undefined;
  #inFlight: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #soon = false;
  readonly #attempts = new Set<(done: boolean) => void>();

  constructor(context: StoreContext, commit: () => Promise<void>) {
    this.#context = context;
    this.#commit = commit;
  }

  get failing(): boolean {
    return this.#context.failing.has(this);
  }

  changed(): void {
    if (this.#dirty) return;
    this.#dirty = true;
    if (this.#stopped) return;
    this.#timer ??= setTimeout(() => this.#timeUp(), LINGER_MS);
  }

  /** Starts a commit as soon as the current run of code has made all its changes. */
  hurry(): void {
    if (this.#soon || this.#waitingForCurrent || this.failing) return;
    this.#soon = true;
    process.nextTick(() => this.#start());
  }

  synced(callback: () => void): void {
    if (this.#dirty) {
      this.#waitingForNext.push(callback);
      this.hurry();
    } else if (this.#waitingForCurrent) this.#waitingForCurrent.push(callback);
    else callback();
  }

  /** Unlike `synced`, it gives up when a commit fails or the committer stops. Resolves with whether all is on disk. */
  attempt(): Promise<boolean> {
    if (this.failing || this.#stopped) return Promise.resolve(false);
    return new Promise((resolve) => {
      this.#attempts.add(resolve);
      this.synced(() => {
        this.#attempts.delete(resolve);
        resolve(true);
      });
    });
  }

  /** With `flush`, makes one last attempt at what is left, and throws if that fails. */
  async stop(flush: boolean): Promise<void> {
    this.#stopped = true;
    this.#giveUp();
    await this.#inFlight;
    clearTimeout(this.#timer);
    this.#context.failing.delete(this);
    if (!flush || !this.#dirty) return;
    try {
      await this.#commit();
    } catch (cause) {
      if (!isOutOfSpace(cause)) throw cause;
      const text = `The disk of ${this.#context.dataDir} is full, so the last changes were not saved. Nothing confirmed is lost, but messages that were acked may come back.`;
      throw new Error(text, { cause });
    }
    this.dismiss();
  }

  /** Lets go of those still waiting, once what they wait for is on disk or has been thrown away on purpose. */
  dismiss(): void {
    this.#dirty = false;
    this.#notify(this.#waitingForNext.splice(0));
  }

  #giveUp(): void {
    for (const resolve of this.#attempts) resolve(false);
    this.#attempts.clear();
  }

  #timeUp(): void {
    this.#timer = undefined;
    this.#start();
  }

  #start(): void {
    this.#soon = false;
    if (this.#waitingForCurrent || !this.#dirty || this.#stopped) return;
    const waiting = (this.#waitingForCurrent = this.#waitingForNext);
    this.#waitingForNext = [];
    this.#dirty = false;
    this.#inFlight = this.#commit().then(
      () => this.#succeeded(waiting),
      (error: unknown) => this.#failed(waiting, error),
    );
  }

  #succeeded(waiting: (() => void)[]): void {
    if (this.#context.failing.delete(this)) this.#context.log.info({}, 'Writing to the data directory works again');
    this.#waitingForCurrent = undefined;
    // The next commit starts first, so that the disk works while the confirms go out.
    if (this.#waitingForNext.length > 0 || !this.#timer) this.#start();
    this.#notify(waiting);
  }

  #failed(waiting: (() => void)[], error: unknown): void {
    const { failing, log } = this.#context;
    if (!failing.has(this))
      log.error(factsOf(error), 'Writing to the data directory failed; nothing is confirmed until it works');
    failing.add(this);
    void this.#context.reserve.spendOn(error);
    this.#giveUp();
    this.#waitingForCurrent = undefined;
    this.#waitingForNext = waiting.concat(this.#waitingForNext);
    this.#dirty = true;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#timeUp(), RETRY_MS);
  }

  #notify(callbacks: (() => void)[]): void {
    for (const callback of callbacks) {
      try {
        callback();
      } catch (error) {
        this.#context.log.error({ err: error }, 'A task that waited for the disk failed');
      }
    }
  }
}
