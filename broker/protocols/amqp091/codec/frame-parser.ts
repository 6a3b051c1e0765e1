import { ChunkParser, Refusal, wordsOf } from '../../../fields/index.ts';
import { FRAME_BODY, FRAME_END, FRAME_OVERHEAD_BYTES, FRAME_PREFIX_BYTES } from './frame.ts';

/** A smaller body frame that straddles two chunks is cheaper to join than to split. */
const SMALLEST_SPLIT_BODY_BYTES = 4096;

export interface FrameHandler {
  /** The payload lies in `bytes`, a chunk or a copy of part of one. Return false to be given this frame again later. */
  frame(type: number, channel: number, bytes: Buffer, start: number, end: number): boolean;
}

const badEnd = (type: number, marker: number | undefined): Refusal =>
  new Refusal('FRAME_ERROR', `type ${type}: {invalid_frame_end_marker,${marker ?? ''}}`);

/** Cuts a byte stream into frames, in place. It knows nothing of what frames mean. */
export class FrameParser extends ChunkParser {
  /** The largest payload accepted. RabbitMQ allows `frame_max` itself, as some clients forget the framing. */
  maxPayload: number;
  /** Hands a large body frame over as several, as its pieces arrive, so that it need not be copied here. */
  splitsBodies = false;
  readonly #handler: FrameHandler;
  /** While a body frame is being split: its channel, and how much of its payload is to come. */
  #splitChannel = 0;
  #splitLeft = 0;

  constructor(handler: FrameHandler, maxPayload: number) {
    super();
    this.#handler = handler;
    this.maxPayload = maxPayload;
  }

  protected runChunk(bytes: Buffer, from: number): boolean {
    if (this.#splitLeft > 0) return this.#runSplit(bytes, from);
    const { length } = bytes;
    const words = wordsOf(bytes);
    const handler = this.#handler;
    let at = from;
    for (let start = at + FRAME_PREFIX_BYTES; start <= length; start = at + FRAME_PREFIX_BYTES) {
      const type = words.getUint8(at);
      const channel = words.getUint16(at + 1);
      const size = words.getUint32(at + 3);
      if (size > this.maxPayload) throw this.#tooLarge(type, size);
      const end = start + size;
      if (end >= length) return this.#straddle(bytes, at, type, channel, size);
      if (words.getUint8(end) !== FRAME_END) throw badEnd(type, bytes[end]);
      if (!handler.frame(type, channel, bytes, start, end)) {
        this.stopAt(bytes, at, FRAME_PREFIX_BYTES);
        return false;
      }
      at = end + 1;
    }
    this.stopAt(bytes, at, FRAME_PREFIX_BYTES);
    return true;
  }

  /** The frame at `at` goes on in the next chunk. */
  #straddle(bytes: Buffer, at: number, type: number, channel: number, size: number): true {
    if (!this.splitsBodies || type !== FRAME_BODY || size < SMALLEST_SPLIT_BODY_BYTES) {
      this.stopAt(bytes, at, size + FRAME_OVERHEAD_BYTES);
      return true;
    }
    this.#splitChannel = channel;
    this.#splitLeft = size;
    this.stopAt(bytes, at + FRAME_PREFIX_BYTES, 2);
    return true;
  }

  #tooLarge(type: number, size: number): Refusal {
    return new Refusal('FRAME_ERROR', `type ${type}: {frame_too_large,${size},${this.maxPayload}}`, {
      rule: 'frame-size',
      argument: type === FRAME_BODY ? 'body' : undefined,
      value: size,
    });
  }

  /** The payload's last byte waits for the end marker, so that a broken frame never completes a message. */
  #runSplit(bytes: Buffer, start: number): boolean {
    const last = start + this.#splitLeft < bytes.length;
    const end = last ? start + this.#splitLeft : Math.min(bytes.length, start + this.#splitLeft - 1);
    if (last && bytes[end] !== FRAME_END) throw badEnd(FRAME_BODY, bytes[end]);
    if (!this.#handler.frame(FRAME_BODY, this.#splitChannel, bytes, start, end)) return false;
    this.#splitLeft -= end - start;
    this.stopAt(bytes, last ? end + 1 : end, last ? FRAME_PREFIX_BYTES : 2);
    return true;
  }
}
