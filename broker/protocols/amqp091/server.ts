import { once } from 'node:events';
import type { Socket } from 'node:net';
import { type Broker, clusterName, SHUTDOWN_REASON } from '../../core/index.ts';
import { Connection } from './connection.ts';
import { startFrame } from './handshake.ts';
import { TICK_MS } from './liveness.ts';
import { READ_BYTES, readingAsStream, readingInto } from '../../transport/reads.ts';

/** Sockets beyond the connection limit, so that a client over it can get far enough to be told. */
const SPARE_SOCKETS = 1000;
/** A longer gap between ticks means that the machine slept. */
const SLEEP_MS = 2000;
/** How long clients have to answer the close when the broker stops. */
const GOODBYE_MS = 500;

/** Speaks AMQP on the sockets that it is given. Listening is left to the caller. */
export class AmqpServer {
  readonly #broker: Broker;
  readonly #connections = new Map<Socket, Connection>();
  readonly #readBuffer = Buffer.allocUnsafeSlow(READ_BYTES);
  #greeting: { clusterName: string; frame: Buffer } | undefined;
  #ticker: NodeJS.Timeout | undefined;
  #tickedAt = 0;

  constructor(broker: Broker) {
    this.#broker = broker;
  }

  /** Takes a plain socket that has read nothing yet, or a TLS socket whose handshake is done. */
  accept(accepted: Socket): void {
    if (this.#connections.size >= this.#broker.settings.maxConnections + SPARE_SOCKETS || accepted.destroyed) {
      accepted.destroy();
      return;
    }
    const direct = 'encrypted' in accepted ? undefined : readingInto(this.#readBuffer, accepted);
    const transport = direct ?? readingAsStream(accepted, this.#broker.garbage);
    const { socket } = transport;
    if (!this.#ticker) {
      this.#tickedAt = Date.now();
      this.#ticker = setInterval(() => this.#tick(), TICK_MS).unref();
    }
    const name = clusterName(this.#broker);
    if (this.#greeting?.clusterName !== name)
      this.#greeting = { clusterName: name, frame: startFrame(this.#broker, name) };
    this.#connections.set(socket, new Connection(this.#broker, transport, this.#greeting.frame));
    socket.on('close', () => this.#connections.delete(socket));
  }

  /** Closes the connections that are left, and resolves when every socket has gone. */
  async stop(): Promise<void> {
    const closed = [...this.#connections.keys()].map((socket) => once(socket, 'close'));
    for (const connection of this.#connections.values()) connection.close(SHUTDOWN_REASON);
    const deadline = setTimeout(() => {
      for (const connection of this.#connections.values()) connection.cut();
    }, GOODBYE_MS);
    await Promise.allSettled(closed);
    clearTimeout(deadline);
  }

  #tick(): void {
    const gapMs = Date.now() - this.#tickedAt;
    this.#tickedAt += gapMs;
    for (const connection of this.#connections.values()) connection.tick(gapMs > SLEEP_MS ? gapMs : 0);
    if (this.#connections.size > 0) return;
    clearInterval(this.#ticker);
    this.#ticker = undefined;
  }
}
