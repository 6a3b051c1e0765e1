import { z } from 'zod';

/*
 * GET  /api/warren/takeaway/VHOST   TakeawayConcern[]
 * POST /api/warren/takeaway/VHOST   takeawaySchema → a zip of the definitions and a three-node Compose project
 */

export const TAKEAWAY_CODES = [
  'transient-queue',
  'delayed-exchange',
  'master-locator',
  'void-value',
  'altered-value',
  'classic-queue',
  'hash-exchange',
  'exclusive-queue',
] as const;
export type TakeawayCode = (typeof TAKEAWAY_CODES)[number];

/** Something in a vhost that RabbitMQ 4.3 treats differently. */
export interface TakeawayConcern {
  code: TakeawayCode;
  /** `refused`: RabbitMQ would not load the file without the change. `advice` offers one too; a `note` does not. */
  severity: 'refused' | 'advice' | 'note';
  names: string[];
}

/** `changes` are made to the exported files, never to the vhost. */
export const takeawaySchema = z.object({ changes: z.array(z.enum(TAKEAWAY_CODES)) });
