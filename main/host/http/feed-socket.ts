import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import type { User } from '#broker';
import type { Api } from '#broker/api';
import { ApiError, checkRole, SOCKET_PROTOCOL, SOCKET_TOKEN_PREFIX } from '#broker/contract';
import type { Host } from '../host.ts';
import { admit, isLocal } from './caller.ts';
import { refuseSocket } from './refuse-socket.ts';

const FEED_PATH = /^\/api\/warren\/(remote\/)?feed\/([^/?]+)(?:\?(.*))?$/;
/** The studio sends next to nothing. */
const MAX_MESSAGE_BYTES = 64 * 1024;
const POLICY_VIOLATION = 1008;

/** Serves the event feed. A socket needs a login to open, and closes when that login ends. */
export class FeedSocket {
  readonly #host: Host;
  readonly #api: Api;
  readonly #server = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    handleProtocols: (offered) => offered.has(SOCKET_PROTOCOL) && SOCKET_PROTOCOL,
  });

  constructor(host: Host, api: Api) {
    this.#api = api;
    this.#host = host;
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const [, remote, encodedVhost, query] = FEED_PATH.exec(request.url ?? '') ?? [];
    let user: User, vhost: string;
    try {
      user = this.#userOf(request);
      if (encodedVhost === undefined) throw new ApiError(404, 'there is no WebSocket at this path');
      vhost = decodeURIComponent(encodedVhost);
    } catch (error) {
      return refuseSocket(socket, error instanceof ApiError ? error.status : 400, (error as Error).message);
    }

    this.#server.handleUpgrade(request, socket, head, (webSocket) => {
      const unwatch = this.#host.logins.watch(user, () => {
        try {
          this.#userOf(request);
          if (remote) checkRole(user, 'administrator');
        } catch (error) {
          webSocket.close(POLICY_VIOLATION, (error as Error).message);
        }
      });
      webSocket.on('close', unwatch);
      webSocket.on('error', ({ message }) => {
        this.#host.parts.log.info({ limitBytes: MAX_MESSAGE_BYTES }, `A WebSocket was closed: ${message}`);
      });
      const studio = new URLSearchParams(query).get('role') !== 'watcher';
      if (remote) this.#api.serveRemoteFeed(webSocket, user, vhost);
      else this.#host.parts.engine.insight.serveFeed(webSocket, user, vhost, { studio });
    });
  }

  #userOf(request: IncomingMessage): User {
    const { logins } = this.#host;
    const { authorization, 'sec-websocket-protocol': protocols = '' } = request.headers;
    const bearer = protocols.split(/\s*,\s*/).find((protocol) => protocol.startsWith(SOCKET_TOKEN_PREFIX));
    const header = bearer ? `Bearer ${bearer.slice(SOCKET_TOKEN_PREFIX.length)}` : authorization;
    return admit(logins.byHeader(header, isLocal(request)));
  }
}
