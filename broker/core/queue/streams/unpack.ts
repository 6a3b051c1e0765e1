import { ByteReader, ByteWriter } from '../../../fields/index.ts';
import type { BufferPool } from '../../message/buffer-pool.ts';
import { encodeAddress } from '../../message/message.ts';
import { publishedMessage } from '../../message/stream-message.ts';
import { batchCount, isCompressed, writeNote } from '../../message/stream-note.ts';
import { Entry } from '../entry.ts';

export const isPlainBatch = ({ message }: Entry): boolean => batchCount(message) > 0 && !isCompressed(message);

/** Yields the messages of a batch that is not compressed, from an offset on. It holds the batch until it is ended. */
export function* unpack(pool: BufferPool, batch: Entry, fromOffset: number): Generator<Entry, undefined> {
  batch.hold();
  try {
    const { message, time } = batch;
    const writer = new ByteWriter();
    writer.append(encodeAddress(message.exchange, message.rawRoutingKey));
    writeNote(writer, {});
    const [address, reader] = [writer.view(), new ByteReader(message.bytes, message.bodyStart, message.bodyEnd)];
    for (let sequence = batch.sequence + 1 - batchCount(message); !reader.done; sequence++) {
      const at = reader.skip(reader.u32());
      if (sequence < fromOffset) continue;
      const entry = new Entry(publishedMessage(pool, address, reader.bytes, at, reader.position));
      entry.sequence = sequence;
      entry.time = time;
      yield entry;
    }
  } finally {
    batch.release();
  }
}
