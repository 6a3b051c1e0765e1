import type { Hint } from '../../../contract/index.ts';
import { ARGUMENTS, LONGEST_TTL_MS } from '../../../contract/management/arguments.ts';
import type { SessionRequest } from '../../../core/index.ts';
import { valueText } from '../../../fields/json/index.ts';
import { EMPTY_TABLE, fieldToJson, integerOf, type Table, textOf } from '../../../fields/index.ts';
import type { Diagnoses, Diagnosis } from '../detector.ts';

const LONGEST_VALUE = 100;

const argumentsOf = (request: SessionRequest | undefined): Table =>
  request && 'arguments' in request ? request.arguments : EMPTY_TABLE;

function namedBy(request: SessionRequest | undefined): { queue?: string; exchange?: string } {
  if (request && 'source' in request)
    return { exchange: request.source, queue: request.destinationKind === 'queue' ? request.destination : undefined };
  return {
    queue: request && 'queue' in request ? request.queue : undefined,
    exchange: request && 'exchange' in request ? request.exchange : undefined,
  };
}

/** What would have been accepted. */
function expectation(argument: string, args: Table): Pick<Diagnosis, 'code' | 'variant' | 'facts'> {
  const code = 'invalid-argument';
  const field = args.get(argument);
  const known = Object.values(ARGUMENTS)
    .find((table) => table.has(argument))
    ?.get(argument);
  if (argument === 'x-stream-offset') return { code, variant: 'offset' };
  if (!known?.type) return { code };
  if (known.choices)
    return { code, variant: field ? 'choice' : 'absent', facts: { choices: known.choices.join(', ') } };
  if (known.type === 'boolean' || known.type === 'age') return { code, variant: known.type };
  const isText = textOf(field) !== undefined;
  if (known.type !== 'integer') {
    const isAlone = argument === 'x-dead-letter-routing-key' && isText && !args.has('x-dead-letter-exchange');
    return { code, variant: isAlone ? 'needs-exchange' : 'text' };
  }
  if (isText) return { code: 'text-for-number', variant: known.unit === 'ms' ? 'time' : undefined };
  const { min = 0, max = LONGEST_TTL_MS } = known;
  return (integerOf(field) ?? 0) > max
    ? { code, variant: 'too-large', facts: { max } }
    : { code, variant: 'integer', facts: { min } };
}

/** Says so when a declaration got its type from the vhost, which nothing in the program shows. */
export function defaultTypeHint(request: SessionRequest | undefined, type: string): Hint[] {
  const isByDefault =
    request?.action === 'declare-queue' && !request.arguments.has('x-queue-type') && type !== 'classic';
  return isByDefault ? [{ code: 'default-queue-type', facts: { type } }] : [];
}

export const argumentRefusals = {
  'invalid-argument'({ error: { facts }, request }) {
    const { argument = '' } = facts;
    const args = argumentsOf(request);
    const field = args.get(argument);
    const { queue, exchange } = namedBy(request);
    const expected = expectation(argument, args);
    const value = field ? valueText(fieldToJson(field)).slice(0, LONGEST_VALUE) : '';
    return {
      ...expected,
      queue,
      exchange,
      subject: argument,
      facts: { name: exchange ?? queue, value, ...expected.facts },
    };
  },

  'argument-of-other-type'({ error: { facts }, request }) {
    const { name: queue, argument = '', value } = facts;
    const type = String(value);
    return {
      code: 'argument-of-other-type',
      variant: request?.action === 'subscribe' ? 'consumer' : undefined,
      queue,
      subject: argument,
      facts: { type, other: ARGUMENTS.queue.get(argument)?.only?.[0] },
      hints: defaultTypeHint(request, type),
    };
  },

  'invalid-property': ({ error: { facts } }) => ({
    code: 'unfit-for-queue-type',
    queue: facts.name,
    facts: { type: facts.value },
  }),

  'local-random': ({ error, request }) => ({
    code: 'invalid-local-random-binding',
    variant: error.facts.argument === 'destination' ? 'destination' : undefined,
    ...namedBy(request),
  }),

  'consistent-hash'({ request }) {
    const about = { code: 'invalid-hash-setting', ...namedBy(request) } as const;
    return request && 'key' in request
      ? { ...about, facts: { routingKey: request.key } }
      : { ...about, variant: 'hashed' };
  },
} satisfies Diagnoses;
