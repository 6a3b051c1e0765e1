import type { Watch } from '../../contract/index.ts';
import { KEPT_BODY_BYTES } from '../../contract/topology.ts';
import { findRoute, incomingOf, type Message, type Route } from '../../core/index.ts';
import { keyTest } from '../../routing/index.ts';
import { Bucket } from './bucket.ts';

/** It is also the burst. The promise is 20,000, and the rest is for a sender whose pace is uneven. */
const TRACED_PER_SECOND = 22_000;
/** Once that is spent, a client may borrow up to this many, and the fewer the more it has sent in the last second. */
const MOST_BORROWED = 2000;
const SENT_TO_HALVE_IT = 1000;
/** All who flood a vhost share this many a second, so that their traffic can still be seen. */
const SAMPLED_PER_SECOND = 200;
/** The feed follows only this many a second, after a burst, and the first few of every client in each second. */
const DRAWN_PER_SECOND = 200;
const DRAWN_BURST = 3000;
const ALWAYS_DRAWN = 20;
const REVIEW_MS = 50;
/** A flood is over once its client has kept to its part of the traced rate for this long, so that a short stall does not end it. */
const CALM_MS = 250;
/**
 * A message with more copies, or more of a body that is not long, than these counts as more than one. What they allow
 * must stay far below what tracing can do. Otherwise tracing slows a flood until it no longer looks like one.
 */
const COPIES_PER_MESSAGE = { first: 10, amongFirst: 5, amongRest: 2 };
const BYTES_PER_MESSAGE = 2 * 1024;
/** Long bodies would soon fill the disk that acks give back, so past a burst and a rate only their start is kept. */
const LONG_BODIES = { from: 16 * 1024, burst: 12 * 2 ** 20, perSecond: 2 ** 20, start: 1024 };
const MOST_DEATHS_FORESEEN = 2;

/** Whether a message goes to a queue, or may get there after a delay or as a dead letter. */
function mayReach(name: string, route: Route, message: Message, deaths = 0): boolean {
  const { vhost } = route.exchange;
  const target = vhost.queues.get(name);
  if (!target) return false;
  if (route.queues.includes(target)) return true;
  if (route.delayLines?.some(({ exchange }) => [...incomingOf(target)].some(({ source }) => source === exchange)))
    return true;
  return (
    deaths < MOST_DEATHS_FORESEEN &&
    route.queues.some(({ settings: { deadLetterExchange, deadLetterRoutingKey = route.routingKey } }) => {
      const exchange = deadLetterExchange === undefined ? undefined : vhost.exchanges.get(deadLetterExchange);
      return exchange && mayReach(name, findRoute(exchange, deadLetterRoutingKey, message), message, deaths + 1);
    })
  );
}

/** Each reader of a stream gets a copy. */
function costOfCopies({ queues }: Route): number {
  let count = 0;
  for (const { type, consumers } of queues) count += type === 'stream' ? Math.max(1, consumers.size) : 1;
  const { first, amongFirst, amongRest } = COPIES_PER_MESSAGE;
  return Math.min(count, first) / amongFirst + Math.max(0, count - first) / amongRest;
}

/** One client's standing with the sampler. */
export class Allowance {
  /** While this is set, a message is counted in `asked` and costs nothing more: not even a look at the clock. */
  refused = false;
  /** During a flood, it counts the messages since `sentSince`. */
  asked = 0;
  isFlooding = false;
  lastCost = 1;
  /** It counts from `sentSince`, which is at most about a second ago. */
  sent = 0;
  sentSince = 0;
}

/** Says which messages of a vhost are traced: all of them, but for those of a client that floods it. */
export class Sampler {
  /** These are the user's own, which the studio lists. */
  readonly watches = new Map<string, Watch>();
  /** Whatever must be traced beyond the budget: a test for each watch and each open trace stream. */
  readonly demands = new Map<object, (route: Route, message: Message) => boolean>();
  /** It says whether the feed is to follow the message that was last wanted. */
  isDrawn = true;
  /** The history keeps this much of that message's body. */
  keptBodyBytes = KEPT_BODY_BYTES;
  /** So many were traced, and not followed by the feed. */
  undrawn = 0;
  /** It hears when a flood begins, and then of each stretch of it. */
  onFlood: ((ms: number) => void) | undefined;
  readonly #drawn = new Bucket(DRAWN_PER_SECOND, DRAWN_BURST);
  readonly #budget = new Bucket(TRACED_PER_SECOND, TRACED_PER_SECOND);
  readonly #samples = new Bucket(SAMPLED_PER_SECOND, SAMPLED_PER_SECOND / 10);
  readonly #longBodies = new Bucket(LONG_BODIES.perSecond, LONG_BODIES.burst);
  readonly #flooding = new Set<Allowance>();
  #lastWatchId = 0;

  get isFlooded(): boolean {
    return this.#flooding.size > 0;
  }

  wants(allowance: Allowance, route: Route, message: Message): boolean {
    if (this.demands.size > 0 && this.#isDemanded(route, message)) {
      this.keptBodyBytes = KEPT_BODY_BYTES;
      return (this.isDrawn = true);
    }
    allowance.asked++;
    return !allowance.refused && this.#affords(allowance, route, message);
  }

  watch({ kind, value }: Omit<Watch, 'id'>): Watch {
    const existing = [...this.watches.values()].find((watch) => watch.kind === kind && watch.value === value);
    if (existing) return existing;
    const watch = { id: String(++this.#lastWatchId), kind, value };
    const fits = keyTest(value);
    this.watches.set(watch.id, watch);
    this.demands.set(watch, (route, message) =>
      kind === 'key' ? fits(route.routingKey) : mayReach(value, route, message),
    );
    return watch;
  }

  unwatch(watch: Watch): void {
    this.watches.delete(watch.id);
    this.demands.delete(watch);
  }

  #isDemanded(route: Route, message: Message): boolean {
    let isDemanded = false;
    // Each is asked, since a trace stream counts what it has no room for.
    for (const demands of this.demands.values()) isDemanded = demands(route, message) || isDemanded;
    return isDemanded;
  }

  #affords(allowance: Allowance, route: Route, { bodySize }: Message): boolean {
    const now = performance.now();
    const copies = costOfCopies(route);
    const size = Math.min(bodySize, KEPT_BODY_BYTES);
    const isLong = size > LONG_BODIES.from;
    this.keptBodyBytes = !isLong || this.#longBodies.take(size, now) ? KEPT_BODY_BYTES : LONG_BODIES.start;
    const cost = (allowance.lastCost = Math.max(1, copies, isLong ? 0 : size / BYTES_PER_MESSAGE));
    if (allowance.isFlooding) {
      allowance.refused = !this.#samples.take(cost, now);
      return (this.isDrawn = !allowance.refused);
    }
    if (now - allowance.sentSince > 1000) {
      allowance.sent = 0;
      allowance.sentSince = now;
    }
    allowance.sent += cost;
    if (this.#budget.take(cost, now, MOST_BORROWED / (1 + allowance.sent / SENT_TO_HALVE_IT))) {
      this.isDrawn = allowance.sent <= ALWAYS_DRAWN || this.#drawn.take(cost, now);
      if (!this.isDrawn) this.undrawn++;
      return true;
    }
    Object.assign(allowance, { isFlooding: true, refused: true, asked: 0, sentSince: now });
    if (this.#flooding.add(allowance).size > 1) return false;
    this.#reviewLater();
    this.onFlood?.(0);
    return false;
  }

  #reviewLater(): void {
    setTimeout(() => this.#review(), REVIEW_MS).unref();
  }

  #review(): void {
    const now = performance.now();
    const rateOf = ({ asked, lastCost, sentSince }: Allowance): number =>
      (1000 * asked * lastCost) / Math.max(REVIEW_MS, now - sentSince);
    if ([...this.#flooding].some(({ refused }) => refused)) this.onFlood?.(REVIEW_MS);
    const together = [...this.#flooding].reduce((sum, allowance) => sum + rateOf(allowance), 0);
    // Otherwise many clients that are each below the rate would take turns at being traced in full, for ever.
    const calmRate = TRACED_PER_SECOND / (together > TRACED_PER_SECOND ? this.#flooding.size : 1);
    for (const allowance of this.#flooding) {
      allowance.refused = false;
      if (now - allowance.sentSince < CALM_MS) continue;
      const isFlooding = rateOf(allowance) > calmRate;
      Object.assign(allowance, { isFlooding, asked: 0, sent: 0, sentSince: now });
      if (!isFlooding) this.#flooding.delete(allowance);
    }
    if (this.#flooding.size > 0) this.#reviewLater();
  }
}
