import type { ActorFailure } from '../contract/index.ts';

/** An actor throws this when it ends its own connection. */
export class ActorError extends Error {
  readonly failure: ActorFailure;

  constructor(failure: ActorFailure, message: string) {
    super(message);
    this.failure = failure;
  }
}

/** amqplib has no field for a close frame's text, and no code for a socket that went without one. */
const REPLY = / with message "(.*)"$/s;
const SOCKET_LOST = /^(Unexpected close|Heartbeat timeout|Socket closed abruptly|connect ETIMEDOUT)/;

/** Returns undefined for an unforeseen error, which has only its message. */
export function failureOf(error: unknown): ActorFailure | undefined {
  if (error instanceof ActorError) return error.failure;
  if (!(error instanceof Error)) return undefined;
  const [, reply] = REPLY.exec(error.message) ?? [];
  if (reply !== undefined) return { cause: 'told', reply };
  return 'syscall' in error || error.name === 'AbortError' || SOCKET_LOST.test(error.message)
    ? { cause: 'lost' }
    : undefined;
}
