import { SOCKET_AMQP_LOGIN_PREFIX, socketProtocols } from '#broker/contract';
import type { ToProgram } from '#tutorials/contract';
import { credentials } from '../../api/credentials.svelte.ts';
import { urlOf } from '../../api/index.ts';

/** A browser allows 255 WebSockets to a host, and the studio needs some of its own. */
const MAX_SOCKETS = 100;
/** The host takes messages of up to 1 MiB. */
const MESSAGE_BYTES = 2 ** 19;
/** A WebSocket does not say when it has sent what it was given, so it is asked this often. */
const SENT_POLL_MS = 4;
/** A broker that is not reading, as under an alarm, does not answer a close. */
const CLOSE_PATIENCE_MS = 1000;

/** Says where a program's connections lead. Without a login they are those of the user at the studio. */
export interface Destination {
  vhost: string;
  login?: { username: string; password: string };
}

function protocolsFor({ login }: Destination): string[] {
  const own = socketProtocols(credentials.token ?? '');
  if (!login) return own;
  const bytes = new TextEncoder().encode(`${login.username}:${login.password}`);
  return [...own, SOCKET_AMQP_LOGIN_PREFIX + Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')];
}

/** Holds the WebSockets of one program. The program chooses only the bytes, and sees neither address nor login. */
export class Sockets {
  readonly #destination: Destination;
  readonly #tell: (message: ToProgram) => void;
  readonly #open = new Map<number, { webSocket: WebSocket; unreportedBytes: number }>();

  constructor(destination: Destination, tell: (message: ToProgram) => void) {
    this.#destination = destination;
    this.#tell = tell;
  }

  connect(socket: number): void {
    if (this.#open.size >= MAX_SOCKETS || this.#open.has(socket))
      return this.#tell({ type: 'closed', socket, code: 'EMFILE' });
    const url = location.origin.replace(/^http/, 'ws') + urlOf('WS /warren/amqp/:vhost', this.#destination);
    const webSocket = new WebSocket(url, protocolsFor(this.#destination));
    let code: 'ECONNREFUSED' | undefined = 'ECONNREFUSED';
    this.#open.set(socket, { webSocket, unreportedBytes: 0 });
    webSocket.binaryType = 'arraybuffer';
    webSocket.onopen = (): void => {
      code = undefined;
      this.#tell({ type: 'opened', socket });
    };
    webSocket.onmessage = ({ data }: MessageEvent<ArrayBuffer>): void =>
      this.#tell({ type: 'data', socket, bytes: new Uint8Array(data) });
    webSocket.onclose = (): void => {
      this.#open.delete(socket);
      this.#tell({ type: 'closed', socket, code });
    };
  }

  write(socket: number, bytes: Uint8Array<ArrayBuffer>): void {
    const entry = this.#open.get(socket);
    if (entry?.webSocket.readyState !== WebSocket.OPEN) return;
    for (let at = 0; at < bytes.length; at += MESSAGE_BYTES)
      entry.webSocket.send(bytes.subarray(at, at + MESSAGE_BYTES));
    if (entry.unreportedBytes === 0) setTimeout(() => this.#reportSent(socket), SENT_POLL_MS);
    entry.unreportedBytes += bytes.length;
  }

  end(socket: number): void {
    this.#open.get(socket)?.webSocket.close();
  }

  /** Resolves when the broker has let go of every connection. */
  async endAll(): Promise<void> {
    const closed = Array.from(this.#open.values(), ({ webSocket }) => {
      webSocket.close();
      return new Promise((resolve) => webSocket.addEventListener('close', resolve));
    });
    await Promise.race([Promise.all(closed), new Promise((resolve) => setTimeout(resolve, CLOSE_PATIENCE_MS))]);
  }

  #reportSent(socket: number): void {
    const entry = this.#open.get(socket);
    if (!entry) return;
    const length = entry.unreportedBytes - entry.webSocket.bufferedAmount;
    entry.unreportedBytes -= length;
    if (length > 0) this.#tell({ type: 'sent', socket, length });
    if (entry.unreportedBytes > 0) setTimeout(() => this.#reportSent(socket), SENT_POLL_MS);
  }
}
