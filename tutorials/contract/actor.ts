import { z } from 'zod';
import { bodyProblem, nameSchema, tableProblem } from '#broker/contract';
import { speaksSchema } from './speaks.ts';
import { requiredName, type Table, tableSchema } from './table.ts';

/** These are far above what a canvas can show, and low enough that a slip of the finger cannot swamp a laptop. */
export const ACTOR_LIMITS = { perVhost: 200, burst: 1_000_000, ratePerSecond: 50_000, workMs: 3_600_000 } as const;

const workMs = z.number().min(0).max(ACTOR_LIMITS.workMs);
const ratePerSecond = z.number().min(0).max(ACTOR_LIMITS.ratePerSecond);

const common = {
  /** The name is unique in its vhost. It is the `connection_name` too, which joins an actor to its node on the canvas. */
  name: requiredName,
  /** This is false for an actor that is in the scene but not connected. */
  running: z.boolean().default(true),
  tls: z.boolean().default(false),
  heartbeatSeconds: z.int().min(0).max(65_535).default(60),
  /** Connect again after the connection is lost. */
  reconnect: z.boolean().default(false),
  speaks: speaksSchema.optional(),
};

export const producerSchema = z.object({
  kind: z.literal('producer'),
  ...common,
  exchange: nameSchema.default(''),
  /** The keys are used in turn, one for each message. */
  routingKeys: z.array(nameSchema).min(1).max(1000).default(['']),
  /** `{n}` becomes the message's number and `{key}` its routing key, here and in `messageId`. */
  body: z.string().default('Message {n}'),
  bodyEncoding: z.enum(['text', 'base64']).default('text'),
  headers: tableSchema,
  persistent: z.boolean().default(false),
  contentType: nameSchema.optional(),
  messageId: nameSchema.optional(),
  correlationId: nameSchema.optional(),
  replyTo: nameSchema.optional(),
  priority: z.int().min(0).max(255).optional(),
  expirationMs: z.int().min(0).optional(),
  mandatory: z.boolean().default(false),
  /** `each` waits for a confirm before the next publish; `batch` keeps many in flight; `transaction` commits each. */
  confirms: z.enum(['off', 'each', 'batch', 'transaction']).default('off'),
  /** Sends by itself at this rate. With 0 it sends only when told to. */
  ratePerSecond: ratePerSecond.default(0),
  /** Makes each send a request: one message for every routing key, whose replies it waits for. */
  calls: z.enum(['series', 'parallel']).optional(),
  replyQueue: z.enum(['exclusive', 'direct']).default('exclusive'),
  timeoutMs: workMs.default(3000),
  /** It works for this long before each send. */
  workMs: workMs.default(0),
});

export const consumerSchema = z.object({
  kind: z.literal('consumer'),
  ...common,
  /** This is empty while it is attached to nothing, or when it has `subscribe`. */
  queue: nameSchema.default(''),
  /** Consume from a temporary queue of its own, bound to this exchange. */
  subscribe: z.object({ exchange: requiredName, routingKeys: z.array(nameSchema).min(1).default(['']) }).optional(),
  /** `manual` acks after the work, `early` before it, and `hand` waits for a `settle` command. */
  ack: z.enum(['auto', 'manual', 'early', 'never', 'hand']).default('manual'),
  /** 0 is unlimited. */
  prefetch: z.int().min(0).max(65_535).default(1),
  workMs: workMs.default(0),
  /** The share of messages whose work fails, from 0 to 1. */
  failureRate: z.number().min(0).max(1).default(0),
  /** The work fails for a body that contains this text. */
  failOn: z.string().min(1).optional(),
  /** The work fails for a body that is not JSON. */
  parsesJson: z.boolean().default(false),
  /** `crash` drops the connection after the work and before the ack, the first time it sees a message. */
  onFailure: z.enum(['requeue', 'reject', 'crash']).default('requeue'),
  /** After this many failed rounds, read from `x-death`, it moves the message to `queue` and acks it. */
  giveUp: z.object({ attempts: z.int().min(1), queue: requiredName }).optional(),
  /** The effect of its work: a copy of the message, put in this queue. */
  outputQueue: requiredName.optional(),
  /** It passes each finished message on to this exchange, with the same routing key. */
  outputExchange: requiredName.optional(),
  /** Skips the work for a `message_id` that it has already done, even before a crash. */
  idempotent: z.boolean().default(false),
  arguments: tableSchema,
});

/** What is in the data directory opens even with a value that would now be refused. */
export const storedActorSchema = z.discriminatedUnion('kind', [producerSchema, consumerSchema]);

/** A scene's base64 may use the URL alphabet and lack its padding, neither of which leaves the bytes in doubt. */
function standardBase64(text: string): string {
  const bare = text.replace(/\s/g, '').replaceAll('-', '+').replaceAll('_', '/');
  return bare.padEnd(4 * Math.ceil(bare.length / 4), '=');
}

const AMQP_ONLY = ['tls', 'calls', 'giveUp', 'outputQueue', 'outputExchange'];

export const actorSchema = storedActorSchema.superRefine((actor, context) => {
  const check = (field: string, message: string | undefined): void => {
    if (message) context.addIssue({ code: 'custom', path: [field], message });
  };
  const checkTable = (field: string, table: Table): void => {
    const problem = tableProblem(table);
    check(field, problem && `is refused: ${problem}`);
  };
  const amqpOnly = actor.speaks && Object.entries(actor).find(([field, value]) => AMQP_ONLY.includes(field) && value);
  if (amqpOnly) check(amqpOnly[0], 'is only for an actor that speaks AMQP 0-9-1');
  if (actor.kind === 'consumer') return checkTable('arguments', actor.arguments);
  const isEncoded = actor.bodyEncoding === 'base64';
  checkTable('headers', actor.headers);
  check('body', bodyProblem(isEncoded ? standardBase64(actor.body) : actor.body, isEncoded));
});

export type Producer = z.output<typeof producerSchema>;
export type Consumer = z.output<typeof consumerSchema>;
export type Actor = Producer | Consumer;
export type ActorInput = z.input<typeof actorSchema>;

export const actorCommandSchema = z.discriminatedUnion('type', [
  /** Sends as fast as it can, or paced by `perSecond`. It is answered when the sending has begun. */
  z.object({
    type: z.literal('send'),
    count: z.int().min(1).max(ACTOR_LIMITS.burst).default(1),
    perSecond: ratePerSecond.positive().optional(),
  }),
  /** Settles a message under `ack: 'hand'`. Without a tag, it is the oldest that the consumer holds. */
  z.object({
    type: z.literal('settle'),
    how: z.enum(['ack', 'nack', 'reject']),
    deliveryTag: z.int().min(1).optional(),
    requeue: z.boolean().default(false),
  }),
  /** `stop` closes cleanly, `kill` drops the socket, and `freeze` keeps it open but sends nothing more. */
  z.object({ type: z.enum(['start', 'stop', 'kill', 'freeze', 'remove']) }),
]);
export type ActorCommand = z.output<typeof actorCommandSchema>;

export const actorRequestSchema = z.object({ actor: requiredName, command: actorCommandSchema });
export type ActorRequest = z.input<typeof actorRequestSchema>;

export interface HeldMessage {
  deliveryTag: number;
  routingKey: string;
  redelivered: boolean;
  /** The start of the body. */
  preview: string;
}

/** What an actor has counted itself, since it was put in the scene. */
export interface ActorCounts {
  sent: number;
  confirmed: number;
  nacked: number;
  returned: number;
  replies: number;
  timeouts: number;
  received: number;
  done: number;
  failed: number;
  skipped: number;
}

export function noCounts(): ActorCounts {
  const sending = { sent: 0, confirmed: 0, nacked: 0, returned: 0, replies: 0, timeouts: 0 };
  return { ...sending, received: 0, done: 0, failed: 0, skipped: 0 };
}

/** Why an actor failed, for the studio to put into the user's language. `told` has the text of the broker's close. */
export type ActorFailure =
  | { cause: 'told'; reply: string }
  | { cause: 'cancelled'; queue: string }
  | { cause: 'overloaded'; held: number }
  | { cause: 'plugin-off'; protocol: string }
  | { cause: 'lost' | 'no-tls' };

export interface ActorStatus {
  actor: Actor;
  state: 'connecting' | 'running' | 'blocked' | 'frozen' | 'stopped' | 'killed' | 'failed';
  /** Why it failed, in the broker's or the library's words. */
  error?: string;
  failure?: ActorFailure;
  counts: ActorCounts;
  /** The oldest of the messages it has received and not finished. */
  held: HeldMessage[];
  /** How many of those the broker has no more, as under auto-ack, so that they end with its connection. */
  unfinished: number;
  /** Bodies of the last messages it finished, or of the replies it got, oldest first. */
  recent: string[];
}

export interface ActorList {
  revision: number;
  actors: ActorStatus[];
}
