import type { Text } from './byte-reader.ts';
import { badRequest } from './refusal.ts';

/** Up to this many bytes, a loop is quicker than making a view to hand to the runtime. */
const SHORT_RUN = 64;
const NO_BYTES = Buffer.alloc(0);
const NO_OCTETS = new Uint8Array(0);
const NO_WORDS = new DataView(new ArrayBuffer(0));

/** The buffer last copied from. The next copy is nearly always from the same chunk or page, and its views are slow to make. */
const source: { bytes: Buffer; memory: ArrayBufferLike; offset: number; words: DataView } = {
  bytes: NO_BYTES,
  memory: NO_BYTES.buffer,
  offset: 0,
  words: NO_WORDS,
};

/** A protocol that copies each message out of its chunk goes to and fro between two buffers. */
const previous = { ...source };

function switchSource(bytes: Buffer): void {
  const isKnown = bytes === previous.bytes;
  const memory = isKnown ? previous.memory : bytes.buffer;
  const offset = isKnown ? previous.offset : bytes.byteOffset;
  const words = isKnown ? previous.words : new DataView(memory, offset, bytes.length);
  previous.bytes = source.bytes;
  previous.memory = source.memory;
  previous.offset = source.offset;
  previous.words = source.words;
  source.bytes = bytes;
  source.memory = memory;
  source.offset = offset;
  source.words = words;
}

/** Returns a view for reading several bytes at once, which is cheap to ask for again and again. */
export function wordsOf(bytes: Buffer): DataView {
  if (bytes !== source.bytes) switchSource(bytes);
  return source.words;
}

/** A float carries any eight bytes unchanged, unless they spell NaN. */
function copyEight(from: DataView, start: number, to: DataView, at: number): void {
  const value = from.getFloat64(start, true);
  if (value === value) to.setFloat64(at, value, true);
  else copyOctets(from, start, to, at, 8);
}

function copyOctets(from: DataView, start: number, to: DataView, at: number, count: number): void {
  for (let done = 0; done < count; done++) to.setUint8(at + done, from.getUint8(start + done));
}

/** Copies eight bytes at a time, the last of which may overlap the ones before. */
export function copyWords(from: DataView, start: number, to: DataView, at: number, count: number): void {
  if (count < 8) return copyOctets(from, start, to, at, count);
  const last = count - 8;
  for (let done = 0; done < last; done += 8) copyEight(from, start + done, to, at + done);
  copyEight(from, start + last, to, at + last);
}

/** Appends big-endian values to a buffer that grows as needed. It owns its memory: none comes from the shared pool. */
export class ByteWriter {
  bytes: Buffer = NO_BYTES;
  length = 0;
  /** This view of `bytes` is for filling in what has been reserved. */
  words: DataView = NO_WORDS;
  capacity = 0;
  /** This is `bytes` once more, because V8 finds the methods of a plain array much sooner than those of a `Buffer`. */
  #octets: Uint8Array = NO_OCTETS;

  constructor(capacity = 0) {
    if (capacity > 0) this.#allocate(capacity);
  }

  /** Makes room for `count` bytes and returns where they start. Read `bytes` and `words` only afterwards: they may have moved. */
  reserve(count: number): number {
    const start = this.length;
    if (start + count > this.capacity) this.#grow(start + count);
    this.length = start + count;
    return start;
  }

  u8(value: number): void {
    const at = this.reserve(1);
    this.words.setUint8(at, value);
  }

  u16(value: number): void {
    const at = this.reserve(2);
    this.words.setUint16(at, value);
  }

  u32(value: number): void {
    this.setU32(this.reserve(4), value);
  }

  u64(value: number): void {
    this.setU64(this.reserve(8), value);
  }

  f64(value: number): void {
    const at = this.reserve(8);
    this.words.setFloat64(at, value);
  }

  setU32(at: number, value: number): void {
    this.words.setUint32(at, value);
  }

  setU64(at: number, value: number): void {
    this.words.setUint32(at, value < 2 ** 32 ? 0 : value / 2 ** 32);
    this.words.setUint32(at + 4, value);
  }

  /** Fills the four bytes reserved at `at` with the number of bytes written after them. */
  setSize(at: number): void {
    this.words.setUint32(at, this.length - at - 4);
  }

  /** Appends all of a buffer. */
  append(bytes: Buffer): void {
    const at = this.reserve(bytes.length);
    this.bytes.set(bytes, at);
  }

  /** Appends what another writer holds. Unlike `copy`, it leaves the views of the last sources in place. */
  include(other: ByteWriter): void {
    const at = this.reserve(other.length);
    copyWords(other.words, 0, this.words, at, other.length);
  }

  /** Appends part of a buffer. */
  copy(bytes: Buffer, start: number, end: number): void {
    this.put(this.reserve(end - start), bytes, start, end);
  }

  /** Fills room that has been reserved at `at` with part of a buffer. */
  put(at: number, bytes: Buffer, start: number, end: number): void {
    const count = end - start;
    const from = wordsOf(bytes);
    if (count <= SHORT_RUN) copyWords(from, start, this.words, at, count);
    else this.#octets.set(new Uint8Array(source.memory, source.offset + start, count), at);
  }

  /** Whether what has been written is the same as part of a buffer. */
  equals(bytes: Buffer, start: number, end: number): boolean {
    const count = end - start;
    if (count !== this.length) return false;
    const theirs = wordsOf(bytes);
    const ours = this.words;
    let left = count;
    for (; left >= 4; left -= 4)
      if (ours.getInt32(left - 4, true) !== theirs.getInt32(start + left - 4, true)) return false;
    for (; left > 0; left--) if (ours.getUint8(left - 1) !== theirs.getUint8(start + left - 1)) return false;
    return true;
  }

  text(value: Text): void {
    if (typeof value !== 'string') return this.append(value);
    // A short text is given the most room that it can need, since measuring it takes as long as writing it.
    const at = this.reserve(value.length <= SHORT_RUN ? 3 * value.length : Buffer.byteLength(value));
    this.length = at + this.bytes.write(value, at);
  }

  shortText(value: Text): void {
    const at = this.reserve(1);
    this.text(value);
    const size = this.length - at - 1;
    if (size > 255) throw badRequest(`'${value.toString().slice(0, 40)}...' is longer than 255 bytes`);
    this.words.setUint8(at, size);
  }

  longText(value: Text): void {
    const at = this.reserve(4);
    this.text(value);
    this.setSize(at);
  }

  /** Returns what has been written so far, without copying it. */
  view(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  #grow(needed: number): void {
    this.#allocate(Math.max(needed, 2 * this.capacity, 256));
  }

  #allocate(capacity: number): void {
    const bytes = Buffer.allocUnsafeSlow(capacity);
    if (this.length > 0) this.bytes.copy(bytes, 0, 0, this.length);
    this.bytes = bytes;
    this.#octets = new Uint8Array(bytes.buffer);
    this.words = new DataView(bytes.buffer);
    this.capacity = capacity;
  }
}
