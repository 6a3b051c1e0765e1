import { z } from 'zod';
import { parseFieldFilter } from './field-filter.ts';
import { KEPT_BODY_BYTES } from '../topology.ts';
import type { Json } from '../values.ts';

export type BodyFormat =
  'gzip' | 'deflate' | 'json' | 'text' | 'msgpack' | 'cbor' | 'protobuf' | 'java' | 'amqp10' | 'celery' | 'masstransit';

/** Unpacking stops at this size. */
export const MOST_UNPACKED_BYTES = 2 ** 20;

export interface DecodedBody {
  /** The outermost comes first, such as `gzip`, `json` and `celery`. It is empty for bytes of no known format. */
  formats: BodyFormat[];
  /** An integer past 2^53 is a string of its digits, and bytes that are not text are `base64(…)`. */
  value?: Json;
  /** It is what a compressed body holds, if that is text. */
  text?: string;
  /** It is the Protobuf message, the Java class, the Celery task or the MassTransit message type. */
  typeName?: string;
  /** The message does not name its binary format or its Protobuf type, which was told from the bytes. */
  isInferred?: true;
  /** `cut`: only the start of the body was kept. `too-large` and `too-deep`: unpacking stopped at a limit. */
  problem?: 'cut' | 'too-large' | 'too-deep' | 'damaged';
}

export const fieldFilterSchema = z
  .string()
  .max(1000)
  .refine(
    (text) => parseFieldFilter(text),
    "must be a path, one of = != < <= > >=, and a value, as in 'order.id = 42'",
  );

const hint = z.string().max(1000).optional();

export const decodeSchema = z.object({
  body: z.object({
    encoding: z.enum(['utf8', 'base64']),
    data: z.string().max(2 * KEPT_BODY_BYTES),
    truncated: z.boolean().default(false),
  }),
  contentType: hint,
  contentEncoding: hint,
  type: hint,
  /** Only those that are text can say what a body is. */
  headers: z.record(z.string(), z.string()).default({}),
});

export type DecodeRequest = z.infer<typeof decodeSchema>;

const MOST_PROTO_CHARACTERS = 256 * 1024;

export const protoSchema = z.object({ source: z.string().max(MOST_PROTO_CHARACTERS) });

export interface ProtoFile {
  name: string;
  /** These are the full names of its messages. */
  types: string[];
  /** Its fields use these types, which no file defines yet. Such a field is read by wire format. */
  missing: string[];
}
