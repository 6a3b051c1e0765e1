import { AmqpError } from './error.ts';
import { FRAME_END, FRAME_OVERHEAD_BYTES, FRAME_PREFIX_BYTES } from './frame.ts';

export interface FrameHandler {
  /** The payload lies in `bytes`, which is never written to again. Return false to be given this frame again later. */
  frame(type: number, channel: number, bytes: Buffer, start: number, end: number): boolean;
}

/**
 * Cuts a byte stream into frames, in place. Only a frame that straddles two chunks is copied, once.
 * It knows nothing of what frames mean.
 */
export class FrameParser {
  /** The largest payload accepted. RabbitMQ allows `frame_max` itself, as some clients forget the framing. */
  maxPayload: number;
  readonly #handler: FrameHandler;
  /** Chunks that are not used up, oldest first. */
  #chunks: Buffer[] = [];
  #position = 0;
  #buffered = 0;
  /** How many bytes the next frame is known to need. */
  #needed = FRAME_PREFIX_BYTES;

  constructor(handler: FrameHandler, maxPayload: number) {
    this.#handler = handler;
    this.maxPayload = maxPayload;
  }

  push(chunk: Buffer): void {
    if (chunk.length === 0) return;
    this.#chunks.push(chunk);
    this.#buffered += chunk.length;
  }

  /** Hands over every whole frame. Returns false if the handler put one off. */
  run(): boolean {
    for (let bytes = this.#chunks[0]; bytes && this.#buffered >= this.#needed; bytes = this.#chunks[0]) {
      if (bytes.length - this.#position < this.#needed) this.#join();
      else if (!this.#runChunk(bytes)) return false;
    }
    return true;
  }

  #runChunk(bytes: Buffer): boolean {
    const { length } = bytes;
    for (let at = this.#position; at < length; at = this.#position) {
      const start = at + FRAME_PREFIX_BYTES;
      if (start > length) return this.#await(FRAME_PREFIX_BYTES);
      const type = bytes[at] as number;
      const size = bytes.readUInt32BE(at + 3);
      if (size > this.maxPayload) {
        throw new AmqpError('FRAME_ERROR', `type ${type}: {frame_too_large,${size},${this.maxPayload}}`);
      }
      const end = start + size;
      if (end >= length) return this.#await(size + FRAME_OVERHEAD_BYTES);
      if (bytes[end] !== FRAME_END) {
        throw new AmqpError('FRAME_ERROR', `type ${type}: {invalid_frame_end_marker,${bytes.readUInt8(end)}}`);
      }
      const channel = ((bytes[at + 1] as number) << 8) | (bytes[at + 2] as number);
      this.#needed = FRAME_PREFIX_BYTES;
      if (!this.#handler.frame(type, channel, bytes, start, end)) return false;
      this.#position = end + 1;
      this.#buffered -= end + 1 - at;
    }
    this.#chunks.shift();
    this.#position = 0;
    return true;
  }

  #await(needed: number): true {
    this.#needed = needed;
    return true;
  }

  /** Makes the bytes that the next frame needs into a chunk of their own. */
  #join(): void {
    const joined = Buffer.allocUnsafe(this.#needed);
    const rest: Buffer[] = [joined];
    let filled = 0;
    for (const chunk of this.#chunks) {
      const from = filled === 0 ? this.#position : 0;
      const copied = filled < joined.length ? chunk.copy(joined, filled, from) : 0;
      filled += copied;
      if (from + copied < chunk.length) rest.push(chunk.subarray(from + copied));
    }
    this.#chunks = rest;
    this.#position = 0;
  }
}
