import {
  DEAD_LETTER_STRATEGIES,
  LARGEST_SEGMENT_BYTES,
  OVERFLOW_MODES,
  type QueueType,
  RETRY_TYPES,
} from '../../../contract/management/arguments.ts';
import { badRequest, type Json, type Refusal, tableFromJson } from '../../../fields/index.ts';
import { integerIn, rabbitLiteral } from '../../../fields/json/index.ts';
import { type Check, fitsFrame, integer, natural, oneOf, parseAgeMs, text } from '../../queue/argument-checks.ts';

export type PolicyKind = 'policy' | 'operator-policy';
export type PolicyDefinition = Record<string, Json>;

interface PolicyKey {
  /** RabbitMQ calls it this when it refuses a value. */
  noun: string;
  check: Check;
  /** A policy that has the key does not apply to queues of these types at all. */
  excludes?: QueueType[];
  /** Only a key that an operator policy may have says what a user's value and an operator's come to. */
  merge?: (own: Json, cap: Json) => Json;
}

const LOCATORS = ['client-local', 'balanced', 'random', 'least-leaders'];
const INVALID = 'invalid';

const between = (least: number, most = Infinity): Check =>
  integer((value) => (value < least || value > most ? INVALID : undefined));
const choice = (...choices: string[]): Check => oneOf(choices, INVALID);

/** A negative limit is none. */
function asLimit(json: Json): bigint | number {
  const value = integerIn(json);
  return value !== undefined && value >= 0 ? value : Infinity;
}

const lower = (own: Json, cap: Json): Json => (asLimit(own) < asLimit(cap) ? own : cap);
const higher = (own: Json, cap: Json): Json => (asLimit(own) > asLimit(cap) ? own : cap);
const operators = (_own: Json, cap: Json): Json => cap;

const STREAMS: QueueType[] = ['stream'];
const ALL_BUT_CLASSIC: QueueType[] = ['quorum', 'stream'];
const ALL_BUT_QUORUM: QueueType[] = ['classic', 'stream'];
const ALL_BUT_STREAMS: QueueType[] = ['classic', 'quorum'];

const IN_MEMORY_LIMIT = { noun: 'maximum memory in bytes', check: natural(), excludes: ALL_BUT_QUORUM, merge: lower };

/** These are all the keys of RabbitMQ 4.3 itself. */
const POLICY_KEYS = new Map<string, PolicyKey>(
  Object.entries({
    'alternate-exchange': { noun: 'alternate exchange name', check: text(fitsFrame) },
    expires: { noun: 'queue expiry', check: between(1), excludes: STREAMS, merge: lower },
    'message-ttl': { noun: 'message TTL', check: natural(), excludes: STREAMS, merge: lower },
    'max-length': { noun: 'maximum length', check: natural(), excludes: STREAMS, merge: lower },
    'max-length-bytes': { noun: 'maximum length in bytes', check: natural(), merge: lower },
    overflow: { noun: 'overflow value', check: choice(...OVERFLOW_MODES), excludes: STREAMS, merge: operators },
    'dead-letter-exchange': { noun: 'dead letter exchange name', check: text(fitsFrame), excludes: STREAMS },
    'dead-letter-routing-key': { noun: 'dead letter routing key', check: text(fitsFrame), excludes: STREAMS },
    'dead-letter-strategy': {
      noun: 'dead letter strategy',
      check: choice(...DEAD_LETTER_STRATEGIES),
      excludes: ALL_BUT_QUORUM,
    },
    'delivery-limit': { noun: 'delivery limit', check: integer(), excludes: ALL_BUT_QUORUM, merge: lower },
    'consumer-timeout': { noun: 'consumer timeout', check: natural() },
    'delayed-retry-type': {
      noun: 'delayed retry type. Must be one of: all, failed, returned, disabled',
      check: choice(...RETRY_TYPES),
      merge: operators,
    },
    'delayed-retry-min': {
      noun: 'delayed retry minimum delay. Must be a positive integer',
      check: between(1),
      merge: higher,
    },
    'delayed-retry-max': {
      noun: 'delayed retry maximum delay. Must be a positive integer',
      check: between(1),
      merge: lower,
    },
    'max-age': {
      noun: 'max age',
      check: text((age) => (parseAgeMs(age) ? undefined : INVALID)),
      excludes: ALL_BUT_STREAMS,
    },
    'stream-max-segment-size-bytes': {
      noun: 'segment size',
      check: between(0, LARGEST_SEGMENT_BYTES),
      excludes: ALL_BUT_STREAMS,
    },

    // The rest place replicas or tune storage. On one node they decide only which queues their policy applies to.
    'consumer-disconnected-timeout': { noun: 'consumer disconnected timeout', check: natural() },
    'max-in-memory-length': IN_MEMORY_LIMIT,
    'max-in-memory-bytes': IN_MEMORY_LIMIT,
    'queue-mode': { noun: 'queue-mode value', check: choice('default', 'lazy'), excludes: ALL_BUT_CLASSIC },
    'queue-version': { noun: 'queue-version value', check: between(1, 2), merge: operators },
    'stream-filter-size-bytes': { noun: 'filter size. Valid range is 16-255', check: between(16, 255) },
    'queue-leader-locator': { noun: 'queue leader locator value', check: choice(...LOCATORS) },
    'queue-master-locator': {
      noun: 'master locator',
      check: choice(...LOCATORS, 'min-masters'),
      excludes: ALL_BUT_CLASSIC,
      merge: operators,
    },
    'initial-cluster-size': { noun: 'cluster size', check: natural(), excludes: ALL_BUT_STREAMS },
    'target-group-size': { noun: 'qq target count value', check: between(1), excludes: ALL_BUT_QUORUM, merge: higher },
  }),
);

export function isPolicyKey(kind: PolicyKind, key: string): boolean {
  return kind === 'policy' ? POLICY_KEYS.has(key) : POLICY_KEYS.get(key)?.merge !== undefined;
}

export function keysUnsupportedBy(type: QueueType, definition: PolicyDefinition): string[] {
  return Object.keys(definition).filter((key) => POLICY_KEYS.get(key)?.excludes?.includes(type));
}

const asErlangTerm = (value: Json | undefined): string =>
  typeof value === 'string' ? `<<${value && JSON.stringify(value)}>>` : rabbitLiteral(value ?? null);

export function checkPolicyDefinition(kind: PolicyKind, definition: PolicyDefinition): void {
  const refuse = (problem: string): Refusal => badRequest(`Validation failed\n\n${problem}\n`);
  const fields = tableFromJson(definition);
  if (fields.size === 0) throw refuse('no policy provided');
  const unknown = Object.entries(definition).filter(([key]) => !isPolicyKey(kind, key));
  if (unknown.length > 0) {
    const pairs = unknown.map(([key, value]) => `{${asErlangTerm(key)},${asErlangTerm(value)}}`);
    throw refuse(`[${pairs.join(',')}] are not recognised policy settings`);
  }
  for (const [key, field] of fields) {
    const { noun, check } = POLICY_KEYS.get(key) as PolicyKey;
    if (check(field, fields)) throw refuse(`${asErlangTerm(definition[key])} is not a valid ${noun}`);
  }
  const { 'delayed-retry-type': retryType, 'delayed-retry-min': least, 'delayed-retry-max': most } = definition;
  if (typeof retryType === 'string' && retryType !== 'disabled' && least === undefined)
    throw refuse(`delayed-retry-min is required when delayed-retry-type is ${retryType}`);
  if (typeof least === 'number' && typeof most === 'number' && most < least)
    throw refuse(`delayed-retry-max (${most}) must not be smaller than delayed-retry-min (${least})`);
}

export function mergeDefinitions(own: PolicyDefinition, operator: PolicyDefinition): PolicyDefinition {
  const definition = { ...own };
  for (const [key, cap] of Object.entries(operator)) {
    const merge = POLICY_KEYS.get(key)?.merge ?? operators;
    definition[key] = own[key] === undefined ? cap : merge(own[key], cap);
  }
  return definition;
}
