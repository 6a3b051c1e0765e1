// amqplib gets this for both `net` and `tls`.
import { Buffer } from 'node:buffer';
import { Duplex } from 'node:stream';
import type { ToProgram } from '../contract/index.ts';
import { handles } from './event-loop.ts';
import { studio } from './studio.ts';

/** Once this much is on its way, a write waits, and amqplib passes that on as `drain`. */
const MAX_UNSENT_BYTES = 2 ** 20;

const sockets = new Map<number, Socket>();
let lastSocketId = 0;

/** A connection to the broker, by way of a WebSocket that the studio holds. */
class Socket extends Duplex {
  readonly #id = ++lastSocketId;
  #written: Buffer[] = [];
  #unsentBytes = 0;
  #resumeWriting: (() => void) | undefined;

  constructor() {
    super({ allowHalfOpen: false });
    sockets.set(this.#id, this);
    handles.add(this);
    studio.flushers.add(this.#flush);
    studio.send({ type: 'connect', socket: this.#id });
  }

  receive(message: ToProgram): void {
    if (message.type === 'opened') this.emit('connect');
    else if (message.type === 'data') this.push(Buffer.from(message.bytes.buffer));
    else if (message.type === 'sent') this.#noteSent(message.length);
    else if (message.code) this.destroy(Object.assign(new Error(`connect ${message.code}`), { code: message.code }));
    else {
      this.push(null);
      // An end that nobody reads must not keep the program alive.
      handles.delete(this);
    }
  }

  override _read(): void {
    // A WebSocket cannot be paused, so there is nothing to resume.
  }

  override _write(chunk: Buffer, _: string, done: () => void): void {
    // The frames of one turn leave together, as they would in one TCP segment.
    if (this.#written.push(chunk) === 1) queueMicrotask(this.#flush);
    this.#unsentBytes += chunk.length;
    if (this.#unsentBytes < MAX_UNSENT_BYTES) done();
    else this.#resumeWriting = done;
  }

  override _final(done: () => void): void {
    this.#hangUp();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#hangUp();
    sockets.delete(this.#id);
    handles.delete(this);
    studio.flushers.delete(this.#flush);
    done(error);
  }

  // The browser decides these three for a WebSocket.
  readonly setNoDelay = (): this => this;
  readonly setKeepAlive = (): this => this;
  readonly setTimeout = (): this => this;

  readonly #flush = (): void => {
    if (this.#written.length > 0) studio.send({ type: 'write', socket: this.#id, bytes: Buffer.concat(this.#written) });
    this.#written = [];
  };

  #hangUp(): void {
    this.#flush();
    studio.send({ type: 'end', socket: this.#id });
  }

  #noteSent(length: number): void {
    this.#unsentBytes -= length;
    if (this.#unsentBytes >= MAX_UNSENT_BYTES) return;
    const resume = this.#resumeWriting;
    this.#resumeWriting = undefined;
    resume?.();
  }
}

export function receive(message: ToProgram): void {
  sockets.get(message.socket)?.receive(message);
}

/** Every address leads to the same broker. */
export function connect(_address: object, onConnect: () => void): Duplex {
  return new Socket().once('connect', onConnect);
}

/** amqplib asks only in order to choose a server name for TLS, which is not used. */
export const isIP = (): number => 0;
