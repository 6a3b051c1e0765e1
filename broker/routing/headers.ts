import { MATCH_MODES } from '../contract/management/arguments.ts';
import {
  EMPTY_TABLE,
  erlangTerm,
  type Field,
  fieldKey,
  Refusal,
  type Table,
  textOf,
  TYPE_NAMES,
} from '../fields/index.ts';
import type { Matcher, Rule, Subject } from './matcher.ts';

export interface HeaderCondition {
  name: string;
  expected: Field;
  /** The `fieldKey` to equal. A void value has none: it asks only that the header be there. */
  key: string | undefined;
}

export interface HeaderTest {
  needsAll: boolean;
  /** Without the `x-` arguments, unless the mode counts them. */
  conditions: HeaderCondition[];
}

export function headerTest(args: Table): HeaderTest {
  const mode = textOf(args.get('x-match')) ?? 'all';
  const conditions = [...args]
    .filter(([name]) => name !== 'x-match' && (mode.endsWith('-with-x') || !name.startsWith('x-')))
    .map(([name, expected]) => ({ name, expected, key: expected.type === 'V' ? undefined : fieldKey(expected) }));
  return { needsAll: mode.startsWith('all'), conditions };
}

/** A message's headers in the form that conditions are held against. */
export function headerKeys(headers: Table): Map<string, string> {
  const keys = new Map<string, string>();
  for (const [name, field] of headers) keys.set(name, fieldKey(field));
  return keys;
}

export function conditionHolds({ name, key }: HeaderCondition, keys: Map<string, string>): boolean {
  return key === undefined ? keys.has(name) : keys.get(name) === key;
}

function passes({ needsAll, conditions }: HeaderTest, keys: Map<string, string>): boolean {
  for (const condition of conditions) if (conditionHolds(condition, keys) !== needsAll) return !needsAll;
  return needsAll;
}

export class HeadersMatcher<R extends Rule> implements Matcher<R> {
  readonly variesByMessage = true;
  readonly #tests = new Map<R, HeaderTest>();

  check(_key: string, args: Table): void {
    const mode = args.get('x-match');
    if (!mode || MATCH_MODES.includes(textOf(mode) ?? '')) return;
    const problem =
      mode.type === 'S'
        ? `value ${erlangTerm(mode)}; expected all, any, all-with-x, or any-with-x`
        : `type ${TYPE_NAMES[mode.type]} (value ${erlangTerm(mode)}); expected longstr`;
    throw new Refusal('PRECONDITION_FAILED', `Invalid x-match field ${problem}`, {
      rule: 'invalid-argument',
      argument: 'x-match',
    });
  }

  add(rule: R): void {
    this.#tests.set(rule, headerTest(rule.arguments));
  }

  remove(rule: R): void {
    this.#tests.delete(rule);
  }

  match(_routingKey: string, subject: Subject, into: R[]): void {
    const keys = headerKeys(subject.properties.headers ?? EMPTY_TABLE);
    this.#tests.forEach((test, rule) => {
      if (passes(test, keys)) into.push(rule);
    });
  }
}
