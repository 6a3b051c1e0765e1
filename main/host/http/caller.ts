import type { IncomingMessage } from 'node:http';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { isLoopback, type ApiEnv, type User } from '#broker';
import { NamedError } from '#broker/api';
import { ApiError, checkRole } from '#broker/contract';

/** A request comes from a socket, or from the course within this process on behalf of a user. */
export interface WebEnv extends ApiEnv {
  Bindings: { incoming?: IncomingMessage; user?: User };
}

export function isLocal(incoming: IncomingMessage | undefined): boolean {
  return incoming === undefined || isLoopback(incoming.socket.remoteAddress ?? '');
}

/** A browser can give a WebSocket no header but its protocols, so a value travels as a protocol with a prefix. */
export function offeredValue({ headers }: IncomingMessage, prefix: string): string | undefined {
  const protocols = headers['sec-websocket-protocol']?.split(/\s*,\s*/);
  return protocols?.find((protocol) => protocol.startsWith(prefix))?.slice(prefix.length);
}

/** Lets in a user who has logged in and has a management tag. RabbitMQ spells the first error with a z. */
export function admit(user: User | undefined): User {
  if (!user) throw new NamedError(401, 'not_authorized', 'Login failed');
  checkRole(user, 'management');
  return user;
}

export function limitBody(maxSize: number): MiddlewareHandler<WebEnv> {
  function onError(): never {
    throw new ApiError(413, `the body is larger than the limit of ${maxSize} bytes`);
  }
  const countChunks = bodyLimit({ maxSize, onError });
  return (c, next) => {
    // Counting costs more than most routes do, and Node reads no further than a stated length.
    const { 'content-length': length, 'transfer-encoding': chunked } = c.env.incoming?.headers ?? {};
    if (chunked) return countChunks(c, next);
    return Number(length) > maxSize ? onError() : next();
  };
}
