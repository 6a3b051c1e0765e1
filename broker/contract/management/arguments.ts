export const QUEUE_TYPES = ['classic', 'quorum', 'stream'] as const;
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

export interface KnownArgument<Name extends string = string> {
  name: Name;
  on: 'queue' | 'exchange' | 'binding';
  /** `exchange` is the name of one. `age` is a number and one of Y, M, D, h, m, s, such as `7D`. */
  type: 'integer' | 'boolean' | 'text' | 'choice' | 'exchange' | 'age';
  unit?: 'ms' | 'bytes' | 'messages';
  choices?: readonly string[];
  min?: number;
  max?: number;
  /** The queue or exchange types that take it; all of them when absent. For a binding, the type of its source. */
  only?: readonly string[];
  /** Its key in a policy, where a policy can set it. */
  policyKey?: string;
}

const NOT_STREAMS = ['classic', 'quorum'];

const ARGUMENTS = [
  { name: 'x-queue-type', on: 'queue', type: 'choice', choices: QUEUE_TYPES },
  {
    name: 'x-message-ttl',
    on: 'queue',
    type: 'integer',
    unit: 'ms',
    min: 0,
    only: NOT_STREAMS,
    policyKey: 'message-ttl',
  },
  { name: 'x-expires', on: 'queue', type: 'integer', unit: 'ms', min: 1, only: NOT_STREAMS, policyKey: 'expires' },
  {
    name: 'x-max-length',
    on: 'queue',
    type: 'integer',
    unit: 'messages',
    min: 0,
    only: NOT_STREAMS,
    policyKey: 'max-length',
  },
  { name: 'x-max-length-bytes', on: 'queue', type: 'integer', unit: 'bytes', min: 0, policyKey: 'max-length-bytes' },
  {
    name: 'x-overflow',
    on: 'queue',
    type: 'choice',
    choices: ['drop-head', 'reject-publish', 'reject-publish-dlx'],
    only: NOT_STREAMS,
    policyKey: 'overflow',
  },
  {
    name: 'x-dead-letter-exchange',
    on: 'queue',
    type: 'exchange',
    only: NOT_STREAMS,
    policyKey: 'dead-letter-exchange',
  },
  {
    name: 'x-dead-letter-routing-key',
    on: 'queue',
    type: 'text',
    only: NOT_STREAMS,
    policyKey: 'dead-letter-routing-key',
  },
  {
    name: 'x-dead-letter-strategy',
    on: 'queue',
    type: 'choice',
    choices: ['at-most-once', 'at-least-once'],
    only: ['quorum'],
    policyKey: 'dead-letter-strategy',
  },
  { name: 'x-max-priority', on: 'queue', type: 'integer', min: 1, max: 255, only: ['classic'] },
  { name: 'x-single-active-consumer', on: 'queue', type: 'boolean', only: NOT_STREAMS },
  { name: 'x-delivery-limit', on: 'queue', type: 'integer', min: -1, only: ['quorum'], policyKey: 'delivery-limit' },
  {
    name: 'x-consumer-timeout',
    on: 'queue',
    type: 'integer',
    unit: 'ms',
    min: 0,
    only: ['quorum'],
    policyKey: 'consumer-timeout',
  },
  {
    name: 'x-delayed-retry-type',
    on: 'queue',
    type: 'choice',
    choices: ['all', 'failed', 'returned', 'disabled'],
    only: ['quorum'],
    policyKey: 'delayed-retry-type',
  },
  {
    name: 'x-delayed-retry-min',
    on: 'queue',
    type: 'integer',
    unit: 'ms',
    min: 1,
    only: ['quorum'],
    policyKey: 'delayed-retry-min',
  },
  {
    name: 'x-delayed-retry-max',
    on: 'queue',
    type: 'integer',
    unit: 'ms',
    min: 1,
    only: ['quorum'],
    policyKey: 'delayed-retry-max',
  },
  { name: 'x-max-age', on: 'queue', type: 'age', only: ['stream'], policyKey: 'max-age' },
  { name: 'alternate-exchange', on: 'exchange', type: 'exchange', policyKey: 'alternate-exchange' },
  { name: 'x-delayed-type', on: 'exchange', type: 'choice', choices: ROUTING_TYPES, only: ['x-delayed-message'] },
  { name: 'hash-header', on: 'exchange', type: 'text', only: ['x-consistent-hash'] },
  {
    name: 'hash-property',
    on: 'exchange',
    type: 'choice',
    choices: ['message_id', 'correlation_id', 'timestamp'],
    only: ['x-consistent-hash'],
  },
  {
    name: 'x-match',
    on: 'binding',
    type: 'choice',
    choices: ['all', 'any', 'all-with-x', 'any-with-x'],
    only: ['headers'],
  },
] as const satisfies readonly KnownArgument[];

export type KnownArgumentName = (typeof ARGUMENTS)[number]['name'];

/** The arguments that forms offer. The broker has the last word on their values. */
export const KNOWN_ARGUMENTS: readonly KnownArgument<KnownArgumentName>[] = ARGUMENTS;

export function argumentsFor(on: KnownArgument['on'], type: string): KnownArgument<KnownArgumentName>[] {
  return KNOWN_ARGUMENTS.filter((argument) => argument.on === on && (argument.only?.includes(type) ?? true));
}
