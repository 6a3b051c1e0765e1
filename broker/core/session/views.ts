import type { ChurnStat } from '../../contract/management/resources.ts';
import type { Table } from '../../fields/index.ts';
import type { Consumer } from '../queue/consumer.ts';
import type { Entry } from '../queue/entry.ts';
import type { Publisher } from './publisher.ts';
import type { DeliveryCounts } from '../queue/queue-counts.ts';
import type { Queue } from '../queue/queue.ts';
import type { User } from '../access/users.ts';
import type { Vhost } from '../topology/vhost.ts';
import type { Framing, Tap } from './tap.ts';

export interface Endpoints {
  host: string;
  port: number;
  peerHost: string;
  peerPort: number;
  tls: { protocol: string; cipher: string } | undefined;
}

/** What the handshake settled. */
export interface Terms {
  clientProperties: Table;
  mechanism: string;
  heartbeatSeconds: number;
  frameMax: number;
  channelMax: number;
}

export type CloseCause = 'clean' | 'dropped' | 'heartbeat' | 'error' | 'forced';

/** A client's connection, as the rest of the broker sees it. */
export interface ConnectionView {
  readonly id: number;
  /** RabbitMQ's form: `PEER:PORT -> HOST:PORT`. */
  readonly name: string;
  readonly endpoints: Endpoints;
  readonly terms: Terms;
  readonly connectedAt: number;
  /** Undefined until the login, and until `connection.open`. */
  readonly user: User | undefined;
  readonly vhost: Vhost | undefined;
  /** Under an alarm a connection is `blocking`, and `blocked` once it has tried to publish. */
  readonly state: 'starting' | 'running' | 'blocking' | 'blocked' | 'closing' | 'closed';
  readonly bytesIn: number;
  readonly bytesOut: number;
  readonly channels: ReadonlyMap<number, ChannelView>;
  readonly exclusiveQueues: Set<Queue>;
  readonly framing: Framing;
  tap: Tap | undefined;
  /** Closes it with 320 `CONNECTION_FORCED - reason`. */
  close(reason: string): void;
  /** Drops the socket with no close frame. */
  cut(): void;
  /** An alarm or a fault has changed. */
  refresh(): void;
}

export interface ChannelView {
  readonly number: number;
  readonly connection: ConnectionView;
  readonly publisher: Publisher;
  readonly consumers: ReadonlyMap<string, Consumer>;
  /** For consumers that start from now on. */
  readonly prefetch: number;
  readonly globalPrefetch: number;
  readonly mode: 'plain' | 'confirm' | 'tx';
  readonly counts: Readonly<DeliveryCounts & { confirmed: number }>;
  readonly lastDeliveryTag: number;
  readonly unackedCount: number;
  readonly unconfirmedCount: number;
  readonly uncommitted: { publishes: number; acks: number };
  /** The queue behind its direct reply-to consumer. */
  readonly replyQueue: Queue | undefined;
  /** Oldest first. */
  unacked(): Iterable<Entry>;
}

/** A channel, as the queues that deliver to it see it. */
export interface Outlet extends ChannelView {
  /** False while the socket is full or a channel-wide limit is reached. The channel then wakes the consumer later. */
  accepts(consumer: Consumer): boolean;
  deliver(consumer: Consumer, entry: Entry): void;
  answerGet(queue: Queue, entry: Entry, noAck: boolean): void;
  /** The broker has ended this consumer. */
  cancelled(consumer: Consumer): void;
}

/** What has come and gone since the broker started, under RabbitMQ's names. */
export interface Churn {
  counts: Record<ChurnStat, number>;
  logins: Record<'amqp091' | 'http', Record<'succeeded' | 'failed', number>>;
}

/** Who asks for something. With no user it is the broker itself, which may do anything. */
export interface Actor {
  readonly user: User | undefined;
  readonly connection?: ConnectionView;
  readonly channel?: ChannelView;
}

export const BROKER_ITSELF: Actor = { user: undefined };

/** The Hono environment of every HTTP route: the server has logged the user in. */
export interface ApiEnv {
  Variables: { user: User };
}
