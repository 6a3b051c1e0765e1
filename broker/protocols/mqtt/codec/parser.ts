import { ChunkParser, Refusal } from '../../../fields/index.ts';
import { malformed, PACKET_BYTES } from './packet.ts';

export interface PacketHandler {
  /** The packet begins at `at`, and its body at `start`. Return false to be given it again later. */
  packet(bytes: Buffer, at: number, start: number, end: number): boolean;
}

/** Cuts a byte stream into packets, and knows nothing of what they mean. */
export class PacketParser extends ChunkParser {
  /** As in RabbitMQ, the fixed header does not count. */
  maxBodyBytes: number;
  readonly #handler: PacketHandler;

  constructor(handler: PacketHandler, maxBodyBytes: number) {
    super();
    this.#handler = handler;
    this.maxBodyBytes = maxBodyBytes;
  }

  protected runChunk(bytes: Buffer, from: number): boolean {
    const { length } = bytes;
    for (let at = from; ;) {
      let start = at + 1;
      let size = 0;
      for (let shift = 0, byte = 128; byte > 127; shift += 7) {
        if (shift === 28) throw malformed("a packet's length takes more than 4 bytes");
        if (start >= length) return this.#await(bytes, at, start + 1 - at);
        byte = bytes[start++] as number;
        size |= (byte & 127) << shift;
      }
      if (size > this.maxBodyBytes) throw this.#tooLarge(size);
      const end = start + size;
      if (end > length) return this.#await(bytes, at, end - at);
      if (!this.#handler.packet(bytes, at, start, end)) return !this.#await(bytes, at, 2);
      at = end;
    }
  }

  #await(bytes: Buffer, at: number, needed: number): true {
    this.stopAt(bytes, at, needed);
    return true;
  }

  #tooLarge(size: number): Refusal {
    const text = `a packet of ${size} bytes is larger than the limit of ${this.maxBodyBytes}`;
    return new Refusal('FRAME_ERROR', text, { rule: 'mqtt-limit', argument: PACKET_BYTES, value: this.maxBodyBytes });
  }
}
