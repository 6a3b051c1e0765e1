import { ChunkParser, Refusal, wordsOf } from '../../../fields/index.ts';
import { FRAME_HEADER_BYTES, FRAME_SASL } from './frames.ts';

/** This leaves room for a long password and for the client's properties, before any limit has been announced. */
const HANDSHAKE_FRAME_BYTES = 8192;

export interface FrameHandler {
  header(bytes: Buffer): void;
  /** The frame lies from `at` to `end`, and its body from `start`. Return false to be given it again later. */
  frame(channel: number, bytes: Buffer, at: number, start: number, end: number): boolean;
}

/** Cuts a byte stream into protocol headers and frames, in place. */
export class FrameParser extends ChunkParser {
  maxFrameBytes = HANDSHAKE_FRAME_BYTES;
  expectsHeader = true;
  frameType = FRAME_SASL;
  readonly #handler: FrameHandler;

  constructor(handler: FrameHandler) {
    super();
    this.#handler = handler;
  }

  protected runChunk(bytes: Buffer, from: number): boolean {
    const { length } = bytes;
    const words = wordsOf(bytes);
    let at = from;
    while (at + FRAME_HEADER_BYTES <= length) {
      if (this.expectsHeader) {
        this.expectsHeader = false;
        this.#handler.header(bytes.subarray(at, (at += FRAME_HEADER_BYTES)));
        continue;
      }
      const size = words.getUint32(at);
      const offset = 4 * words.getUint8(at + 4);
      const type = words.getUint8(at + 5);
      if (size > this.maxFrameBytes || offset < FRAME_HEADER_BYTES || offset > size || type !== this.frameType)
        throw this.#badFrame(size, offset, type);
      const isWhole = at + size <= length;
      if (!isWhole || !this.#handler.frame(words.getUint16(at + 6), bytes, at, at + offset, at + size)) {
        this.stopAt(bytes, at, size);
        return !isWhole;
      }
      at += size;
    }
    this.stopAt(bytes, at, FRAME_HEADER_BYTES);
    return true;
  }

  #badFrame(size: number, offset: number, type: number): Refusal {
    if (size > this.maxFrameBytes) {
      const text = `frame size (${size} bytes) > maximum frame size (${this.maxFrameBytes} bytes)`;
      return new Refusal('FRAME_ERROR', text, { rule: 'frame-size', value: size });
    }
    let text = `unexpected frame type ${type} in ${this.frameType === FRAME_SASL ? 'sasl' : 'amqp'} mode (expected ${this.frameType})`;
    if (size < FRAME_HEADER_BYTES) text = `frame size (${size} bytes) < minimum frame size (8 bytes)`;
    else if (offset < FRAME_HEADER_BYTES) text = `data offset (${offset / 4}) < minimum data offset (2)`;
    else if (offset > size) text = `data offset (${offset} bytes) > frame size (${size} bytes)`;
    return new Refusal('FRAME_ERROR', text);
  }
}
