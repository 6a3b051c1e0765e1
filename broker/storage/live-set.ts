import type { ByteReader, ByteWriter } from '../fields/index.ts';

const IDS_PER_CHUNK = 2048;
const WORDS_PER_CHUNK = IDS_PER_CHUNK / 32;

/** A mask is exact beyond 32 bits too, and `%` is slow once V8 takes ids for floats. */
const bitOf = (id: number): number => id & (IDS_PER_CHUNK - 1);

interface Chunk {
  words: Uint32Array;
  count: number;
}

/** The ids of the copies that are still in a queue, at a bit each: nearly all that the log keeps in memory for a message. */
export class LiveSet {
  size = 0;
  readonly #chunks = new Map<number, Chunk>();
  /** The newest chunk empties again and again while consumers keep up. */
  #spare: Chunk | undefined;
  /** Neighbouring ids come in a row, so the chunk that was changed last is kept at hand. */
  #recent: Chunk | undefined;
  #recentIndex = -1;

  has(id: number): boolean {
    const bit = bitOf(id);
    const word = this.#chunks.get((id - bit) / IDS_PER_CHUNK)?.words[bit >>> 5] ?? 0;
    return (word & (1 << (bit & 31))) !== 0;
  }

  /** Returns the lowest id from `from` to `to`, or 0 if there is none. */
  firstIn(from: number, to: number): number {
    for (let id = from; id <= to;) {
      const bit = bitOf(id);
      const chunk = this.#chunks.get((id - bit) / IDS_PER_CHUNK);
      const rest = (chunk?.words[bit >>> 5] ?? 0) >>> (bit & 31);
      if (rest === 0) id += chunk ? 32 - (bit & 31) : IDS_PER_CHUNK - bit;
      else return (id += 31 - Math.clz32(rest & -rest)) <= to ? id : 0;
    }
    return 0;
  }

  add(id: number): void {
    this.#set(id, true);
  }

  delete(id: number): boolean {
    return this.#set(id, false);
  }

  write(writer: ByteWriter): void {
    writer.u32(this.#chunks.size);
    for (const [index, { words, count }] of this.#chunks) {
      writer.u64(index);
      writer.u16(count);
      if (count < IDS_PER_CHUNK) for (const word of words) writer.u32(word);
    }
  }

  static read(reader: ByteReader): LiveSet {
    const set = new LiveSet();
    for (let left = reader.u32(); left > 0; left--) {
      const [index, count] = [reader.u64(), reader.u16()];
      const full = new Uint32Array(WORDS_PER_CHUNK).fill(-1);
      const words = count < IDS_PER_CHUNK ? full.map(() => reader.u32()) : full;
      set.#chunks.set(index, { words, count });
      set.size += count;
    }
    return set;
  }

  /** Returns whether that changed anything. */
  #set(id: number, live: boolean): boolean {
    const bit = bitOf(id);
    const index = (id - bit) / IDS_PER_CHUNK;
    let chunk = index === this.#recentIndex ? this.#recent : this.#chunks.get(index);
    if (!chunk) {
      if (!live) return false;
      chunk = this.#spare ?? { words: new Uint32Array(WORDS_PER_CHUNK), count: 0 };
      this.#spare = undefined;
      this.#chunks.set(index, chunk);
    }
    this.#recent = chunk;
    this.#recentIndex = index;
    const word = chunk.words[bit >>> 5] as number;
    const mask = 1 << (bit & 31);
    if (((word & mask) !== 0) === live) return false;
    chunk.words[bit >>> 5] = word ^ mask;
    chunk.count += live ? 1 : -1;
    this.size += live ? 1 : -1;
    if (chunk.count === 0) {
      this.#chunks.delete(index);
      this.#spare = chunk;
      this.#recent = undefined;
    }
    return true;
  }
}
