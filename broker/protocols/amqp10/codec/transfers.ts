// The two performatives that come with every message are read and written here without building a value.
import { CODE, malformed, type Value, type ValueReader } from '../../../fields/amqp10/index.ts';
import type { ByteWriter } from '../../../fields/index.ts';
import { composite, COMPOSITES, required } from './composites.ts';
import { FRAME_AMQP, ROLE_RECEIVER, writeFrame } from './frames.ts';

export const TRANSFER = COMPOSITES.transfer[0];
export const DISPOSITION = COMPOSITES.disposition[0];
export const ACCEPTED = composite('accepted');
export const RELEASED = composite('released');

/** The descriptor of `accepted` and an empty list, as nearly every client writes them. */
const ACCEPTED_WORD = 0x0053_2445;
/** Our own transfer frames take this much before their payload. */
export const TRANSFER_PREFIX_BYTES = 30;

function leaveList(reader: ValueReader, end: number): void {
  if (reader.position > end) throw malformed('the items of a list do not match its size');
  reader.position = end;
}

/** One object serves for every transfer of a session. */
export class Transfer {
  handle = 0;
  deliveryId: number | undefined;
  /** The delivery tag is a value that starts here, or it is -1. */
  tagAt = -1;
  settled: boolean | undefined;
  more = false;
  rcvSettleMode: number | undefined;
  aborted = false;

  /** Reads what follows the descriptor, and leaves the reader at the payload. */
  read(reader: ValueReader): this {
    const count = reader.enterList();
    const end = reader.compoundEnd;
    this.handle = required(count > 0 ? reader.uint() : undefined, 'handle');
    this.deliveryId = count > 1 ? reader.uint() : undefined;
    this.tagAt = count > 2 ? reader.position : -1;
    if (count > 2) reader.skipValue();
    if (count > 3) reader.uint();
    this.settled = count > 4 ? reader.boolean() : undefined;
    this.more = count > 5 && reader.boolean() === true;
    this.rcvSettleMode = count > 6 ? reader.uint() : undefined;
    if (count > 9) {
      reader.skipValue();
      reader.boolean();
    }
    this.aborted = count > 9 && reader.boolean() === true;
    leaveList(reader, end);
    return this;
  }
}

/** One object serves for every disposition of a session. */
export class Disposition {
  role = false;
  first = 0;
  last: number | undefined;
  settled = false;
  state: Value | undefined;

  /** Reads what follows the descriptor. */
  read(reader: ValueReader): this {
    const count = reader.enterList();
    const end = reader.compoundEnd;
    this.role = required(count > 0 ? reader.boolean() : undefined, 'role');
    this.first = required(count > 1 ? reader.uint() : undefined, 'first');
    this.last = count > 2 ? reader.uint() : undefined;
    this.settled = count > 3 && reader.boolean() === true;
    const at = reader.position;
    if (count <= 4) this.state = undefined;
    else if (at + 4 <= end && reader.u32() === ACCEPTED_WORD) this.state = ACCEPTED;
    else {
      reader.position = at;
      this.state = reader.value();
    }
    leaveList(reader, end);
    return this;
  }
}

/** Fills the `TRANSFER_PREFIX_BYTES` reserved at `at`. The handle is below 256, and the id serves as the tag too. */
export function setTransferPrefix(
  { words }: ByteWriter,
  at: number,
  payloadBytes: number,
  { channel, handle, settled }: { channel: number; handle: number; settled: boolean },
  deliveryId: number,
  more: boolean,
): void {
  words.setUint32(at, TRANSFER_PREFIX_BYTES + payloadBytes);
  words.setUint32(at + 4, 0x0200_0000 | channel);
  words.setUint32(at + 8, 0x0053_0000 | (TRANSFER << 8) | CODE.list8);
  // The list has 17 bytes and 6 items.
  words.setUint32(at + 12, 0x1106_0000 | (CODE.smallUint << 8) | handle);
  words.setUint8(at + 16, CODE.uint);
  words.setUint32(at + 17, deliveryId);
  words.setUint16(at + 21, (CODE.binary8 << 8) | 4);
  words.setUint32(at + 23, deliveryId);
  words.setUint8(at + 27, CODE.uint0);
  words.setUint8(at + 28, settled ? CODE.true : CODE.false);
  words.setUint8(at + 29, more ? CODE.true : CODE.false);
}

/** Settles a run of the client's deliveries. */
export function writeOutcome(writer: ByteWriter, channel: number, first: number, last: number, state: Value): void {
  const fields = { role: ROLE_RECEIVER, first, last: last === first ? undefined : last, settled: true, state };
  writeFrame(writer, FRAME_AMQP, channel, composite('disposition', fields));
}
