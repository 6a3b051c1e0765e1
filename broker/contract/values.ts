import { z } from 'zod';
import { isBase64, isTable, type Json, type JsonTable } from '../fields/json/index.ts';

export * from '../fields/json/index.ts';

// Zod otherwise probes for `eval`, which the studio's content security policy reports.
z.config({ jitless: true });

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

/** The object is passed through whole, since a copy would drop a `__proto__` key. */
export const tableSchema = z.custom<JsonTable>(isTable, 'must be an object');

/** Bad base64, or half of a character, would otherwise be sent as other bytes than were meant. */
export function bodyProblem(data: string, isEncoded: boolean): string | undefined {
  if (isEncoded) return isBase64(data) ? undefined : 'must be base64';
  return /\p{Cs}/u.test(data) ? 'holds half of a character' : undefined;
}
