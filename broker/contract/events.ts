import type { Finding } from './coach/findings.ts';
import type {
  BindingView,
  ClientView,
  ConsumerView,
  ExchangeView,
  PublisherView,
  QueueView,
  Snapshot,
  VhostControls,
  VhostCounts,
} from './topology.ts';

export interface Hop {
  exchange: string;
  /** It is null on the first hop. */
  from: string | null;
  via: 'publish' | 'binding' | 'alternate';
  matched: string[];
  /** It counts all the bindings that the exchange had. */
  bindings: number;
}

export interface Route {
  /** Each hop comes after the one it came from. */
  hops: Hop[];
  queues: string[];
  /** `delayed` means that a delayed exchange holds it. A direct reply goes through a queue like any other. */
  outcome: 'routed' | 'dropped' | 'returned' | 'delayed';
}

export interface MessageSummary {
  /** Counts from 1 in each vhost: the number that the message wears, in every copy and through dead-lettering. */
  id: number;
  /** It is null when the HTTP API or the broker itself published it. */
  client: string | null;
  clientName: string | null;
  exchange: string;
  routingKey: string;
  size: number;
  persistent: boolean;
  mandatory: boolean;
  /** It was published with MQTT's retain flag. */
  retained?: true;
  priority: number | null;
  contentType: string | null;
  /** It holds the start of the body, and is null when that is not text. */
  preview: string | null;
}

export type DeathReason = 'rejected' | 'expired' | 'maxlen' | 'delivery_limit';

interface Copy {
  message: number;
  queue: string;
}

/** Only traced messages have events. A `dead-lettered` follows the event that took the copy out of its queue. */
export type MessageEvent =
  | { type: 'published'; message: number; summary: MessageSummary; route: Route }
  | { type: 'confirmed'; message: number; ack: boolean }
  | { type: 'released'; message: number; exchange: string; route: Route }
  | (Copy & {
      type: 'delivered';
      consumer: string;
      clientName: string;
      deliveryTag: number;
      redelivered: boolean;
      /** The copy leaves the queue with this event, and no `acked` follows. */
      autoAck: boolean;
      /** It goes with `autoAck` in a stream, which keeps the copy all the same. */
      isKept?: true;
    })
  | (Copy & { type: 'acked' | 'rejected'; consumer: string })
  /** `closed` means that its channel or connection went while it was unacked. */
  | (Copy & { type: 'requeued'; consumer: string; cause: 'nack' | 'closed' })
  | (Copy & { type: 'expired' })
  /** `purged` is one message that a user picked out. */
  | (Copy & { type: 'discarded'; reason: 'maxlen' | 'refused' | 'delivery_limit' | 'purged' | 'edited' })
  /** `isCycle`: it was dropped because its route led only to queues in which it had died. With no hops, the exchange is missing. */
  | (Copy & {
      type: 'dead-lettered';
      reason: DeathReason;
      exchange: string;
      routingKey: string;
      route: Route;
      isCycle: boolean;
    })
  /** A dead letter stays with its queue, under `at-least-once`. `target` is the queue that is full. */
  | (Copy & {
      type: 'retained';
      cause: 'unset' | 'no-exchange' | 'unroutable' | 'cycle' | 'full' | 'behind';
      target?: string;
    })
  | (Copy & { type: 'moved'; to: string });

/** Copies that go all at once, and messages that a delayed exchange held, end in a journey but not in the feed. */
export type Discard =
  | (Copy & { type: 'discarded'; reason: 'purged' | 'retention' | 'deleted' | 'restart' | 'multiplied' })
  | { type: 'discarded'; message: number; exchange: string; reason: 'deleted' | 'restart' };

/** `added` is false when the object was there already and has changed. */
export type TopologyEvent =
  | { type: 'client'; added: boolean; client: ClientView }
  | { type: 'publisher'; added: boolean; publisher: PublisherView }
  | { type: 'exchange'; added: boolean; exchange: ExchangeView }
  | { type: 'binding'; added: boolean; binding: BindingView }
  | { type: 'queue'; added: boolean; queue: QueueView }
  | { type: 'consumer'; added: boolean; consumer: ConsumerView }
  /** `id` is the name of a queue or an exchange. Whatever hung on the object gets a `removed` of its own. */
  | {
      type: 'removed';
      kind: 'client' | 'publisher' | 'exchange' | 'binding' | 'queue' | 'consumer' | 'finding';
      id: string;
    };

type CountsById<View extends { counts: unknown }> = [id: string, counts: View['counts']][];

/** It closes a batch with the exact figures of every object whose figures changed. */
export interface CountsEvent {
  type: 'counts';
  vhost: VhostCounts;
  publishers: CountsById<PublisherView>;
  exchanges: CountsById<ExchangeView>;
  bindings: CountsById<BindingView>;
  queues: CountsById<QueueView>;
  consumers: CountsById<ConsumerView>;
}

export type EventBody =
  | MessageEvent
  | TopologyEvent
  | CountsEvent
  | { type: 'purged'; queue: string; count: number }
  | { type: 'controls'; controls: VhostControls }
  | { type: 'finding'; finding: Finding };

/** `seq` rises, and skips the events that the user may not see. */
export type FeedEvent = EventBody & { seq: number; at: number };

export interface Prelude {
  base: Snapshot;
  events: FeedEvent[];
}

/** A `snapshot` may come at any time, after a gap or a restart, and replaces all before it. */
export type FeedMessage =
  /** A studio's first snapshot has a `prelude`, if the broker has kept one. */
  | { type: 'snapshot'; snapshot: Snapshot; prelude?: Prelude }
  | { type: 'batch'; events: FeedEvent[] }
  /** The vhost does not exist, or is not this user's to see. A snapshot follows if that changes. */
  | { type: 'unavailable'; reason: 'missing' | 'forbidden' };
