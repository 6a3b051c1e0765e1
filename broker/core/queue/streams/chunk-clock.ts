import type { VhostClock } from '../../scheduling/clock.ts';

/** A chunk ends at either limit, so that delivering one never holds the other clients up. */
const MOST_CHUNK_MESSAGES = 4096;
const MOST_CHUNK_BYTES = 256 * 1024;
/** Chunks that begin within one millisecond lie this far apart. */
export const CHUNK_STEP_MS = 2 ** -10;

/**
 * Cuts a stream into chunks: the messages that arrive in one event. Those of a chunk have the same time, and no two
 * chunks do, so the time that is stored with each message tells the chunks apart after a restart too.
 */
export class ChunkClock {
  /** This is the time of the chunk that may still grow, or 0. */
  openTime = 0;
  readonly #clock: VhostClock;
  readonly #closed: () => void;
  #lastTime = 0;
  #messages = 0;
  #bytes = 0;

  constructor(clock: VhostClock, closed: () => void) {
    this.#clock = clock;
    this.#closed = closed;
  }

  /** Returns the time, on the wall clock, of one more entry, which holds so many messages. */
  stamp(messages: number, bytes: number): number {
    if (this.openTime === 0) process.nextTick(this.#close);
    if (this.openTime === 0 || this.#messages + messages > MOST_CHUNK_MESSAGES || this.#bytes >= MOST_CHUNK_BYTES) {
      const now = this.#clock.toWall(this.#clock.now());
      this.openTime = this.#lastTime = Math.floor(this.#lastTime) === now ? this.#lastTime + CHUNK_STEP_MS : now;
      this.#messages = this.#bytes = 0;
    }
    this.#messages += messages;
    this.#bytes += bytes;
    return this.openTime;
  }

  readonly #close = (): void => {
    this.openTime = 0;
    this.#clock.broker.guard(this.#closed);
  };
}
