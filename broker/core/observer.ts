import type { Refusal, Reply } from '../fields/index.ts';
import type { Method } from '../protocols/amqp091/codec/index.ts';
import type { Message } from './message/message.ts';
import type { Entry } from './queue/entry.ts';
import type { Publisher } from './session/publisher.ts';
import type { ChannelView, CloseCause, ConnectionView } from './session/views.ts';
import type { Route } from './topology/routes/route.ts';
import type { Vhost, VhostObserver } from './topology/vhost.ts';

/** Called for traced messages alone, each before its effects. A message's bytes are not the observer's to keep. */
interface TraceHooks {
  published(publisher: Publisher, message: Message, route: Route, mandatory: boolean): void;
  confirmed(vhost: Vhost, traceId: number, ack: boolean): void;
}

/** Called for every message, traced or not, so they must be cheap. */
interface CountingHooks {
  /** After routing. Returns the id to trace the message by (below 2^32), or 0. */
  sample(publisher: Publisher, message: Message, route: Route): number;
  /** After `published`, when no queue and no delayed exchange took it. */
  unroutable(publisher: Publisher, message: Message, route: Route, returned: boolean): void;
}

interface ClientHooks {
  /** Before the entry is taken back. */
  consumerTimedOut(entry: Entry, timeoutMs: number): void;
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
export type Observer = VhostObserver & Partial<TraceHooks & CountingHooks & ClientHooks>;
