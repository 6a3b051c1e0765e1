import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** Much less, and pages that wait only a moment survive two collections and grow old; much more, and V8 steps in first. */
const COLLECT_EVERY_BYTES = 8 * 2 ** 20;

type Collect = (options?: { type: 'minor' }) => void;

/**
 * Frees spent buffers early. Every chunk from a socket is a new buffer outside the heap, and passing it on makes so
 * few objects that V8 sees no need for a young collection. Left alone, it lets 64 MiB of dead chunks gather and then
 * collects the whole heap, which at full speed takes more time than the messages do.
 */
export class Garbage {
  #bufferBytes = 0;
  #collect: Collect | undefined;

  /** A buffer has been made that will soon be dead. */
  noteBuffer(bytes: number): void {
    this.#bufferBytes += bytes;
    if (this.#bufferBytes < COLLECT_EVERY_BYTES) return;
    this.#bufferBytes = 0;
    this.#collector()({ type: 'minor' });
  }

  collectAll(): void {
    this.#collector()();
  }

  #collector(): Collect {
    if (!this.#collect) {
      // Left to another thread, the freeing falls far behind on a busy machine.
      setFlagsFromString('--no-concurrent-array-buffer-sweeping');
      setFlagsFromString('--expose-gc');
    }
    return (this.#collect ??= runInNewContext('gc') as Collect);
  }
}
