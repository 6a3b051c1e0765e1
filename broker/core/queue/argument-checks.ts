import { LONGEST_TTL_MS } from '../../contract/management/arguments.ts';
import { type Field, integerOf, Refusal, type Table, textOf, TYPE_NAMES } from '../../fields/index.ts';
import { describe, type Resource } from '../access/names.ts';

/** Returns what is wrong, in RabbitMQ's words, which are Erlang terms. */
export type Check = (field: Field, all: Table) => string | undefined;

const DAY_MS = 86_400_000;
const AGE_UNITS_MS = { Y: 365 * DAY_MS, M: 30 * DAY_MS, D: DAY_MS, h: 3_600_000, m: 60_000, s: 1000 };

/** Reads a stream's age, such as `7D`. */
export function parseAgeMs(text: string | undefined): number | undefined {
  const [, count, unit] = /^(\d+)([YMDhms])$/.exec(text ?? '') ?? [];
  return Number(count) > 0 ? Number(count) * AGE_UNITS_MS[unit as keyof typeof AGE_UNITS_MS] : undefined;
}

const wrongType = (field: Field): string => `{unacceptable_type,${TYPE_NAMES[field.type]}}`;

export function integer(more?: (value: number) => string | undefined): Check {
  return (field) => {
    const value = integerOf(field);
    return value === undefined ? `"expected integer, got ${TYPE_NAMES[field.type]}"` : more?.(value);
  };
}

export function natural(more?: (value: number) => string | undefined): Check {
  return integer((value) => (value < 0 ? `{value_negative,${value}}` : more?.(value)));
}

export function text(more?: (value: string, all: Table) => string | undefined): Check {
  return (field, all) => {
    const value = textOf(field);
    return value === undefined ? wrongType(field) : more?.(value, all);
  };
}

export function oneOf(choices: readonly string[], problem: string): Check {
  return text((value) => (choices.includes(value) ? undefined : problem));
}

export const flag: Check = (field) => (field.type === 't' ? undefined : wrongType(field));

export const notZero = (value: number): string | undefined => (value === 0 ? '{value_zero,0}' : undefined);

export const notTooLong = (value: number): string | undefined =>
  value > LONGEST_TTL_MS ? `{value_too_large,${value}}` : undefined;

export const fitsFrame = (value: string): string | undefined =>
  Buffer.byteLength(value) > 255 ? '"longer than 255 bytes"' : undefined;

export function invalidArgument({ kind, name }: Resource, argument: string, text: string): Refusal {
  return new Refusal('PRECONDITION_FAILED', text, { rule: 'invalid-argument', kind, name, argument });
}

/** RabbitMQ checks an argument that names an exchange before the others, and in other words. */
export function checkIsText(resource: Resource, args: Table, argument: string): void {
  const field = args.get(argument);
  if (!field || field.type === 'S') return;
  const problem = `invalid type '${TYPE_NAMES[field.type]}' for arg '${argument}' in ${describe(resource)}`;
  throw invalidArgument(resource, argument, problem);
}
