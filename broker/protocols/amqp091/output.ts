import type { Socket } from 'node:net';
import { LARGE_MESSAGE_BYTES, type Loan, type Message } from '../../core/index.ts';
import { ByteWriter } from '../../fields/index.ts';
import {
  type Fields,
  FRAME_BODY,
  FRAME_END,
  FRAME_HEARTBEAT,
  FRAME_OVERHEAD_BYTES,
  type MethodName,
  MIN_FRAME_MAX,
  reserveFrame,
  writeFramePrefix,
  writeHeaderFrame,
  writeMethodFrame,
} from './codec/index.ts';

/** This much is written without waiting for the end of the turn; if the socket will not take it, deliveries stop. */
const HIGH_WATER_BYTES = 256 * 1024;
/** A longer run of body goes to the socket from where it lies, uncopied. */
const LARGEST_COPIED_BYTES = LARGE_MESSAGE_BYTES;

export interface OutputOwner {
  /** The chunk is reused afterwards. */
  sending(chunk: Buffer): void;
  /** The socket has taken everything, after a time when it would not. */
  drained(): void;
}

/**
 * A connection's outgoing frames. They gather in one reused buffer and go in one write when the current event has
 * been handled. Only one write is in flight at a time; what comes meanwhile is the next.
 */
export class Output {
  frameMax = MIN_FRAME_MAX;
  /** Deliveries should wait. */
  congested = false;
  bytesOut = 0;
  readonly #socket: Socket;
  readonly #owner: OutputOwner;
  #writer = new ByteWriter();
  /** The buffer that the socket is still sending from, and afterwards the spare one. */
  #other: ByteWriter | undefined;
  /** What goes before the writer's bytes from `#cut` on: earlier parts of it, and large bodies. */
  #pieces: Buffer[] = [];
  /** Those of the large bodies, oldest first. The socket has the first `#sentLoans`. */
  readonly #loans: Loan[] = [];
  #sentLoans = 0;
  #cut = 0;
  #uncopiedBytes = 0;
  #inFlight = false;
  #scheduled = false;

  constructor(socket: Socket, owner: OutputOwner) {
    this.#socket = socket;
    this.#owner = owner;
  }

  get pendingBytes(): number {
    return this.#writer.length + this.#uncopiedBytes;
  }

  /** For writing whole frames to. */
  begin(): ByteWriter {
    if (!this.#scheduled) {
      this.#scheduled = true;
      process.nextTick(this.#flushScheduled);
    }
    return this.#writer;
  }

  method<N extends MethodName>(channel: number, name: N, fields: Partial<Fields<N>> = {}): void {
    writeMethodFrame(this.begin(), channel, name, fields);
  }

  heartbeat(): void {
    reserveFrame(this.begin(), FRAME_HEARTBEAT, 0, 0);
  }

  /** The header and body frames that follow a method. */
  content(channel: number, message: Message): void {
    const writer = this.#writer;
    const { bytes, bodyStart, bodyEnd } = message;
    writeHeaderFrame(writer, channel, bodyEnd - bodyStart, bytes, message.propertiesStart, message.propertiesEnd);
    const most = this.frameMax - FRAME_OVERHEAD_BYTES;
    for (let done = 0, size = bodyEnd - bodyStart; done < size; done += most) {
      const count = Math.min(size - done, most);
      if (count > LARGEST_COPIED_BYTES) this.#refer(channel, message, done, count);
      else {
        const start = message.bodyStart + done;
        writer.put(reserveFrame(writer, FRAME_BODY, channel, count), message.bytes, start, start + count);
      }
    }
    if (this.pendingBytes < HIGH_WATER_BYTES) return;
    if (this.#inFlight) this.congested = true;
    else this.#flush();
  }

  /** Sends what is left, and then the end of the stream. */
  end(): void {
    this.congested = true;
    this.#flush();
    this.#socket.end();
  }

  /** Gives the buffers back, when the connection has been quiet. */
  shrink(): void {
    if (this.#inFlight || this.pendingBytes > 0 || this.#writer.capacity === 0) return;
    this.#writer = new ByteWriter();
    this.#other = undefined;
  }

  /** A frame of `count` bytes of the body, from `offset` on. */
  #refer(channel: number, message: Message, offset: number, count: number): void {
    const writer = this.#writer;
    const loan = message.hold();
    if (loan) this.#loans.push(loan);
    writeFramePrefix(writer, FRAME_BODY, channel, count);
    const start = message.bodyStart + offset;
    this.#pieces.push(writer.bytes.subarray(this.#cut, writer.length), message.bytes.subarray(start, start + count));
    this.#cut = writer.length;
    this.#uncopiedBytes += count;
    writer.u8(FRAME_END);
  }

  readonly #flushScheduled = (): void => {
    this.#scheduled = false;
    if (!this.#inFlight) this.#flush();
  };

  #flush(): void {
    const socket = this.#socket;
    const writer = this.#writer;
    if (writer.length === 0) return;
    const rest = writer.bytes.subarray(this.#cut, writer.length);
    this.bytesOut += this.pendingBytes;
    if (!socket.writable) this.congested = true;
    else if (this.#pieces.length === 0) this.#send(rest, this.#written);
    else {
      socket.cork();
      for (const piece of this.#pieces) this.#send(piece);
      this.#send(rest, this.#written);
      socket.uncork();
    }
    if (this.#pieces.length > 0) this.#pieces = [];
    this.#cut = this.#uncopiedBytes = writer.length = 0;
    this.#sentLoans = this.#loans.length;
    if (socket.writableLength === 0) return this.#releaseSent();
    this.#writer = (this.#inFlight ? undefined : this.#other) ?? new ByteWriter();
    this.#other = writer;
    this.#inFlight = true;
  }

  #releaseSent(): void {
    if (this.#sentLoans > 0) for (const loan of this.#loans.splice(0, this.#sentLoans)) loan.release();
    this.#sentLoans = 0;
  }

  #send(chunk: Buffer, written?: () => void): void {
    this.#owner.sending(chunk);
    this.#socket.write(chunk, written);
  }

  readonly #written = (): void => {
    if (!this.#inFlight || this.#socket.writableLength > 0 || !this.#socket.writable) return;
    this.#inFlight = this.congested = false;
    this.#releaseSent();
    this.#flush();
    this.#owner.drained();
  };
}
