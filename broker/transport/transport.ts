import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { type Broker, SHUTDOWN_REASON } from '../core/index.ts';
import { ByteStream, type Carrier } from './byte-stream.ts';
import type { FrontEnd } from './front-end.ts';
import { TICK_MS } from './liveness.ts';
import { READ_BYTES, readingAsStream, readingInto } from './reads.ts';

/** This many sockets are let in beyond the connection limit, so that a client over it can get far enough to be told. */
const SPARE_SOCKETS = 1000;
/** A longer gap between ticks means that the machine slept. */
const SLEEP_MS = 2000;
/** How long clients have to answer the close when the broker stops. */
const GOODBYE_MS = 500;

/** A row of the table of listeners. Protocols that name the same listener share its port. */
export interface Protocol<Name extends string> {
  frontEnd: (broker: Broker) => FrontEnd;
  listeners: readonly { name: Name; port: number; tls: boolean }[];
}

/** Every client's byte stream, whichever listener it came by. Binding the ports is left to `Listener`. */
export class Transport<Name extends string> {
  readonly #broker: Broker;
  readonly #frontEnds = new Map<Name, FrontEnd[]>();
  readonly #streams = new Map<Duplex, ByteStream>();
  readonly #cameBy = new WeakMap<ByteStream, Name>();
  readonly #readBuffer = Buffer.allocUnsafeSlow(READ_BYTES);
  #ticker: NodeJS.Timeout | undefined;
  #tickedAt = 0;

  constructor(broker: Broker, protocols: readonly Protocol<Name>[]) {
    this.#broker = broker;
    for (const protocol of protocols) {
      const frontEnd = protocol.frontEnd(broker);
      for (const { name } of protocol.listeners)
        this.#frontEnds.set(name, [...(this.#frontEnds.get(name) ?? []), frontEnd]);
    }
  }

  /** A plugin's listener is served from now on. */
  offer(listener: Name, frontEnd: FrontEnd): void {
    this.#frontEnds.set(listener, [frontEnd]);
  }

  /** Closes the clients that came by this listener, and serves it no more. */
  withdraw(listener: Name, reason: string): void {
    this.#frontEnds.delete(listener);
    this.#close(this.streamsOf(listener), reason);
  }

  streamsOf(listener: Name): ByteStream[] {
    return [...this.#streams.values()].filter((stream) => this.#cameBy.get(stream) === listener);
  }

  /** Makes a server for a listener without TLS. The caller binds it. */
  createServer(listener: Name): Server {
    return createServer({ pauseOnConnect: true }, (socket) => this.accept(listener, socket));
  }

  /** Takes a plain socket that has read nothing yet, or a TLS socket whose handshake is done. */
  accept(listener: Name, socket: Socket): void {
    if (socket.destroyed) return;
    socket.setNoDelay(true);
    const direct = 'encrypted' in socket ? undefined : readingInto(this.#readBuffer, socket);
    this.serve(listener, direct ?? readingAsStream(socket, this.#broker.garbage));
  }

  serve(listener: Name, carrier: Carrier): void {
    const { socket } = carrier;
    const frontEnds = this.#frontEnds.get(listener);
    if (!frontEnds || this.#streams.size >= this.#broker.settings.maxConnections + SPARE_SOCKETS)
      return void socket.destroy();
    if (!this.#ticker) {
      this.#tickedAt = Date.now();
      this.#ticker = setInterval(() => this.#tick(), TICK_MS).unref();
    }
    const stream = new ByteStream(this.#broker, carrier, frontEnds);
    this.#streams.set(socket, stream);
    this.#cameBy.set(stream, listener);
    socket.on('close', () => this.#streams.delete(socket));
  }

  /** Closes the streams that are left, and resolves when every socket has gone. */
  async stop(): Promise<void> {
    const closed = [...this.#streams.keys()].map((socket) => once(socket, 'close'));
    this.#close(this.#streams.values(), SHUTDOWN_REASON);
    const deadline = setTimeout(() => {
      for (const stream of this.#streams.values()) stream.drop('forced');
    }, GOODBYE_MS);
    await Promise.allSettled(closed);
    clearTimeout(deadline);
  }

  #close(streams: Iterable<ByteStream>, reason: string): void {
    for (const stream of streams) {
      if (stream.handler) stream.handler.client.close(reason);
      else stream.end();
    }
  }

  #tick(): void {
    const gapMs = Date.now() - this.#tickedAt;
    this.#tickedAt += gapMs;
    for (const { liveness, handler } of this.#streams.values()) {
      liveness.tick();
      handler?.client.tick(gapMs > SLEEP_MS ? gapMs : 0);
    }
    if (this.#streams.size > 0) return;
    clearInterval(this.#ticker);
    this.#ticker = undefined;
  }
}
