import { isUtf8 } from 'node:buffer';
import { Refusal } from './refusal.ts';

/** Text where the bytes are UTF-8, and otherwise the bytes, so that writing it back changes nothing. */
export type Text = string | Buffer;

/** `at` must be inside the buffer. V8 cannot inline `Buffer`'s own methods, and these are called for every frame. */
export function u16At(bytes: Buffer, at: number): number {
  return ((bytes[at] as number) << 8) | (bytes[at + 1] as number);
}

export function u32At(bytes: Buffer, at: number): number {
  return ((u16At(bytes, at) << 16) | u16At(bytes, at + 2)) >>> 0;
}

/** It gives what a reader's `u64` would, for a caller that has checked the length of several fields at once. */
export function u64In(words: DataView, at: number): number {
  const high = words.getUint32(at);
  return high === 0 ? words.getUint32(at + 4) : high * 2 ** 32 + words.getUint32(at + 4);
}

const float = new DataView(new ArrayBuffer(8));

export const overrun = (): Refusal => new Refusal('FRAME_ERROR', 'a field runs past the end of its frame');

/** A cursor over part of a buffer. Reading past its end is a frame error, so callers check no lengths. */
export class ByteReader {
  readonly bytes: Buffer;
  position = 0;
  readonly end: number = 0;

  constructor(bytes: Buffer, start = 0, end = bytes.length) {
    this.bytes = bytes;
    this.position = start;
    this.end = end;
  }

  get done(): boolean {
    return this.position >= this.end;
  }

  /** Steps over `count` bytes and returns where they start. */
  skip(count: number): number {
    const start = this.position;
    if (start + count > this.end) throw overrun();
    this.position = start + count;
    return start;
  }

  u8(): number {
    return this.bytes[this.skip(1)] as number;
  }

  u16(): number {
    return u16At(this.bytes, this.skip(2));
  }

  u32(): number {
    return u32At(this.bytes, this.skip(4));
  }

  /** The result is exact up to 2^53, which no delivery tag or body size reaches. */
  u64(): number {
    const high = this.u32();
    // Multiplying makes a float, and V8 would then store as floats all the offsets that come from a body's size.
    return high === 0 ? this.u32() : high * 2 ** 32 + this.u32();
  }

  f64(): number {
    const at = this.skip(8);
    float.setUint32(0, u32At(this.bytes, at));
    float.setUint32(4, u32At(this.bytes, at + 4));
    return float.getFloat64(0);
  }

  /** Returns a reader for the next `count` bytes, which this one steps over. */
  section(count: number): ByteReader {
    const start = this.skip(count);
    return new ByteReader(this.bytes, start, start + count);
  }

  /** Returns a copy, so that keeping it does not keep the whole input alive. */
  binary(count: number): Buffer {
    const start = this.skip(count);
    return Buffer.from(this.bytes.subarray(start, start + count));
  }

  text(count: number): Text {
    const start = this.skip(count);
    const text = this.bytes.toString('utf8', start, start + count);
    if (!text.includes('\ufffd')) return text;
    const bytes = Buffer.from(this.bytes.subarray(start, start + count));
    return isUtf8(bytes) ? text : bytes;
  }

  shortText(): Text {
    return this.text(this.u8());
  }
}
