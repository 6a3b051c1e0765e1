import { type OVERFLOW_MODES, type QueueType, suitsType } from '../../contract/management/arguments.ts';
import { type Field, integerOf, type Json, type Table, textOf } from '../../fields/index.ts';
import { integerIn } from '../../fields/json/value.ts';
import { parseAgeMs } from './argument-checks.ts';

const QUORUM_MAX_PRIORITY = 31;
const QUORUM_DELIVERY_LIMIT = 20;
const STREAM_SEGMENT_BYTES = 500_000_000;

/** The policies that a queue or an exchange falls under, and what they come to together. */
export interface AppliedPolicy {
  name: string | undefined;
  operatorName: string | undefined;
  definition: Record<string, Json>;
}

export const NO_POLICY: AppliedPolicy = { name: undefined, operatorName: undefined, definition: {} };

/** A queue's arguments and its policy come to this. A limit that is not set is `Infinity`. */
export interface QueueSettings {
  expiresMs: number;
  messageTtlMs: number;
  deadLetterExchange: string | undefined;
  deadLetterRoutingKey: string | undefined;
  deadLetterStrategy: string | undefined;
  /** Dead letters are then retained until their queues have them. As in RabbitMQ, that needs `reject-publish`. */
  atLeastOnce: boolean;
  maxLength: number;
  maxBytes: number;
  limited: boolean;
  overflow: (typeof OVERFLOW_MODES)[number];
  /** It is 0 for a queue without priorities. */
  maxPriority: number;
  singleActiveConsumer: boolean;
  deliveryLimit: number;
  consumerTimeoutMs: number;
  maxAgeMs: number;
  segmentBytes: number;
}

/** A negative limit is none. */
const asLimit = (value: number | bigint | undefined): number =>
  value === undefined || value < 0 ? Infinity : Number(value);

export function isPolicyAboveArgument(type: QueueType, key: string): boolean {
  return type === 'stream' || (type === 'quorum' && key === 'overflow');
}

/** RabbitMQ makes 1 of a maximum of 0. */
const classicPriorities = (most: number | undefined): number => (most === undefined ? 0 : Math.max(1, most));

/**
 * Of two limits the lower counts; otherwise an argument overrides the policy. RabbitMQ makes two exceptions, in which
 * the policy overrides the argument: all that a stream has, and a quorum queue's overflow.
 */
export function resolveSettings(
  type: QueueType,
  args: Table,
  policy: Record<string, Json>,
  broker: { readonly consumerTimeoutMs: number },
): QueueSettings {
  const fromPolicy = (key: string): Json | undefined =>
    key in policy && suitsType('queue', `x-${key}`, type) ? policy[key] : undefined;
  const fromArgument = (key: string): Field | undefined =>
    isPolicyAboveArgument(type, key) && policy[key] !== undefined ? undefined : args.get(`x-${key}`);
  const word = (key: string): string | undefined =>
    textOf(fromArgument(key)) ?? (fromPolicy(key) as string | undefined);
  const limit = (key: string, otherwise = Infinity): number => {
    const [own, governed] = [integerOf(fromArgument(key)), integerIn(fromPolicy(key))];
    return own === undefined && governed === undefined ? otherwise : Math.min(asLimit(own), asLimit(governed));
  };
  const quorum = type === 'quorum';
  const overflow = (word('overflow') ?? 'drop-head') as QueueSettings['overflow'];
  const deadLetterStrategy = word('dead-letter-strategy');
  const [maxLength, maxBytes] = [limit('max-length'), limit('max-length-bytes')];
  return {
    expiresMs: limit('expires'),
    messageTtlMs: limit('message-ttl'),
    deadLetterExchange: word('dead-letter-exchange'),
    deadLetterRoutingKey: word('dead-letter-routing-key'),
    deadLetterStrategy,
    atLeastOnce: deadLetterStrategy === 'at-least-once' && overflow === 'reject-publish',
    maxLength,
    maxBytes,
    limited: Math.min(maxLength, maxBytes) < Infinity,
    overflow: quorum && overflow === 'reject-publish-dlx' ? 'drop-head' : overflow,
    maxPriority: quorum ? QUORUM_MAX_PRIORITY : classicPriorities(integerOf(args.get('x-max-priority'))),
    singleActiveConsumer: args.get('x-single-active-consumer')?.value === true,
    deliveryLimit: limit('delivery-limit', quorum ? QUORUM_DELIVERY_LIMIT : Infinity),
    consumerTimeoutMs: limit('consumer-timeout', broker.consumerTimeoutMs),
    maxAgeMs: parseAgeMs(word('max-age')) ?? Infinity,
    segmentBytes: limit('stream-max-segment-size-bytes', STREAM_SEGMENT_BYTES),
  };
}
