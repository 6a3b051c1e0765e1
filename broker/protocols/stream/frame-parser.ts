import { ChunkParser, Refusal, u32At } from '../../fields/index.ts';
import { PREFIX_BYTES, SIZE_BYTES } from './codec/index.ts';

interface FrameHandler {
  /** The frame lies in `bytes`, size and all. Return false to be given it again later. */
  frame(bytes: Buffer, start: number, end: number): boolean;
}

/** Cuts a byte stream into frames, in place. */
export class FrameParser extends ChunkParser {
  maxFrameBytes: number;
  readonly #handler: FrameHandler;

  constructor(handler: FrameHandler, maxFrameBytes: number) {
    super();
    this.#handler = handler;
    this.maxFrameBytes = maxFrameBytes;
  }

  protected runChunk(bytes: Buffer, start: number): boolean {
    for (let at = start; ;) {
      const size = at + SIZE_BYTES <= bytes.length ? this.#sizeAt(bytes, at) : SIZE_BYTES;
      const isWhole = at + size <= bytes.length;
      if (!isWhole || !this.#handler.frame(bytes, at, at + size)) {
        this.stopAt(bytes, at, size);
        return !isWhole;
      }
      at += size;
    }
  }

  #sizeAt(bytes: Buffer, at: number): number {
    const size = u32At(bytes, at);
    if (size < PREFIX_BYTES - SIZE_BYTES)
      throw new Refusal('FRAME_ERROR', `a frame of ${size} bytes has no key and version`);
    if (size <= this.maxFrameBytes) return SIZE_BYTES + size;
    const text = `a frame of ${size} bytes is larger than the limit of ${this.maxFrameBytes}`;
    throw new Refusal('FRAME_ERROR', text, { rule: 'stream-frame', argument: 'size', value: this.maxFrameBytes });
  }
}
