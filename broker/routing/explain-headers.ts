import type { HeaderVerdict, VerdictDetail } from '../contract/explanation.ts';
import type { TypedField } from '../contract/values.ts';
import { type Field, fieldToJson, type Table, textOf, TYPE_NAMES } from '../protocol/index.ts';
import { conditionHolds, headerKeys, headerTest } from './headers.ts';

type HeadersDetail = Extract<VerdictDetail, { kind: 'headers' }>;

export function typedField(name: string, field: Field): TypedField {
  return { name, type: TYPE_NAMES[field.type], value: fieldToJson(field) };
}

const asRead = ({ value }: TypedField): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** Holds a message's headers against each argument of a binding, with the matcher's own test. */
export function compareHeaders(args: Table, headers: Table): HeadersDetail {
  const conditions = new Map(headerTest(args).conditions.map((condition) => [condition.name, condition]));
  const keys = headerKeys(headers);
  const verdictOf = ([name, wanted]: [string, Field]): HeaderVerdict => {
    const condition = conditions.get(name);
    const field = headers.get(name);
    const expected = typedField(name, wanted);
    const actual = field ? typedField(name, field) : null;
    if (!condition) return { expected, actual, result: 'ignored' };
    if (conditionHolds(condition, keys)) return { expected, actual, result: 'equal' };
    if (!actual) return { expected, actual, result: 'missing' };
    return { expected, actual, result: asRead(actual) === asRead(expected) ? 'type' : 'different' };
  };
  return {
    kind: 'headers',
    mode: (textOf(args.get('x-match')) ?? 'all') as HeadersDetail['mode'],
    headers: [...args].filter(([name]) => name !== 'x-match').map(verdictOf),
  };
}
