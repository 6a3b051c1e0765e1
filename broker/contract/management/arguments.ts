import type { DestinationKind } from '../topology.ts';

export const QUEUE_TYPES = ['classic', 'quorum', 'stream'] as const;
export type QueueType = (typeof QUEUE_TYPES)[number];
export const ROUTING_TYPES = [
  'direct',
  'fanout',
  'topic',
  'headers',
  'x-consistent-hash',
  'x-modulus-hash',
  'x-local-random',
] as const;
export const EXCHANGE_TYPES = [...ROUTING_TYPES, 'x-delayed-message'] as const;
export const USER_TAGS = ['administrator', 'monitoring', 'policymaker', 'management', 'impersonator'] as const;

export const OVERFLOW_MODES = ['drop-head', 'reject-publish', 'reject-publish-dlx'] as const;
export const DEAD_LETTER_STRATEGIES = ['at-most-once', 'at-least-once'];
export const RETRY_TYPES = ['all', 'failed', 'returned', 'disabled'];
export const HASHED_PROPERTIES = ['message_id', 'correlation_id', 'timestamp'];
export const MATCH_MODES = ['all', 'any', 'all-with-x', 'any-with-x'];

/** RabbitMQ bounds a time to live at ten years. */
export const LONGEST_TTL_MS = 315_360_000_000;
export const LARGEST_SEGMENT_BYTES = 3_000_000_000;

export interface KnownArgument {
  /** Only these types of queue or exchange take it. A binding goes by the type of its source. */
  only?: readonly string[];
  /** `exchange` is the name of one, and `age` a time such as `7D`. It is absent where no form or advice needs it. */
  type?: 'integer' | 'boolean' | 'text' | 'choice' | 'exchange' | 'age';
  unit?: 'ms' | 'bytes' | 'messages';
  choices?: readonly string[];
  min?: number;
  max?: number;
  /** No policy can set it. */
  isFixed?: true;
}

const CLASSIC = ['classic'];
const QUORUM = ['quorum'];
const STREAM = ['stream'];
const FIFO = ['classic', 'quorum'];

const table = (rows: Record<string, KnownArgument>): ReadonlyMap<string, KnownArgument> =>
  new Map(Object.entries(rows));

/** The broker, the coach and the forms all read this table. Its order is the one in which RabbitMQ checks them. */
export const ARGUMENTS = {
  queue: table({
    'x-expires': { only: FIFO, type: 'integer', unit: 'ms', min: 1 },
    'x-message-ttl': { only: FIFO, type: 'integer', unit: 'ms' },
    'x-dead-letter-exchange': { only: FIFO, type: 'exchange' },
    'x-dead-letter-routing-key': { only: FIFO, type: 'text' },
    'x-dead-letter-strategy': { only: QUORUM, type: 'choice', choices: DEAD_LETTER_STRATEGIES },
    'x-max-length': { only: FIFO, type: 'integer', unit: 'messages' },
    'x-max-length-bytes': { type: 'integer', unit: 'bytes' },
    'x-max-in-memory-length': { only: QUORUM },
    'x-max-in-memory-bytes': { only: QUORUM },
    'x-max-priority': { only: CLASSIC, type: 'integer', min: 1, max: 255, isFixed: true },
    'x-overflow': { only: FIFO, type: 'choice', choices: OVERFLOW_MODES },
    'x-queue-mode': { only: CLASSIC },
    'x-queue-version': { only: CLASSIC },
    'x-single-active-consumer': { only: FIFO, type: 'boolean', isFixed: true },
    'x-consumer-timeout': { only: QUORUM, type: 'integer', unit: 'ms' },
    'x-consumer-disconnected-timeout': { only: QUORUM },
    'x-delayed-retry-type': { only: QUORUM, type: 'choice', choices: RETRY_TYPES },
    'x-delayed-retry-min': { only: QUORUM, type: 'integer', unit: 'ms', min: 1 },
    'x-delayed-retry-max': { only: QUORUM, type: 'integer', unit: 'ms', min: 1 },
    'x-queue-type': { type: 'choice', choices: QUEUE_TYPES, isFixed: true },
    'x-delivery-limit': { only: QUORUM, type: 'integer', min: -1 },
    'x-quorum-initial-group-size': { only: QUORUM, type: 'integer', min: 1, isFixed: true },
    'x-max-age': { only: STREAM, type: 'age' },
    'x-stream-max-segment-size-bytes': { only: STREAM, type: 'integer', max: LARGEST_SEGMENT_BYTES },
    'x-stream-filter-size-bytes': { only: STREAM, type: 'integer', min: 16, max: 255 },
    'x-initial-cluster-size': { only: STREAM, type: 'integer', min: 1 },
    'x-queue-master-locator': { only: CLASSIC },
    'x-queue-leader-locator': {},
  }),
  consumer: table({
    'x-priority': { only: FIFO, type: 'integer' },
    'x-consumer-timeout': { only: QUORUM, type: 'integer', unit: 'ms' },
    'x-stream-offset': { only: STREAM },
    'x-stream-filter': { only: STREAM },
    'x-stream-match-unfiltered': { only: STREAM },
  }),
  exchange: table({
    'alternate-exchange': { type: 'exchange' },
    'x-delayed-type': { only: ['x-delayed-message'], type: 'choice', choices: ROUTING_TYPES, isFixed: true },
    'hash-header': { only: ['x-consistent-hash'], type: 'text', isFixed: true },
    'hash-property': { only: ['x-consistent-hash'], type: 'choice', choices: HASHED_PROPERTIES, isFixed: true },
  }),
  binding: table({ 'x-match': { only: ['headers'], type: 'choice', choices: MATCH_MODES } }),
};

export type ArgumentOwner = keyof typeof ARGUMENTS;

/** An argument that the table lacks is ignored, and so suits every type. */
export function suitsType(owner: ArgumentOwner, name: string, type: string): boolean {
  return ARGUMENTS[owner].get(name)?.only?.includes(type) ?? true;
}

export function policyKeyOf(owner: DestinationKind, name: string): string | undefined {
  const known = ARGUMENTS[owner].get(name);
  return known && !known.isFixed ? name.replace(/^x-/, '') : undefined;
}
