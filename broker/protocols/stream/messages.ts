import { crc32 } from 'node:zlib';
import { AMQP10, type Entry, type Message, NOTED } from '../../core/index.ts';
import { batchCount, firstOffsetOf, isCompressed } from '../../core/session/streams/index.ts';
import type { ByteWriter } from '../../fields/index.ts';
import { writeAmqp10Head } from '../crossing/amqp10.ts';
import { CHUNK, setChunkHeader } from './codec/index.ts';

/** What a stream client published goes out as it came, and any other message as AMQP 1.0. Returns how many entries that makes. */
function writeEntries(writer: ByteWriter, message: Message): number {
  const { bytes, flags, bodyStart, bodyEnd } = message;
  const count = batchCount(message);
  if (count > 0) {
    writer.copy(bytes, bodyStart, bodyEnd);
    return isCompressed(message) ? 1 : count;
  }
  const at = writer.reserve(4);
  if (!(flags & NOTED)) writeAmqp10Head(writer, message);
  else if (flags & AMQP10) writer.copy(bytes, message.nativeStart, message.propertiesEnd);
  writer.copy(bytes, bodyStart, bodyEnd);
  writer.setSize(at);
  return 1;
}

export function writeChunk(writer: ByteWriter, entries: Entry[], messages: number): void {
  const at = writer.reserve(CHUNK.data);
  let written = 0;
  for (const { message } of entries) written += writeEntries(writer, message);
  const first = entries[0] as Entry;
  const crc = crc32(writer.bytes.subarray(at + CHUNK.data, writer.length));
  const [timestamp, firstOffset] = [Math.floor(first.time), firstOffsetOf(first)];
  setChunkHeader(writer, at, { entries: written, messages, timestamp, firstOffset, crc });
}
