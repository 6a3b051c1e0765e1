import { u16At, u32At } from './byte-reader.ts';
import { AmqpError } from './error.ts';
import { FRAME_BODY, FRAME_END, FRAME_OVERHEAD_BYTES, FRAME_PREFIX_BYTES } from './frame.ts';

/** A smaller body frame that straddles two chunks is cheaper to join than to split. */
const SMALLEST_SPLIT_BODY_BYTES = 4096;

export interface FrameHandler {
  /** The payload lies in `bytes`, which is never written to again. Return false to be given this frame again later. */
  frame(type: number, channel: number, bytes: Buffer, start: number, end: number): boolean;
}

function checkEnd(type: number, bytes: Buffer, at: number): void {
  if (bytes[at] === FRAME_END) return;
  throw new AmqpError('FRAME_ERROR', `type ${type}: {invalid_frame_end_marker,${bytes.readUInt8(at)}}`);
}

/**
 * Cuts a byte stream into frames, in place. Only a frame that straddles two chunks is copied, once.
 * It knows nothing of what frames mean.
 */
export class FrameParser {
  /** The largest payload accepted. RabbitMQ allows `frame_max` itself, as some clients forget the framing. */
  maxPayload: number;
  /** Hands a large body frame over as several, as its pieces arrive, so that it need not be copied here. */
  splitsBodies = false;
  readonly #handler: FrameHandler;
  /** Chunks that are not used up, oldest first. */
  #chunks: Buffer[] = [];
  #position = 0;
  #buffered = 0;
  /** How many bytes the next frame is known to need. */
  #needed = FRAME_PREFIX_BYTES;
  /** While a body frame is being split: its channel, and how much of its payload is to come. */
  #splitChannel = 0;
  #splitLeft = 0;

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
      else if (!(this.#splitLeft > 0 ? this.#runSplit(bytes) : this.#runChunk(bytes))) return false;
    }
    return true;
  }

  #runChunk(bytes: Buffer): boolean {
    const { length } = bytes;
    for (let at = this.#position; at < length; at = this.#position) {
      const start = at + FRAME_PREFIX_BYTES;
      if (start > length) return this.#await(FRAME_PREFIX_BYTES);
      const type = bytes[at] as number;
      const size = u32At(bytes, at + 3);
      if (size > this.maxPayload) {
        throw new AmqpError('FRAME_ERROR', `type ${type}: {frame_too_large,${size},${this.maxPayload}}`);
      }
      const end = start + size;
      const channel = u16At(bytes, at + 1);
      if (end >= length) {
        if (!this.splitsBodies || type !== FRAME_BODY || size < SMALLEST_SPLIT_BODY_BYTES) {
          return this.#await(size + FRAME_OVERHEAD_BYTES);
        }
        this.#splitChannel = channel;
        this.#splitLeft = size;
        this.#advance(bytes, start);
        return this.#await(2);
      }
      checkEnd(type, bytes, end);
      this.#needed = FRAME_PREFIX_BYTES;
      if (!this.#handler.frame(type, channel, bytes, start, end)) return false;
      if (this.#advance(bytes, end + 1)) break;
    }
    return true;
  }

  /** The payload's last byte waits for the end marker, so that a broken frame never completes a message. */
  #runSplit(bytes: Buffer): boolean {
    const start = this.#position;
    const last = start + this.#splitLeft < bytes.length;
    const end = last ? start + this.#splitLeft : Math.min(bytes.length, start + this.#splitLeft - 1);
    if (last) checkEnd(FRAME_BODY, bytes, end);
    if (!this.#handler.frame(FRAME_BODY, this.#splitChannel, bytes, start, end)) return false;
    this.#splitLeft -= end - start;
    this.#advance(bytes, last ? end + 1 : end);
    return this.#await(last ? FRAME_PREFIX_BYTES : 2);
  }

  /** Returns true if that used the chunk up. */
  #advance(bytes: Buffer, position: number): boolean {
    this.#buffered -= position - this.#position;
    this.#position = position < bytes.length ? position : 0;
    if (position === bytes.length) this.#chunks.shift();
    return position === bytes.length;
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
