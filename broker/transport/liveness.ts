import type { CloseCause } from '../core/index.ts';
import type { ByteStream } from './byte-stream.ts';

/** A tick is half of the shortest heartbeat. */
export const TICK_MS = 500;
/** How long a client has to answer a close, or to end its side. */
const CLOSING_TIMEOUT_MS = 3000;

/**
 * A stream's deadlines: for the handshake, between heartbeats, and for closing. They are counted in ticks, not
 * read from a clock: after a laptop's sleep, timers fire before the waiting bytes are read, and a clock would
 * condemn every healthy client.
 */
export class Liveness {
  readonly #stream: ByteStream;
  #phase: 'handshake' | 'open' | 'closing' = 'handshake';
  #phaseMs = 0;
  #heartbeatSeconds = 0;
  #ownSeconds = 0;
  #bytesIn = 0;
  #bytesOut = 0;
  #silentMs = 0;
  #quietMs = 0;

  constructor(stream: ByteStream) {
    this.#stream = stream;
  }

  /** The handshake is over. With 0 seconds, no heartbeats are expected, or sent. */
  established(heartbeatSeconds: number, ownSeconds = heartbeatSeconds): void {
    this.#ownSeconds = ownSeconds;
    this.#phase = 'open';
    this.#heartbeatSeconds = heartbeatSeconds;
  }

  /** Starts the time that the client has to go, unless that is running already. */
  awaitClose(): void {
    if (this.#phase !== 'closing') this.#phaseMs = 0;
    this.#phase = 'closing';
  }

  tick(): void {
    const { handshakeTimeoutMs } = this.#stream.broker.settings;
    this.#phaseMs += TICK_MS;
    if (this.#phase === 'open') this.#beat();
    else if (this.#phase === 'closing') {
      if (this.#phaseMs > CLOSING_TIMEOUT_MS) this.#stream.drop('dropped');
    } else if (this.#phaseMs > handshakeTimeoutMs)
      this.#giveUp('error', `The handshake was not finished within the limit of ${handshakeTimeoutMs} ms`);
  }

  #beat(): void {
    const { bytesIn, output, input, handler } = this.#stream;
    this.#silentMs = bytesIn !== this.#bytesIn || input.stalled ? 0 : this.#silentMs + TICK_MS;
    this.#quietMs = output.bytesOut !== this.#bytesOut ? 0 : this.#quietMs + TICK_MS;
    this.#bytesIn = bytesIn;
    this.#bytesOut = output.bytesOut;
    if (this.#quietMs > 0) output.shrink();
    const intervalMs = this.#heartbeatSeconds * 1000;
    const isOwnDue = this.#ownSeconds > 0 && this.#quietMs + TICK_MS >= (this.#ownSeconds * 1000) / 2;
    if (intervalMs > 0 && this.#silentMs > (handler?.silentIntervals ?? 2) * intervalMs)
      this.#giveUp('heartbeat', `missed heartbeats from client, timeout: ${this.#heartbeatSeconds}s`);
    else if (isOwnDue && output.pendingBytes === 0) handler?.heartbeat();
  }

  #giveUp(cause: CloseCause, text: string): void {
    this.#stream.broker.log.warn({ connection: this.#stream.name }, text);
    const { handler } = this.#stream;
    if (cause === 'heartbeat' && handler?.timedOut) handler.timedOut();
    else this.#stream.drop(cause);
  }
}
