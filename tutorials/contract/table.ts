import { z } from 'zod';
import { nameSchema } from '#broker/contract';

/**
 * An AMQP field as JSON. A string, a boolean and a whole or fractional number keep their type on the wire.
 * `{ "!": "double", "value": 1 }` names a type that JSON cannot: also `long`, `float` and `timestamp`.
 */
export type Field = string | number | boolean | null | Field[] | Table;
export interface Table {
  [name: string]: Field;
}

const MAX_DEPTH = 16;

function isField(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return value !== undefined;
  return depth < MAX_DEPTH && Object.values(value).every((inner) => isField(inner, depth + 1));
}

/** Checked in place: `z.record` would copy the object, and lose a header named `__proto__`. */
export const tableSchema = z
  .custom<Table>(
    (value) => typeof value === 'object' && value !== null && !Array.isArray(value) && isField(value, 0),
    `expected an object of names and values, nested at most ${MAX_DEPTH} deep`,
  )
  .default(() => ({}));

/** The name of something that cannot go without one. */
export const requiredName = nameSchema.refine((text) => text !== '', 'must not be empty');
