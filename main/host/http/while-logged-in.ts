import type { MiddlewareHandler } from 'hono';
import { ApiError, hasRole, RECORDING_TYPE } from '#broker/contract';
import type { Logins } from '../logins.ts';
import { isLocal, type WebEnv } from './caller.ts';

const STREAM_TYPES = ['application/x-ndjson', RECORDING_TYPE];

/** A long poll is refused, and a stream such as a trace ends, if the login that asked for it ends first. */
export function whileLoggedIn(logins: Logins): MiddlewareHandler<WebEnv> {
  return async (c, next) => {
    const { incoming } = c.env;
    if (!incoming) return next();
    const { user } = c.var;
    const login = new AbortController();
    const unwatch = logins.watch(user, () => {
      const isGood = logins.byHeader(incoming.headers.authorization, isLocal(incoming)) === user;
      if (!isGood || !hasRole(user, 'management')) login.abort();
    });
    await next();
    const stream = STREAM_TYPES.includes(c.res.headers.get('content-type') ?? '') ? c.res.body : null;
    if (!stream || login.signal.aborted) unwatch();
    if (login.signal.aborted) {
      await stream?.cancel();
      throw new ApiError(401, 'Login failed');
    }
    if (!stream) return;
    const gate = new TransformStream<Uint8Array, Uint8Array>({
      start: (output) => login.signal.addEventListener('abort', () => output.terminate()),
    });
    // However the pipe ends, it tells the other side itself.
    void Promise.allSettled([stream.pipeTo(gate.writable)]).then(unwatch);
    c.res = new Response(gate.readable, c.res);
  };
}
