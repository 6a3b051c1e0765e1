import type { Framing, Tap } from '../../../core/index.ts';
import {
  FRAME_BODY,
  FRAME_HEARTBEAT,
  FRAME_OVERHEAD_BYTES,
  FRAME_PREFIX_BYTES,
  PROTOCOL_HEADER,
} from '../codec/index.ts';
import { describeFrame, describeProtocolHeader } from './describe-frame.ts';
import { maskSecrets } from './mask.ts';

/** The broker answers a wrong protocol header with its own, which is not a frame. */
const isHeaderAt = (bytes: Buffer, at: number): boolean => bytes[at] === PROTOCOL_HEADER[0];

export const FRAMING: Framing = {
  prefixBytes: FRAME_PREFIX_BYTES,
  sizeAt: (bytes, at) =>
    isHeaderAt(bytes, at) ? PROTOCOL_HEADER.length : FRAME_OVERHEAD_BYTES + bytes.readUInt32BE(at + 3),
  kindAt: (bytes, at) => (bytes[at] === FRAME_BODY ? 'body' : bytes[at] === FRAME_HEARTBEAT ? 'heartbeat' : 'other'),
  maskSecrets,
  describe: (frame, isFirst) =>
    isFirst || isHeaderAt(frame, 0) ? describeProtocolHeader(frame) : describeFrame(frame),
};

/** Shows a tap the frame around a payload. A large body comes in pieces, and only the first has the prefix before it. */
export function tapFrame(tap: Tap, type: number, channel: number, bytes: Buffer, start: number, end: number): void {
  const at = start - FRAME_PREFIX_BYTES;
  if (at >= 0 && bytes[at] === type && bytes.readUInt16BE(at + 1) === channel)
    tap.incoming(bytes, at, Math.min(end + 1, bytes.length), FRAMING.sizeAt(bytes, at));
}
