import {
  applyEvents,
  stateOf,
  type ClientView,
  type ConsumerView,
  type FeedEvent,
  type Finding,
  type MessageEvent,
  type Snapshot,
  type VhostState,
} from '#broker/contract';
import type { Missing } from '../contract/index.ts';
import { Causes } from './causes.ts';
import { Trail, type EventOf } from './trail.ts';

/** Names the parts of the vhost that a goal cannot do without, so that the learner is told when one has been removed. */
export interface Uses {
  exchange?: string;
  /** The exchange must route to these queues. */
  targets?: readonly string[];
  queues?: readonly string[];
  /** These queues must have a consumer. */
  consumed?: readonly string[];
}

/** Puts a question to what the broker has reported. It never sees a click. */
export type Check = (seen: Seen) => true | (Missing & { uses?: Uses });

const COUNTERS = ['enqueued', 'delivered', 'acked', 'requeued', 'rejected', 'expired', 'overflowed'] as const;
export type Counter = (typeof COUNTERS)[number];

/** Goals about single messages are set at human rates. Those about floods use the counters. */
const KEPT = 1000;

/** Holds what the broker has reported of a lesson's vhost: its state now, and what has happened since the step began. */
export class Seen {
  state: VhostState;
  /** These clients connected during the step. */
  arrivals: ClientView[] = [];
  /** The vhost restarted at these positions among the messages' events. */
  restarts: number[] = [];
  /** The coach has reported these during the step, or counted them again. */
  readonly findings = new Map<string, Finding>();
  /** Holds the ids of the clients that have been blocked. */
  readonly blocked = new Set<string>();
  /** A challenge's run leaves its result for each goal here. Until it has them, this says what is lacking. */
  trial: { lacks: Missing } | { results: Record<string, true | Missing> } | undefined;
  readonly #trails = new Map<number, Trail>();
  readonly #causes = new Causes();
  readonly #totals = new Map<string, number>();
  readonly #peaks = new Map<string, number>();
  #position = 0;

  constructor(snapshot: Snapshot) {
    this.state = stateOf(snapshot);
  }

  /** Lists the traced messages, oldest first. */
  get messages(): Trail[] {
    return [...this.#trails.values()];
  }

  /** Starts again from this snapshot. Only the messages that are still in a queue are remembered. */
  startFrom(snapshot: Snapshot): void {
    this.state = stateOf(snapshot);
    this.arrivals = [];
    this.restarts = [];
    this.trial = undefined;
    for (const store of [this.findings, this.blocked, this.#causes, this.#totals, this.#peaks]) store.clear();
    const queued = new Set(snapshot.queues.flatMap(({ messages }) => messages.map(({ id }) => id)));
    for (const [id, trail] of this.#trails) {
      if (!queued.has(id)) this.#trails.delete(id);
      trail.isEarlier = true;
      trail.events.length = 1;
    }
  }

  takeSnapshot(snapshot: Snapshot, hasRestarted: boolean): void {
    if (hasRestarted) this.restarts.push(++this.#position);
    this.#count(this.state, stateOf(snapshot), new Set());
  }

  takeEvents(events: readonly FeedEvent[]): void {
    const before = this.state;
    const newQueues = new Set<string>();
    let state = before;
    let applied = 0;
    let hasChanged = false;
    for (const [index, event] of events.entries()) {
      if (event.type === 'queue' && event.added) newQueues.add(event.queue.name);
      if (event.type === 'client') this.#noteClient(event.client, event.added);
      if ('message' in event && hasChanged) {
        state = applyEvents(state, events.slice(applied, index));
        applied = index;
      }
      hasChanged = !('message' in event);
      if ('message' in event) this.#follow(event, state);
    }
    this.#count(before, applyEvents(state, events.slice(applied)), newQueues);
  }

  /** Says how far a queue's counter has risen, even if the queue has since gone. */
  count(queue: string, counter: Counter): number {
    return this.#totals.get(`${counter} ${queue}`) ?? 0;
  }

  /** Returns the most messages that have waited in the queue at once. */
  peak(queue: string): number {
    return this.#peaks.get(queue) ?? 0;
  }

  consumersOf(queue: string, state = this.state): ConsumerView[] {
    return [...state.consumers.values()].filter((consumer) => consumer.queue === queue && !consumer.polling);
  }

  #noteClient(client: ClientView, isNew: boolean): void {
    if (isNew && this.arrivals.push(client) > KEPT) this.arrivals.shift();
    if (client.blocked) this.blocked.add(client.id);
  }

  #follow(reported: MessageEvent, state: VhostState): void {
    const event: EventOf = { ...reported, state, position: ++this.#position };
    if (event.type === 'published') {
      const trail = new Trail(event);
      this.#causes.published(trail);
      this.#trails.set(trail.id, trail);
      for (const id of this.#trails.keys()) if (this.#trails.size <= KEPT || !this.#trails.delete(id)) break;
      return;
    }
    const trail = this.#trails.get(event.message);
    trail?.add(event);
    if (trail && event.type === 'delivered') this.#causes.delivered(trail, event);
  }

  #count(before: VhostState, next: VhostState, newQueues: Set<string>): void {
    this.state = next;
    for (const [name, { counts }] of next.queues) {
      const earlier = newQueues.has(name) ? undefined : before.queues.get(name)?.counts;
      if (earlier === counts) continue;
      this.#peaks.set(name, Math.max(this.peak(name), counts.ready));
      for (const counter of COUNTERS) {
        const rise = Math.max(0, counts[counter] - (earlier?.[counter] ?? 0));
        this.#totals.set(`${counter} ${name}`, this.count(name, counter) + rise);
      }
    }
    if (next.findings === before.findings) return;
    for (const [id, finding] of next.findings) {
      if (finding.count > (before.findings.get(id)?.count ?? 0)) this.findings.set(id, finding);
    }
  }
}
