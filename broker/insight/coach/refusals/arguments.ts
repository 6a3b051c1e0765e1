import type { Hint } from '../../../contract/index.ts';
import { ARGUMENTS, LONGEST_TTL_MS } from '../../../contract/management/arguments.ts';
import { valueText } from '../../../fields/json/index.ts';
import { EMPTY_TABLE, fieldToJson, integerOf, type Table, textOf } from '../../../fields/index.ts';
import type { Method } from '../../../protocols/amqp091/codec/index.ts';
import type { Diagnoses, Diagnosis } from '../detector.ts';

const LONGEST_VALUE = 100;

const argumentsOf = (method: Method | undefined): Table =>
  method && 'arguments' in method ? method.arguments : EMPTY_TABLE;

function namedBy(method: Method | undefined): { queue?: string; exchange?: string } {
  if (method?.name === 'exchange.bind') return { exchange: method.source };
  return {
    queue: method && 'queue' in method ? method.queue : undefined,
    exchange: method && 'exchange' in method ? method.exchange : undefined,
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
export function defaultTypeHint(method: Method | undefined, type: string): Hint[] {
  const isByDefault = method?.name === 'queue.declare' && !method.arguments.has('x-queue-type') && type !== 'classic';
  return isByDefault ? [{ code: 'default-queue-type', facts: { type } }] : [];
}

export const argumentRefusals = {
  'invalid-argument'({ error: { facts }, method }) {
    const { argument = '' } = facts;
    const args = argumentsOf(method);
    const field = args.get(argument);
    const { queue, exchange } = namedBy(method);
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

  'argument-of-other-type'({ error: { facts }, method }) {
    const { name: queue, argument = '', value } = facts;
    const type = String(value);
    return {
      code: 'argument-of-other-type',
      variant: method?.name === 'basic.consume' ? 'consumer' : undefined,
      queue,
      subject: argument,
      facts: { type, other: ARGUMENTS.queue.get(argument)?.only?.[0] },
      hints: defaultTypeHint(method, type),
    };
  },

  'invalid-property': ({ error: { facts } }) => ({
    code: 'unfit-for-queue-type',
    queue: facts.name,
    facts: { type: facts.value },
  }),

  'local-random': ({ error, method }) => ({
    code: 'invalid-local-random-binding',
    variant: error.facts.argument === 'destination' ? 'destination' : undefined,
    ...namedBy(method),
  }),

  'consistent-hash'({ method }) {
    const about = { code: 'invalid-hash-setting', ...namedBy(method) } as const;
    return method && 'routingKey' in method
      ? { ...about, facts: { routingKey: method.routingKey } }
      : { ...about, variant: 'hashed' };
  },
} satisfies Diagnoses;
