import type { Text } from './byte-reader.ts';
import { AmqpError } from './error.ts';

/** Up to this many bytes, a loop is quicker than a call into the runtime. */
const SHORT_RUN = 48;
const NO_BYTES = Buffer.alloc(0);

export function copyBytes(source: Buffer, start: number, end: number, target: Buffer, at: number): void {
  const count = end - start;
  if (count > SHORT_RUN) target.set(new Uint8Array(source.buffer, source.byteOffset + start, count), at);
  else for (let index = 0; index < count; index++) target[at + index] = source[start + index] as number;
}

/** Whether `known` starts with the bytes from `start` to `end`. */
export function startsWith(known: Buffer, bytes: Buffer, start: number, end: number): boolean {
  const count = end - start;
  if (count > known.length) return false;
  if (count > 2 * SHORT_RUN) return known.compare(bytes, start, end, 0, count) === 0;
  for (let index = count - 1; index >= 0; index--) if (known[index] !== bytes[start + index]) return false;
  return true;
}

/** Appends big-endian values to a buffer that grows as needed. It owns its memory: none comes from the shared pool. */
export class ByteWriter {
  bytes: Buffer;
  length = 0;

  constructor(capacity = 0) {
    this.bytes = capacity > 0 ? Buffer.allocUnsafeSlow(capacity) : NO_BYTES;
  }

  /** Makes room for `count` bytes and returns where they start. Read `bytes` only afterwards: it may have moved. */
  reserve(count: number): number {
    const start = this.length;
    if (start + count > this.bytes.length) this.#grow(start + count);
    this.length = start + count;
    return start;
  }

  u8(value: number): void {
    const at = this.reserve(1);
    this.bytes[at] = value;
  }

  u16(value: number): void {
    const at = this.reserve(2);
    this.bytes[at] = value >>> 8;
    this.bytes[at + 1] = value;
  }

  u32(value: number): void {
    this.setU32(this.reserve(4), value);
  }

  u64(value: number): void {
    const at = this.reserve(8);
    this.setU32(at, value / 2 ** 32);
    this.setU32(at + 4, value);
  }

  f64(value: number): void {
    const at = this.reserve(8);
    this.bytes.writeDoubleBE(value, at);
  }

  setU32(at: number, value: number): void {
    const { bytes } = this;
    bytes[at] = value >>> 24;
    bytes[at + 1] = value >>> 16;
    bytes[at + 2] = value >>> 8;
    bytes[at + 3] = value;
  }

  /** Fills the four bytes reserved at `at` with the number of bytes written after them. */
  setSize(at: number): void {
    this.setU32(at, this.length - at - 4);
  }

  copy(source: Buffer, start = 0, end = source.length): void {
    const at = this.reserve(end - start);
    copyBytes(source, start, end, this.bytes, at);
  }

  text(value: Text): void {
    if (typeof value !== 'string') return this.copy(value);
    const at = this.reserve(Buffer.byteLength(value));
    this.bytes.write(value, at);
  }

  shortText(value: Text): void {
    const at = this.reserve(1);
    this.text(value);
    const size = this.length - at - 1;
    if (size > 255) {
      throw new AmqpError('PRECONDITION_FAILED', `'${value.toString().slice(0, 40)}...' is longer than 255 bytes`);
    }
    this.bytes[at] = size;
  }

  longText(value: Text): void {
    const at = this.reserve(4);
    this.text(value);
    this.setSize(at);
  }

  /** What has been written so far, without copying it. */
  view(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  #grow(needed: number): void {
    const larger = Buffer.allocUnsafeSlow(Math.max(needed, 2 * this.bytes.length, 64));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
  }
}
