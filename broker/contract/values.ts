import { z } from 'zod';

// Zod otherwise probes for `eval`, which the studio's content security policy reports.
z.config({ jitless: true });

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** One entry of an AMQP field table. `type` is RabbitMQ's name for it: `longstr`, `signedint`, `bool`, `table`… */
export interface TypedField {
  name: string;
  type: string;
  value: Json;
}

/** No character takes more than three bytes for each of its units, so a short name need not be encoded. */
export const nameSchema = z
  .string()
  .refine((name) => name.length <= 85 || new TextEncoder().encode(name).length <= 255, {
    error: 'must be at most 255 bytes',
  })
  .refine((name) => !/\p{Cs}/u.test(name), { error: 'holds half of a character' });

export const tableSchema = z.record(z.string(), z.json());
