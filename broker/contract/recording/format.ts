import CRC32 from 'crc-32';
import { z } from 'zod';
import { FLOW_LINKS } from '../flows/flows.ts';
import type { FlowMessage } from '../flows/flows.ts';
import { FATES, type MessageContent, type MessageStory } from '../messages.ts';
import { nameSchema } from '../values.ts';

export const RECORDING_VERSION = 1;
export const RECORDING_TYPE = 'application/vnd.warren.recording';
export const RECORDING_EXTENSION = '.warren';

/** As in PNG, the first byte and the line ends show when a file has been taken for text and altered. */
export const MAGIC = Uint8Array.from('\x89WARREN\r\n\x1a\n', (char) => char.charCodeAt(0));
export const PREAMBLE_BYTES = MAGIC.length + 2;
/** A record starts with its type, the sizes of its JSON and its bytes, their CRC-32, and the CRC-32 of all that. */
export const RECORD_PREFIX_BYTES = 17;

export const recordQuerySchema = z.strictObject({
  key: nameSchema.optional(),
  exchange: nameSchema.optional(),
  queue: nameSchema.optional(),
  /** Whatever a recorded message causes is recorded too. */
  flows: z.stringbool().optional(),
  /** The recording ends by itself a moment after so many messages. */
  count: z.coerce.number().int().positive().optional(),
});
export type RecordQuery = z.infer<typeof recordQuerySchema>;

/**
 * Why a recording may lack something: messages that came faster than they were written, messages that the user may not
 * read, journeys that were not followed to their ends, copies from a firehose, and an end that nobody asked for.
 */
export const RECORDING_GAPS = ['skipped', 'hidden', 'unfollowed', 'firehose', 'interrupted'] as const;
export type RecordingGap = (typeof RECORDING_GAPS)[number];

export interface RecordingStart {
  vhost: string;
  at: number;
  choice: RecordQuery;
}

export interface RecordingEnd {
  at: number;
  messages: number;
  /** Each gap has the number of messages that it concerns. */
  incomplete: Partial<Record<RecordingGap, number>>;
}

export type BareStory = Omit<MessageStory, keyof MessageContent>;

/** The record's bytes are the routing key, the encoded properties and the body. */
export interface MessageHead extends BareStory, Pick<FlowMessage, 'parent' | 'link'> {
  /** It says how the properties and the body are encoded: `amqp091`, `amqp10` or `mqtt`. */
  format: string;
  keySize: number;
  propertiesSize: number;
}

export type RecordingEntry =
  | { type: 'start'; json: RecordingStart }
  | { type: 'message'; json: MessageHead }
  /** It replaces the earlier story of its message. */
  | { type: 'story'; json: BareStory }
  | { type: 'end'; json: RecordingEnd };

export const RECORD_TYPES = ['start', 'message', 'story', 'end'] as const;

const count = z.number().int().nonnegative();
const time = count.max(8.64e15);
const text = z.string();
const fate = z.enum(FATES);
const route = z.looseObject({ hops: z.array(z.looseObject({ exchange: text })), queues: z.array(text) });
const story = z.object({
  id: count,
  at: time,
  client: text.nullable(),
  clientName: text.nullable(),
  exchange: nameSchema,
  routingKey: text,
  size: count,
  persistent: z.boolean(),
  mandatory: z.boolean(),
  retained: z.literal(true).optional(),
  priority: count.nullable(),
  contentType: text.nullable(),
  preview: text.nullable(),
  fate,
  copies: z.array(z.object({ queue: text, fate })),
  journey: z.array(z.looseObject({ type: text, at: time, route: route.optional() })),
  omittedSteps: count,
});

/** A reader lets names pass that it does not know, so that adding one needs no new version. */
export const RECORD_SCHEMAS = {
  start: z.object({ vhost: text, at: time, choice: z.looseObject({}) }),
  message: story.extend({
    parent: count.nullable(),
    link: z.enum(FLOW_LINKS).nullable(),
    format: text,
    keySize: count.max(255),
    propertiesSize: count,
  }),
  story,
  end: z.object({ at: time, messages: count, incomplete: z.record(text, count) }),
};

export const checksum = (bytes: Uint8Array): number => CRC32.buf(bytes) >>> 0;

export function encodePreamble(): Uint8Array<ArrayBuffer> {
  return Uint8Array.of(...MAGIC, RECORDING_VERSION >> 8, RECORDING_VERSION & 0xff);
}

const encoder = new TextEncoder();

export function encodeRecord(
  { type, json }: RecordingEntry,
  content: Uint8Array = new Uint8Array(),
): Uint8Array<ArrayBuffer> {
  const head = encoder.encode(JSON.stringify(json));
  const bytes = new Uint8Array(RECORD_PREFIX_BYTES + head.length + content.length);
  const words = new DataView(bytes.buffer);
  bytes.set(head, RECORD_PREFIX_BYTES);
  bytes.set(content, RECORD_PREFIX_BYTES + head.length);
  words.setUint8(0, RECORD_TYPES.indexOf(type) + 1);
  words.setUint32(1, head.length);
  words.setUint32(5, content.length);
  words.setUint32(9, checksum(bytes.subarray(RECORD_PREFIX_BYTES)));
  words.setUint32(13, checksum(bytes.subarray(0, 13)));
  return bytes;
}

export interface MessageParts {
  key: Uint8Array;
  properties: Uint8Array;
  body: Uint8Array;
}

export function partsOf({ keySize, propertiesSize }: MessageHead, content: Uint8Array): MessageParts {
  const bodyStart = keySize + propertiesSize;
  return {
    key: content.subarray(0, keySize),
    properties: content.subarray(keySize, bodyStart),
    body: content.subarray(bodyStart),
  };
}

/** A browser has no decoder of properties, so the host describes a recorded message. Its body may be cut short. */
export const describeSchema = z
  .array(z.object({ format: text, properties: z.base64(), body: z.base64(), size: count }))
  .max(1000);
export type EncodedMessage = z.infer<typeof describeSchema>[number];

export const bodySearchSchema = z.object({ text: text.max(1000), messages: describeSchema });
