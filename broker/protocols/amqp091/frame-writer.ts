import { FOREIGN, LARGE_MESSAGE_BYTES, type Message } from '../../core/index.ts';
import type { ByteWriter } from '../../fields/index.ts';
import type { Output } from '../../transport/index.ts';
import {
  type Fields,
  FRAME_BODY,
  FRAME_END,
  FRAME_OVERHEAD_BYTES,
  type MethodName,
  MIN_FRAME_MAX,
  reserveFrame,
  writeFramePrefix,
  writeHeaderFrame,
  writeMethodFrame,
} from './codec/index.ts';

/** Writes a connection's frames to its output. */
export class FrameWriter {
  frameMax = MIN_FRAME_MAX;
  readonly #output: Output;

  constructor(output: Output) {
    this.#output = output;
  }

  begin(): ByteWriter {
    return this.#output.begin();
  }

  method<N extends MethodName>(channel: number, name: N, fields: Partial<Fields<N>> = {}): void {
    writeMethodFrame(this.begin(), channel, name, fields);
  }

  /** Writes the header and body frames that follow a method. */
  content(channel: number, stored: Message): void {
    const message = stored.flags & FOREIGN ? stored.basic() : stored;
    const writer = this.begin();
    const { bytes, bodyStart, bodyEnd } = message;
    writeHeaderFrame(writer, channel, bodyEnd - bodyStart, bytes, message.propertiesStart, message.propertiesEnd);
    const most = this.frameMax - FRAME_OVERHEAD_BYTES;
    for (let done = 0, size = bodyEnd - bodyStart; done < size; done += most) {
      const count = Math.min(size - done, most);
      const start = message.bodyStart + done;
      if (count <= LARGE_MESSAGE_BYTES)
        writer.put(reserveFrame(writer, FRAME_BODY, channel, count), message.bytes, start, start + count);
      else this.#uncopiedBody(channel, message, done, count);
    }
    this.#output.checkLevel();
  }

  #uncopiedBody(channel: number, message: Message, offset: number, count: number): void {
    const writer = this.begin();
    // Holding may move the message, so its place is read afterwards.
    const loan = message.hold();
    const start = message.bodyStart + offset;
    writeFramePrefix(writer, FRAME_BODY, channel, count);
    this.#output.refer(message.bytes.subarray(start, start + count), loan);
    writer.u8(FRAME_END);
  }
}
