import { crc32 } from 'node:zlib';
import { AMQP10, type BufferPool, type Entry, fromSections, Message, NOTED } from '../../core/index.ts';
import { compressedCount, firstOffsetOf, OPAQUE } from '../../core/session/streams/index.ts';
import { SectionIndex } from '../../fields/amqp10/index.ts';
import { ByteWriter, unlessRefused } from '../../fields/index.ts';
import { writeAmqp10Head } from '../crossing/amqp10.ts';
import { CHUNK, setChunkHeader } from './codec/index.ts';

const sections = new SectionIndex();
const front = new ByteWriter();

/** Makes a message whose body is these bytes, whatever they are. `address` ends with a note. */
export function opaqueMessage(pool: BufferPool, address: Buffer, bytes: Buffer, start: number, end: number): Message {
  front.length = 0;
  front.append(address);
  // It has no properties.
  front.u16(0);
  const message = Message.assemble(pool, front, address.length, bytes, start, end);
  message.flags = NOTED | OPAQUE;
  return message;
}

/** Stream clients agree to publish AMQP 1.0 messages, but RabbitMQ does not hold them to it. */
export function publishedMessage(
  pool: BufferPool,
  address: Buffer,
  bytes: Buffer,
  start: number,
  end: number,
): Message {
  const mayBeSections = start < end && bytes[start] === 0;
  const message = mayBeSections && unlessRefused(() => fromSections(pool, address, sections.scan(bytes, start, end)));
  if (!message) return opaqueMessage(pool, address, bytes, start, end);
  message.flags |= NOTED;
  return message;
}

/** What a stream client published goes out as it came. Any other message is written as AMQP 1.0. */
function writeEntry(writer: ByteWriter, message: Message): void {
  const { bytes, flags, bodyStart, bodyEnd } = message;
  if (compressedCount(message) > 0) return writer.copy(bytes, bodyStart, bodyEnd);
  const at = writer.reserve(4);
  if (!(flags & NOTED)) writeAmqp10Head(writer, message);
  else if (flags & AMQP10) writer.copy(bytes, message.nativeStart, message.propertiesEnd);
  writer.copy(bytes, bodyStart, bodyEnd);
  writer.setSize(at);
}

export function writeChunk(writer: ByteWriter, entries: Entry[], messages: number): void {
  const at = writer.reserve(CHUNK.data);
  for (const { message } of entries) writeEntry(writer, message);
  const first = entries[0] as Entry;
  const crc = crc32(writer.bytes.subarray(at + CHUNK.data, writer.length));
  const [timestamp, firstOffset] = [Math.floor(first.time), firstOffsetOf(first)];
  setChunkHeader(writer, at, { entries: entries.length, messages, timestamp, firstOffset, crc });
}
