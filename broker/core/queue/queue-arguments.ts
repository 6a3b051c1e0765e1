import {
  type ArgumentOwner,
  ARGUMENTS,
  DEAD_LETTER_STRATEGIES,
  OVERFLOW_MODES,
  QUEUE_TYPES,
  type QueueType,
  suitsType,
} from '../../contract/management/arguments.ts';
import { erlangTerm, integerOf, Refusal, type Table, textOf, TYPE_NAMES } from '../../fields/index.ts';
import { describe, type Resource } from '../access/names.ts';
import {
  type Check,
  checkIsText,
  fitsFrame,
  flag,
  integer,
  invalidArgument,
  natural,
  notTooLong,
  notZero,
  oneOf,
  parseAgeMs,
  text,
} from './argument-checks.ts';

const deadLetterKey = text((key, all) =>
  all.has('x-dead-letter-exchange') ? fitsFrame(key) : 'routing_key_but_no_dlx_defined',
);
const locator = oneOf(
  ['client-local', 'balanced', 'random', 'least-leaders', 'min-masters'],
  'invalid_queue_locator_arg',
);

const streamOffset: Check = (field) => {
  const word = textOf(field) ?? '';
  const valid =
    field.type === 'T' || integerOf(field) !== undefined || /^(first|last|next)$/.test(word) || parseAgeMs(word);
  return valid ? undefined : `{invalid_stream_offset_arg,{${TYPE_NAMES[field.type]},${erlangTerm(field)}}}`;
};

/** RabbitMQ checks these values, each in words of its own. Those about clusters are checked and change nothing. */
const CHECKS: Partial<Record<string, Check>> = {
  'x-expires': natural((ms) => notZero(ms) ?? notTooLong(ms)),
  'x-message-ttl': natural(notTooLong),
  'x-dead-letter-exchange': text(fitsFrame),
  'x-dead-letter-routing-key': deadLetterKey,
  'x-dead-letter-strategy': oneOf(DEAD_LETTER_STRATEGIES, 'invalid_dlx_strategy'),
  'x-max-length': natural(),
  'x-max-length-bytes': natural(),
  'x-max-in-memory-length': natural(),
  'x-max-in-memory-bytes': natural(),
  'x-max-priority': natural((n) => (n > 255 ? `{max_value_exceeded,${n}}` : undefined)),
  'x-overflow': oneOf(OVERFLOW_MODES, 'invalid_overflow'),
  'x-queue-version': natural((n) => (n === 2 ? undefined : `"unsupported queue version '${n}'"`)),
  'x-single-active-consumer': flag,
  'x-consumer-timeout': natural(),
  'x-consumer-disconnected-timeout': natural(),
  'x-quorum-initial-group-size': natural(notZero),
  'x-max-age': text((age) => (parseAgeMs(age) ? undefined : 'invalid_max_age')),
  'x-stream-max-segment-size-bytes': natural(),
  'x-stream-filter-size-bytes': natural(),
  'x-initial-cluster-size': natural(notZero),
  'x-queue-leader-locator': locator,
  'x-priority': integer(),
  'x-stream-offset': streamOffset,
};

/** RabbitMQ checks the bounds of these two last, and refuses each with these words. */
const STREAM_SIZES = {
  'x-stream-max-segment-size-bytes': 'Exceeded max value',
  'x-stream-filter-size-bytes': 'Invalid value',
};

const invalidText = (queue: Resource, argument: string): string => `invalid arg '${argument}' for ${describe(queue)}`;

export function checkArguments(owner: ArgumentOwner, queue: Resource, type: QueueType, args: Table): void {
  for (const name of ARGUMENTS[owner].keys()) {
    const field = args.get(name);
    const problem = field && suitsType(owner, name, type) && CHECKS[name]?.(field, args);
    if (problem) throw invalidArgument(queue, name, `${invalidText(queue, name)}: ${problem}`);
  }
  for (const argument of args.keys()) {
    if (suitsType(owner, argument, type)) continue;
    const facts = { rule: 'argument-of-other-type', kind: 'queue', name: queue.name, argument, value: type } as const;
    const problem = `${invalidText(queue, argument)} of queue type rabbit_${type}_queue`;
    throw new Refusal('PRECONDITION_FAILED', problem, facts);
  }
}

export function queueTypeOf(queue: Resource, args: Table): QueueType {
  const field = args.get('x-queue-type');
  // It is the constant and not the client's text, which V8 would compare letter by letter for every message.
  const type = QUEUE_TYPES.find((known) => known === textOf(field));
  if (!field || type) return type ?? 'classic';
  const problem = text((name) => `"unsupported queue type '${name}'"`)(field, args);
  throw invalidArgument(queue, 'x-queue-type', `${invalidText(queue, 'x-queue-type')}: ${problem}`);
}

export function checkQueueArguments(queue: Resource, type: QueueType, args: Table): void {
  checkIsText(queue, args, 'x-dead-letter-exchange');
  checkArguments('queue', queue, type, args);
  for (const [argument, problem] of Object.entries(STREAM_SIZES)) {
    const { min = 0, max = Infinity } = ARGUMENTS.queue.get(argument) ?? {};
    const bytes = integerOf(args.get(argument));
    if (bytes !== undefined && (bytes < min || bytes > max))
      throw invalidArgument(queue, argument, `${problem} for ${argument}`);
  }
}

/** RabbitMQ compares a quorum queue's arguments in another order than it checks them, and names the first that differs. */
const QUORUM_ORDER = [
  ...['x-dead-letter-exchange', 'x-dead-letter-routing-key', 'x-dead-letter-strategy', 'x-expires'],
  ...['x-max-length', 'x-max-length-bytes', 'x-max-in-memory-length', 'x-max-in-memory-bytes', 'x-overflow'],
  ...['x-single-active-consumer', 'x-queue-type', 'x-quorum-initial-group-size', 'x-delivery-limit'],
  ...['x-message-ttl', 'x-queue-leader-locator'],
];

const namesFor = (type: QueueType): string[] =>
  [...ARGUMENTS.queue.keys()].filter((name) => suitsType('queue', name, type));

/** A redeclaration must repeat these. */
export const ARGUMENTS_BY_TYPE: Record<QueueType, string[]> = {
  classic: namesFor('classic'),
  quorum: [...new Set([...QUORUM_ORDER, ...namesFor('quorum')])],
  stream: namesFor('stream'),
};
