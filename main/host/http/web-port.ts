import { createServer, IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Host } from '../host.ts';
import { reportNotHttp } from './not-http.ts';
import { refuseSocket } from './refuse-socket.ts';
import { crossSiteRefusal } from './same-site.ts';
import type { WebApp } from './web-app.ts';

const MAX_CONNECTIONS = 1024;
const HEADERS_TIMEOUT_MS = 10_000;
/** This is longer than clients keep an idle connection, so that none sends a request into one that is closing. */
const KEEP_ALIVE_MS = 75_000;

/**
 * Node hands every request with an `Upgrade` header to the WebSocket's handler, but Java's HTTP client offers an
 * upgrade to HTTP/2 on ordinary requests. Node 20 has no other way to decline one than this flag of its parser's.
 */
class WebSocketOnlyUpgrades extends IncomingMessage {
  declare private offersUpgrade: boolean | null;

  get upgrade(): boolean {
    return this.offersUpgrade === true && this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(offered: boolean | null) {
    this.offersUpgrade = offered;
  }
}

/** The app behind the HTTP port loads with the first request, so a broker that nobody looks at stays small. */
export class WebPort {
  readonly #host: Host;
  #app: Promise<WebApp> | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  createServer(): Server {
    const server = createServer({
      IncomingMessage: WebSocketOnlyUpgrades,
      headersTimeout: HEADERS_TIMEOUT_MS,
      keepAliveTimeout: KEEP_ALIVE_MS,
      connectionsCheckingInterval: 2000,
    });
    server.maxConnections = MAX_CONNECTIONS;
    return server
      .on('request', (request: IncomingMessage, response: ServerResponse) => {
        this.#admit(request, (app) => app.request(request, response));
      })
      .on('upgrade', (request: IncomingMessage, socket: Duplex, head: Buffer) => {
        socket.on('error', () => socket.destroy());
        this.#admit(request, (app) => app.upgrade(request, socket, head));
      })
      .on('clientError', (error, socket) => this.#notHttp(error, socket));
  }

  async stop(): Promise<void> {
    await (await this.#app)?.stop();
  }

  #admit(request: IncomingMessage, serve: (app: WebApp) => unknown): void {
    const refusal = crossSiteRefusal(request.headers, this.#host.network.names);
    if (refusal) return refuseSocket(request.socket, 403, refusal);
    this.#app ??= import('./web-app.ts').then(({ createWebApp }) => createWebApp(this.#host));
    this.#app.then(serve).catch((err: unknown) => {
      this.#host.parts.log.error({ err }, 'An HTTP request failed');
      request.socket.destroy();
    });
  }

  #notHttp({ rawPacket, code }: NodeJS.ErrnoException & { rawPacket?: Buffer }, socket: Duplex): void {
    reportNotHttp(this.#host.parts.engine.insight, socket, rawPacket);
    if (code === 'HPE_HEADER_OVERFLOW') refuseSocket(socket, 431, 'the headers are larger than the limit of 16 KiB');
    else if (code === 'ERR_HTTP_REQUEST_TIMEOUT') refuseSocket(socket, 408, 'the request did not arrive in time');
    else refuseSocket(socket, 400, 'this is the HTTP port');
  }
}
