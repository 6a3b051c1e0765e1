import type { ByteWriter } from './byte-writer.ts';
import { writeMethod } from './method-codec.ts';
import type { Fields, MethodName } from './methods.ts';

export const PROTOCOL_HEADER = Buffer.from('AMQP\x00\x00\x09\x01', 'latin1');

export const FRAME_METHOD = 1;
export const FRAME_HEADER = 2;
export const FRAME_BODY = 3;
export const FRAME_HEARTBEAT = 8;
export const FRAME_END = 0xce;

/** Type, channel and payload size. */
export const FRAME_PREFIX_BYTES = 7;
/** The prefix and the end marker. */
export const FRAME_OVERHEAD_BYTES = 8;
export const MIN_FRAME_MAX = 4096;

export const BASIC_CLASS = 60;
/** Class, weight and body size, which come before the properties in a content header. */
export const CONTENT_PREFIX_BYTES = 12;

/** Writes a frame's prefix. The caller writes `size` bytes of payload and then `FRAME_END`. */
export function writeFramePrefix(writer: ByteWriter, type: number, channel: number, size: number): void {
  const at = writer.reserve(FRAME_PREFIX_BYTES);
  writer.setU32(at, (type << 24) | (channel << 8));
  writer.setU32(at + 3, size);
}

/** Opens a frame whose size is not known yet. Pass what it returns to `endFrame`. */
export function beginMethodFrame(writer: ByteWriter, channel: number): number {
  writeFramePrefix(writer, FRAME_METHOD, channel, 0);
  return writer.length - 4;
}

export function endFrame(writer: ByteWriter, sizeAt: number): void {
  writer.setSize(sizeAt);
  writer.u8(FRAME_END);
}

export function writeMethodFrame<N extends MethodName>(
  writer: ByteWriter,
  channel: number,
  name: N,
  fields: Partial<Fields<N>>,
): void {
  const sizeAt = beginMethodFrame(writer, channel);
  writeMethod(writer, name, fields);
  endFrame(writer, sizeAt);
}

/** Writes a content header around properties that are already encoded. */
export function writeHeaderFrame(
  writer: ByteWriter,
  channel: number,
  bodySize: number,
  properties: Buffer,
  start: number,
  end: number,
): void {
  writeFramePrefix(writer, FRAME_HEADER, channel, CONTENT_PREFIX_BYTES + end - start);
  const at = writer.reserve(CONTENT_PREFIX_BYTES);
  writer.setU32(at, BASIC_CLASS << 16);
  writer.setU32(at + 4, 0);
  writer.setU32(at + 8, bodySize);
  writer.copy(properties, start, end);
  writer.u8(FRAME_END);
}
