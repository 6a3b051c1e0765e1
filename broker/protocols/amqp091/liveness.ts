import type { Connection } from './connection.ts';

/** Half of the shortest heartbeat. */
export const TICK_MS = 500;
/** How long a client has to answer a close, or to end its side. */
const CLOSING_TIMEOUT_MS = 3000;

/**
 * A connection's deadlines: for the handshake, between heartbeats, and for closing. They are counted in ticks, not
 * read from a clock: after a laptop's sleep, timers fire before the waiting bytes are read, and a clock would
 * condemn every healthy client.
 */
export class Liveness {
  readonly #connection: Connection;
  #bytesIn = 0;
  #bytesOut = 0;
  #silentMs = 0;
  #quietMs = 0;
  #startingMs = 0;
  #closingMs = 0;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  tick(): void {
    const connection = this.#connection;
    const { phase, broker } = connection;
    if (phase === 'running') this.#beat();
    else if (phase === 'closing' || phase === 'closed') {
      if ((this.#closingMs += TICK_MS) > CLOSING_TIMEOUT_MS) connection.drop('dropped');
    } else if ((this.#startingMs += TICK_MS) > broker.settings.handshakeTimeoutMs) {
      const text = `The handshake was not finished within the limit of ${broker.settings.handshakeTimeoutMs} ms`;
      broker.log.warn({ connection: connection.name }, text);
      connection.drop('error');
    }
  }

  #beat(): void {
    const connection = this.#connection;
    const { bytesIn, output, input, terms } = connection;
    this.#silentMs = bytesIn !== this.#bytesIn || input.stalled ? 0 : this.#silentMs + TICK_MS;
    this.#quietMs = output.bytesOut !== this.#bytesOut ? 0 : this.#quietMs + TICK_MS;
    this.#bytesIn = bytesIn;
    this.#bytesOut = output.bytesOut;
    if (this.#quietMs > 0) output.shrink();
    const intervalMs = terms.heartbeatSeconds * 1000;
    if (intervalMs === 0) return;
    if (this.#silentMs > 2 * intervalMs) {
      connection.broker.log.warn(
        { connection: connection.name },
        `missed heartbeats from client, timeout: ${terms.heartbeatSeconds}s`,
      );
      connection.drop('heartbeat');
    } else if (this.#quietMs + TICK_MS >= intervalMs / 2 && output.pendingBytes === 0) output.heartbeat();
  }
}
