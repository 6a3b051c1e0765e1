import { z } from 'zod';
import { isTable, type JsonTable, nameSchema } from '#broker/contract';

/** An AMQP field table in the exact form of `broker/fields`, which is amqplib's with a few more types. */
export type Table = JsonTable;

/** The broker takes 64 levels, each of which may name its type. */
const MAX_DEPTH = 130;

function isField(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return value !== undefined;
  return depth < MAX_DEPTH && Object.values(value).every((inner) => isField(inner, depth + 1));
}

/** Checked in place: `z.record` would copy the object, and lose a header named `__proto__`. */
export const tableSchema = z
  .custom<Table>(
    (value) => isTable(value) && isField(value, 0),
    `must be an object of names and values, nested at most ${MAX_DEPTH} deep`,
  )
  .default(() => ({}));

/** The name of something that cannot go without one. */
export const requiredName = nameSchema.refine((text) => text !== '', 'must not be empty');
