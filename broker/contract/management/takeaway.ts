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

export type TakeawayNote = Extract<
  TakeawayCode,
  'altered-value' | 'tied-policies' | `${'hash' | 'local-random'}-exchange` | `${'exclusive' | 'server-named'}-queue`
>;

/** A concern is something in a vhost that RabbitMQ 4.3 treats differently. */
export interface TakeawayConcern {
  code: TakeawayCode;
  /** RabbitMQ would not load a `refused` one without its change. `advice` offers a change too, and a `note` none. */
  severity: 'refused' | 'advice' | 'note';
  names: string[];
}

/** `changes` are made to the exported files, never to the vhost. */
export const takeawaySchema = z.object({ changes: z.array(z.enum(TAKEAWAY_CODES)) });
