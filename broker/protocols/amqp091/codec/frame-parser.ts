import { Refusal, wordsOf } from '../../../fields/index.ts';
import { FRAME_BODY, FRAME_END, FRAME_OVERHEAD_BYTES, FRAME_PREFIX_BYTES } from './frame.ts';

/** A smaller body frame that straddles two chunks is cheaper to join than to split. */
const SMALLEST_SPLIT_BODY_BYTES = 4096;

export interface FrameHandler {
  /** The payload lies in `bytes`, a chunk or a copy of part of one. Return false to be given this frame again later. */
  frame(type: number, channel: number, bytes: Buffer, start: number, end: number): boolean;
}

const badEnd = (type: number, marker: number | undefined): Refusal =>
  new Refusal('FRAME_ERROR', `type ${type}: {invalid_frame_end_marker,${marker ?? ''}}`);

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

  /** Copies what is left of the chunk that was pushed last, so that its buffer can be used again. */
  leaveChunk(): void {
    const last = this.#chunks.pop();
    if (!last) return;
    const only = this.#chunks.length === 0;
    this.#chunks.push(Buffer.from(only ? last.subarray(this.#position) : last));
    if (only) this.#position = 0;
  }

  #runChunk(bytes: Buffer): boolean {
    const { length } = bytes;
    const words = wordsOf(bytes);
    const handler = this.#handler;
    let at = this.#position;
    this.#needed = FRAME_PREFIX_BYTES;
    for (let start = at + FRAME_PREFIX_BYTES; start <= length; start = at + FRAME_PREFIX_BYTES) {
      const type = words.getUint8(at);
      const channel = words.getUint16(at + 1);
      const size = words.getUint32(at + 3);
      if (size > this.maxPayload) throw this.#tooLarge(type, size);
      const end = start + size;
      if (end >= length) return this.#stopAt(bytes, at, type, channel, size);
      if (words.getUint8(end) !== FRAME_END) throw badEnd(type, bytes[end]);
      if (!handler.frame(type, channel, bytes, start, end)) {
        this.#advance(bytes, at);
        return false;
      }
      at = end + 1;
    }
    this.#advance(bytes, at);
    return true;
  }

  /** The frame at `at` goes on in the next chunk. */
  #stopAt(bytes: Buffer, at: number, type: number, channel: number, size: number): true {
    if (!this.splitsBodies || type !== FRAME_BODY || size < SMALLEST_SPLIT_BODY_BYTES) {
      this.#advance(bytes, at);
      return this.#await(size + FRAME_OVERHEAD_BYTES);
    }
    this.#splitChannel = channel;
    this.#splitLeft = size;
    this.#advance(bytes, at + FRAME_PREFIX_BYTES);
    return this.#await(2);
  }

  #tooLarge(type: number, size: number): Refusal {
    return new Refusal('FRAME_ERROR', `type ${type}: {frame_too_large,${size},${this.maxPayload}}`, {
      rule: 'frame-size',
      argument: type === FRAME_BODY ? 'body' : undefined,
      value: size,
    });
  }

  /** The payload's last byte waits for the end marker, so that a broken frame never completes a message. */
  #runSplit(bytes: Buffer): boolean {
    const start = this.#position;
    const last = start + this.#splitLeft < bytes.length;
    const end = last ? start + this.#splitLeft : Math.min(bytes.length, start + this.#splitLeft - 1);
    if (last && bytes[end] !== FRAME_END) throw badEnd(FRAME_BODY, bytes[end]);
    if (!this.#handler.frame(FRAME_BODY, this.#splitChannel, bytes, start, end)) return false;
    this.#splitLeft -= end - start;
    this.#advance(bytes, last ? end + 1 : end);
    return this.#await(last ? FRAME_PREFIX_BYTES : 2);
  }

  #advance(bytes: Buffer, position: number): void {
    this.#buffered -= position - this.#position;
    this.#position = position < bytes.length ? position : 0;
    if (position === bytes.length) this.#chunks.shift();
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
