import type { IncomingLinkState, OutgoingLinkState } from '../../../contract/index.ts';
import type { BufferPool, Consumer, Entry, Message, Session } from '../../../core/index.ts';
import type { Value, ValueReader } from '../../../fields/amqp10/index.ts';
import type { Fields, Transfer } from '../codec/index.ts';
import type { Outbox } from '../outbox.ts';
import type { Outcomes } from '../outcomes.ts';

export type Attach = Fields<'attach'> & { name: string; handle: number; role: boolean };

/** A link has the methods of its direction. */
export interface Link {
  readonly name: string;
  readonly handle: number;
  /** It gives up what it holds in the broker, because it is detached or its session has ended. */
  release(): void;
  describe(): IncomingLinkState | OutgoingLinkState;

  // The client sends on it.
  /** The reader is at the payload. If this returns true, the input is resumed shortly. */
  mustWait?(reader: ValueReader): boolean;
  transfer?(transfer: Transfer, reader: ValueReader): void;
  renewCredit?(): void;

  // The client receives on it.
  readonly consumer?: Consumer;
  /** Takes the credit that a flow gives. */
  limit?(flow: Fields<'flow'>): void;
  /** Drains or echoes if the flow asks for that, after what its credit allows has been sent. */
  answer?(flow: Fields<'flow'>): void;
  deliver?(entry: Entry, message: Message): void;
  cancelled?(): void;
  activityChanged?(): void;
}

/** A link needs this much of its session. */
export interface LinkHost {
  readonly session: Session;
  readonly pool: BufferPool;
  readonly outbox: Outbox;
  readonly outcomes: Outcomes;
  /** The place of each is its handle. */
  readonly links: (Link | undefined)[];
  /** The session's publisher is aimed at this destination. */
  aimedAt: object | undefined;
  send(performative: Value): void;
  /** Makes a flow of the session's windows as they are now, and of a link's state. */
  flowWith(link: Fields<'flow'>): Value;
  /** Ends the link, the session or the connection, as far as the cause reaches. */
  fail(cause: unknown, method: string, link: Link, info?: Fields<'error'>['info']): void;
  detach(handle: number, error: Value): void;
}
