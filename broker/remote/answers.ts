import { z } from 'zod';
import {
  DESTINATION_KINDS,
  isBase64,
  isTable,
  isTagged,
  type Json,
  type JsonTable,
  mapTable,
  NOT_UTF8,
  QUEUE_TYPES,
} from '../contract/index.ts';

/*
 * As much of RabbitMQ's answers as Warren reads. Only names are certain: statistics arrive seconds after their object,
 * go while its node is down, and are absent for good where the collector is off. Erlang writes an empty table as `[]`.
 */

const maybe = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const number = maybe(z.number());
const text = maybe(z.string());
const flag = z.boolean().catch(false);
const names = z.array(z.string()).catch([]);

/** RabbitMQ writes bytes that are not UTF-8 as a sentence, which no header would match. */
function withBytes(json: Json): Json {
  if (Array.isArray(json)) return json.map(withBytes);
  if (isTable(json)) return isTagged(json) ? json : mapTable(json, withBytes);
  const base64 = typeof json === 'string' && json.startsWith(NOT_UTF8) ? json.slice(NOT_UTF8.length) : '';
  return base64 !== '' && isBase64(base64) ? { '!': 'bytes', value: base64.replace(/\s/g, '') } : json;
}

const table = z
  .custom<JsonTable>(isTable)
  .transform((given) => mapTable(given, withBytes))
  .catch(() => ({}));
const rate = maybe(z.object({ rate: z.number() }));

const stats = maybe(
  z.object({
    publish: number,
    publish_in: number,
    deliver_get: number,
    ack: number,
    redeliver: number,
    drop_unroutable: number,
    return_unroutable: number,
    publish_details: rate,
    deliver_get_details: rate,
  }),
);

export const overviewAnswer = z.object({
  rabbitmq_version: z.string(),
  cluster_name: z.string(),
  node: text,
  listeners: z.array(z.object({ node: z.string(), protocol: z.string(), port: z.number() })).catch([]),
});

/** RabbitMQ 3.8 lists tags in one string. */
export const whoamiAnswer = z.object({
  tags: z.union([z.array(z.string()), z.string().transform((tags) => tags.split(','))]),
});

export const nodeAnswer = z.object({
  name: z.string(),
  running: flag,
  uptime: number,
  mem_used: number,
  mem_alarm: flag,
  disk_free_alarm: flag,
});

export const vhostAnswer = z.object({
  name: z.string(),
  tracing: flag,
  description: text,
  tags: names,
  default_queue_type: text,
  message_stats: stats,
});

const declared = { name: z.string(), durable: flag, auto_delete: flag, arguments: table };

export const exchangeAnswer = z.object({
  ...declared,
  type: z.string(),
  internal: flag,
  policy: text,
  message_stats: stats,
});

export const queueAnswer = z.object({
  ...declared,
  type: z.enum(QUEUE_TYPES).catch('classic'),
  exclusive: flag,
  owner_pid_details: maybe(z.object({ name: z.string() })),
  policy: text,
  operator_policy: text,
  effective_policy_definition: maybe(z.record(z.string(), z.custom<Json>())),
  state: text,
  node: text,
  leader: text,
  members: names,
  online: names,
  messages_ready: number,
  messages_unacknowledged: number,
  message_bytes: number,
  message_stats: stats,
});

export const bindingAnswer = z.object({
  source: z.string(),
  destination: z.string(),
  destination_type: z.enum(DESTINATION_KINDS),
  routing_key: z.string(),
  arguments: table,
});

export const policyAnswer = z.object({
  name: z.string(),
  pattern: z.string(),
  'apply-to': z.string(),
  priority: z.number(),
  definition: table,
});

export const limitsAnswer = z.object({ value: table });

export const parameterAnswer = z.object({ vhost: z.string(), component: z.string(), name: z.string() });

export const connectionAnswer = z.object({
  name: z.string(),
  user: text,
  node: text,
  state: text,
  ssl: flag,
  connected_at: number,
  client_properties: table,
});

export const channelAnswer = z.object({
  name: z.string(),
  connection_details: maybe(z.object({ name: z.string() })),
  consumer_count: number,
  messages_unacknowledged: number,
  message_stats: stats,
});

export const consumerAnswer = z.object({
  consumer_tag: z.string(),
  queue: z.object({ name: z.string() }),
  channel_details: maybe(z.object({ name: z.string(), connection_name: z.string(), number: z.number() })),
  ack_required: flag,
  exclusive: flag,
  active: z.boolean().catch(true),
  prefetch_count: number,
  arguments: table,
});
