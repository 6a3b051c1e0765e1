import { ByteReader, type ByteWriter } from '../../../fields/index.ts';
import { NULL_TEXT } from './fields.ts';

/** The first byte of a sub-batch has this bit, and its compression in the next three. */
const SUB_BATCH = 0x80;
/** A sub-batch opens with that byte, its count of messages, its size uncompressed and its size. */
export const SUB_BATCH_PREFIX_BYTES = 11;
export const COMPRESSIONS = ['none', 'gzip', 'snappy', 'lz4', 'zstd'];

/** A chunk of messages, in version 0 of the format. */
const CHUNK_MAGIC = 0x5000;
/** Where each field lies in a chunk's header. Those after `size` are for a trailer and a filter, which are not sent. */
export const CHUNK = { entries: 2, messages: 4, timestamp: 8, epoch: 16, firstOffset: 24, crc: 32, size: 36, data: 48 };

/** Steps through the entries of a publish, each of which is a message or a sub-batch. It makes no object for one. */
export class EntryReader extends ByteReader {
  /** The eight bytes of the publishing id lie here. */
  idAt = 0;
  /** The filter value lies from here to `filterEnd`, or it is -1. */
  filterAt = -1;
  filterEnd = 0;
  /** The message, or the messages of the sub-batch, lie from here to `position`. */
  dataAt = 0;
  isSubBatch = false;
  compression = 0;
  count = 0;
  uncompressedSize = 0;

  /** Version 2 of a publish has a filter value in each entry. */
  next(version: number): void {
    this.idAt = this.skip(8);
    const filterSize = version === 2 ? this.u16() : NULL_TEXT;
    this.filterAt = filterSize === NULL_TEXT ? -1 : this.skip(filterSize);
    this.filterEnd = this.position;
    this.nextInChunk();
  }

  /** In a chunk, an entry has neither an id nor a filter value. */
  nextInChunk(): void {
    this.isSubBatch = (this.bytes[this.position] as number) >= SUB_BATCH;
    if (this.isSubBatch) {
      this.compression = (this.u8() >> 4) & 7;
      this.count = this.u16();
      this.uncompressedSize = this.u32();
    }
    this.dataAt = this.skip(this.u32());
  }

  /** Says what is wrong with the sub-batch last read, as far as can be told without decompressing it. */
  subBatchProblem(mostUncompressedBytes: number): string | undefined {
    const { count, compression, uncompressedSize, dataAt, position } = this;
    if (this.filterAt >= 0) return 'it has a filter value, which only a single message can';
    if (count === 0 || dataAt === position) return 'it is empty';
    if (compression >= COMPRESSIONS.length) return `there is no compression type ${compression}`;
    if (uncompressedSize > mostUncompressedBytes)
      return `uncompressed, it is larger than the limit of ${mostUncompressedBytes} bytes`;
    if (4 * count > uncompressedSize) return `${count} messages do not fit in ${uncompressedSize} bytes`;
    if (compression !== 0) return undefined;
    let [at, found] = [dataAt, 0];
    for (; at + 4 <= position; found++) at += 4 + this.bytes.readUInt32BE(at);
    return at === position && found === count ? undefined : `it does not hold the ${count} messages that it claims`;
  }
}

export interface ChunkHeader {
  entries: number;
  messages: number;
  timestamp: number;
  firstOffset: number;
  crc: number;
}

/** Fills the room for a chunk's header at `at`, once all of its entries have been written after it. */
export function setChunkHeader(writer: ByteWriter, at: number, header: ChunkHeader): void {
  writer.words.setUint16(at, CHUNK_MAGIC);
  writer.words.setUint16(at + CHUNK.entries, header.entries);
  writer.setU32(at + CHUNK.messages, header.messages);
  writer.setU64(at + CHUNK.timestamp, header.timestamp);
  // The epoch counts a stream's elections, of which one node has one.
  writer.setU64(at + CHUNK.epoch, 1);
  writer.setU64(at + CHUNK.firstOffset, header.firstOffset);
  writer.setU32(at + CHUNK.crc, header.crc);
  writer.setU32(at + CHUNK.size, writer.length - at - CHUNK.data);
  writer.setU64(at + CHUNK.size + 4, 0);
}
