import { z } from 'zod';
import type { Arguments } from './management.ts';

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

export const shortText = z
  .string()
  .refine((text) => text.length < 86 || new TextEncoder().encode(text).length <= 255, 'must be at most 255 bytes');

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

export const bindingRequestSchema = z.object({ routing_key: shortText.default(''), arguments: optionalTable });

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

export const POLICY_TARGETS = ['all', 'queues', 'classic_queues', 'quorum_queues', 'streams', 'exchanges'] as const;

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
    content_type: shortText,
    content_encoding: shortText,
    headers: table,
    delivery_mode: count.pipe(z.int().max(255)),
    priority: count.pipe(z.int().max(255)),
    correlation_id: shortText,
    reply_to: shortText,
    expiration: z.union([shortText, z.int().transform(String)]),
    message_id: shortText,
    timestamp: count,
    type: shortText,
    user_id: shortText,
    app_id: shortText,
    cluster_id: shortText,
  })
  .partial();

export const publishRequestSchema = z.object({
  routing_key: shortText,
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
const name = shortText.min(1, 'must not be empty');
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
  exchanges: listOf(exchangeRequestSchema.extend({ name: shortText, durable, ...inVhost })),
  queues: listOf(queueRequestSchema.extend({ name, durable, type: z.string().optional(), ...inVhost })),
  bindings: listOf(
    bindingRequestSchema.extend({
      source: shortText,
      destination: shortText,
      destination_type: z.enum(['queue', 'exchange']),
      ...inVhost,
    }),
  ),
});
export type Definitions = z.output<typeof definitionsSchema>;

export const DEFINITION_KINDS = [
  'vhosts',
  'users',
  'permissions',
  'topic_permissions',
  'policies',
  'exchanges',
  'queues',
  'bindings',
] as const;
export type DefinitionKind = (typeof DEFINITION_KINDS)[number];

export interface LeftOut {
  /** What it is: `shovel`, `federation-upstream`, `policy`, `queue` and so on. */
  kind: string;
  name: string;
  vhost?: string;
  why: 'unsupported' | 'unsupported-keys' | 'reserved-name' | 'differs' | 'whole-broker-only' | 'unknown-section';
  /** The keys dropped from a policy, or the settings in which an existing queue or exchange differs. */
  keys?: string[];
}

/** `POST /api/warren/definitions[/VHOST]` imports a file and answers with this; with `?preview=true` it changes nothing. */
export interface ImportReport {
  counts: Record<DefinitionKind, { created: number; replaced: number; unchanged: number }>;
  /** Users whose password or tags the file changes, since that can lock someone out. */
  replacedUsers: string[];
  leftOut: LeftOut[];
}

const LEFT_OUT_REASONS: Record<LeftOut['why'], string> = {
  unsupported: 'Warren does not have this feature',
  'unsupported-keys': 'these keys mean nothing to Warren',
  'reserved-name': "names that start with 'amq.' are the broker's own",
  differs: 'it already exists and was kept, though it differs in',
  'whole-broker-only': 'an import into one vhost does not take these',
  'unknown-section': 'this is not part of a definitions file',
};

/** One line for a log or a terminal. */
export function describeLeftOut({ kind, name, vhost, why, keys }: LeftOut): string {
  const place = vhost === undefined ? '' : ` in vhost '${vhost}'`;
  return `${kind} '${name}'${place}: ${LEFT_OUT_REASONS[why]}${keys ? `: ${keys.join(', ')}` : ''}`;
}
