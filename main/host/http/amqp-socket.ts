import type { IncomingMessage } from 'node:http';
import { createWebSocketStream, type WebSocket } from 'ws';
import { endpointsOf, type Engine, type User } from '#broker';
import { SOCKET_AMQP_LOGIN_PREFIX } from '#broker/contract';
import { isLocal, offeredValue } from './caller.ts';

/**
 * Carries one AMQP connection of the editor's. The socket decides the login and the vhost, so a program is given no
 * secret, runs whatever address is written in it, and can enter no other vhost.
 */
export function serveAmqp(
  { broker, transport }: Engine,
  webSocket: WebSocket,
  request: IncomingMessage,
  user: User,
  vhost: string,
): void {
  function logIn(): User | undefined {
    // An exam tells the runs of a program apart by their logins.
    const login = offeredValue(request, SOCKET_AMQP_LOGIN_PREFIX);
    if (login === undefined) return user;
    const [name = '', ...password] = Buffer.from(login, 'hex').toString().split(':');
    return broker.users.authenticate(name, password.join(':'), isLocal(request));
  }

  const socket = createWebSocketStream(webSocket);
  socket.on('data', (chunk: Buffer) => broker.garbage.noteBuffer(chunk.length));
  const endpoints = { ...endpointsOf(request.socket), grant: { logIn, vhost } };
  transport.serve('amqp', { socket, endpoints, listen: (onChunk) => socket.on('data', onChunk) });
}
