import {
  applyEvents,
  stateOf,
  type ClientView,
  type ConsumerView,
  type FeedEvent,
  type FindingCode,
  type MessageEvent,
  type MessageSummary,
  type Snapshot,
  type VhostState,
} from '#broker/contract';
import type { Missing } from '../contract/index.ts';

/** A question put to what the broker has reported. It never sees a click. */
export type Check = (seen: Seen) => true | Missing;

const COUNTERS = [
  'enqueued',
  'delivered',
  'acked',
  'requeued',
  'rejected',
  'expired',
  'overflowed',
  'deadLettered',
] as const;
export type Counter = (typeof COUNTERS)[number];

export type MessageEventType = MessageEvent['type'];
export type EventOf<Type extends MessageEventType> = MessageEvent & { type: Type; at: number };

/** Goals about single messages are set at human rates. Those about floods use the counters. */
const KEPT = 1000;

function keep<T>(list: T[], item: T): void {
  if (list.push(item) > 2 * KEPT) list.splice(0, KEPT);
}

/** What the broker has reported of a lesson's vhost: its state now, and what has happened since the step began. */
export class Seen {
  state: VhostState;
  /** Clients that connected during the step. */
  arrivals: ClientView[] = [];
  #events = new Map<MessageEventType, MessageEvent[]>();
  /** These outlast the step, since a message may. */
  readonly #summaries: MessageSummary[] = [];
  readonly #totals = new Map<string, number>();
  readonly #peaks = new Map<string, number>();
  readonly #noticed = new Set<FindingCode>();

  constructor(snapshot: Snapshot) {
    this.state = stateOf(snapshot);
  }

  /** Starts counting again from this snapshot. */
  restart(snapshot: Snapshot): void {
    this.state = stateOf(snapshot);
    this.arrivals = [];
    this.#events = new Map();
    this.#totals.clear();
    this.#peaks.clear();
    this.#noticed.clear();
  }

  takeSnapshot(snapshot: Snapshot): void {
    this.#advance(stateOf(snapshot), new Set());
  }

  takeEvents(events: readonly FeedEvent[]): void {
    const newQueues = new Set<string>();
    for (const event of events) {
      if (event.type === 'queue' && event.added) newQueues.add(event.queue.name);
      if (event.type === 'client' && event.added) keep(this.arrivals, event.client);
      if (event.type === 'published') keep(this.#summaries, event.summary);
      if (!('message' in event)) continue;
      const list = this.#events.get(event.type) ?? [];
      this.#events.set(event.type, list);
      keep(list, event);
    }
    this.#advance(applyEvents(this.state, events), newQueues);
  }

  /** How far a queue's counter has risen, even if the queue has since gone. */
  count(queue: string, counter: Counter): number {
    return this.#totals.get(`${counter} ${queue}`) ?? 0;
  }

  /** The most messages that have waited in the queue at once. */
  peak(queue: string): number {
    return this.#peaks.get(queue) ?? 0;
  }

  events<Type extends MessageEventType>(type: Type): EventOf<Type>[] {
    return (this.#events.get(type) ?? []) as EventOf<Type>[];
  }

  deliveries(queue: string): EventOf<'delivered'>[] {
    return this.events('delivered').filter((event) => event.queue === queue);
  }

  summary(message: number): MessageSummary | undefined {
    return this.#summaries.findLast(({ id }) => id === message);
  }

  consumersOf(queue: string): ConsumerView[] {
    return [...this.state.consumers.values()].filter((consumer) => consumer.queue === queue && !consumer.polling);
  }

  noticed(code: FindingCode): boolean {
    return this.#noticed.has(code);
  }

  #advance(next: VhostState, newQueues: Set<string>): void {
    const before = this.state;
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
    for (const [id, { code, count }] of next.findings) {
      if (count > (before.findings.get(id)?.count ?? 0)) this.#noticed.add(code);
    }
  }
}
