import type { Refusal, Reply } from '../fields/index.ts';
import type { Method } from '../protocols/amqp091/codec/index.ts';
import type { Consumer } from './queue/consumer.ts';
import type { DeathReason } from './message/death-headers.ts';
import type { Entry } from './queue/entry.ts';
import type { Binding, Exchange } from './topology/exchange.ts';
import type { Message } from './message/message.ts';
import type { Publisher } from './session/publisher.ts';
import type { CancelCause, Queue, Verdict } from './queue/queue.ts';
import type { Obstacle } from './topology/dead-letters/retained-dead-letters.ts';
import type { Route, Sender } from './topology/routes/route.ts';
import type { Vhost } from './topology/vhost.ts';
import type { Actor, ChannelView, CloseCause, ConnectionView } from './session/views.ts';

export type RemovalCause = 'deleted' | 'auto-delete' | 'owner-closed' | 'expired';

/** Called for traced messages alone, each before its effects. A message's bytes are not the observer's to keep. */
interface TraceHooks {
  published(publisher: Publisher, message: Message, route: Route, mandatory: boolean): void;
  confirmed(vhost: Vhost, traceId: number, ack: boolean): void;
  /** The entry names its consumer, channel and delivery tag. */
  delivered(queue: Queue, entry: Entry, autoAck: boolean): void;
  settled(queue: Queue, entry: Entry, verdict: Verdict): void;
  moved(from: Queue, to: Queue, message: Message): void;
}

/** Called for every message, traced or not, so they must be cheap. */
interface CountingHooks {
  /** After routing. Returns the id to trace the message by (below 2^32), or 0. */
  sample(publisher: Publisher, message: Message, route: Route): number;
  /** After `published`, when no queue and no delayed exchange took it. */
  unroutable(publisher: Publisher, message: Message, route: Route, returned: boolean): void;
  /** A delayed exchange lets a message go. */
  released(exchange: Exchange, message: Message, route: Route): void;
  /** A message that `basic.get` took, and so no consumer counts, is acked. */
  getAcked(queue: Queue, channel: ChannelView): void;
  /** Back in its queue, with `entry.returns` raised. */
  requeued(queue: Queue, entry: Entry, verdict: Verdict): void;
  /** The queue gave a message up. `refused` never entered it. `deadLettered` follows if the queue has such an exchange. */
  died(queue: Queue, message: Message, reason: DeathReason | 'refused'): void;
  /** Before the copies are enqueued. The route is undefined when the exchange is missing. */
  deadLettered(queue: Queue, message: Message, reason: DeathReason, route: Route | undefined): void;
  /** After `died`, or a `deadLettered` that reached only some queues. With no obstacle it waits behind others. */
  deadLetterRetained(queue: Queue, message: Message, obstacle: Obstacle | undefined): void;
  /** After `died` and in place of `deadLettered`, when dead letters multiply faster than they can be published. */
  deadLetterShed(queue: Queue, message: Message): void;
  /** After the `died` of a copy that was `refused`, with who sent it. */
  copyRefused(queue: Queue, message: Message, sender: Sender): void;
}

/** Recovery reports nothing but `recovered` and `vhostStarted`, and a vhost that stops nothing but `vhostStopped`. */
interface TopologyHooks {
  vhostStarted(vhost: Vhost): void;
  /** A stored copy is about to be restored. The log keeps no trace ids, so the observer may set its message's again. */
  recovered(vhost: Vhost, entry: Entry): void;
  /** After its connections have closed, and while its queues still hold their messages. */
  vhostStopped(vhost: Vhost, how: 'clean' | 'crash' | 'delete'): void;
  /** Paused, resumed, a fault or an alarm. */
  controlsChanged(vhost: Vhost): void;
  exchangeAdded(exchange: Exchange, actor: Actor): void;
  exchangeRemoved(exchange: Exchange, cause: RemovalCause, actor: Actor): void;
  bindingAdded(binding: Binding, actor: Actor): void;
  bindingRemoved(binding: Binding): void;
  queueAdded(queue: Queue, actor: Actor): void;
  /** After its consumers and bindings have gone, and while it still holds its messages. */
  queueRemoved(queue: Queue, cause: RemovalCause, actor: Actor): void;
  policyApplied(target: Queue | Exchange): void;
  /** The `count` ready messages and all retained dead letters went; in a stream, retention took the oldest `count`. */
  purged(queue: Queue, count: number): void;
  /** A stream's retention took this many messages that the consumer had yet to read. */
  overtaken(consumer: Consumer, count: number): void;
  consumerAdded(consumer: Consumer): void;
  /** It became, or stopped being, a single active consumer. */
  consumerChanged(consumer: Consumer): void;
  consumerRemoved(consumer: Consumer, cause: CancelCause): void;
  /** Before the entry is taken back. */
  consumerTimedOut(entry: Entry, timeoutMs: number): void;
}

interface ClientHooks {
  /** Its first bytes have come and are yet to be handled, so this is the time to set `connection.tap`. */
  connectionAccepted(connection: ConnectionView): void;
  /** Its first bytes were not AMQP 0-9-1. */
  wrongProtocol(connection: ConnectionView, firstBytes: Buffer): void;
  connectionOpened(connection: ConnectionView): void;
  /** It was blocked or unblocked. */
  connectionChanged(connection: ConnectionView): void;
  /** For every accepted connection, before its channels and exclusive queues go. */
  connectionClosing(connection: ConnectionView, cause: CloseCause): void;
  /** Once they have gone. */
  connectionClosed(connection: ConnectionView, cause: CloseCause): void;
  /** Before its consumers go and its deliveries are requeued. */
  channelClosing(channel: ChannelView, cause: CloseCause): void;
  /** Before it is carried out, for every method but publish, ack, nack, reject and those that hold a password. */
  method(connection: ConnectionView, channel: ChannelView | undefined, method: Method): void;
  /** Before anything is closed. `method` is the one that caused it, if any and if it holds no password. */
  refused(
    connection: ConnectionView,
    channel: ChannelView | undefined,
    error: Refusal,
    reply: Reply,
    method?: Method,
  ): void;
  /** A publish came after `connection.close`, or on a channel that the broker had closed. */
  publishDiscarded(connection: ConnectionView, channelNumber: number, after: 'connection' | 'channel'): void;
}

/** How the broker is watched. Every hook is called synchronously, and must change nothing in the broker. */
export type Observer = Partial<TraceHooks & CountingHooks & TopologyHooks & ClientHooks>;
