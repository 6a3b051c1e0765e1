import { z } from 'zod';
import type { Change } from '../fields/json/change.ts';
import { type DecodedBody, fieldFilterSchema } from './bodies/decoded.ts';
import type { Discard, MessageEvent, MessageSummary, Route } from './events.ts';
import type { Explanation } from './explanation.ts';
import { getRequestSchema, propertiesSchema } from './management/requests.ts';
import { bodyProblem, nameSchema, tableSchema, type Json, type TypedField } from './values.ts';

/** `held` is delivered and not yet acked; `consumed` is delivered under auto-ack; `retained` is a dead letter that cannot leave its queue yet. */
export const FATES = [
  'waiting',
  'held',
  'delayed',
  'acked',
  'consumed',
  'returned',
  'dropped',
  'rejected',
  'expired',
  'dead-lettered',
  'retained',
  'discarded',
] as const;
export type Fate = (typeof FATES)[number];

export interface MessageRow extends MessageSummary {
  at: number;
  /** The copy that most needs attention decides it. It is `dead-lettered` only while the dead letter waits. */
  fate: Fate;
  copies: { queue: string; fate: Fate }[];
}

const count = z.coerce.number().int().nonnegative();

/** It is strict, since a misspelt filter would match every message, and let a test pass that should not. */
export const messageQuerySchema = z.strictObject({
  /** It is looked for in the key, the decoded body, the properties, the headers and the sender's name, in any letter case. */
  text: z.string().max(1000).optional(),
  /** It compares a field of the decoded body, as in `order.id = 42`. */
  field: fieldFilterSchema.optional(),
  key: nameSchema.optional(),
  exchange: nameSchema.optional(),
  queue: nameSchema.optional(),
  /** The message or any copy may have it. One that died of a rejection or an expiry is found by that too. */
  fate: z.enum(FATES).optional(),
  /** The next page asks only for ids below this. */
  before: count.optional(),
  limit: count.min(1).max(1000).default(100),
});
export type MessageQuery = Partial<z.infer<typeof messageQuerySchema>>;

/** An answer is complete if all of these are 0. */
export interface MissingMessages {
  /** These were published but only counted. */
  untraced: number;
  /** These were traced, and have since been pushed out of the history. */
  forgotten: number;
  /** `text` or `field` did not find these, but their bodies are too large, too deep or damaged, and were not searched to the end. */
  partlySearched: number;
  /** The time ran out before these were searched. Asking again goes on with them. */
  unsearched: number;
}

/** Gives a sentence for each reason why an answer may be incomplete. */
export function describeMissing(
  { untraced = 0, forgotten = 0, partlySearched = 0, unsearched = 0 }: Partial<MissingMessages>,
  whyUntraced = 'only counted, because traffic was heavy',
): string[] {
  const reasons = [
    [untraced, whyUntraced],
    [forgotten, 'no longer in the history'],
    [partlySearched, 'too large or too damaged for all of the body to be searched'],
    [unsearched, 'not reached before the time ran out, so search again'],
  ] as const;
  return reasons.flatMap(([count, reason]) => (count > 0 ? `May be incomplete: ${count} ${reason}.` : []));
}

export interface MessagePage extends MissingMessages {
  /** The newest comes first. */
  messages: MessageRow[];
  total: number;
  /** How many of those come before this page. */
  newer: number;
}

export interface MessageBody {
  size: number;
  encoding: 'utf8' | 'base64';
  data: string;
  /** `data` is only the start of a large body. */
  truncated: boolean;
  javaClass: string | null;
}

export interface MessageContent {
  /** They have RabbitMQ's names, such as `content_type`, and leave out the headers. */
  properties: Record<string, Json>;
  headers: TypedField[];
  body: MessageBody;
}

export type CrossingChange = Change;

/** A client's publish or delivery says how the message passed between that client's protocol and the broker. */
export interface Crossing {
  protocol?: string;
  /** It is left out in a flood, when there is no time to work it out. */
  changes?: CrossingChange[];
  /** A long list leaves out so many. */
  omittedChanges?: number;
}

export type JourneyStep = (MessageEvent | Discard) & Crossing & { at: number };

export interface MessageStory extends MessageRow, MessageContent {
  journey: JourneyStep[];
  /** A long journey, such as a requeue loop, leaves steps out of its middle. */
  omittedSteps: number;
}

export interface MessageDetail extends MessageStory {
  /** They go by the bindings as they were then. The publish comes first, then each release and dead-lettering. */
  explanations: Explanation[];
  /** Once it has been dead-lettered, these are the properties and headers of its latest dead letter, `x-death` among them. */
  deadLetter?: Omit<MessageContent, 'body'>;
  decoded?: DecodedBody;
}

export const PROPERTY_NAMES = Object.keys(propertiesSchema.shape).filter((name) => name !== 'headers');

/** Whatever is left out stays as it was, header types included. */
export const republishSchema = z.object({
  /** Another data directory numbers its messages afresh, and the message's `at` tells them apart. */
  at: z.number().optional(),
  exchange: nameSchema.optional(),
  routingKey: nameSchema.optional(),
  properties: tableSchema.optional(),
  headers: tableSchema.optional(),
  body: z
    .object({ encoding: z.enum(['utf8', 'base64']), data: z.string() })
    .superRefine(({ encoding, data }, context) => {
      const message = bodyProblem(data, encoding === 'base64');
      if (message) context.addIssue({ code: 'custom', path: ['data'], message });
    })
    .optional(),
});
export type RepublishRequest = z.infer<typeof republishSchema>;

/** Only a quorum queue has the last two: messages that wait out a retry delay, and dead letters that have yet to leave. */
export const QUEUE_PARTS = ['ready', 'unacked', 'delayed', 'retained'] as const;
export type QueuePart = (typeof QUEUE_PARTS)[number];

export const browseQuerySchema = z.object({
  state: z.enum(QUEUE_PARTS).default('ready'),
  offset: count.default(0),
  limit: count.min(1).max(200).default(50),
});

export interface GotMessage extends MessageContent {
  /** It is null when it was not traced. */
  id: number | null;
  exchange: string;
  routingKey: string;
  redelivered: boolean;
}

export interface BrowsedMessage extends GotMessage {
  holder: { consumer: string; clientName: string; since: number } | null;
  /** When a delayed exchange will release it. */
  dueAt: number | null;
}

export const ACK_MODES = getRequestSchema.shape.ackmode.options;
export const MOST_GOT_MESSAGES = 100;

export const getSchema = z.object({ count: count.min(1).max(MOST_GOT_MESSAGES), ackmode: z.enum(ACK_MODES) });

export interface BrowsePage {
  total: number;
  offset: number;
  messages: BrowsedMessage[];
}

/** Moves ready messages from the head of a queue: all of them unless `count` is given. */
export const moveSchema = z.object({ to: nameSchema, count: z.number().int().positive().optional() });

export interface MoveResult {
  moved: number;
  /** If the target filled up, this many of those asked for stay where they were. */
  stayed?: number;
}

export const watchSchema = z.object({ kind: z.enum(['queue', 'key']), value: nameSchema });

export const traceQuerySchema = z.strictObject({ key: nameSchema.default('#'), exchange: nameSchema.optional() });

export interface TracedPublish extends MessageSummary, MessageContent, Pick<Route, 'queues' | 'outcome'> {
  at: number;
  /** It comes with a body that is not plain text, while there is time to decode them. */
  decoded?: DecodedBody;
}

export type TraceLine = { message: TracedPublish } | { skipped: number };
