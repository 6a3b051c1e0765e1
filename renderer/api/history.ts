import { applyEvents, type FeedEvent, type MessageSummary, type VhostState } from '#broker/contract';

/** The history's bound, in events and in the rows that count events carry: minutes at human rates, seconds in a flood. */
const MOST_WEIGHT = 12_000;

function weigh(event: FeedEvent): number {
  if (event.type !== 'counts') return 1;
  const { publishers, exchanges, bindings, queues, consumers } = event;
  return 1 + (publishers.length + exchanges.length + bindings.length + queues.length + consumers.length) / 4;
}

/** The recent past of one vhost: a state, and the events since. */
export class History {
  base: VhostState;
  events: FeedEvent[] = [];
  /** Of the messages whose publish is among the events. */
  readonly summaries = new Map<number, MessageSummary>();
  #weight = 0;

  constructor(base: VhostState) {
    this.base = base;
  }

  record(events: readonly FeedEvent[]): void {
    for (const event of events) {
      this.events.push(event);
      this.#weight += weigh(event);
      if (event.type === 'published') this.summaries.set(event.message, event.summary);
    }
    if (this.#weight > MOST_WEIGHT) this.#forgetOldest();
  }

  /** Forgets a quarter at a time, so that the cost of moving the base is shared by many batches. */
  #forgetOldest(): void {
    let count = 0;
    for (const event of this.events) {
      if (this.#weight <= MOST_WEIGHT * 0.75) break;
      this.#weight -= weigh(event);
      if (event.type === 'published') this.summaries.delete(event.message);
      count++;
    }
    this.base = applyEvents(this.base, this.events.splice(0, count));
  }
}
