import type { HeaderVerdict, VerdictDetail } from '../contract/explanation.ts';
import type { TypedField } from '../contract/values.ts';
import { valueText } from '../fields/json/text.ts';
import { type Field, fieldToJson, type Table, textOf, TYPE_NAMES } from '../fields/index.ts';
import { conditionHolds, headerKeys, headerTest } from './headers.ts';

type HeadersDetail = Extract<VerdictDetail, { kind: 'headers' }>;

export function typedField(name: string, field: Field): TypedField {
  return { name, type: TYPE_NAMES[field.type], value: fieldToJson(field) };
}

/** Equal for values that a person would take for the same, such as 1, 1.0 and "1". */
const asRead = ({ value }: TypedField): string => valueText(value).replace(/^(-?\d+)(?:\.0+|(\.\d*[1-9])0+)$/, '$1$2');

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
    const isLookalike = actual.type !== expected.type && asRead(actual) === asRead(expected);
    return { expected, actual, result: isLookalike ? 'type' : 'different' };
  };
  return {
    kind: 'headers',
    mode: (textOf(args.get('x-match')) ?? 'all') as HeadersDetail['mode'],
    headers: [...args].filter(([name]) => name !== 'x-match').map(verdictOf),
  };
}
