import { X509Certificate } from 'node:crypto';
import type { Socket } from 'node:net';
import {
  createServer,
  type DetailedPeerCertificate,
  type Server,
  type SecureContextOptions,
  type TLSSocket,
} from 'node:tls';
import pLimit from 'p-limit';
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

export interface HandshakeFailure {
  reason: string;
  cause?: 'untrusted-ca' | 'bad-certificate' | 'client-certificate' | 'nothing-shared';
}

export interface TlsHandlers {
  secured(socket: TLSSocket): void;
  notTls(peer: Peer, firstBytes: Buffer, localPort: number | undefined): void;
  failed(peer: Peer, failure: HandshakeFailure): void;
}

const HANDSHAKE_RECORD = 0x16;

/** OpenSSL's versions give one error different prefixes, so only the end of its code is compared. */
const CAUSES: [RegExp, HandshakeFailure['cause']][] = [
  [/_UNKNOWN_CA$/, 'untrusted-ca'],
  [/_(BAD_CERTIFICATE|CERTIFICATE_UNKNOWN)$/, 'bad-certificate'],
  [/_DID_NOT_RETURN_A_CERTIFICATE$/, 'client-certificate'],
  [/_(UNSUPPORTED_PROTOCOL|VERSION_TOO_LOW|NO_SHARED_CIPHER)$/, 'nothing-shared'],
];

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
  readonly #inTurn = pLimit(1);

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
      const reason = this.#refusalOf(socket);
      if (reason) this.#refuse(socket, { reason, cause: 'client-certificate' });
      else handlers.secured(socket);
    });
    this.#server.on('tlsClientError', (error: Error & { code?: string; reason?: string }, socket) => {
      const distrust = distrustOf(socket);
      const cause = distrust ? 'client-certificate' : CAUSES.find(([code]) => code.test(error.code ?? ''))?.[1];
      this.#refuse(socket, { reason: distrust ?? error.reason ?? error.message, cause });
    });
  }

  /** Loads, makes or renews the certificate. Open connections are not disturbed. */
  refresh(names: string[]): Promise<CertificateFacts> {
    return this.#inTurn(() => this.#load(names));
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
        void this.#inTurn(() => socket.destroyed || this.#server.emit('connection', socket));
        return;
      }
      if (firstBytes) this.#handlers.notTls(peerOf(socket), firstBytes, socket.localPort);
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

  #refuse(socket: TLSSocket, failure: HandshakeFailure): void {
    this.#handlers.failed(peerOf(socket), failure);
    socket.destroy();
  }
}
