import { ByteReader, type ByteWriter, type Text, textOf } from '../../fields/index.ts';
import { type Message, NOTED } from './message.ts';

/** The stream protocol does not look inside a message. Bytes that are no AMQP 1.0 message are the body, as they came. */
export const OPAQUE = 64;

const FILTERED = 1;
const SEQUENCED = 2;
const BATCHED = 4;
const COMPRESSED = 8;

/** The stream protocol says this beside a message. It lies in the message's own record, so a crash keeps both or neither. */
export interface StreamNote {
  filterValue?: Text;
  /** The publisher has a name, by which its messages are deduplicated. */
  sequence?: { reference: string; publishingId: bigint };
  /**
   * The body is so many messages, each after its size in four bytes. If it is compressed it is a sub-batch as it was
   * published, which only stream clients can open.
   */
  batch?: { count: number; isCompressed: boolean };
}

export function writeNote(writer: ByteWriter, { filterValue, sequence, batch }: StreamNote): void {
  const batching = batch ? BATCHED | (batch.isCompressed ? COMPRESSED : 0) : 0;
  writer.u8((filterValue === undefined ? 0 : FILTERED) | (sequence ? SEQUENCED : 0) | batching);
  if (batch) writer.u16(batch.count);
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
  if (parts & BATCHED) note.batch = { count: reader.u16(), isCompressed: (parts & COMPRESSED) !== 0 };
  if (parts & FILTERED) note.filterValue = reader.text(reader.u32());
  if (parts & SEQUENCED) {
    const reference = reader.shortText().toString();
    note.sequence = { reference, publishingId: reader.bytes.readBigUInt64BE(reader.skip(8)) };
  }
  return note;
}

/** Returns how many messages a batch holds, or 0 for any other message. */
export function batchCount(message: Message): number {
  if (!(message.flags & OPAQUE && message.flags & NOTED)) return 0;
  const reader = openNote(message);
  return reader.u8() & BATCHED ? reader.u16() : 0;
}

export const isCompressed = (message: Message): boolean =>
  batchCount(message) > 0 && (openNote(message).u8() & COMPRESSED) !== 0;

export function filterValueOf(message: Message): string | undefined {
  return noteOf(message).filterValue?.toString() ?? textOf(message.header('x-stream-filter-value'));
}
