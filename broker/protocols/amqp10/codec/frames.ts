import { type Value, writeValue } from '../../../fields/amqp10/index.ts';
import type { ByteWriter } from '../../../fields/index.ts';

export const SASL_HEADER = Buffer.from('AMQP\x03\x01\x00\x00', 'latin1');
export const AMQP_HEADER = Buffer.from('AMQP\x00\x01\x00\x00', 'latin1');

/** A frame starts with its size, its data offset in words, its type and its channel. A protocol header is as long. */
export const FRAME_HEADER_BYTES = 8;
export const FRAME_AMQP = 0;
export const FRAME_SASL = 1;
/** No peer may ask for smaller frames. */
export const MIN_FRAME_BYTES = 512;
export const UINT_MAX = 0xffff_ffff;

export const ROLE_SENDER = false;
export const ROLE_RECEIVER = true;
/** These are the values of `snd-settle-mode`, in order. */
export const SETTLE_MODES = ['unsettled', 'settled', 'mixed'] as const;
export const SEND_UNSETTLED = 0;
export const SEND_SETTLED = 1;
export const SEND_MIXED = 2;
export const RECEIVE_FIRST = 0;
export const RECEIVE_SECOND = 1;

/** Ids and counts wrap at 2^32. This tells how far `a` is ahead of `b`. */
export const serialDifference = (a: number, b: number): number => (a - b) | 0;

/** With no performative it is an empty frame, which keeps a connection alive. */
export function writeFrame(writer: ByteWriter, type: number, channel: number, performative?: Value): void {
  const at = writer.reserve(FRAME_HEADER_BYTES);
  if (performative) writeValue(writer, performative);
  writer.setU32(at, writer.length - at);
  writer.setU32(at + 4, 0x0200_0000 | (type << 16) | channel);
}
