const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
const RETRY_MS = 10_000;

export interface Guard {
  /** Runs work that no client is waiting on, such as a timer's, so that its failure is logged and ends nothing. */
  guard(work: () => void): void;
}

/** A vhost's time, which stands still while the vhost is paused, so that pausing expires nothing. */
export class VhostClock {
  readonly broker: Guard;
  readonly timers = new Set<Timer>();
  #frozenAt: number | undefined;
  #lagMs = 0;
  /** This is the wall clock's time when the current event first asked for it, or 0. */
  #wallTime = 0;

  constructor(broker: Guard) {
    this.broker = broker;
  }

  get frozen(): boolean {
    return this.#frozenAt !== undefined;
  }

  /** It stands still while one event is handled, since reading it costs a tenth as much as a whole delivery. */
  wall(): number {
    if (this.#wallTime !== 0) return this.#wallTime;
    process.nextTick(this.#endEvent);
    return (this.#wallTime = Date.now());
  }

  now(): number {
    return this.#frozenAt ?? this.wall() - this.#lagMs;
  }

  /** Converts a time on this clock to the wall clock. 0, which means never, stays 0. */
  toWall(time: number): number {
    return time === 0 ? 0 : time + this.wall() - this.now();
  }

  freeze(): void {
    this.#frozenAt = this.now();
    for (const timer of this.timers) timer.arm();
  }

  /** With `catchUp` the time that passed counts after all, as it must for recovered messages. */
  thaw(catchUp = false): void {
    this.#lagMs = catchUp ? 0 : this.wall() - this.now();
    this.#frozenAt = undefined;
    for (const timer of this.timers) timer.arm();
  }

  readonly #endEvent = (): void => {
    this.#wallTime = 0;
  };
}

/** A reusable deadline on a vhost's clock. It may fire early, so its callback checks what is really due. */
export class Timer {
  readonly #clock: VhostClock;
  readonly #callback: () => void;
  #dueAt = Infinity;
  #timeout: NodeJS.Timeout | undefined;

  constructor(clock: VhostClock, callback: () => void) {
    this.#clock = clock;
    this.#callback = callback;
  }

  /** Fires no later than `time`. Costs nothing when it is already set to fire sooner. */
  by(time: number): void {
    if (time >= this.#dueAt) return;
    this.#dueAt = time;
    this.#clock.timers.add(this);
    this.arm();
  }

  cancel(): void {
    clearTimeout(this.#timeout);
    this.#dueAt = Infinity;
    this.#clock.timers.delete(this);
  }

  /** The clock calls it when it stops or starts. */
  arm(): void {
    clearTimeout(this.#timeout);
    if (this.#clock.frozen) return;
    const delayMs = Math.min(Math.max(this.#dueAt - this.#clock.now(), 1), LONGEST_TIMEOUT_MS);
    this.#timeout = setTimeout(() => this.#fire(), delayMs).unref();
  }

  #fire(): void {
    this.cancel();
    this.#clock.broker.guard(() => {
      try {
        this.#callback();
      } catch (error) {
        // The callback sets the next deadline, so one failed read from disk would otherwise end all expiry.
        this.by(this.#clock.now() + RETRY_MS);
        throw error;
      }
    });
  }
}
