/** The connection that an event belongs to. */
export interface ProbedClient {
  connection: number;
  username: string;
  protocol: string;
}

/** A copy of what matters in a message. A long body is cut. */
export interface ProbedMessage {
  routingKey: string;
  /** An AMQP 1.0 value gives its text, or else the name of its type. */
  body: string;
  size: number;
  persistent: boolean;
  messageId: string | undefined;
  correlationId: string | undefined;
  /** An AMQP 1.0 request's correlation id, or else its message id, still encoded. An answer must keep its type. */
  callId: Uint8Array | undefined;
  replyTo: string | undefined;
  /** The values of those headers that are text. */
  headerTexts: string[];
}

export interface ProbedPublish {
  message: ProbedMessage;
  queues: string[];
  /** Whether a queue or a delayed exchange is about to take it. */
  isRouted: boolean;
  /** How the publisher would learn of a refusal: not at all, by a nack, or by a failed commit. */
  mode: 'plain' | 'confirm' | 'tx';
}

export interface ProbedDelivery {
  message: ProbedMessage;
  queue: string;
  redelivered: boolean;
}

/** `refuse` is what a full queue does. After `lose` the publisher hears nothing, as if the bytes had never arrived. */
export type PublishFate = 'accept' | 'refuse' | 'lose';
export type ProbedSettlement = 'ack' | 'requeue' | 'reject';

/**
 * Sees what the clients of one vhost do before it takes effect, in any protocol, and may stop it. The work of a
 * transaction is shown at its commit. Each call is made in the middle of the broker's work, so of its `ProbedVhost` a probe
 * may then only read, and withhold confirms.
 */
export interface Probe {
  connected(client: ProbedClient): void;
  /** The client subscribes to a queue, or polls it. */
  reading(client: ProbedClient, queue: string): void;
  /** Whether the client's next publish must wait, with all that it sent afterwards, until `ProbedVhost.release`. */
  holds(client: ProbedClient): boolean;
  publishing(client: ProbedClient, publish: ProbedPublish): PublishFate;
  delivering(client: ProbedClient, delivery: ProbedDelivery, autoAck: boolean): void;
  /** With `false` the deliveries stay unacked. */
  settling(client: ProbedClient, deliveries: ProbedDelivery[], how: ProbedSettlement): boolean;
  refused(client: ProbedClient, reason: string): void;
}

export interface PreparedMessage {
  exchange?: string;
  routingKey: string;
  body: string;
  contentType: string;
  messageId?: string;
  correlationId?: string;
  /** Makes it an AMQP 1.0 answer, which has this as its correlation id and no other property. */
  callId?: Uint8Array;
  replyTo?: string;
}

export interface ProbedQueue {
  name: string;
  /** Both the ready and the unacked messages. */
  depth: number;
  /** Whether it goes away by itself once its client has gone. */
  isTemporary: boolean;
}

/** A fresh vhost with a probe on it. Nothing here reaches another vhost. */
export interface ProbedVhost {
  readonly name: string;
  /** False once someone else has deleted, restarted or paused the vhost, or an alarm blocks its publishers. */
  readonly isIntact: boolean;
  /** Makes a login that works in this vhost alone, and is never stored. */
  addLogin(): { username: string; url: string };
  /** Ends a login, and cuts its connections with whatever they have sent that is still unread. */
  removeLogin(username: string): void;
  isConnected(username: string): boolean;
  /** What it declares is durable, and what it publishes is persistent. */
  declareQueue(name: string): void;
  declareExchange(name: string, type: string): void;
  publish(message: PreparedMessage): void;
  /** The queues that a message with this address would reach now. */
  route(exchange: string, routingKey: string): string[];
  queues(): ProbedQueue[];
  /** The ready messages of a queue, oldest first. A queue that does not exist has none. */
  browse(queue: string): ProbedMessage[];
  /** Asks the probe again about every publish that it holds. */
  release(): void;
  /** Sends no confirm and no nack for so long. */
  withholdConfirms(ms: number): void;
  /** Crashes the vhost once its log is on disk, so that what is lost does not depend on timing, and recovers it. */
  crash(): Promise<void>;
  remove(): Promise<void>;
}

/** Makes a vhost that `owner` may look into. It is named `prefix` and a number. */
export type OpenProbedVhost = (owner: string, prefix: string, probe: Probe) => ProbedVhost;
