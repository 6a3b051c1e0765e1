import type { Pair, Value } from '../../fields/amqp10/index.ts';
import { type Reason, Refusal, type RefusalFacts, type Reply, type Rule } from '../../fields/index.ts';
import { composite } from './codec/index.ts';

/** A refusal ends this much. One that reaches a delivery alone rejects it. */
export type Reach = 'delivery' | 'link' | 'session' | 'connection';

/** With these a description fits the smallest frame that a client may ask for, beside its condition. */
const MOST_DESCRIPTION_BYTES = 400;

/** A refusal of something that only this protocol can ask for, which therefore names its own condition and reach. */
export class Violation extends Refusal {
  readonly condition: string;
  readonly reach: Reach;

  constructor(reach: Reach, condition: string, text: string, facts: RefusalFacts = { rule: 'link-protocol' }) {
    super('PRECONDITION_FAILED', text, facts);
    this.condition = `amqp:${condition}`;
    this.reach = reach;
  }
}

export const notImplemented = (text: string): Violation =>
  new Violation('link', 'not-implemented', text, { rule: 'not-implemented' });

const CONDITIONS: Record<Reason, string> = {
  CONNECTION_FORCED: 'internal-error',
  ACCESS_REFUSED: 'unauthorized-access',
  NOT_FOUND: 'not-found',
  RESOURCE_LOCKED: 'resource-locked',
  PRECONDITION_FAILED: 'precondition-failed',
  FRAME_ERROR: 'decode-error',
  COMMAND_INVALID: 'not-allowed',
  CHANNEL_ERROR: 'illegal-state',
  UNEXPECTED_FRAME: 'illegal-state',
  RESOURCE_ERROR: 'resource-limit-exceeded',
  NOT_ALLOWED: 'resource-limit-exceeded',
  NOT_IMPLEMENTED: 'not-implemented',
  INTERNAL_ERROR: 'internal-error',
};

const CONDITIONS_BY_RULE: Partial<Record<Rule, string>> = {
  'user-id': 'unauthorized-access',
  'extra-keys': 'invalid-field',
  'queue-limit': 'resource-limit-exceeded',
  'configured-limit': 'resource-limit-exceeded',
};

/** Any other rule ends the link that it concerns. */
const REACH_BY_RULE: Partial<Record<Rule, Reach>> = {
  permission: 'session',
  'topic-permission': 'session',
  pattern: 'session',
  'malformed-frame': 'connection',
  'unfinished-messages': 'connection',
  'vhost-down': 'connection',
  internal: 'connection',
};

export const reachOf = (error: Refusal): Reach =>
  error instanceof Violation ? error.reach : (REACH_BY_RULE[error.facts.rule] ?? 'link');

function conditionOf(error: Refusal): string {
  if (error instanceof Violation) return error.condition;
  return `amqp:${CONDITIONS_BY_RULE[error.facts.rule] ?? CONDITIONS[error.reason]}`;
}

/** RabbitMQ words these few differently for this protocol. */
function descriptionOf({ reason, message, facts }: Refusal): string {
  if (reason === 'CONNECTION_FORCED') return `Connection forced: "${message}"`;
  if (facts.rule === 'internal-exchange') return message.replace('cannot', 'forbidden to');
  if (facts.rule === 'exclusive-queue') return message.slice(0, message.lastIndexOf('. It could be'));
  const { read } = new TextEncoder().encodeInto(message, new Uint8Array(MOST_DESCRIPTION_BYTES));
  return read < message.length ? `${message.slice(0, read)}...` : message;
}

export const errorOf = (error: Refusal, info?: Pair[]): Value =>
  composite('error', { condition: conditionOf(error), description: descriptionOf(error), info });

/** The protocol has conditions in place of numbers, so the code is 0 and the text begins with the condition. */
export function replyTo(error: Refusal, reach: Reach): Reply {
  return { code: 0, text: `${conditionOf(error)} - ${descriptionOf(error)}`, endsConnection: reach === 'connection' };
}
