import {
  erlangTerm,
  integerOf,
  Refusal,
  type RefusalFacts,
  type Table,
  textOf,
  TYPE_NAMES,
} from '../../fields/index.ts';
import { describe, type Resource } from '../access/names.ts';
import {
  type Check,
  checkIsText,
  fitsFrame,
  flag,
  integer,
  natural,
  notTooLong,
  notZero,
  oneOf,
  parseAgeMs,
  text,
} from './argument-checks.ts';

export const QUEUE_TYPES = ['classic', 'quorum', 'stream'] as const;
export type QueueType = (typeof QUEUE_TYPES)[number];

export const OVERFLOW_MODES = ['drop-head', 'reject-publish', 'reject-publish-dlx'] as const;

interface Argument {
  types: readonly QueueType[];
  check?: Check;
}

const CLASSIC = ['classic'] as const;
const QUORUM = ['quorum'] as const;
const STREAM = ['stream'] as const;
const FIFO = ['classic', 'quorum'] as const;

const deadLetterKey = text((key, all) =>
  all.has('x-dead-letter-exchange') ? fitsFrame(key) : 'routing_key_but_no_dlx_defined',
);
const locator = oneOf(
  ['client-local', 'balanced', 'random', 'least-leaders', 'min-masters'],
  'invalid_queue_locator_arg',
);

/** The arguments that RabbitMQ knows, in the order it checks them. Those about clusters are checked and change nothing. */
export const QUEUE_ARGUMENTS = new Map<string, Argument>([
  ['x-expires', { types: FIFO, check: natural((ms) => notZero(ms) ?? notTooLong(ms)) }],
  ['x-message-ttl', { types: FIFO, check: natural(notTooLong) }],
  ['x-dead-letter-exchange', { types: FIFO, check: text(fitsFrame) }],
  ['x-dead-letter-routing-key', { types: FIFO, check: deadLetterKey }],
  [
    'x-dead-letter-strategy',
    { types: QUORUM, check: oneOf(['at-most-once', 'at-least-once'], 'invalid_dlx_strategy') },
  ],
  ['x-max-length', { types: FIFO, check: natural() }],
  ['x-max-length-bytes', { types: QUEUE_TYPES, check: natural() }],
  ['x-max-in-memory-length', { types: QUORUM, check: natural() }],
  ['x-max-in-memory-bytes', { types: QUORUM, check: natural() }],
  ['x-max-priority', { types: CLASSIC, check: natural((n) => (n > 255 ? `{max_value_exceeded,${n}}` : undefined)) }],
  ['x-overflow', { types: FIFO, check: oneOf(OVERFLOW_MODES, 'invalid_overflow') }],
  ['x-queue-mode', { types: CLASSIC }],
  [
    'x-queue-version',
    {
      types: CLASSIC,
      check: natural((n) => (n === 2 ? undefined : `"unsupported queue version '${n}'"`)),
    },
  ],
  ['x-single-active-consumer', { types: FIFO, check: flag }],
  ['x-consumer-timeout', { types: QUORUM, check: natural() }],
  ['x-consumer-disconnected-timeout', { types: QUORUM, check: natural() }],
  ['x-delayed-retry-type', { types: QUORUM }],
  ['x-delayed-retry-min', { types: QUORUM }],
  ['x-delayed-retry-max', { types: QUORUM }],
  ['x-queue-type', { types: QUEUE_TYPES }],
  ['x-delivery-limit', { types: QUORUM }],
  ['x-quorum-initial-group-size', { types: QUORUM, check: natural(notZero) }],
  ['x-max-age', { types: STREAM, check: text((age) => (parseAgeMs(age) ? undefined : 'invalid_max_age')) }],
  ['x-stream-max-segment-size-bytes', { types: STREAM, check: natural() }],
  ['x-stream-filter-size-bytes', { types: STREAM, check: natural() }],
  ['x-initial-cluster-size', { types: STREAM, check: natural(notZero) }],
  ['x-queue-master-locator', { types: CLASSIC }],
  ['x-queue-leader-locator', { types: QUEUE_TYPES, check: locator }],
]);

/** The least and the most, and RabbitMQ's words for a size outside them. */
const STREAM_SIZES = new Map<string, [number, number, string]>([
  ['x-stream-max-segment-size-bytes', [0, 3_000_000_000, 'Exceeded max value']],
  ['x-stream-filter-size-bytes', [16, 255, 'Invalid value']],
]);

const streamOffset: Check = (field) => {
  const word = textOf(field) ?? '';
  const valid =
    field.type === 'T' || integerOf(field) !== undefined || /^(first|last|next)$/.test(word) || parseAgeMs(word);
  return valid ? undefined : `{invalid_stream_offset_arg,{${TYPE_NAMES[field.type]},${erlangTerm(field)}}}`;
};

const CONSUMER_ARGUMENTS = new Map<string, Argument>([
  ['x-priority', { types: FIFO, check: integer() }],
  ['x-consumer-timeout', { types: QUORUM, check: natural() }],
  ['x-stream-offset', { types: STREAM, check: streamOffset }],
  ['x-stream-filter', { types: STREAM }],
  ['x-stream-match-unfiltered', { types: STREAM }],
]);

function invalid(queue: Resource, argument: string, rest: string, facts?: RefusalFacts): Refusal {
  return new Refusal('PRECONDITION_FAILED', `invalid arg '${argument}' for ${describe(queue)}${rest}`, {
    rule: 'invalid-argument',
    kind: 'queue',
    name: queue.name,
    argument,
    ...facts,
  });
}

function checkArguments(known: Map<string, Argument>, queue: Resource, type: QueueType, args: Table): void {
  for (const [name, { types, check }] of known) {
    const field = args.get(name);
    const problem = field && types.includes(type) && check?.(field, args);
    if (problem) throw invalid(queue, name, `: ${problem}`);
  }
  for (const name of args.keys()) {
    if (known.get(name)?.types.includes(type) === false)
      throw invalid(queue, name, ` of queue type rabbit_${type}_queue`, {
        rule: 'argument-of-other-type',
        value: type,
      });
  }
}

export function queueTypeOf(queue: Resource, args: Table): QueueType {
  const field = args.get('x-queue-type');
  const unknown = text((type) =>
    QUEUE_TYPES.some((known) => known === type) ? undefined : `"unsupported queue type '${type}'"`,
  );
  const problem = field && unknown(field, args);
  if (problem) throw invalid(queue, 'x-queue-type', `: ${problem}`);
  // The constant and not the client's text, which V8 would compare letter by letter for every message.
  return QUEUE_TYPES.find((known) => known === textOf(field)) ?? 'classic';
}

export function checkQueueArguments(queue: Resource, type: QueueType, args: Table): void {
  checkIsText(queue, args, 'x-dead-letter-exchange');
  checkArguments(QUEUE_ARGUMENTS, queue, type, args);
  for (const [argument, [least, most, problem]] of STREAM_SIZES) {
    const bytes = integerOf(args.get(argument));
    if (bytes === undefined || (bytes >= least && bytes <= most)) continue;
    const facts = { rule: 'invalid-argument', kind: 'queue', name: queue.name, argument } as const;
    throw new Refusal('PRECONDITION_FAILED', `${problem} for ${argument}`, facts);
  }
}

export function checkConsumerArguments(queue: Resource, type: QueueType, args: Table): void {
  if (args.size > 0) checkArguments(CONSUMER_ARGUMENTS, queue, type, args);
}

/** RabbitMQ compares a quorum queue's arguments in another order than it checks them, and names the first that differs. */
const QUORUM_ORDER = [
  ...['x-dead-letter-exchange', 'x-dead-letter-routing-key', 'x-dead-letter-strategy', 'x-expires', 'x-max-length'],
  ...[
    'x-max-length-bytes',
    'x-max-in-memory-length',
    'x-max-in-memory-bytes',
    'x-overflow',
    'x-single-active-consumer',
  ],
  ...['x-queue-type', 'x-quorum-initial-group-size', 'x-delivery-limit', 'x-message-ttl', 'x-queue-leader-locator'],
];

const namesFor = (type: QueueType): string[] =>
  [...QUEUE_ARGUMENTS].filter(([, { types }]) => types.includes(type)).map(([name]) => name);

const ARGUMENTS_BY_TYPE: Record<QueueType, string[]> = {
  classic: namesFor('classic'),
  quorum: [...new Set([...QUORUM_ORDER, ...namesFor('quorum')])],
  stream: namesFor('stream'),
};

/** The arguments that a redeclaration must repeat. */
export const argumentsOfType = (type: QueueType): string[] => ARGUMENTS_BY_TYPE[type];
