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

export interface RunningBroker {
  /** An `amqp://` URL with the login and the vhost. */
  readonly url: string;
  readonly port: number;
  /** What the coach has found so far. */
  findings(): Finding[];
  /** Closes every connection, frees the port and deletes the temporary files. Calling it again does nothing. */
  stop(): Promise<void>;
}

/** Starts a real AMQP 0-9-1 broker inside this process. */
export function startBroker(options?: BrokerOptions): Promise<RunningBroker>;
