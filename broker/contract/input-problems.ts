import type { z } from 'zod';

type Issue = z.core.$ZodIssue;

const TYPE_WORDS: Partial<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
};

const counted = (count: number | bigint, unit: string): string => `${count} ${unit}${count === 1 ? '' : 's'}`;

function oneOf(values: readonly unknown[]): string {
  const shown = values.filter((value) => value !== undefined && value !== '').map((value) => JSON.stringify(value));
  return shown.length === 1 ? `must be ${shown.join()}` : `must be one of ${shown.join(', ')}`;
}

function bound(side: 'at least' | 'at most', limit: number | bigint, origin: string): string {
  if (origin === 'string') return `must have ${side} ${counted(limit, 'character')}`;
  return origin === 'array' ? `must have ${side} ${counted(limit, 'item')}` : `must be ${side} ${limit}`;
}

/** What a value must be, where its schema does not say so itself. It never quotes the value, which may be a password. */
export function requirementOf(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPE_WORDS[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return oneOf(issue.values);
    case 'too_small':
      return issue.inclusive === false
        ? `must be more than ${issue.minimum}`
        : bound('at least', issue.minimum, issue.origin);
    case 'too_big':
      return issue.inclusive === false
        ? `must be less than ${issue.maximum}`
        : bound('at most', issue.maximum, issue.origin);
    case 'not_multiple_of':
      return `must be a multiple of ${issue.divisor}`;
    case 'unrecognized_keys':
      return `has ${issue.keys.map((key) => `'${key}'`).join(' and ')}, which it does not take`;
    case 'invalid_union':
      return 'options' in issue && Array.isArray(issue.options) ? oneOf(issue.options) : NO_FORM;
    default:
      return NO_FORM;
  }
}

const NO_FORM = 'is not in a form that it takes';

/** Of the forms that a value may take, the one that it comes closest to says best what is wrong. */
function closest(issue: Issue): Issue {
  if (issue.code !== 'invalid_union' || issue.message !== NO_FORM) return issue;
  const [inner] =
    issue.errors.toSorted((a, b) => (b[0]?.path.length ?? 0) - (a[0]?.path.length ?? 0) || a.length - b.length)[0] ??
    [];
  return inner ? closest({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

/** The problem follows the field's name in a sentence, as "must be text" does. So must a schema's own message. */
export interface InputFault {
  path: PropertyKey[];
  problem: string;
}

export function inputFaultOf(outer: Issue, input: unknown): InputFault {
  const { path, message, code } = closest(outer);
  const value = path.reduce(
    (parent, step) => (parent as Record<PropertyKey, unknown> | null | undefined)?.[step],
    input,
  );
  const isMissing = value === undefined && code !== 'too_small' && code !== 'too_big';
  return { path, problem: isMissing ? 'is missing' : message };
}

export function describeInputFault({ path, problem }: InputFault): string {
  const field = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('');
  return `${path.length === 0 ? 'it' : `'${field.replace(/^\./, '')}'`} ${problem}`;
}
