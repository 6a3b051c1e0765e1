import { LARGE_MESSAGE_BYTES, LOG_CHUNK_BYTES } from '../core/index.ts';

/** More than this between two messages, as the copies of a wide fanout take, is not worth reading through. */
const WIDEST_GAP_BYTES = 8 * 1024;

/** Records that are read back together. It begins and ends with a message. */
export interface Chunk {
  /** It holds the messages of the copies from `firstId` to `lastId`. */
  firstId: number;
  lastId: number;
  start: number;
  end: number;
}

/** Finds the last of some sorted items whose `firstId` is not above `id`, or else the first. */
export function holderOf<T extends { firstId: number }>(items: T[], id: number): T {
  let low = 0;
  let high = items.length - 1;
  // A queue that is being filled asks for the newest each time.
  if (high > 0 && (items[high] as T).firstId <= id) low = high;
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if ((items[middle] as T).firstId <= id) low = middle;
    else high = middle - 1;
  }
  return items[low] as T;
}

/** Knows where one file's messages lie, to the nearest chunk. */
export class Chunks {
  readonly #chunks: Chunk[] = [];
  #open: Chunk | undefined;

  /** Notes where the record with a copy's message lies. Copies must come in order of id. */
  add(id: number, start: number, end: number): void {
    const last = this.#chunks.at(-1);
    const open = this.#open;
    const large = end - start >= LARGE_MESSAGE_BYTES;
    if (last?.end === end) last.lastId = id;
    else if (open && !large && end - open.start <= LOG_CHUNK_BYTES && start - open.end <= WIDEST_GAP_BYTES) {
      open.lastId = id;
      open.end = end;
    } else {
      const chunk = { firstId: id, lastId: id, start, end };
      this.#chunks.push(chunk);
      this.#open = large ? undefined : chunk;
    }
  }

  /** The next message starts a new chunk, as it must after damage. */
  close(): void {
    this.#open = undefined;
  }

  of(id: number): Chunk {
    return holderOf(this.#chunks, id);
  }
}
