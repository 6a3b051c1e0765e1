import { z } from 'zod';
import { DESTINATION_KINDS } from '../topology.ts';
import { QUEUE_TYPES } from './arguments.ts';
import { POLICY_TARGETS, type Arguments } from './resources.ts';
import { bodyProblem, fitsType, isBase64, nameSchema } from '../values.ts';

/** Like RabbitMQ, the management API accepts booleans and counts as text, since rabbitmqadmin sends them so. */

const flag = z.union([z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false'] })], 'must be true or false');
const integer = z.union(
  [
    z.int(),
    z
      .string()
      .regex(/^-?\d{1,15}$/)
      .transform(Number),
  ],
  'must be a whole number',
);
const count = integer.refine((value) => value >= 0, 'must not be negative');

/** Erlang and PHP write an empty table as `[]`. The object is passed through whole, since a copy would drop a `__proto__` key. */
const table = z
  .custom<Arguments | [] | null>(
    (value) => typeof value === 'object' && !(Array.isArray(value) && value.length > 0),
    'must be an object',
  )
  .transform((value): Arguments => (value === null || Array.isArray(value) ? {} : value));
const optionalTable = table.default(() => ({}));

const tags = z
  .union(
    [z.string().transform((text) => text.split(',')), z.array(z.string())],
    'must be a list, or names with commas between them',
  )
  .transform((names) => names.map((name) => name.trim()).filter((name) => name !== ''));

export const limitsSchema = table.pipe(z.record(z.string(), integer));

export const queueRequestSchema = z.object({
  durable: flag.default(false),
  auto_delete: flag.default(false),
  arguments: optionalTable,
});

export const exchangeRequestSchema = queueRequestSchema.extend({
  type: z.string().default('direct'),
  internal: flag.default(false),
});

export const bindingRequestSchema = z.object({ routing_key: nameSchema.default(''), arguments: optionalTable });

// RabbitMQ 3 writes that there is none as 'undefined'.
const defaultQueueType = z
  .enum([...QUEUE_TYPES, 'undefined', ''])
  .nullish()
  .transform((type) => QUEUE_TYPES.find((known) => known === type));

export const vhostRequestSchema = z.object({
  description: z.string().nullish(),
  tags: tags.nullish(),
  default_queue_type: defaultQueueType,
  /** RabbitMQ 3.11 spelt it so, and older clients still do. */
  defaultqueuetype: defaultQueueType,
  protected_from_deletion: flag.nullish(),
  tracing: flag.nullish(),
});

export const globalParameterRequestSchema = z.object({ value: z.json('must be a value') });

export const userRequestSchema = z.object({
  tags,
  password: z.string().optional(),
  password_hash: z.base64('must be base64').nullish(),
  hashing_algorithm: z
    .enum(['rabbit_password_hashing_sha256', 'rabbit_password_hashing_sha512', 'rabbit_password_hashing_md5'])
    .nullish(),
  limits: limitsSchema.optional(),
});

export const permissionRequestSchema = z.object({ configure: z.string(), write: z.string(), read: z.string() });

export const topicPermissionRequestSchema = z.object({ exchange: nameSchema, write: z.string(), read: z.string() });

export const policyRequestSchema = z.object({
  pattern: z.string(),
  definition: table,
  priority: integer.nullish().transform((priority) => priority ?? 0),
  'apply-to': z
    .enum(POLICY_TARGETS)
    .nullish()
    .transform((target) => target ?? 'all'),
});

export const limitRequestSchema = z.object({ value: integer });

/** A short string may be any bytes. */
const shortText = z.union(
  [
    nameSchema,
    z.object({ '!': z.literal('bytestring'), value: z.string().max(340).refine(isBase64, 'must be base64') }),
  ],
  'must be text of at most 255 bytes',
);

const timestamp = z.union(
  [
    count,
    z
      .object({ '!': z.enum(['long', 'timestamp']), value: z.union([z.int(), z.string().regex(/^\d{1,20}$/)]) })
      .transform(({ value }) => BigInt(value))
      .refine((value) => fitsType('timestamp', value), 'must fit in 64 bits'),
  ],
  'must be a whole number that is not negative',
);

export const propertiesSchema = z
  .object({
    content_type: shortText,
    content_encoding: shortText,
    headers: table,
    delivery_mode: count.pipe(z.int().max(255)),
    priority: count.pipe(z.int().max(255)),
    correlation_id: shortText,
    reply_to: shortText,
    expiration: z.union([nameSchema, z.int().transform(String)]),
    message_id: shortText,
    timestamp,
    type: shortText,
    user_id: shortText,
    app_id: shortText,
    cluster_id: shortText,
  })
  .partial();

export const publishRequestSchema = z
  .object({
    routing_key: nameSchema,
    properties: table.pipe(propertiesSchema),
    payload: z.string(),
    payload_encoding: z.enum(['string', 'base64']),
  })
  .superRefine(({ payload, payload_encoding: encoding }, context) => {
    const message = bodyProblem(payload, encoding === 'base64');
    if (message) context.addIssue({ code: 'custom', path: ['payload'], message });
  });

export const getRequestSchema = z.object({
  count,
  ackmode: z.enum(['ack_requeue_true', 'ack_requeue_false', 'reject_requeue_true', 'reject_requeue_false']),
  encoding: z.enum(['auto', 'base64']),
  truncate: count.optional(),
});

// Definitions files. Unlike a single declaration, what they list is durable unless it says otherwise.
const name = nameSchema.min(1, 'must not be empty');
const inVhost = { vhost: name.optional() };
const durable = flag.default(true);

export const DEFINITION_SCHEMAS = {
  vhosts: vhostRequestSchema.extend({
    name,
    metadata: table.pipe(vhostRequestSchema).optional(),
    // RabbitMQ 3 writes them as a list, and again among the parameters.
    limits: limitsSchema.catch({}),
  }),
  users: userRequestSchema.extend({ name, tags: tags.default(() => []) }),
  permissions: permissionRequestSchema.extend({ user: name, ...inVhost }),
  topic_permissions: topicPermissionRequestSchema.extend({ user: name, ...inVhost }),
  parameters: z.object({ component: z.string(), name, value: z.unknown(), ...inVhost }),
  global_parameters: z.object({ name, value: z.json() }),
  policies: policyRequestSchema.extend({ name, ...inVhost }),
  exchanges: exchangeRequestSchema.extend({ name: nameSchema, type: z.string(), durable, ...inVhost }),
  queues: queueRequestSchema.extend({ name, durable, type: z.string().optional(), ...inVhost }),
  bindings: bindingRequestSchema.extend({
    source: nameSchema,
    destination: nameSchema,
    destination_type: z.enum(DESTINATION_KINDS),
    ...inVhost,
  }),
};
export type DefinitionSection = keyof typeof DEFINITION_SCHEMAS;
export type Definition<Section extends DefinitionSection> = z.output<(typeof DEFINITION_SCHEMAS)[Section]>;
