import { z } from 'zod';

export const TAKEAWAY_CODES = [
  'transient-queue',
  'delayed-exchange',
  'master-locator',
  'topic-wildcards',
  'pattern',
  'queue-limit',
  'void-value',
  'altered-value',
  'classic-queue',
  'tied-policies',
  'hash-exchange',
  'local-random-exchange',
  'exclusive-queue',
  'server-named-queue',
] as const;
export type TakeawayCode = (typeof TAKEAWAY_CODES)[number];

/** Those of the severity `note`, for which there is no change to offer. */
export type TakeawayNote = Extract<
  TakeawayCode,
  'altered-value' | 'tied-policies' | `${'hash' | 'local-random'}-exchange` | `${'exclusive' | 'server-named'}-queue`
>;

/** Something in a vhost that RabbitMQ 4.3 treats differently. */
export interface TakeawayConcern {
  code: TakeawayCode;
  /** `refused`: RabbitMQ would not load the file without the change. `advice` offers one too; a `note` does not. */
  severity: 'refused' | 'advice' | 'note';
  names: string[];
}

/** `changes` are made to the exported files, never to the vhost. */
export const takeawaySchema = z.object({ changes: z.array(z.enum(TAKEAWAY_CODES)) });
