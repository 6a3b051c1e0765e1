import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import type { User } from '#broker';
import type { Api } from '#broker/api';
import { ApiError, checkRole, SOCKET_PROTOCOL, SOCKET_TOKEN_PREFIX } from '#broker/contract';
import type { Host } from '../host.ts';
import { serveAmqp } from './amqp-socket.ts';
import { admit, isLocal, offeredValue } from './caller.ts';
import { refuseSocket } from './refuse-socket.ts';

const PATH = /^\/api\/warren\/(feed|remote\/feed|amqp)\/([^/?]+)(?:\?(.*))?$/;
/** The reader of a feed sends next to nothing. AMQP is a stream of bytes, which its sender may cut anywhere. */
const MAX_MESSAGE_BYTES = { feed: 64 * 1024, amqp: 2 ** 20 };
const POLICY_VIOLATION = 1008;

type Upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

function serverFor(maxPayload: number): WebSocketServer {
  const handleProtocols = (offered: Set<string>): string | false => offered.has(SOCKET_PROTOCOL) && SOCKET_PROTOCOL;
  return new WebSocketServer({ noServer: true, maxPayload, handleProtocols });
}

/** Serves the event feeds and AMQP. A socket needs a login to open, and closes when that login ends. */
export function webSockets(host: Host, api: Api): Upgrade {
  const { logins, parts } = host;
  const servers = { feed: serverFor(MAX_MESSAGE_BYTES.feed), amqp: serverFor(MAX_MESSAGE_BYTES.amqp) };

  function userOf(request: IncomingMessage): User {
    const token = offeredValue(request, SOCKET_TOKEN_PREFIX);
    const header = token === undefined ? request.headers.authorization : `Bearer ${token}`;
    return admit(logins.byHeader(header, isLocal(request)));
  }

  function closeWithLogin(webSocket: WebSocket, user: User, check: () => void): void {
    const unwatch = logins.watch(user, () => {
      try {
        check();
      } catch (error) {
        webSocket.close(POLICY_VIOLATION, (error as Error).message);
        // A client that does not answer the close could otherwise go on sending.
        setImmediate(() => webSocket.terminate());
      }
    });
    webSocket.on('close', unwatch);
  }

  return (request, socket, head) => {
    const [, route, encodedVhost, query] = PATH.exec(request.url ?? '') ?? [];
    let user: User, vhost: string;
    try {
      user = userOf(request);
      if (encodedVhost === undefined) throw new ApiError(404, 'there is no WebSocket at this path');
      vhost = decodeURIComponent(encodedVhost);
    } catch (error) {
      return refuseSocket(socket, error instanceof ApiError ? error.status : 400, (error as Error).message);
    }

    const kind = route === 'amqp' ? 'amqp' : 'feed';
    servers[kind].handleUpgrade(request, socket, head, (webSocket) => {
      closeWithLogin(webSocket, user, () => {
        userOf(request);
        if (route === 'remote/feed') checkRole(user, 'administrator');
      });
      webSocket.on('error', ({ message }) => {
        parts.log.info({ limitBytes: MAX_MESSAGE_BYTES[kind] }, `A WebSocket was closed: ${message}`);
      });
      const studio = new URLSearchParams(query).get('role') !== 'watcher';
      if (route === 'amqp') serveAmqp(parts.engine, webSocket, request, user, vhost);
      else if (route === 'feed') parts.engine.insight.serveFeed(webSocket, user, vhost, { studio });
      else api.serveRemoteFeed(webSocket, user, vhost);
    });
  };
}
