import { getHeapSpaceStatistics, type HeapSpaceInfo } from 'node:v8';

/** Much less, and buffers that are needed only for a moment survive two collections and grow old; much more, and V8 steps in first. */
const COLLECT_EVERY_BYTES = 8 * 2 ** 20;
/** The objects of one message take this much, in the two halves of V8's young space together. */
const BYTES_PER_ENTRY = 1600;
/** V8 lets a heap reach four times what is live before it collects, and keeps that memory. A small one is held to this much more. */
const SPARE_HEAP_BYTES = 12 * 2 ** 20;
/** Collecting a larger heap in one go would make clients wait, so that is left to V8. */
const SMALL_HEAP_BYTES = 64 * 2 ** 20;
/** A burst grows V8's young space to 32 MiB. Only a collection shrinks it, and only after five seconds this quiet on average. */
const QUIET_BYTES_A_SECOND = 1_000_000;
const QUIET_SECONDS = 6;
const SMALL_YOUNG_BYTES = 2 * 2 ** 20;

const youngSpace = (): HeapSpaceInfo | undefined =>
  getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');

const oldHeapBytes = (): number =>
  getHeapSpaceStatistics().reduce(
    (sum, space) => sum + (space.space_name.startsWith('new_') ? 0 : space.space_used_size),
    0,
  );

/** Collects V8's young space, or its whole heap. Only whoever owns the process may give the broker one. */
export type Collect = (options?: { type: 'minor' }) => void;

/**
 * Frees spent memory early. Every chunk from a TLS socket is a new buffer outside the heap, and passing it on makes so
 * few objects that V8 sees no need for a young collection. Left alone, it lets 64 MiB of dead chunks gather and then
 * collects the whole heap, which at full speed takes more time than the messages do.
 */
export class Garbage {
  #bufferBytes = 0;
  #oldBufferBytes = 0;
  #liveHeapBytes = Infinity;
  #youngBytes = 0;
  #quietSeconds = 0;
  #quietBytes = 0;
  readonly #collect: Collect | undefined;

  /** Without `collect` it leaves all to V8. */
  constructor(collect?: Collect) {
    this.#collect = collect;
  }

  /** A buffer has been made that will soon be dead. */
  noteBuffer(bytes: number): void {
    this.#bufferBytes += bytes;
    if (this.#bufferBytes < COLLECT_EVERY_BYTES) return;
    this.#bufferBytes = 0;
    this.#collect?.({ type: 'minor' });
  }

  /** Entries have been packed into a page. Their objects would otherwise add 32 MiB to the memory of a backlog. */
  noteEntries(count: number): void {
    this.noteBuffer(count * BYTES_PER_ENTRY);
  }

  /** Buffers that had been in use for long are dead. */
  noteOldBuffers(bytes: number): void {
    this.#oldBufferBytes += bytes;
  }

  /** Keeps the memory of a long-running broker level. Called about once a second. */
  trim(): void {
    const used = oldHeapBytes();
    this.#liveHeapBytes = Math.min(this.#liveHeapBytes, used);
    const hasSwollen = used + this.#oldBufferBytes > this.#liveHeapBytes + SPARE_HEAP_BYTES;
    if ((this.#isQuietAfterBurst() || hasSwollen) && used < SMALL_HEAP_BYTES) this.collectAll();
  }

  collectAll(): void {
    this.#collect?.();
    this.#liveHeapBytes = oldHeapBytes();
    this.#oldBufferBytes = this.#quietSeconds = this.#quietBytes = 0;
  }

  #isQuietAfterBurst(): boolean {
    const young = youngSpace();
    if (!young || young.space_size <= SMALL_YOUNG_BYTES) return false;
    const grown = young.space_used_size - this.#youngBytes;
    this.#quietSeconds++;
    this.#quietBytes += grown;
    if (grown < 0 || this.#quietBytes > QUIET_SECONDS * QUIET_BYTES_A_SECOND) this.#quietSeconds = this.#quietBytes = 0;
    // V8 measures from one collection to the next, and would otherwise count the end of the burst in.
    if (this.#quietSeconds === 1) this.#collect?.({ type: 'minor' });
    this.#youngBytes = youngSpace()?.space_used_size ?? 0;
    return this.#quietSeconds > QUIET_SECONDS;
  }
}
