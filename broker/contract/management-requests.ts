import { z } from 'zod';
import { POLICY_TARGETS, type Arguments } from './management.ts';
import { nameSchema } from './values.ts';

/** The bodies that the management API takes. Like RabbitMQ, it accepts booleans and counts as text: rabbitmqadmin sends them so. */

const flag = z.union([z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false'] })], 'expected true or false');
const integer = z.union(
  [
    z.int(),
    z
      .string()
      .regex(/^-?\d{1,15}$/)
      .transform(Number),
  ],
  'expected a whole number',
);
const count = integer.refine((value) => value >= 0, 'must not be negative');

/** Erlang and PHP write an empty table as `[]`. The object is passed through whole, since a copy would drop a `__proto__` key. */
const table = z
  .custom<Arguments | [] | null>(
    (value) => typeof value === 'object' && !(Array.isArray(value) && value.length > 0),
    'expected an object',
  )
  .transform((value): Arguments => (value === null || Array.isArray(value) ? {} : value));
const optionalTable = table.default(() => ({}));

const tags = z
  .union(
    [z.string().transform((text) => text.split(',')), z.array(z.string())],
    'expected a list, or names with commas between them',
  )
  .transform((names) => names.map((name) => name.trim()).filter((name) => name !== ''));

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

export const vhostRequestSchema = z.object({
  description: z.string().nullish(),
  tags: tags.nullish(),
  default_queue_type: z.string().nullish(),
  tracing: flag.nullish(),
});

export const userRequestSchema = z.object({
  tags,
  password: z.string().optional(),
  password_hash: z.base64('expected base64').nullish(),
  hashing_algorithm: z.string().nullish(),
});

export const permissionRequestSchema = z.object({ configure: z.string(), write: z.string(), read: z.string() });

export const topicPermissionRequestSchema = z.object({ exchange: z.string(), write: z.string(), read: z.string() });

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

const propertiesSchema = z
  .object({
    content_type: nameSchema,
    content_encoding: nameSchema,
    headers: table,
    delivery_mode: count.pipe(z.int().max(255)),
    priority: count.pipe(z.int().max(255)),
    correlation_id: nameSchema,
    reply_to: nameSchema,
    expiration: z.union([nameSchema, z.int().transform(String)]),
    message_id: nameSchema,
    timestamp: count,
    type: nameSchema,
    user_id: nameSchema,
    app_id: nameSchema,
    cluster_id: nameSchema,
  })
  .partial();

export const publishRequestSchema = z.object({
  routing_key: nameSchema,
  properties: table.pipe(propertiesSchema),
  payload: z.string(),
  payload_encoding: z.enum(['string', 'base64']),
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
const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

export const definitionsSchema = z.object({
  rabbit_version: z.string().optional(),
  vhosts: listOf(
    vhostRequestSchema.extend({
      name,
      metadata: table.pipe(vhostRequestSchema).optional(),
      limits: z.unknown().optional(),
    }),
  ),
  users: listOf(userRequestSchema.extend({ name, tags: tags.default(() => []), limits: optionalTable })),
  permissions: listOf(permissionRequestSchema.extend({ user: name, ...inVhost })),
  topic_permissions: listOf(topicPermissionRequestSchema.extend({ user: name, ...inVhost })),
  parameters: listOf(z.object({ component: z.string(), name: z.string(), value: z.unknown(), ...inVhost })),
  global_parameters: listOf(z.object({ name: z.string(), value: z.unknown() })),
  policies: listOf(policyRequestSchema.extend({ name, ...inVhost })),
  exchanges: listOf(exchangeRequestSchema.extend({ name: nameSchema, durable, ...inVhost })),
  queues: listOf(queueRequestSchema.extend({ name, durable, type: z.string().optional(), ...inVhost })),
  bindings: listOf(
    bindingRequestSchema.extend({
      source: nameSchema,
      destination: nameSchema,
      destination_type: z.enum(['queue', 'exchange']),
      ...inVhost,
    }),
  ),
});
export type Definitions = z.output<typeof definitionsSchema>;
