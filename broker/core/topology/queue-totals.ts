import { QueueCounts } from '../queue/queue-counts.ts';
import type { Queue } from '../queue/queue.ts';

/** The counts of deleted and reply queues are in it, but not what they hold. */
export type Totals = QueueCounts & Record<'ready' | 'unacked' | 'consumers', number>;

const NAMES = [...Object.keys(new QueueCounts()), 'ready', 'unacked', 'consumers'];

/** This is what a queue holds, as RabbitMQ counts it. */
export type Depth = Record<(typeof DEPTH_NAMES)[number], number>;

const DEPTH_NAMES = ['messages', 'messages_ready', 'messages_unacknowledged'] as const;

export function depthOf({ type, ready, unacked, setAside }: Queue): Depth {
  // What a stream has delivered is still among its ready messages.
  const taken = type === 'stream' ? 0 : unacked;
  return { messages: ready + taken + setAside, messages_ready: ready, messages_unacknowledged: taken };
}

function figuresOf(queue: Queue, listed: boolean): number[] {
  const counts = Object.values(queue.counts) as number[];
  return listed
    ? counts.concat(queue.ready, queue.unacked, queue.consumers.size, Object.values(depthOf(queue)))
    : counts;
}

/** The figures of a vhost's queues together. Only those that have changed are looked at, so idle queues cost nothing. */
export class QueueTotals {
  readonly #listed: ReadonlyMap<string, Queue>;
  readonly #sums = [...NAMES, ...DEPTH_NAMES].map(() => 0);
  /** Each queue has put this much into the sums. */
  readonly #shares = new Map<Queue, number[]>();
  readonly #behind = new Set<Queue>();
  #totals: Totals | undefined;
  #changed = new Set<Queue>();

  constructor(listed: ReadonlyMap<string, Queue>) {
    this.#listed = listed;
  }

  note(queue: Queue): void {
    queue.totalled = false;
    this.#behind.add(queue);
  }

  /** Takes the last counts of a queue that has been deleted. */
  retire(queue: Queue): void {
    this.#recount(queue);
    this.#shares.delete(queue);
    this.#changed.delete(queue);
    queue.totalled = false;
  }

  read(): Readonly<Totals> {
    this.#catchUp();
    this.#totals ??= Object.fromEntries(NAMES.map((name, place) => [name, this.#sums[place]])) as unknown as Totals;
    return this.#totals;
  }

  depth(): Depth {
    this.#catchUp();
    return Object.fromEntries(DEPTH_NAMES.map((name, place) => [name, this.#sums[NAMES.length + place]])) as Depth;
  }

  /** Returns the queues whose figures may have changed since the last call. */
  takeChanged(): Set<Queue> {
    this.#catchUp();
    const changed = this.#changed;
    this.#changed = new Set();
    return changed;
  }

  #catchUp(): void {
    for (const queue of this.#behind) this.#update(queue);
  }

  #update(queue: Queue): void {
    this.#shares.set(queue, this.#recount(queue));
    this.#changed.add(queue);
    queue.totalled = true;
  }

  /** Brings the sums up to date with a queue, and returns its share. */
  #recount(queue: Queue): number[] {
    const [before, now] = [this.#shares.get(queue), figuresOf(queue, this.#listed.get(queue.name) === queue)];
    const sums = this.#sums;
    for (let place = 0; place < sums.length; place++)
      (sums[place] as number) += (now[place] ?? 0) - (before?.[place] ?? 0);
    this.#totals = undefined;
    this.#behind.delete(queue);
    return now;
  }
}
