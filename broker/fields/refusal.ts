import type { Rule } from './rules.ts';

const REPLY_CODES = {
  CONNECTION_FORCED: 320,
  ACCESS_REFUSED: 403,
  NOT_FOUND: 404,
  RESOURCE_LOCKED: 405,
  PRECONDITION_FAILED: 406,
  FRAME_ERROR: 501,
  SYNTAX_ERROR: 502,
  COMMAND_INVALID: 503,
  CHANNEL_ERROR: 504,
  UNEXPECTED_FRAME: 505,
  RESOURCE_ERROR: 506,
  NOT_ALLOWED: 530,
  NOT_IMPLEMENTED: 540,
  INTERNAL_ERROR: 541,
} as const;

export type ReplyName = keyof typeof REPLY_CODES;

const MAX_REPLY_BYTES = 255;
const ELLIPSIS = '...';

/** What a refusal was about, for whoever explains it. The wire carries only the code and the text. */
export interface ErrorFacts {
  rule: Rule;
  kind?: 'queue' | 'exchange' | 'vhost' | 'user';
  name?: string;
  /** The argument, property or permission concerned. */
  argument?: string;
  value?: string | number;
  /** Whose limit was reached. */
  scope?: 'node' | 'vhost' | 'user' | 'connection';
}

/** These replies say all there is to say. */
const RULE_OF_REPLY = {
  CONNECTION_FORCED: 'request',
  FRAME_ERROR: 'malformed-frame',
  UNEXPECTED_FRAME: 'unexpected-frame',
} as const satisfies Partial<Record<ReplyName, Rule>>;

type PlainReply = keyof typeof RULE_OF_REPLY;

/** A refusal with RabbitMQ's code and text. `message` is the text without the leading `NAME - `. */
export class AmqpError extends Error {
  readonly reply: ReplyName;
  readonly facts: ErrorFacts;

  constructor(reply: PlainReply, message: string);
  constructor(reply: ReplyName, message: string, facts: ErrorFacts);
  constructor(reply: ReplyName, message: string, facts?: ErrorFacts) {
    super(message);
    this.reply = reply;
    this.facts = facts ?? { rule: RULE_OF_REPLY[reply as PlainReply] };
  }

  get code(): number {
    return REPLY_CODES[this.reply];
  }

  /** Codes in the 400s end a channel; all others end the connection. */
  get endsConnection(): boolean {
    return this.code < 400 || this.code >= 500;
  }

  /** The text of the close frame, cut between characters where it would not fit. */
  get replyText(): string {
    const text = `${this.reply} - ${this.message}`;
    if (Buffer.byteLength(text) <= MAX_REPLY_BYTES) return text;
    const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_REPLY_BYTES - ELLIPSIS.length));
    return text.slice(0, read) + ELLIPSIS;
  }
}
