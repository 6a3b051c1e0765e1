import { ByteReader, type ByteWriter, type Text, textOf } from '../../fields/index.ts';
import { type Message, NOTED } from './message.ts';

/** The stream protocol does not look inside a message. Bytes that are no AMQP 1.0 message are the body, as they came. */
export const OPAQUE = 64;

const FILTERED = 1;
const SEQUENCED = 2;
const COMPRESSED = 4;

/** The stream protocol says this beside a message. It lies in the message's own record, so a crash keeps both or neither. */
export interface StreamNote {
  filterValue?: Text;
  /** The publisher has a name, by which its messages are deduplicated. */
  sequence?: { reference: string; publishingId: bigint };
  /** The body is a compressed batch of so many messages, which only stream clients can open. */
  compressed?: number;
}

export function writeNote(writer: ByteWriter, { filterValue, sequence, compressed }: StreamNote): void {
  writer.u8((filterValue === undefined ? 0 : FILTERED) | (sequence ? SEQUENCED : 0) | (compressed ? COMPRESSED : 0));
  if (compressed) writer.u16(compressed);
  if (filterValue !== undefined) writer.longText(filterValue);
  if (!sequence) return;
  writer.shortText(sequence.reference);
  const at = writer.reserve(8);
  writer.words.setBigUint64(at, sequence.publishingId);
}

function openNote({ bytes, addressStart, addressEnd }: Message): ByteReader {
  const reader = new ByteReader(bytes, addressStart, addressEnd);
  reader.skip(reader.u8());
  reader.skip(reader.u8());
  return reader;
}

export function noteOf(message: Message): StreamNote {
  const note: StreamNote = {};
  if (!(message.flags & NOTED)) return note;
  const reader = openNote(message);
  const parts = reader.u8();
  if (parts & COMPRESSED) note.compressed = reader.u16();
  if (parts & FILTERED) note.filterValue = reader.text(reader.u32());
  if (parts & SEQUENCED) {
    const reference = reader.shortText().toString();
    note.sequence = { reference, publishingId: reader.bytes.readBigUInt64BE(reader.skip(8)) };
  }
  return note;
}

/** Returns how many messages a compressed batch holds, or 0 for any other message. */
export function compressedCount(message: Message): number {
  if (!(message.flags & OPAQUE && message.flags & NOTED)) return 0;
  const reader = openNote(message);
  return reader.u8() & COMPRESSED ? reader.u16() : 0;
}

export function filterValueOf(message: Message): string | undefined {
  return noteOf(message).filterValue?.toString() ?? textOf(message.header('x-stream-filter-value'));
}
