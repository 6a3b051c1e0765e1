import type { FeedEvent, Prelude, Snapshot } from '../../contract/index.ts';
import { Past, weigh } from '../../contract/past.ts';
import { snapshotOf, stateOf } from '../../contract/state.ts';
import type { Vhost } from '../../core/index.ts';
import { Bucket } from '../history/bucket.ts';

/** Minutes at human rates, and about a megabyte for a studio to load. */
const MOST_EVENTS = 3000;
const MOST_EVENTS_IN_ALL = 8 * MOST_EVENTS;
const BYTES_PER_EVENT = 512;
/** Watching a larger vhost, or one that changes faster, would cost time and memory that nobody has asked to spend. */
const MOST_OBJECTS = 1000;
const CHANGES_PER_SECOND = 50;
const CHANGE_BURST = 2000;
export const REST_MS = 10_000;

function isSmall({ queues, exchanges, clients }: Vhost): boolean {
  let objects = queues.size + exchanges.size + clients.size;
  if (objects > MOST_OBJECTS) return false;
  for (const { bindings } of exchanges.values()) objects += bindings.size;
  for (const { consumers } of queues.values()) objects += consumers.size;
  return objects <= MOST_OBJECTS;
}

interface Segment extends Prelude {
  events: FeedEvent[];
  weight: number;
}

/** Holds the recorders of all vhosts to one budget. The vhost that has been quiet for longest gives way. */
export class Recorders {
  readonly #weights = new Map<Recorder, number>();
  #weight = 0;

  get bytes(): number {
    return this.#weight * BYTES_PER_EVENT;
  }

  weighed(recorder: Recorder, weight: number): void {
    this.#weight += weight - (this.#weights.get(recorder) ?? 0);
    this.#weights.delete(recorder);
    if (weight === 0) return;
    for (const quietest of this.#weights.keys()) {
      if (this.#weight <= MOST_EVENTS_IN_ALL) break;
      quietest.forget();
    }
    this.#weights.set(recorder, weight);
  }

  forgetAll(): void {
    for (const recorder of this.#weights.keys()) recorder.forget();
  }
}

/**
 * Keeps a vhost's latest events, so that a studio which opens afterwards can rewind to them. They never span a gap.
 * It forgets a whole segment at a time, because moving a state forward event by event would slow every flood.
 */
export class Recorder {
  #earlier: Segment | undefined;
  #current: Segment | undefined;
  #restsUntil = 0;
  readonly #changes = new Bucket(CHANGES_PER_SECOND, CHANGE_BURST);
  readonly #all: Recorders;

  constructor(all: Recorders) {
    this.#all = all;
  }

  get events(): FeedEvent[] {
    return [...(this.#earlier?.events ?? []), ...(this.#current?.events ?? [])];
  }

  get prelude(): Prelude | undefined {
    const first = this.#earlier ?? this.#current;
    if (!first) return undefined;
    const past = new Past(stateOf(first.base), MOST_EVENTS);
    past.record(this.events);
    return { base: snapshotOf(past.base), events: past.events };
  }

  suits(vhost: Vhost): boolean {
    return performance.now() >= this.#restsUntil && isSmall(vhost);
  }

  /** It is false once clients and topology change too fast, and then no vhost suits it for a while. */
  affordsChange(): boolean {
    const now = performance.now();
    if (this.#changes.take(1, now)) return true;
    this.#restsUntil = now + REST_MS;
    return false;
  }

  /** `present` gives the state after these events, which is where a new segment starts. */
  record(events: readonly FeedEvent[], present: () => Snapshot): void {
    const current = this.#current;
    // Findings are always shown as they are now.
    for (const event of events) {
      if (!current || event.type === 'finding') continue;
      current.events.push(event);
      current.weight += weigh(event);
    }
    if (!current || current.weight >= MOST_EVENTS / 2) {
      this.#earlier = current;
      this.#current = { base: { ...present(), findings: [] }, events: [], weight: 0 };
    }
    if (events.length > 0) this.#all.weighed(this, (this.#earlier?.weight ?? 0) + (this.#current?.weight ?? 0));
  }

  forget(): void {
    this.#earlier = this.#current = undefined;
    this.#all.weighed(this, 0);
  }
}
