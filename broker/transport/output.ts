import type { Duplex } from 'node:stream';
import type { Loan } from '../core/index.ts';
import { ByteWriter } from '../fields/index.ts';
import type { ByteStream } from './byte-stream.ts';

/** This much is written without waiting for the end of the turn; if the socket will not take it, deliveries stop. */
const HIGH_WATER_BYTES = 256 * 1024;
/** When more outputs than this have something to send, the rest wait until all input has been read, and so write less often. */
const PROMPT_WRITES = 16;

/** It counts the outputs of the whole thread that are waiting to write. */
export const dueWrites = { count: 0 };

/**
 * A stream's outgoing bytes gather in one reused buffer and go in one write when the current event has
 * been handled. Only one write is in flight at a time; what comes meanwhile is the next.
 */
export class Output {
  /** Deliveries should wait. */
  congested = false;
  /** It is set in the constructor for the same reason as the stream's `bytesIn`. */
  bytesOut: number;
  readonly #socket: Duplex;
  readonly #stream: ByteStream;
  #writer = new ByteWriter();
  /** The buffer that the socket is still sending from, and afterwards the spare one. */
  #other: ByteWriter | undefined;
  /** What goes before the writer's bytes from `#cut` on: earlier parts of it, and large bodies. */
  #pieces: Buffer[] = [];
  /** These keep the large bodies alive, oldest first. The socket has the first `#sentLoans`. */
  readonly #loans: Loan[] = [];
  #sentLoans = 0;
  #cut = 0;
  #uncopiedBytes = 0;
  #inFlight = false;
  #scheduled = false;

  constructor(socket: Duplex, stream: ByteStream) {
    this.#socket = socket;
    this.#stream = stream;
    this.bytesOut = 0;
  }

  get ended(): boolean {
    return !this.#socket.writable;
  }

  get pendingBytes(): number {
    return this.#writer.length + this.#uncopiedBytes;
  }

  /** Returns the writer, to which the caller appends whole frames before the current event ends. */
  begin(): ByteWriter {
    if (!this.#scheduled) {
      this.#scheduled = true;
      if (dueWrites.count++ < PROMPT_WRITES) process.nextTick(this.#flushScheduled);
      else setImmediate(this.#flushScheduled);
    }
    return this.#writer;
  }

  /** Sends `bytes` from where they lie, after what has been written so far. The loan is released once they have gone. */
  refer(bytes: Buffer, loan: Loan | undefined): void {
    const writer = this.#writer;
    if (loan) this.#loans.push(loan);
    this.#pieces.push(writer.bytes.subarray(this.#cut, writer.length), bytes);
    this.#cut = writer.length;
    this.#uncopiedBytes += bytes.length;
  }

  /** Call this after each message: it sends early if much has gathered, or else marks the output as congested. */
  checkLevel(): void {
    if (this.pendingBytes < HIGH_WATER_BYTES) return;
    if (this.#inFlight) this.congested = true;
    else this.#flush();
  }

  /** Sends what is left, and then the end of the stream. */
  end(): void {
    this.congested = true;
    this.#flush();
    // Node builds an error, stack and all, for each `end` after the first.
    if (!this.ended) this.#socket.end();
  }

  /** Gives the buffers back, when the connection has been quiet. */
  shrink(): void {
    if (this.#inFlight || this.pendingBytes > 0 || this.#writer.capacity === 0) return;
    this.#writer = new ByteWriter();
    this.#other = undefined;
  }

  readonly #flushScheduled = (): void => {
    this.#scheduled = false;
    dueWrites.count--;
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
    this.#stream.sending(chunk);
    this.#socket.write(chunk, written);
  }

  readonly #written = (): void => {
    if (!this.#inFlight || this.#socket.writableLength > 0 || !this.#socket.writable) return;
    this.#inFlight = this.congested = false;
    this.#releaseSent();
    this.#flush();
    this.#stream.drained();
  };
}
