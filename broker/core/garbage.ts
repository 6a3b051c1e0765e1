import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** Much less, and buffers that are needed only for a moment survive two collections and grow old; much more, and V8 steps in first. */
const COLLECT_EVERY_BYTES = 8 * 2 ** 20;
/** What the objects of one message take, in the two halves of V8's young space together. */
const BYTES_PER_ENTRY = 1600;
/** V8 lets a heap reach four times what is live before it collects, and keeps that memory. A small one is held to this much more. */
const SPARE_HEAP_BYTES = 12 * 2 ** 20;
/** Collecting a larger heap in one go would make clients wait, so that is left to V8. */
const SMALL_HEAP_BYTES = 64 * 2 ** 20;

const oldHeapBytes = (): number =>
  getHeapSpaceStatistics().reduce(
    (sum, space) => sum + (space.space_name.startsWith('new_') ? 0 : space.space_used_size),
    0,
  );

type Collect = (options?: { type: 'minor' }) => void;

function obtainCollector(): Collect {
  // Left to another thread, the freeing falls far behind on a busy machine.
  setFlagsFromString('--no-concurrent-array-buffer-sweeping');
  const exposed = runInNewContext('globalThis.gc') as Collect | undefined;
  if (exposed) return exposed;
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as Collect;
  setFlagsFromString('--no-expose-gc');
  return collect;
}

/**
 * Frees spent memory early. Every chunk from a TLS socket is a new buffer outside the heap, and passing it on makes so
 * few objects that V8 sees no need for a young collection. Left alone, it lets 64 MiB of dead chunks gather and then
 * collects the whole heap, which at full speed takes more time than the messages do.
 */
export class Garbage {
  #bufferBytes = 0;
  #oldBufferBytes = 0;
  #liveHeapBytes = Infinity;
  #collect: Collect | undefined;

  /** A buffer has been made that will soon be dead. */
  noteBuffer(bytes: number): void {
    this.#bufferBytes += bytes;
    if (this.#bufferBytes < COLLECT_EVERY_BYTES) return;
    this.#bufferBytes = 0;
    this.#collector()({ type: 'minor' });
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
    if (used + this.#oldBufferBytes > this.#liveHeapBytes + SPARE_HEAP_BYTES && used < SMALL_HEAP_BYTES)
      this.collectAll();
  }

  collectAll(): void {
    this.#collector()();
    this.#liveHeapBytes = oldHeapBytes();
    this.#oldBufferBytes = 0;
  }

  #collector(): Collect {
    return (this.#collect ??= obtainCollector());
  }
}
