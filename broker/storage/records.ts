import { crc32, deflateRawSync } from 'node:zlib';
import { ByteReader, ByteWriter, u32At } from '../fields/index.ts';

/** The prefix holds the payload's size, a check of the size and of the record's place, and the payload's CRC-32. */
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

/** Records are checked in runs of this size, since a call to `crc32` costs more than a small record's bytes do. */
const run = Buffer.alloc(64 * 1024);
const runWords = new DataView(run.buffer);
/** These four bytes take a CRC-32 whose register is zero to the state in which one starts. */
const CRC_RESTART = 0x9226f562;

/** Node's zlib looks for the processor's CRC instructions, which are four times as fast, only when it first deflates. */
export function speedUpChecksums(): void {
  deflateRawSync('', { memLevel: 1, windowBits: 9 });
}

/** Writes records that will lie in a file from `offset` on. */
export class RecordWriter extends ByteWriter {
  offset: number;
  #start = 0;

  constructor(offset: number, capacity = 0) {
    super(capacity);
    this.offset = offset;
  }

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
  /** The last sound record ends here. What follows it is a torn tail. */
  soundEnd = 0;
  /** Only the unreadable bytes that lie before a sound record count. */
  damagedBytes = 0;
  /** The last stretch of them ends here. */
  damageEnd = 0;
  readonly #bytes: Buffer;
  readonly #offset: number;
  /** The last run of records that were checked together ends here. */
  #runEnd = 0;
  #runIsSound = false;

  constructor(bytes: Buffer, offset = 0) {
    this.#bytes = bytes;
    this.#offset = offset;
  }

  /** Steps over the records ahead whose payloads are shorter than `size`, without checking those payloads. */
  skipShorterThan(size: number): void {
    for (let own; (own = this.#sizeAt(this.soundEnd)) > 0 && own < size;) this.soundEnd += PREFIX_BYTES + own;
  }

  /** Returns the next payload, whose first byte is its type. */
  next(): ByteReader | undefined {
    const bytes = this.#bytes;
    for (let at = this.soundEnd; at + PREFIX_BYTES < bytes.length; at++) {
      const size = this.#sizeAt(at);
      const start = at + PREFIX_BYTES;
      if (size === 0) continue;
      if (at >= this.#runEnd) this.#checkRun(at);
      if (!this.#runIsSound && u32At(bytes, at + 8) !== checksum(bytes, start, start + size)) continue;
      if (at > this.soundEnd) this.damageEnd = at;
      this.damagedBytes += at - this.soundEnd;
      this.soundEnd = start + size;
      return new ByteReader(bytes, start, start + size);
    }
    return undefined;
  }

  /** Returns the size of the payload whose record starts here, or 0 if none does. */
  #sizeAt(at: number): number {
    const bytes = this.#bytes;
    const size = at + PREFIX_BYTES < bytes.length ? u32At(bytes, at) : 0;
    const fits = size > 0 && at + PREFIX_BYTES + size <= bytes.length;
    return fits && u32At(bytes, at + 4) === checkOf(size, this.#offset + at) ? size : 0;
  }

  /**
   * Checks neighbouring records with one CRC. In a copy, each prefix is replaced by bytes that cancel the CRC which
   * the record before it claims, and start afresh. So only sound records come to the CRC of the last one.
   */
  #checkRun(from: number): void {
    const bytes = this.#bytes;
    let [at, claimed] = [from, 0];
    if (PREFIX_BYTES + this.#sizeAt(from) <= run.length) bytes.copy(run, 0, from, from + run.length);
    for (let size; (size = this.#sizeAt(at)) > 0; at += PREFIX_BYTES + size) {
      if (at + PREFIX_BYTES + size - from > run.length) break;
      runWords.setInt32(at - from, ~claimed, true);
      runWords.setUint32(at - from + 4, 0);
      runWords.setUint32(at - from + 8, CRC_RESTART, true);
      claimed = u32At(bytes, at + 8);
    }
    this.#runEnd = at;
    this.#runIsSound = at > from && checksum(run, 0, at - from) === claimed;
  }
}
