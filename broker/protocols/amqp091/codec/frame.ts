import type { ByteWriter } from '../../../fields/index.ts';
import { writeMethod } from './method-codec.ts';
import type { Fields, MethodName } from './methods.ts';

export const PROTOCOL_HEADER = Buffer.from('AMQP\x00\x00\x09\x01', 'latin1');
/** Older Python clients send this for the same protocol, and RabbitMQ accepts it. */
const OLD_PROTOCOL_HEADER = Buffer.from('AMQP\x01\x01\x00\x09', 'latin1');

export const isProtocolHeader = (bytes: Buffer): boolean =>
  bytes.equals(PROTOCOL_HEADER) || bytes.equals(OLD_PROTOCOL_HEADER);

export const FRAME_METHOD = 1;
export const FRAME_HEADER = 2;
export const FRAME_BODY = 3;
export const FRAME_HEARTBEAT = 8;
export const FRAME_END = 0xce;

/** The prefix holds the type, the channel and the size of the payload. */
export const FRAME_PREFIX_BYTES = 7;
/** This counts the prefix and the end marker. */
export const FRAME_OVERHEAD_BYTES = 8;
export const MIN_FRAME_MAX = 4096;

export const BASIC_CLASS = 60;
/** Class, weight and body size come before the properties in a content header. */
export const CONTENT_PREFIX_BYTES = 12;

function setPrefix(words: DataView, at: number, type: number, channel: number, size: number): void {
  words.setUint32(at, (type << 24) | (channel << 8));
  words.setUint32(at + 3, size);
}

/** Writes a frame's prefix. The caller writes `size` bytes of payload and then `FRAME_END`. */
export function writeFramePrefix(writer: ByteWriter, type: number, channel: number, size: number): void {
  const at = writer.reserve(FRAME_PREFIX_BYTES);
  setPrefix(writer.words, at, type, channel, size);
}

/** Writes a whole frame but for its `size` bytes of payload, and returns where those go. */
export function reserveFrame(writer: ByteWriter, type: number, channel: number, size: number): number {
  const at = writer.reserve(size + FRAME_OVERHEAD_BYTES);
  const { words } = writer;
  setPrefix(words, at, type, channel, size);
  words.setUint8(at + FRAME_PREFIX_BYTES + size, FRAME_END);
  return at + FRAME_PREFIX_BYTES;
}

export function writeMethodFrame<N extends MethodName>(
  writer: ByteWriter,
  channel: number,
  name: N,
  fields: Partial<Fields<N>>,
): void {
  writeFramePrefix(writer, FRAME_METHOD, channel, 0);
  const sizeAt = writer.length - 4;
  writeMethod(writer, name, fields);
  writer.setSize(sizeAt);
  writer.u8(FRAME_END);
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
  const at = reserveFrame(writer, FRAME_HEADER, channel, CONTENT_PREFIX_BYTES + end - start);
  const { words } = writer;
  words.setUint32(at, BASIC_CLASS << 16);
  words.setUint32(at + 4, 0);
  words.setUint32(at + 8, bodySize);
  writer.put(at + CONTENT_PREFIX_BYTES, properties, start, end);
}
