import type { Duplex } from 'node:stream';
import { Loan } from '../core/index.ts';
import type { ByteStream } from './byte-stream.ts';
import { dueWrites } from './output.ts';

/** How long one connection may keep the thread before the others get a turn. */
const TURN_MS = 4;
/** A turn may be longer by as much as the writes that follow it will take, so that each carries several messages. */
const WRITE_MS = 0.02;
const LONGEST_TURN_MS = 14;
/** How many small steps, such as putting one message in one queue, pass between two looks at the clock. */
const STEPS_PER_LOOK = 256;
/** How much is still read while a frame waits. A socket that is not read does not tell that its client has gone. */
const READ_AHEAD_BYTES = 16 * 1024;

/** Runs a parser over what arrives. It stops reading the socket while a frame must wait, and shares the thread fairly. */
export class Input {
  /** A frame is waiting, so the client's silence means nothing. */
  stalled = false;
  /** The frames of the current run are good until this loan ends. */
  loan: Loan;
  readonly #socket: Duplex;
  readonly #stream: ByteStream;
  #state: 'idle' | 'running' | 'yielding' | 'stopped' = 'idle';
  #steps = STEPS_PER_LOOK;
  #usedMs = 0;
  #startedAt = 0;
  #readAheadBytes = 0;
  #paused = false;

  constructor(socket: Duplex, stream: ByteStream) {
    this.loan = new Loan(stream.broker.pool);
    this.#socket = socket;
    this.#stream = stream;
  }

  /** The chunk may be overwritten afterwards. */
  push(chunk: Buffer): void {
    const parser = this.#stream.handler?.parser;
    if (!parser || this.#state === 'stopped' || chunk.length === 0) return;
    parser.push(chunk);
    this.resume();
    parser.leaveChunk();
    if (this.stalled && (this.#readAheadBytes += chunk.length) > READ_AHEAD_BYTES) this.#pause(true);
  }

  /** Counts work against the turn. Pass `LONG_WORK` for work that may have been long. */
  spend(steps: number): void {
    this.#steps = Math.max(0, this.#steps - steps);
  }

  /** Counts a frame as a step, and returns whether it may be handled now. */
  proceed(): boolean {
    if (--this.#steps <= 0) this.#lookAtClock();
    return this.#state === 'running';
  }

  /** Tries the waiting frame again. It is harmless to call when nothing has changed. */
  resume(): void {
    const { handler } = this.#stream;
    if (!handler || this.#state !== 'idle') return;
    this.#state = 'running';
    this.#startedAt = performance.now();
    try {
      this.stalled = !handler.parser.run();
    } catch (error) {
      this.stop();
      return handler.broken(error);
    } finally {
      handler.leaveChunk();
      this.loan.ended = true;
      this.loan = new Loan(this.loan.pool);
    }
    this.#finishRun();
  }

  /** From now on what arrives is dropped. */
  stop(): void {
    this.#state = 'stopped';
    this.stalled = false;
    this.#pause(false);
  }

  #finishRun(): void {
    if (this.#state === 'stopped') return this.stop();
    this.#usedMs += performance.now() - this.#startedAt;
    if (!this.stalled) this.#pause(false);
    if (this.#state === 'running') this.#state = 'idle';
    this.#stream.afterRun(!this.stalled);
  }

  #pause(paused: boolean): void {
    if (!paused) this.#readAheadBytes = 0;
    if (paused === this.#paused) return;
    this.#paused = paused;
    if (paused) this.#socket.pause();
    else this.#socket.resume();
  }

  #lookAtClock(): void {
    this.#steps = STEPS_PER_LOOK;
    const turnMs = Math.min(TURN_MS + dueWrites.count * WRITE_MS, LONGEST_TURN_MS);
    if (this.#state !== 'running' || this.#usedMs + performance.now() - this.#startedAt <= turnMs) return;
    this.#state = 'yielding';
    setImmediate(() => {
      if (this.#state !== 'yielding') return;
      this.#state = 'idle';
      this.#usedMs = 0;
      this.resume();
    });
  }
}
