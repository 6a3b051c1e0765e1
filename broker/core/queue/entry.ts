import type { Loan } from '../message/buffer-pool.ts';
import type { Message } from '../message/message.ts';
import type { SessionRef } from './client-refs.ts';
import type { Consumer } from './consumer.ts';
import type { Queue } from './queue.ts';

/** One queue's copy of a message. While it waits in a page it is only bytes; this is its form when it is handled. */
export class Entry {
  message: Message;
  /** Its id in the vhost's log, or 0 if a restart loses it. */
  storeId = 0;
  /** On the vhost's clock: when it expires or, if delayed, is due. In a stream, when it came, on the wall clock. */
  time = 0;
  /** Its offset in a stream. Elsewhere, the order in which copies first left the queue, to which a requeue returns. */
  sequence = 0;
  redelivered = false;
  /** How often it came back to the queue, and how many of those count against a delivery limit. */
  returns = 0;
  failures = 0;

  // The rest is set while it is unacked.
  queue: Queue | undefined;
  /** Undefined for `basic.get`. */
  consumer: Consumer | undefined;
  /** Undefined for the HTTP API. */
  session: SessionRef | undefined;
  deliveryTag = 0;
  /** On the vhost's clock. */
  deliveredAt = 0;
  #loan: Loan | undefined;

  constructor(message: Message) {
    this.message = message;
  }

  /** Keeps the message's bytes beyond the current event, until `release`. Doing either twice is harmless. */
  hold(): void {
    this.#loan ??= this.message.hold();
  }

  release(): void {
    this.#loan?.release();
    this.#loan = undefined;
  }

  /** A copy for the queue to take back while the session still holds this one. */
  clone(): Entry {
    const copy = Object.assign(new Entry(this.message), this);
    copy.hold();
    return copy;
  }
}
