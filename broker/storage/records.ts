import { crc32, deflateRawSync } from 'node:zlib';
import { ByteReader, ByteWriter, u32At } from '../fields/index.ts';

/** The payload's size, a check of the size and of the record's place in its file, and the payload's CRC-32. */
const PREFIX_BYTES = 12;

/**
 * It depends on the place, so a log that is the body of a message never looks like records; and it is cheap, so the
 * search for the next sound record after damage is quick.
 */
function checkOf(size: number, offset: number): number {
  return (Math.imul(size, 0x85ebca6b) ^ Math.imul(offset + 1, 0x9e3779b1) ^ 0x5741524e) >>> 0;
}

const checksum = (bytes: Buffer, start: number, end: number): number =>
  crc32(new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start));

/** Node's zlib looks for the processor's CRC instructions, which are four times as fast, only when it first deflates. */
export function speedUpChecksums(): void {
  deflateRawSync('', { memLevel: 1, windowBits: 9 });
}

/** Records that will lie in a file from `offset` on. */
export class RecordWriter extends ByteWriter {
  offset: number;
  #start = 0;

  constructor(offset: number, capacity = 0) {
    super(capacity);
    this.offset = offset;
  }

  /** Where the next record will lie. */
  get endOffset(): number {
    return this.offset + this.length;
  }

  begin(type: number): void {
    this.#start = this.reserve(PREFIX_BYTES);
    this.u8(type);
  }

  end(): void {
    const start = this.#start;
    const size = this.length - start - PREFIX_BYTES;
    this.setU32(start, size);
    this.setU32(start + 4, checkOf(size, this.offset + start));
    this.setU32(start + 8, checksum(this.bytes, start + PREFIX_BYTES, this.length));
  }
}

/** Reads the sound records of a file from `offset` on, stepping over anything else. */
export class RecordReader {
  /** Where the last sound record ends. What follows it is a torn tail. */
  soundEnd = 0;
  /** Unreadable bytes that lie before a sound record. */
  damagedBytes = 0;
  /** Where the last stretch of them ends. */
  damageEnd = 0;
  readonly #bytes: Buffer;
  readonly #offset: number;

  constructor(bytes: Buffer, offset = 0) {
    this.#bytes = bytes;
    this.#offset = offset;
  }

  /** Steps over the records ahead whose payloads are shorter than `size`, without checking those payloads. */
  skipShorterThan(size: number): void {
    const bytes = this.#bytes;
    for (let at = this.soundEnd; at + PREFIX_BYTES < bytes.length; at = this.soundEnd) {
      const own = u32At(bytes, at);
      if (own >= size || u32At(bytes, at + 4) !== checkOf(own, this.#offset + at)) return;
      this.soundEnd = at + PREFIX_BYTES + own;
    }
  }

  /** The next payload, whose first byte is its type. */
  next(): ByteReader | undefined {
    const bytes = this.#bytes;
    for (let at = this.soundEnd; at + PREFIX_BYTES < bytes.length; at++) {
      const size = u32At(bytes, at);
      const start = at + PREFIX_BYTES;
      if (size === 0 || start + size > bytes.length || u32At(bytes, at + 4) !== checkOf(size, this.#offset + at))
        continue;
      if (u32At(bytes, at + 8) !== checksum(bytes, start, start + size)) continue;
      if (at > this.soundEnd) this.damageEnd = at;
      this.damagedBytes += at - this.soundEnd;
      this.soundEnd = start + size;
      return new ByteReader(bytes, start, start + size);
    }
    return undefined;
  }
}
