export interface BrokerOptions {
  /** The AMQP port on loopback. A free one by default. */
  port?: number;
  /** `guest` by default. */
  username?: string;
  /** `guest` by default. */
  password?: string;
  /** `/` by default. */
  vhost?: string;
  /** Keeps durable queues here, for a test that restarts the broker. By default nothing outlives `stop`. */
  dataDir?: string;
  /** What `rabbitmqctl export_definitions` writes, parsed. It is imported before the port opens. */
  definitions?: object;
  /** These `.proto` files give Protobuf bodies their names. List the files that they import too. */
  protos?: (string | URL)[];
  /** These are turned on, on free ports: `rabbitmq_mqtt`, `rabbitmq_web_stomp` and so on. */
  plugins?: string[];
}

/** A mistake that the broker saw a client make. */
export interface Finding {
  /** `error`: the broker refused. `loss`: a message is gone or stuck. `note`: worth knowing. */
  kind: 'error' | 'loss' | 'note';
  /** Which mistake it is. Unlike the words, it stays the same between releases. */
  code: string;
  /** Null when the client never got as far as a vhost. */
  vhost: string | null;
  queue: string | null;
  exchange: string | null;
  /** For a loss, the exact number of messages; otherwise how often it happened. */
  count: number;
  facts: Record<string, string | number | undefined>;
  title: string;
  why: string;
  hints: string[];
  fix: string;
}

export type Fate =
  | 'waiting'
  | 'held'
  | 'delayed'
  | 'acked'
  | 'consumed'
  | 'returned'
  | 'dropped'
  | 'rejected'
  | 'expired'
  | 'dead-lettered'
  | 'retained'
  | 'discarded';

/** A message must fit all that is given. */
export interface MessageFilter {
  /** A topic pattern for the routing key, such as `order.*`. */
  key?: string;
  /** It is looked for in the key, the decoded body, the properties, the headers and the sender's name, in any letter case. */
  text?: string;
  /** It compares a field of the decoded body, as in `order.id = 42`. */
  field?: string;
  exchange?: string;
  queue?: string;
  fate?: Fate;
  /** Only ids below this. */
  before?: number;
  /** Only the latest so many, up to 1,000. */
  limit?: number;
}

/** A message's story, as it stood when it was asked for. */
export interface Message {
  id: number;
  /** When it was published, in milliseconds since 1970. */
  at: number;
  clientName: string | null;
  exchange: string;
  routingKey: string;
  fate: Fate;
  copies: { queue: string; fate: Fate }[];
  /** They have RabbitMQ's names, such as `content_type`. */
  properties: Record<string, unknown>;
  headers: { name: string; value: unknown }[];
  /** `truncated` means that only the start of a long body was kept. */
  body: { size: number; encoding: 'utf8' | 'base64'; data: string; truncated: boolean };
  /** The body's value once it is unpacked and decoded, else its text, else its bytes in a `Buffer`. */
  decoded: unknown;
  /** What the body was read as, the outermost first, such as `['gzip', 'json']`. */
  formats: string[];
  /** It says why `decoded` is not all of the body. */
  problem?: 'cut' | 'too-large' | 'too-deep' | 'damaged';
  journey: { type: string; at: number }[];
}

/** The list is complete if all these counts are 0. */
export interface MessageList extends Array<Message> {
  /** So many were only counted, because traffic was heavy. */
  readonly untraced: number;
  /** So many older ones have left the history. */
  readonly forgotten: number;
  /** So many others are too large for all of their body to have been searched. */
  readonly partlySearched: number;
  /** So many were not reached before the search's time ran out. Asking again goes on with them. */
  readonly unsearched: number;
}

export interface Faults {
  /** Publishers are blocked. */
  memoryAlarm: boolean;
  /** So many of the next confirmed publishes are refused. */
  nackNext: number;
  confirmDelayMs: number;
  withholdConfirms: boolean;
}

export interface RunningBroker {
  /** An `amqp://` URL with the login and the vhost. */
  readonly url: string;
  readonly port: number;
  /** By listener: `amqp`, and the plugins' `mqtt`, `web-mqtt`, `stomp`, `web-stomp` and `stream`. */
  readonly ports: Readonly<Record<string, number>>;
  /** The plugins' addresses, by the same names. They hold no login. */
  readonly urls: Readonly<Record<string, string>>;
  /** What the coach has found so far. */
  findings(): Finding[];
  /** The messages of the broker's vhost that fit, the oldest first. */
  messages(filter?: MessageFilter): Promise<MessageList>;
  /** The oldest message that fits, whether it came before the call or after. After 3 s by default, it rejects and says what did arrive. */
  waitFor(filter?: MessageFilter, options?: { timeoutMs?: number }): Promise<Message>;
  /** Changes the faults that are named, and gives all of them. */
  faults(changes?: Partial<Faults>): Promise<Faults>;
  /** Closes every connection, frees the port and deletes the temporary files. Calling it again does nothing. */
  stop(): Promise<void>;
}

/** Starts a real RabbitMQ-compatible broker inside this process. */
export function startBroker(options?: BrokerOptions): Promise<RunningBroker>;
