import type { Reason, Refusal, Reply } from '../../../fields/index.ts';

const REPLY_CODES: Record<Reason, number> = {
  CONNECTION_FORCED: 320,
  ACCESS_REFUSED: 403,
  NOT_FOUND: 404,
  RESOURCE_LOCKED: 405,
  PRECONDITION_FAILED: 406,
  FRAME_ERROR: 501,
  COMMAND_INVALID: 503,
  CHANNEL_ERROR: 504,
  UNEXPECTED_FRAME: 505,
  RESOURCE_ERROR: 506,
  NOT_ALLOWED: 530,
  NOT_IMPLEMENTED: 540,
  INTERNAL_ERROR: 541,
};

const MAX_REPLY_BYTES = 255;
const ELLIPSIS = '...';

function fitted(text: string): string {
  if (Buffer.byteLength(text) <= MAX_REPLY_BYTES) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_REPLY_BYTES - ELLIPSIS.length));
  return text.slice(0, read) + ELLIPSIS;
}

/** A refusal as a close frame tells it. Codes in the 400s end a channel, and all others the connection. */
export function replyTo({ reason, message }: Refusal): Reply {
  const code = REPLY_CODES[reason];
  return { code, text: fitted(`${reason} - ${message}`), endsConnection: code < 400 || code >= 500 };
}
