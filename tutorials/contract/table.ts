import { z } from 'zod';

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

/** AMQP's short string, which carries every name and routing key. */
export const shortText = z
  .string()
  .refine((text) => new TextEncoder().encode(text).length <= 255, 'at most 255 bytes in UTF-8');

export const nameSchema = shortText.refine((text) => text !== '', 'must not be empty');
