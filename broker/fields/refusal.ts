import type { Rule } from './rules.ts';

/** RabbitMQ's names for the ways to be refused. */
export type Reason =
  | 'CONNECTION_FORCED'
  | 'ACCESS_REFUSED'
  | 'NOT_FOUND'
  | 'RESOURCE_LOCKED'
  | 'PRECONDITION_FAILED'
  | 'FRAME_ERROR'
  | 'COMMAND_INVALID'
  | 'CHANNEL_ERROR'
  | 'UNEXPECTED_FRAME'
  | 'RESOURCE_ERROR'
  | 'NOT_ALLOWED'
  | 'NOT_IMPLEMENTED'
  | 'INTERNAL_ERROR';

/** What a refusal was about, for whoever explains it. The wire carries only the code and the text. */
export interface RefusalFacts {
  rule: Rule;
  kind?: 'queue' | 'exchange' | 'vhost' | 'user';
  name?: string;
  /** The argument, property or permission concerned. */
  argument?: string;
  value?: string | number;
  /** Whose limit was reached. */
  scope?: 'node' | 'vhost' | 'user' | 'connection';
}

/** What a front end told its client of a refusal. */
export interface Reply {
  code: number;
  text: string;
  endsConnection: boolean;
}

/** These reasons say all there is to say. */
const RULE_OF_REASON = {
  CONNECTION_FORCED: 'request',
  FRAME_ERROR: 'malformed-frame',
  UNEXPECTED_FRAME: 'unexpected-frame',
} as const satisfies Partial<Record<Reason, Rule>>;

type PlainReason = keyof typeof RULE_OF_REASON;

/** The one error with which the broker refuses, in RabbitMQ's words. Each front end gives it a code and a reach. */
export class Refusal extends Error {
  readonly reason: Reason;
  readonly facts: RefusalFacts;

  constructor(reason: PlainReason, message: string);
  constructor(reason: Reason, message: string, facts: RefusalFacts);
  constructor(reason: Reason, message: string, facts?: RefusalFacts) {
    super(message);
    this.reason = reason;
    this.facts = facts ?? { rule: RULE_OF_REASON[reason as PlainReason] };
  }
}

/** Refuses what only an HTTP request or the broker itself can ask for. */
export const badRequest = (text: string): Refusal => new Refusal('PRECONDITION_FAILED', text, { rule: 'request' });

/** Returns what the work does, or undefined if it is refused. Any other error is thrown on. */
export function unlessRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
