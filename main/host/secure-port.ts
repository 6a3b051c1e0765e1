import { createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { isOutOfSpace, loadTls, type BrokerListener, type Engine, type TlsTerminator } from '#broker';
import type { TlsStatus } from '#broker/contract';
import type { Config } from '../config/config.ts';

const RENEWAL_CHECK_MS = 6 * 3_600_000;
/** After a full disk, a certificate is made once there is room. Making its keys is too slow to try blindly. */
const ROOM_CHECK_MS = 1000;
const ROOM_BYTES = 256 * 1024;
const HANDSHAKE_TIMEOUT_MS = 10_000;

/** Serves the TLS listeners. Nothing of it loads until the plain port is open, and its failure leaves that port up. */
export class SecurePort {
  status: TlsStatus = { state: 'off' };
  readonly #engine: Engine;
  readonly #folder: string;
  readonly #config: Config['tls'];
  /** A TLS socket knows only its port, and this says which listener has that. */
  readonly #listenerOn = new Map<number | undefined, BrokerListener>();
  #terminator: Promise<TlsTerminator> | undefined;
  #renewal: NodeJS.Timeout | undefined;
  #refreshing: Promise<void> = Promise.resolve();

  constructor(engine: Engine, dataDir: string, config: Config['tls']) {
    this.#engine = engine;
    this.#folder = join(dataDir, 'tls');
    this.#config = config;
  }

  createServer(listener: BrokerListener): Server {
    return createServer({ noDelay: true }, (socket) => {
      this.#listenerOn.set(socket.localPort, listener);
      socket.on('error', () => socket.destroy());
      this.#loaded().then(
        (terminator) => terminator.accept(socket),
        () => socket.destroy(),
      );
    });
  }

  /** Serves a certificate for these names from now on, and keeps it renewed. */
  certify(names: string[]): Promise<void> {
    if (this.status.state === 'off') this.status = { state: 'starting' };
    this.#every(RENEWAL_CHECK_MS, () => void this.certify(names));
    return (this.#refreshing = this.#refresh(names));
  }

  /** Resolves when no more will be written to the data directory. */
  async stop(): Promise<void> {
    await this.#refreshing;
    clearInterval(this.#renewal);
  }

  #every(ms: number, work: () => void): void {
    clearInterval(this.#renewal);
    this.#renewal = setInterval(work, ms).unref();
  }

  async #refresh(names: string[]): Promise<void> {
    try {
      this.status = { state: 'ready', ...(await (await this.#loaded()).refresh(names)) };
    } catch (error) {
      const { log, alarms } = this.#engine.broker;
      const isFull = isOutOfSpace(error);
      const reason = isFull
        ? 'the disk has no room for its certificate; it starts when there is'
        : (error as Error).message;
      this.status = { state: 'failed', reason };
      log.warn({}, `TLS did not start: ${reason}`);
      if (isFull) this.#every(ROOM_CHECK_MS, () => void (alarms.diskFreeBytes > ROOM_BYTES && this.certify(names)));
    }
  }

  #loaded(): Promise<TlsTerminator> {
    return (this.#terminator ??= this.#load());
  }

  async #load(): Promise<TlsTerminator> {
    const { transport, broker, insight } = this.#engine;
    const { verifyPeer, failIfNoPeerCert, handshakeTimeoutMs = HANDSHAKE_TIMEOUT_MS, ...rest } = this.#config;
    const checking = failIfNoPeerCert ? 'required' : 'checked';
    const { TlsTerminator } = await loadTls();
    return new TlsTerminator(
      this.#folder,
      { ...rest, handshakeTimeoutMs, clientCertificates: verifyPeer ? checking : 'ignored' },
      {
        secured: (socket) => {
          const listener = this.#listenerOn.get(socket.localPort);
          if (listener) transport.accept(listener, socket);
          else socket.destroy();
        },
        notTls: (peer, firstBytes, port) => insight.listenerMistake({ kind: 'plain-to-tls', peer, port, firstBytes }),
        failed(peer, { reason, cause }) {
          broker.log.info({ peer: peer.address }, `A TLS handshake failed: ${reason}`);
          insight.listenerMistake({ kind: 'tls-failed', peer, reason, cause });
        },
      },
    );
  }
}
