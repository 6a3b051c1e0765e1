import type { Actor, Consumer, Endpoint, Producer } from '../../contract/index.ts';

/** A message as a protocol's client hands it over. */
export interface Received {
  /** This is its topic or destination. */
  key: string;
  content: Buffer;
  redelivered: boolean;
  /** It is not called for a consumer whose `ack` is `auto`. */
  settle(how: 'ack' | 'requeue' | 'reject'): void;
}

/** The broker took a message or refused it, or else no queue was there to take it. */
export type Verdict = boolean | 'returned';

/** One connection of a protocol other than AMQP 0-9-1. Pacing, work, counts and reconnecting are the actor's. */
export interface Speaker {
  /** `producer` has this message's settings. Resolves with the broker's verdict, or at once with none if it gives none. */
  publish(key: string, content: Buffer, producer: Producer): Promise<Verdict | undefined>;
  /** Resolves when the broker has dealt with everything sent so far. */
  flush(): Promise<unknown>;
  subscribe(consumer: Consumer, receive: (message: Received) => void): Promise<void>;
  /** Says goodbye, and resolves when the socket has closed. */
  close(): Promise<unknown>;
  /** Ends the socket with no goodbye. */
  drop(): void;
  /** Keeps the socket open and sends nothing more. */
  freeze(): void;
}

export interface Dialling {
  actor: Actor;
  endpoint: Endpoint;
  port: number;
  vhost: string;
  /** Call this as soon as the connection is of no more use. */
  end: (cause?: unknown) => void;
}

/** Resolves once the client is logged in. It gives the actor's name as the client property `warren_actor`. */
export type Dial = (dialling: Dialling) => Promise<Speaker>;
