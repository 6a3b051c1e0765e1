import { expect, test } from 'vitest';
import { z } from 'zod';
import { DEFINITION_SCHEMAS, parseInput, policyRequestSchema, sessionRequestSchema } from './index.ts';

const shapes = z.discriminatedUnion('type', [z.object({ type: z.literal('a') }), z.object({ type: z.literal('b') })]);

test.each([
  [DEFINITION_SCHEMAS.queues, { vhost: '/' }, "'name' is missing"],
  [DEFINITION_SCHEMAS.queues, { name: 5 }, "'name' must be text"],
  [DEFINITION_SCHEMAS.queues, { name: '' }, "'name' must not be empty"],
  [DEFINITION_SCHEMAS.queues, { name: 'q', durable: 'perhaps' }, "'durable' must be true or false"],
  [DEFINITION_SCHEMAS.queues, 'jobs', 'it must be an object'],
  [policyRequestSchema, { pattern: '' }, "'definition' is missing"],
  [z.object({ mode: z.enum(['clean', 'crash']) }), { mode: 'x' }, `'mode' must be one of "clean", "crash"`],
  [
    z.object({ rows: z.array(z.object({ n: z.int().max(9) })) }),
    { rows: [{ n: 10 }] },
    "'rows[0].n' must be at most 9",
  ],
  [z.object({ n: z.int() }), { n: 1.5 }, "'n' must be a whole number"],
  [z.object({ n: z.number().positive() }), { n: 0 }, "'n' must be more than 0"],
  [z.object({ list: z.array(z.int()).min(1) }), { list: [] }, "'list' must have at least 1 item"],
  [z.strictObject({}), { extra: 1 }, "it has 'extra', which it does not take"],
  [z.object({ id: z.string().regex(/^\d+$/) }), { id: 'x' }, "'id' is not in a form that it takes"],
  [shapes, { type: 'c' }, `'type' must be one of "a", "b"`],
  [sessionRequestSchema, { username: 'guest' }, "'password' is missing"],
])('says in a sentence what is wrong: %#', (schema, input, sentence) => {
  expect(() => parseInput(schema, input)).toThrow(expect.objectContaining({ status: 400, message: sentence }));
});
