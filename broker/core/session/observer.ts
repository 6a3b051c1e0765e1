import type { Refusal, Reply } from '../../fields/index.ts';
import type { Consumer } from '../queue/consumer.ts';
import type { Entry } from '../queue/entry.ts';
import type { Queue } from '../queue/queue.ts';
import type { VhostObserver } from '../topology/vhost.ts';
import type { Client } from './client.ts';
import type { ConfirmHooks } from './confirms.ts';
import type { PublishHooks } from './publisher.ts';
import type { SessionRequest } from './request.ts';
import type { Session } from './session.ts';
import type { CloseCause } from './sink.ts';

export interface Refused {
  client: Client;
  session: Session | undefined;
  error: Refusal;
  /** This is what the client is told, in its protocol's code and words. */
  reply: Reply;
  /** This is the protocol's own name for what the client sent, such as `queue.declare`. */
  method: string | undefined;
  /** It is undefined when the front end refused before it asked the session. */
  request: SessionRequest | undefined;
}

/** An MQTT client has asked for this, in MQTT's own words. `key` is what the topic became. */
export type MqttRequest = { exchange: string; topic: string; key: string; qos: number } & (
  { action: 'publish' } | { action: 'subscribe'; queue: string }
);

interface ClientHooks {
  /** Its first bytes have come and are yet to be handled, so this is the time to set its `tap`. */
  clientAccepted(client: Client): void;
  /** Its first bytes were of no protocol that the port speaks. */
  wrongProtocol(client: Client, firstBytes: Buffer): void;
  clientOpened(client: Client): void;
  /** It was blocked or unblocked. */
  clientChanged(client: Client): void;
  /** This comes for every accepted client, before its sessions and exclusive queues go. */
  clientClosing(client: Client, cause: CloseCause): void;
  /** This comes once they have gone. */
  clientClosed(client: Client, cause: CloseCause): void;
  sessionOpened(session: Session): void;
  /** This comes before its consumers go and its deliveries are requeued. */
  sessionClosing(session: Session, cause: CloseCause): void;
  /** This comes before a session carries out anything but a publish or a settlement. */
  requested(session: Session, request: SessionRequest): void;
  /** Of publishes, it hears only of those with QoS 2 or a dot in the topic, and not of each that repeats the last. */
  mqttAsked(client: Client, request: MqttRequest): void;
  /** This comes before anything is closed. */
  refused(refused: Refused): void;
  /** A publish came after the client's close, or on a session that the broker had closed. */
  publishDiscarded(client: Client, sessionNumber: number, after: 'connection' | 'channel'): void;
  /** A named stream publisher sent an id that is no higher than its name's `highest`. It comes for each, and must be cheap. */
  repeatDropped(session: Session, publisher: { stream: Queue; reference: string }, id: bigint, highest: bigint): void;
  /** A stream client's subscription has begun to read at `next`. */
  startedAtNext(consumer: Consumer): void;
  /** This comes before the entry is taken back. */
  consumerTimedOut(entry: Entry, timeoutMs: number): void;
}

/** Every hook of an observer is called synchronously, and must change nothing in the broker. */
export type Observer = VhostObserver & Partial<PublishHooks & ConfirmHooks & ClientHooks>;
