import type { CrossingChange } from '../../contract/index.ts';
import type { SessionState } from '../../contract/management/resources.ts';
import type { Refusal } from '../../fields/index.ts';
import type { User } from '../access/users.ts';
import type { Message } from '../message/message.ts';
import type { Consumer } from '../queue/consumer.ts';
import type { Entry } from '../queue/entry.ts';
import type { Framing } from './tap.ts';

export type CloseCause = 'clean' | 'dropped' | 'heartbeat' | 'error' | 'forced';

/** A client needs this much of its socket. The transport provides it, the same for every protocol. */
export interface ClientStream {
  /** This has RabbitMQ's form, `PEER:PORT -> HOST:PORT`. */
  readonly name: string;
  readonly endpoints: Endpoints;
  readonly bytesIn: number;
  readonly input: {
    /** Something that has arrived is waiting to be tried again. */
    readonly stalled: boolean;
    /** Counts work against the client's turn. `LONG_WORK` is work that may have been long. */
    spend(steps: number): void;
    /** Tries again what had to wait. It is harmless when nothing has changed. */
    resume(): void;
  };
  readonly output: { readonly congested: boolean; readonly bytesOut: number };
  readonly liveness: { established(heartbeatSeconds: number): void; awaitClose(): void };
  /** Lets one more delivery wait in memory for a socket that is only slow, unless too much does. */
  rescue(): boolean;
  /** Releases the client, and ends the socket with nothing more sent. */
  drop(cause: 'forced'): void;
}

export interface Endpoints {
  host: string;
  port: number;
  peerHost: string;
  peerPort: number;
  tls: { protocol: string; cipher: string } | undefined;
  isWebSocket?: boolean;
  /** Whatever carries the bytes has settled the login and the vhost, and those that the client names are ignored. */
  grant?: { logIn(): User | undefined; vhost: string };
}

/** The broker has a front end tell its client these things. */
export interface ClientSink {
  /** The protocol has the name that RabbitMQ's HTTP API gives it. */
  readonly protocol: string;
  readonly framing: Framing;
  blocked(reason: string): void;
  unblocked(): void;
  /** An alarm may have begun or ended, and the client's `state` tells. It is for protocols that can stop a publisher. */
  alarmsChanged?(): void;
  /** Its sessions have closed, for whatever cause, and observers are yet to hear that it has gone. */
  released?(): void;
  /** The broker has released the client, and the socket is to end after saying why. */
  closed(refusal: Refusal): void;
}

/** These consecutive publishes get the same answer. */
export interface ConfirmRun {
  from: number;
  upTo: number;
  ack: boolean;
}

/** A front end writes these for one session. A message's bytes are good only during the call. */
export interface SessionSink {
  /** A client that cannot be told of a consumer's end loses its session when a delivery times out. */
  readonly hearsCancels: boolean;
  /** The entry has its delivery tag, and `message` has the headers that its queue adds. */
  deliver(consumer: Consumer, entry: Entry, message: Message): void;
  /** Says how what the client published became this message. It is asked only of a traced one, while it is routed. */
  changesIn?(message: Message): CrossingChange[];
  /** Says what the client gets differently from what was published. It is asked only of a traced message. */
  changesOut?(message: Message): CrossingChange[];
  /** This answers `get` with a message, and with how many are still ready behind it. */
  got(entry: Entry, message: Message, ready: number): void;
  /**
   * Publishes are numbered from 1 and answered once each. `oldestWaiting` is the first that has no answer yet, or
   * `Infinity`. With `inOrder`, there are too many to answer singly and none of them has overtaken another.
   */
  confirmed(runs: readonly ConfirmRun[], oldestWaiting: number, inOrder: boolean): void;
  /** A mandatory message reached no queue. This comes before its confirm. */
  returned(message: Message): void;
  /** The broker has ended this consumer. */
  cancelled(consumer: Consumer): void;
  /** A consumer of a single-active-consumer queue has become the active one, or has ceased to be. */
  activityChanged?(consumer: Consumer): void;
  /** A protocol that has this keeps its credited consumer when a delivery times out. That gets no more until it settles. */
  timedOut?(entry: Entry): void;
  /** Only a protocol with links has it. */
  describe?(): SessionState;
  /** Something failed after the call that began it had returned. The front end treats it as if that call had thrown. */
  failed(cause: unknown): void;
  /** The session has closed, alone or with its client, and nothing more is written for it. */
  ended(cause: CloseCause): void;
}
