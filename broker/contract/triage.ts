import { z } from 'zod';
import { type GotMessage, republishSchema } from './messages.ts';
import { nameSchema } from './values.ts';

/** Why a message is in a dead-letter or error queue, as its headers tell. What they do not tell is empty. */
export interface Failure {
  /** It is one of the broker's reasons, `failed` if a consumer's framework set it aside, or `skipped` if that had no handler. */
  reason: string;
  /** This is the queue that it failed in. */
  origin: string;
  /** This is the first line of what the headers say went wrong. */
  error: string;
  errorHeader: string;
}

export interface DeadLetterGroup extends Failure {
  count: number;
}

export interface DeadLetterGroups {
  total: number;
  /** The largest comes first. */
  groups: DeadLetterGroup[];
  /** Past a limit on the number of groups, this many messages are in none. */
  ungrouped: number;
  /** Of an attached RabbitMQ's queue only the head is read, and this many were behind it. */
  unread?: number;
  /** A choice with this leaves out whatever has arrived since. */
  asOf: string;
}

export interface DeadLetter extends GotMessage, Failure {
  /** It names this copy until the vhost restarts, whether or not the message was traced. */
  letter: string;
}

const flag = z.stringbool().optional();
const groupShape = { reason: z.string().optional(), origin: z.string().optional(), error: z.string().optional() };
const letterSchema = z.string().regex(/^[\da-f]+-\d+$/);

export const groupsQuerySchema = z.object({ maskNumbers: flag });

export const lettersQuerySchema = z.object({
  ...groupShape,
  maskNumbers: flag,
  offset: z.coerce.number().int().nonnegative().default(0),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});
export type LettersQuery = z.infer<typeof lettersQuerySchema>;

/** It is strict, since a misspelt name would widen what is chosen. The group `{}` is every message. */
export const choiceSchema = z.strictObject({
  groups: z.array(z.strictObject(groupShape)).max(1000).optional(),
  letters: z.array(letterSchema).max(10_000).optional(),
  maskNumbers: z.boolean().optional(),
  asOf: letterSchema.optional(),
});
export type Choice = z.infer<typeof choiceSchema>;

const editsSchema = z.strictObject(republishSchema.pick({ properties: true, headers: true, body: true }).shape);
export type MessageEdits = z.infer<typeof editsSchema>;

export const returnSchema = choiceSchema.extend({ to: nameSchema.optional(), edits: editsSchema.optional() });
export type ReturnRequest = z.infer<typeof returnSchema>;

/** Why a chosen message was not returned: its origin is not known, is gone, is full, or is closed to the user. On an attached RabbitMQ it may also bear another user's `user_id`. */
export type StayCause = 'unknown' | 'missing' | 'full' | 'refused' | 'user-id';

export interface TriageResult {
  /** So many were returned or discarded. */
  done: number;
  stayed: { cause: StayCause; origin: string; count: number }[];
  /** So many of the `letters` were no longer ready in the queue. */
  gone: number;
}
