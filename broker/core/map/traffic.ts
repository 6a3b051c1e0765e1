import { Durations } from './durations.ts';

/** Scripts and temporary queues come and go under new names. Past this many tallies, the quieter half is dropped. */
const MOST_TALLIES = 10_000;
const MOST_KEYS = 8;

/** All that is published by HTTP counts as one client's. */
export const HTTP_CLIENT = 'HTTP API';

interface Tally {
  count: number;
  /** It rises with each use of any tally. */
  usedAt: number;
}

export interface Sent extends Tally {
  keys: Set<string>;
}

export interface Taken extends Tally {
  failed: number;
  wait: Durations;
  work: Durations;
}

/** What was seen of one queue. A client is known by its name. */
export interface QueueTraffic {
  isTemporary: boolean;
  hasExpired: boolean;
  senders: Map<string, Sent>;
  takers: Map<string, Taken>;
  /** The key is the queue that its dead letters reached. */
  deadLetters: Map<string, Sent>;
}

/** Both the broker's own queue and a view of one fit. An exclusive queue has an owner. */
export interface QueueRef {
  name: string;
  owner?: unknown;
  exclusive?: boolean;
  autoDelete: boolean;
}

export function noTraffic({ owner, exclusive, autoDelete }: QueueRef): QueueTraffic {
  const tallies = { senders: new Map(), takers: new Map(), deadLetters: new Map() };
  return { isTemporary: autoDelete || Boolean(exclusive ?? owner), hasExpired: false, ...tallies };
}

const newSent = (): Sent => ({ count: 0, usedAt: 0, keys: new Set() });
const newTaken = (): Taken => ({ count: 0, usedAt: 0, failed: 0, wait: new Durations(), work: new Durations() });

/**
 * Tallies who sends to and takes from each queue of a vhost, for the map of services. It keeps no message, so it
 * outlasts the history. Its owner, Warren's own broker or an attached one, tells it of traced messages.
 */
export class Traffic {
  readonly queues = new Map<string, QueueTraffic>();
  /** It has the senders of what reached no queue, by exchange. */
  readonly unrouted = new Map<string, Map<string, Sent>>();
  /** For a client, it has those whose deliveries it published for or whose replies it took, as a service's second connection does. */
  readonly actsFor = new Map<string, Map<string, Sent>>();
  /** The vhost had left so many messages untraced when the tallies began. */
  readonly untracedBefore: number;
  hasForgotten = false;
  #size = 0;
  #uses = 0;

  constructor(untracedBefore = 0) {
    this.untracedBefore = untracedBefore;
  }

  sent(client: string, queue: QueueRef, routingKey: string): void {
    this.#count(this.#of(queue).senders, client, routingKey);
  }

  dropped(client: string, exchange: string, routingKey: string): void {
    this.#count(this.#rowOf(this.unrouted, exchange), client, routingKey);
  }

  actedFor(client: string, holder: string): void {
    this.#count(this.#rowOf(this.actsFor, client), holder, '');
  }

  deadLettered(from: QueueRef, to: QueueRef, routingKey: string, hasExpired: boolean): void {
    const traffic = this.#of(from);
    traffic.hasExpired ||= hasExpired;
    this.#count(traffic.deadLetters, to.name, routingKey);
  }

  delivered(client: string, queue: QueueRef, waitMs: number | undefined): void {
    const taken = this.#use(this.#of(queue).takers, client, newTaken);
    taken.count++;
    if (waitMs !== undefined) taken.wait.add(waitMs);
  }

  settled(client: string, queue: QueueRef, workMs: number | undefined, hasFailed: boolean): void {
    const taken = this.queues.get(queue.name)?.takers.get(client);
    if (taken && hasFailed) taken.failed++;
    if (workMs !== undefined) taken?.work.add(workMs);
  }

  #of(queue: QueueRef): QueueTraffic {
    let traffic = this.queues.get(queue.name);
    if (!traffic) this.queues.set(queue.name, (traffic = noTraffic(queue)));
    return traffic;
  }

  #rowOf(rows: Map<string, Map<string, Sent>>, name: string): Map<string, Sent> {
    let row = rows.get(name);
    if (!row) rows.set(name, (row = new Map<string, Sent>()));
    return row;
  }

  #count(tallies: Map<string, Sent>, name: string, routingKey: string): void {
    const sent = this.#use(tallies, name, newSent);
    sent.count++;
    if (sent.keys.size < MOST_KEYS) sent.keys.add(routingKey);
  }

  #use<T extends Tally>(tallies: Map<string, T>, name: string, create: () => T): T {
    const known = tallies.get(name);
    const tally = known ?? create();
    tally.usedAt = ++this.#uses;
    if (!known) tallies.set(name, tally);
    if (!known && ++this.#size > MOST_TALLIES) this.#forgetHalf();
    return tally;
  }

  #forgetHalf(): void {
    const rowsOf = ({ senders, takers, deadLetters }: QueueTraffic): Map<string, Tally>[] => [
      senders,
      takers,
      deadLetters,
    ];
    const rows = [...[...this.queues.values()].flatMap(rowsOf), ...this.unrouted.values(), ...this.actsFor.values()];
    const uses = Float64Array.from(rows.flatMap((row) => [...row.values()].map(({ usedAt }) => usedAt))).sort();
    const oldestKept = uses[uses.length >> 1] ?? 0;
    for (const row of rows) for (const [name, { usedAt }] of row) if (usedAt < oldestKept) row.delete(name);
    for (const [name, queue] of this.queues)
      if (rowsOf(queue).every(({ size }) => size === 0)) this.queues.delete(name);
    for (const table of [this.unrouted, this.actsFor])
      for (const [name, row] of table) if (row.size === 0) table.delete(name);
    this.#size = uses.length - (uses.length >> 1);
    this.hasForgotten = true;
  }
}
