import type { Loan } from '../message/buffer-pool.ts';
import type { Message } from '../message/message.ts';
import type { SessionRef } from './client-refs.ts';
import type { Consumer } from './consumer.ts';
import type { Queue } from './queue.ts';

/** One queue's copy of a message. While it waits in a page it is only bytes; this is its form when it is handled. */
export class Entry {
  message: Message;
  /** This is its id in the vhost's log, or 0 if a restart loses it. */
  storeId: number;
  /** It expires or is due then, on the vhost's clock. In a stream it came then, on the wall clock. */
  time: number;
  /** In a stream this is its offset. Elsewhere copies are numbered as they first leave, so that a requeue keeps order. */
  sequence = 0;
  redelivered = false;
  /** Every return to the queue counts in `returns`, but only `failures` count against a delivery limit. */
  returns = 0;
  failures = 0;

  // The rest is set while it is unacked.
  queue: Queue | undefined;
  /** A `basic.get` has no consumer. */
  consumer: Consumer | undefined;
  /** The HTTP API has none. */
  session: SessionRef | undefined;
  deliveryTag = 0;
  /** It is read from the vhost's clock. */
  deliveredAt: number;
  /** The observer keeps what it knows of a traced delivery here. */
  tracing: unknown;
  #loan: Loan | undefined;

  constructor(message: Message) {
    this.message = message;
    // Had these begun as small integers, V8 would throw away all code that uses entries when one first outgrew that.
    this.storeId = this.time = this.deliveredAt = 0;
  }

  /** Keeps the message's bytes beyond the current event, until `release`. Doing either twice is harmless. */
  hold(): void {
    this.#loan ??= this.message.hold();
  }

  release(): void {
    this.#loan?.release();
    this.#loan = undefined;
  }

  /** Makes a copy for the queue to take back while the session still holds this one. */
  clone(): Entry {
    const copy = Object.assign(new Entry(this.message), this);
    copy.hold();
    return copy;
  }
}
