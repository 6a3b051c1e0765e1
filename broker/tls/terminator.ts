import { X509Certificate } from 'node:crypto';
import type { Socket } from 'node:net';
import {
  createServer,
  type DetailedPeerCertificate,
  type Server,
  type SecureContextOptions,
  type TLSSocket,
} from 'node:tls';
import { caFileIn, ensureLocalCertificate } from './local-certificate.ts';

export interface TlsOptions {
  /** Versions, ciphers, the CA for clients, and the user's own `cert` and `key` if they have one. */
  context: SecureContextOptions;
  /** Where the CA of the user's own certificate is. */
  caFile?: string;
  clientCertificates: 'ignored' | 'checked' | 'required';
  /** The most intermediate certificates that a client's chain may have. */
  depth?: number;
  handshakeTimeoutMs: number;
}

export interface CertificateFacts {
  caFile: string | null;
  ownCertificate: boolean;
  names: string[];
  expiresAt: number;
}

export interface Peer {
  address: string;
  port: number;
}

export interface TlsHandlers {
  secured(socket: TLSSocket): void;
  notTls(peer: Peer, firstBytes: Buffer): void;
  failed(peer: Peer, reason: string): void;
}

const HANDSHAKE_RECORD = 0x16;

export const peerOf = (socket: Socket): Peer => ({ address: socket.remoteAddress ?? '', port: socket.remotePort ?? 0 });

function distrustOf(socket: TLSSocket): string | undefined {
  // Node types it as an Error, but it is a code, or null.
  const code: unknown = socket.authorizationError;
  return typeof code === 'string' ? `the client's certificate is not trusted: ${code}` : undefined;
}

function intermediatesOf(socket: TLSSocket): number {
  // A root names itself as its issuer, and a resumed session may name none.
  const chain = new Set<Partial<DetailedPeerCertificate>>([socket.getPeerCertificate(true)]);
  for (const cert of chain) if (cert.issuerCertificate) chain.add(cert.issuerCertificate);
  return chain.size - 2;
}

/** Turns plain sockets into TLS sockets. Those that arrive before the first certificate is ready wait for it. */
export class TlsTerminator {
  readonly #server: Server;
  readonly #folder: string;
  readonly #options: TlsOptions;
  readonly #handlers: TlsHandlers;
  #renewal: Promise<unknown> = Promise.resolve();

  constructor(folder: string, options: TlsOptions, handlers: TlsHandlers) {
    this.#folder = folder;
    this.#options = options;
    this.#handlers = handlers;
    this.#server = createServer({
      requestCert: options.clientCertificates !== 'ignored',
      rejectUnauthorized: options.clientCertificates === 'required',
      handshakeTimeout: options.handshakeTimeoutMs,
    });
    this.#server.on('secureConnection', (socket) => {
      const refusal = this.#refusalOf(socket);
      if (refusal) this.#refuse(socket, refusal);
      else handlers.secured(socket);
    });
    this.#server.on('tlsClientError', (error: Error & { reason?: string }, socket) => {
      this.#refuse(socket, distrustOf(socket) ?? error.reason ?? error.message);
    });
  }

  /** Loads, makes or renews the certificate. Open connections are not disturbed. */
  refresh(names: string[]): Promise<CertificateFacts> {
    const facts = this.#renewal.then(() => this.#load(names));
    this.#renewal = Promise.allSettled([facts]);
    return facts;
  }

  accept(socket: Socket): void {
    const drop = (): void => void socket.destroy();
    const deadline = setTimeout(drop, this.#options.handshakeTimeoutMs).unref();
    socket.on('error', drop).once('close', () => clearTimeout(deadline));
    socket.once('readable', () => {
      clearTimeout(deadline);
      const firstBytes = socket.read() as Buffer | null;
      if (firstBytes?.[0] === HANDSHAKE_RECORD) {
        socket.unshift(firstBytes);
        void this.#renewal.then(() => socket.destroyed || this.#server.emit('connection', socket));
        return;
      }
      if (firstBytes) this.#handlers.notTls(peerOf(socket), firstBytes);
      drop();
    });
  }

  async #load(names: string[]): Promise<CertificateFacts> {
    const { context, caFile = null } = this.#options;
    const ownCertificate = context.cert !== undefined;
    const local = ownCertificate ? undefined : await ensureLocalCertificate(this.#folder, names, Date.now());
    this.#server.setSecureContext({ minVersion: 'TLSv1.2', ...context, ...local });
    const { subjectAltName = '', validTo } = new X509Certificate(local?.cert ?? String(context.cert));
    return {
      caFile: ownCertificate ? caFile : caFileIn(this.#folder),
      ownCertificate,
      names: Array.from(subjectAltName.matchAll(/(?:DNS|IP Address):([^,]+)/g), ([, name = '']) =>
        name.replace('0:0:0:0:0:0:0:1', '::1'),
      ),
      expiresAt: Date.parse(validTo),
    };
  }

  #refusalOf(socket: TLSSocket): string | undefined {
    const { clientCertificates, depth } = this.#options;
    if (clientCertificates === 'ignored' || !socket.getPeerCertificate().fingerprint) return undefined;
    if (!socket.authorized) return distrustOf(socket) ?? "the client's certificate is not trusted";
    if (depth !== undefined && intermediatesOf(socket) > depth) return `the client's chain is deeper than ${depth}`;
    return undefined;
  }

  #refuse(socket: TLSSocket, reason: string): void {
    this.#handlers.failed(peerOf(socket), reason);
    socket.destroy();
  }
}
