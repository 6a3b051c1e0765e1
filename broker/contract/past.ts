import type { FeedEvent, MessageSummary } from './events.ts';
import { applyEvents, type VhostState } from './state.ts';

const NAMES_PER_UNIT = 10;
const CHARACTERS_PER_UNIT = 250;

export function weigh(event: FeedEvent): number {
  if ('route' in event) return 1 + Math.floor(event.route.queues.length / NAMES_PER_UNIT);
  if ('message' in event) return 1;
  if (event.type !== 'counts') return Math.ceil(JSON.stringify(event).length / CHARACTERS_PER_UNIT);
  const { publishers, exchanges, bindings, queues, consumers } = event;
  return 1 + (publishers.length + exchanges.length + bindings.length + queues.length + consumers.length) / 4;
}

/** The broker hands a studio a state and the few events since, and the studio carries that on. */
export class Past {
  base: VhostState;
  readonly events: FeedEvent[] = [];
  readonly summaries = new Map<number, MessageSummary>();
  readonly #mostWeight: number;
  #weight = 0;

  constructor(base: VhostState, mostEvents: number) {
    this.base = base;
    this.#mostWeight = mostEvents;
  }

  record(events: readonly FeedEvent[]): void {
    for (const event of events) {
      this.events.push(event);
      this.#weight += weigh(event);
      if (event.type === 'published') this.summaries.set(event.message, event.summary);
    }
    if (this.#weight > this.#mostWeight) this.#forgetOldest();
  }

  /** Forgets a quarter at a time, so that the cost of moving the base is shared by many batches. */
  #forgetOldest(): void {
    let count = 0;
    for (const event of this.events) {
      if (this.#weight <= this.#mostWeight * 0.75) break;
      this.#weight -= weigh(event);
      if (event.type === 'published') this.summaries.delete(event.message);
      count++;
    }
    this.base = applyEvents(this.base, this.events.splice(0, count));
  }
}
