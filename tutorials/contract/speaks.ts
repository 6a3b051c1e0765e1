import { z } from 'zod';
import { nameSchema } from '#broker/contract';

/** Its routing keys are topics, or topic filters, and its name is its client id. */
const mqtt = z.object({
  protocol: z.literal('mqtt'),
  qos: z.literal([0, 1]).default(1),
  retain: z.boolean().default(false),
  /** Its session outlives its connection. */
  keepsSession: z.boolean().default(false),
  will: z.object({ topic: nameSchema, body: z.string().max(1000) }).optional(),
});

/** Its routing keys are addresses, such as `/queues/orders`, and its prefetch is its link's first credit. */
const amqp10 = z.object({
  protocol: z.literal('amqp10'),
  subject: nameSchema.optional(),
  /** The body is a data section, or an `amqp-value` that holds a string. */
  section: z.enum(['data', 'value']).default('data'),
  /** It grants one credit for each message that it has finished. */
  renewsCredit: z.boolean().default(true),
});

/** It is a page on Web STOMP. Its routing keys are destinations, and a consumer's `queue` is a `/queue/`. */
const stomp = z.object({
  protocol: z.literal('stomp'),
  /** Its subscriptions outlive its connection. */
  durable: z.boolean().default(false),
});

/** Its one routing key, or its queue, is a stream. */
const stream = z.object({
  protocol: z.literal('stream'),
  /** A producer with a name is deduplicated, and a consumer with one stores its offset and resumes after it. */
  name: nameSchema.min(1).optional(),
  /** A producer asks for the last publishing id of its name, and otherwise counts from 1 on each connection. */
  countsOn: z.boolean().default(false),
  /** A consumer with no stored offset starts here. */
  from: z.enum(['first', 'next']).default('first'),
  singleActive: z.boolean().default(false),
  /** A producer gives these to the messages of a batch in turn, and a consumer filters by them. */
  filterValues: z.array(nameSchema).max(100).default([]),
});

/** An actor speaks AMQP 0-9-1 unless it has this. Each protocol has its own settings. */
export const speaksSchema = z.discriminatedUnion('protocol', [amqp10, mqtt, stomp, stream]);

export type Speaks = z.output<typeof speaksSchema>;
export type SpokenProtocol = Speaks['protocol'];
export type SpeaksOf<Protocol extends SpokenProtocol> = Extract<Speaks, { protocol: Protocol }>;
