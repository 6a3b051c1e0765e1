import type { Faults } from './faults.ts';
import type { Finding } from './coach/findings.ts';
import type { QueueType } from './management/arguments.ts';
import type { Json } from './values.ts';

/*
 * What one vhost holds. Every time is in milliseconds since the epoch. Every `counts` is exact whether or not tracing
 * is sampled, and starts when its object was made or recovered.
 */

export interface ClientView {
  id: string;
  /** It is RabbitMQ's name for the connection, as in `/api/connections/NAME`. */
  connection: string;
  /** `connection_name`, else the library and a number. */
  name: string;
  library: string;
  /** It has the name that RabbitMQ's HTTP API gives it. A source may not know it. */
  protocol?: string;
  user: string;
  peer: string;
  tls: boolean;
  /** The built-in producers and consumers set the client property `warren_actor` to their own id. */
  actor: string | null;
  blocked: boolean;
  connectedAt: number;
  /** A client that has published stays for a while after it closes, so that a short script can be seen. */
  closedAt: number | null;
}

/** The edge from a client to an exchange it has published to. */
export interface PublisherView {
  id: string;
  client: string;
  exchange: string;
  counts: { published: number };
}

export interface ExchangeView {
  /** It is empty for the default exchange. */
  name: string;
  type: string;
  durable: boolean;
  autoDelete: boolean;
  internal: boolean;
  arguments: Record<string, Json>;
  /** It comes from an argument or a policy. */
  alternateExchange: string | null;
  /** `delayed` is how many it holds now. */
  counts: { received: number; dropped: number; returned: number; delayed: number };
}

/** A binding leads to one of these, and a permission or a policy applies to one. */
export const DESTINATION_KINDS = ['queue', 'exchange'] as const;
export type DestinationKind = (typeof DESTINATION_KINDS)[number];

/** A queue's implicit binding to the default exchange appears, with an empty `source`, once it has been used. */
export interface BindingView {
  id: string;
  source: string;
  destination: string;
  destinationKind: DestinationKind;
  routingKey: string;
  arguments: Record<string, Json>;
  counts: { matched: number };
}

export interface QueueCounts {
  ready: number;
  unacked: number;
  /** Only a quorum queue has these two: dead letters that cannot leave yet, and returned messages that wait out a delay. */
  retained?: number;
  delayed?: number;
  bytes: number;
  enqueued: number;
  /** It includes auto-ack deliveries and `basic.get`. */
  delivered: number;
  acked: number;
  requeued: number;
  /** These were rejected or nacked without requeue. */
  rejected: number;
  expired: number;
  /** A length limit dropped these from the head, or refused them. */
  overflowed: number;
  /** These were rejected, expired or overflowed, and then passed to a dead-letter exchange. */
  deadLettered: number;
}

export interface HeldMessage {
  id: number;
  /** It is null while the message is ready. */
  consumer: string | null;
}

export interface QueueView {
  name: string;
  type: QueueType;
  durable: boolean;
  autoDelete: boolean;
  exclusive: boolean;
  owner: string | null;
  arguments: Record<string, Json>;
  /** These four come from an argument or a policy. */
  deadLetterExchange: string | null;
  messageTtlMs: number | null;
  maxLength: number | null;
  maxPriority: number | null;
  /** An attached RabbitMQ names the node that leads a quorum queue or a stream. */
  leader?: string;
  counts: QueueCounts;
  /** It lists only those that have events, oldest first, up to `HELD_LIMIT`. `counts` says how many there really are. */
  messages: readonly HeldMessage[];
}

export const HELD_LIMIT = 200;

export interface ConsumerView {
  id: string;
  client: string;
  channel: number;
  tag: string;
  queue: string;
  autoAck: boolean;
  /** It speaks the stream protocol, and its credit counts chunks of any number of messages. */
  readsChunks?: true;
  /** 0 is unlimited. With `credit`, it is the most that the credit has ever let it hold. */
  prefetch: number;
  exclusive: boolean;
  priority: number;
  /** It is false while it waits its turn on a single-active-consumer queue. */
  active: boolean;
  /** Stands for a channel that polls with `basic.get`, and has no tag. */
  polling: boolean;
  /** Only a consumer that grants deliveries by number, in place of a prefetch, has `credit`. */
  counts: { unacked: number; delivered: number; acked: number; credit?: number };
}

export interface VhostCounts {
  published: number;
  /** These were published but only counted. */
  untraced: number;
  /** These have no events in the feed: the untraced ones, and those that are only in the history. */
  undrawn: number;
  dropped: number;
  returned: number;
}

/** Traces every message that reaches a queue, or whose key matches a topic pattern, beyond the sampling budget. */
export interface Watch {
  id: string;
  kind: 'queue' | 'key';
  value: string;
}

export interface VhostControls {
  paused: boolean;
  faults: Faults;
  watches: Watch[];
  /** Publishers are being held, by the broker's own alarm or by a fault. */
  alarms: ('memory' | 'disk')[];
}

export interface Snapshot {
  vhost: string;
  /** The next event is numbered above this. */
  seq: number;
  at: number;
  controls: VhostControls;
  counts: VhostCounts;
  clients: ClientView[];
  publishers: PublisherView[];
  exchanges: ExchangeView[];
  bindings: BindingView[];
  /** A very large vhost leaves some out. Those that messages have used are kept first. */
  omittedBindings?: number;
  queues: QueueView[];
  consumers: ConsumerView[];
  /** Findings of no vhost, such as a refused login, are among them. */
  findings: Finding[];
}

/** Of a larger body the history keeps only the start. */
export const KEPT_BODY_BYTES = 256 * 1024;

/** A program has logged in to a vhost, under this connection name. */
export interface Arrival {
  vhost: string;
  name: string;
  user: { name: string; tags: readonly string[] };
}

/** RabbitMQ's API writes `AMQP 1-0` and `MQTT 3-1-1`, where people write dots for all but 0-9-1. */
export function protocolTitle(protocol: string): string {
  return protocol.includes(' 0-') ? protocol : protocol.replaceAll('-', '.');
}

/** RabbitMQ counts `AMQP 1-0` as `amqp10`, and `Web MQTT 5-0` as `mqtt`. */
export function protocolFamily(protocol: string): string {
  const [family = '', version = ''] = protocol.toLowerCase().replace(/^web /, '').split(' ');
  return family === 'amqp' ? family + version.replaceAll('-', '') : family;
}
