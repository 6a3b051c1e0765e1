import { type ConfirmRun, LOST, type Message, REFUSED, type Session, STORED } from '../../core/index.ts';
import { string, symbol, type Value } from '../../fields/amqp10/index.ts';
import type { Output } from '../../transport/index.ts';
import { ACCEPTED, composite, RELEASED, writeOutcome } from './codec/index.ts';

const REJECTED = composite('rejected');

function rejectedBy(queue: string): Value {
  const error = composite('error', {
    condition: 'amqp:resource-limit-exceeded',
    description: `queue '${queue}' exceeded maximum length`,
    info: [
      [symbol('queue'), string(queue)],
      [symbol('reason'), symbol('maxlen')],
    ],
  });
  return composite('rejected', { error });
}

/** Publishes a session's unsettled deliveries, and turns their confirms into dispositions. */
export class Outcomes {
  readonly #session: Session;
  readonly #output: Output;
  /** These are the delivery ids of the publishes from number `#first` on. */
  readonly #ids: number[] = [];
  /** These are the handles of their links. */
  readonly #handles: number[] = [];
  #first = 1;
  /** These publishes, by number, get another outcome than their confirm alone would give. */
  readonly #states = new Map<number, Value>();
  #lastRejection: { queue: string; state: Value } | undefined;

  constructor(session: Session, output: Output) {
    this.#session = session;
    this.#output = output;
  }

  get unanswered(): number {
    return this.#ids.length;
  }

  unansweredOn(handle: number): number {
    return this.#handles.filter((each) => each === handle).length;
  }

  /** Returns the publish's number if it waits for the disk, and else 0. */
  publish(message: Message, handle: number, deliveryId: number): number {
    const { publishing } = this.#session;
    if (!publishing.confirms) publishing.enableConfirms();
    // The confirm of an unroutable message comes before `publish` returns.
    const number = this.#first + this.#ids.push(deliveryId) - 1;
    this.#handles.push(handle);
    let outcome = LOST;
    try {
      outcome = publishing.publish(message, true);
    } finally {
      if (outcome === LOST) this.#handles.length = --this.#ids.length;
    }
    const queue = outcome & REFUSED ? publishing.refusedBy : undefined;
    if (queue === undefined) return outcome & STORED ? number : 0;
    if (this.#lastRejection?.queue !== queue) this.#lastRejection = { queue, state: rejectedBy(queue) };
    this.#states.set(number, this.#lastRejection.state);
    return 0;
  }

  /** The message that is being published has reached no queue. */
  unrouted(): void {
    this.#states.set(this.#first + this.#ids.length - 1, RELEASED);
  }

  /** Settles a delivery that was never published. */
  settle(deliveryId: number, state: Value): void {
    writeOutcome(this.#output.begin(), this.#session.number, deliveryId, deliveryId, state);
  }

  confirmed(runs: readonly ConfirmRun[], oldestWaiting: number): void {
    for (const run of runs) this.#answer(run);
    const done = Math.min(oldestWaiting - this.#first, this.#ids.length);
    this.#ids.splice(0, done);
    this.#handles.splice(0, done);
    this.#first += done;
  }

  /** One disposition serves for neighbours that have the same outcome. */
  #answer({ from, upTo, ack }: ConfirmRun): void {
    const writer = this.#output.begin();
    const states = this.#states;
    const usual = ack ? ACCEPTED : REJECTED;
    let [first, last] = [0, 0];
    let shared: Value | undefined;
    for (let number = from; number <= upTo; number++) {
      const id = this.#ids[number - this.#first] as number;
      const state = (states.size > 0 && states.get(number)) || usual;
      if (state !== usual) states.delete(number);
      if (state !== shared || id !== last + 1) {
        if (shared) writeOutcome(writer, this.#session.number, first, last, shared);
        first = id;
        shared = state;
      }
      last = id;
    }
    if (shared) writeOutcome(writer, this.#session.number, first, last, shared);
  }
}
