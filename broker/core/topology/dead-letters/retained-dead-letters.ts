import type { DeathReason } from '../../message/death-headers.ts';
import { Entry } from '../../queue/entry.ts';
import type { Obstacle, Retained } from '../../queue/host.ts';
import { PageList } from '../../queue/paging/page-list.ts';
import type { Queue } from '../../queue/queue.ts';
import { Timer } from '../../scheduling/clock.ts';
import type { Namespace } from '../namespace.ts';
import { routeDeadLetter, sendDeadLetter } from './dead-letter-route.ts';

/** A retained copy's `sequence` is its reason's place here, counted from 1. The log stores it, so the order is fixed. */
const REASONS: readonly DeathReason[] = ['rejected', 'expired', 'maxlen', 'delivery_limit'];

/** RabbitMQ works on this many of a queue's dead letters at once, so this many that are stuck hold up the rest. */
const MOST_TRIED = 32;
/** Those being tried are in memory, so fewer are if they are large. */
const MOST_TRIED_BYTES = 2 ** 20;
/** This much `Message.weight` is tried before other clients get a turn. */
const WEIGHT_PER_TURN = 1000;
const LONGEST_RETRY_MS = 500;

interface Attempt {
  entry: Entry;
  /** These queues have their copy, while another has no room for one. */
  takers: Set<string> | undefined;
}

/**
 * The dead letters of a quorum queue under `at-least-once`. One leaves the queue's log only when it has a route and
 * every queue on that has taken it; until then it is tried again and again.
 */
export class RetainedDeadLetters implements Retained {
  count = 0;
  bytes = 0;
  obstacle: Obstacle | undefined;
  readonly #vhost: Namespace;
  readonly #queue: Queue;
  readonly #timer: Timer;
  readonly #tried = new Set<Attempt>();
  readonly #untried: PageList;
  #triedBytes = 0;
  #retryMs = 1;

  constructor(vhost: Namespace, queue: Queue) {
    this.#vhost = vhost;
    this.#queue = queue;
    this.#untried = new PageList(vhost);
    this.#timer = new Timer(vhost.clock, () => this.#retry());
  }

  get #hasRoom(): boolean {
    return this.#tried.size < MOST_TRIED && this.#triedBytes < MOST_TRIED_BYTES;
  }

  add(dead: Entry, reason: DeathReason): void {
    const queue = this.#queue;
    const vhost = this.#vhost;
    const entry = new Entry(dead.message);
    entry.sequence = REASONS.indexOf(reason) + 1;
    const attempt: Attempt = { entry, takers: undefined };
    const isTried = this.#untried.count === 0 && this.#hasRoom;
    const obstacle = isTried ? this.#offer(attempt) : undefined;
    if (obstacle ?? !isTried) {
      // It is stored anew, so that after a restart it is a dead letter still, and not a ready message.
      vhost.messages.append(entry, queue.ownerId, 0);
      this.obstacle ??= obstacle;
      if (isTried) this.#keepTrying(attempt);
      else this.#untried.push(entry);
      this.#admit(entry);
      vhost.observer.deadLetterRetained?.(queue, entry.message, obstacle);
    }
    queue.forget(dead);
  }

  restore(entry: Entry): void {
    this.#untried.push(entry);
    this.#admit(entry);
  }

  *browse(skip = 0): Generator<Entry> {
    for (const { entry } of [...this.#tried].slice(skip)) yield entry;
    yield* this.#untried.browse(Math.max(0, skip - this.#tried.size));
  }

  discard(): Entry | undefined {
    const [attempt] = this.#tried;
    if (attempt) this.#stopTrying(attempt);
    const entry = attempt?.entry ?? this.#untried.shift(false);
    if (entry) this.#tally(entry, -1);
    return entry;
  }

  halt(): void {
    this.#timer.cancel();
  }

  unload(): void {
    this.halt();
    for (const attempt of this.#tried) attempt.entry.release();
    this.#tried.clear();
    this.#untried.clear();
    this.count = this.bytes = this.#triedBytes = 0;
  }

  #admit(entry: Entry): void {
    this.#tally(entry, 1);
    this.#timer.by(this.#vhost.clock.now() + this.#retryMs);
  }

  #retry(): void {
    const vhost = this.#vhost;
    const before = this.count;
    let weight = 0;
    this.obstacle = undefined;
    this.#fill();
    // A set's iterator also reaches those that are added meanwhile.
    for (const attempt of this.#tried) {
      if (weight > WEIGHT_PER_TURN || vhost.congested) break;
      weight += attempt.entry.message.weight;
      const obstacle = this.#offer(attempt);
      this.obstacle ??= obstacle;
      if (obstacle) continue;
      this.#stopTrying(attempt);
      this.#tally(attempt.entry, -1);
      this.#queue.forget(attempt.entry);
      this.#fill();
    }
    this.#retryMs = this.count < before ? 1 : Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    if (this.count > 0) this.#timer.by(vhost.clock.now() + this.#retryMs);
  }

  #fill(): void {
    while (this.#untried.count > 0 && this.#hasRoom) {
      this.#keepTrying({ entry: this.#untried.shift() as Entry, takers: undefined });
    }
  }

  /** Gives a copy to each queue that lacks one and has room. Returns nothing once the dead letter needs no further try. */
  #offer(attempt: Attempt): Obstacle | undefined {
    const queue = this.#queue;
    const { entry, takers } = attempt;
    const exchange = queue.settings.deadLetterExchange;
    if (exchange === undefined) return { cause: 'unset' };
    const reason = REASONS[entry.sequence - 1] as DeathReason;
    const routed = routeDeadLetter(this.#vhost, queue, entry.message, reason, exchange);
    const { route, message, isCycle } = routed;
    if (!route) return { cause: 'no-exchange' };
    if (!takers && route.queues.length === 0 && !route.delayLines) {
      return isCycle ? { cause: 'cycle' } : { cause: 'unroutable', key: route.routingKey };
    }
    const lacking = route.queues.filter(({ name }) => !takers?.has(name));
    const full = lacking.find((target) => target.refuses(message));
    route.queues = full ? lacking.filter((target) => !target.refuses(message)) : lacking;
    // A delayed exchange never refuses, so it took its copy with the first.
    if (takers) route.delayLines = undefined;
    if (route.queues.length > 0 || route.delayLines) {
      if (!takers) queue.counts.deadLettered++;
      if (full) attempt.takers = new Set([...(takers ?? []), ...route.queues.map(({ name }) => name)]);
      sendDeadLetter(this.#vhost, queue, routed);
      if (full && this.#tried.has(attempt)) {
        this.#vhost.observer.deadLetterRetained?.(queue, entry.message, { cause: 'full', target: full.name });
      }
    }
    return full && { cause: 'full', target: full.name };
  }

  #keepTrying(attempt: Attempt): void {
    attempt.entry.hold();
    this.#tried.add(attempt);
    this.#triedBytes += attempt.entry.message.bodySize;
  }

  #stopTrying(attempt: Attempt): void {
    this.#tried.delete(attempt);
    this.#triedBytes -= attempt.entry.message.bodySize;
  }

  #tally(entry: Entry, sign: 1 | -1): void {
    this.count += sign;
    this.bytes += sign * entry.message.bodySize;
    if (this.count === 0) this.obstacle = undefined;
    this.#queue.noteChange();
  }
}
