import type { Watch } from '../../contract/index.ts';
import { KEPT_BODY_BYTES } from '../../contract/topology.ts';
import { findRoute, incomingOf, type Message, type Route } from '../../core/index.ts';
import { EMPTY_TABLE } from '../../fields/index.ts';
import { createMatcher, type Rule } from '../../routing/index.ts';
import { Bucket } from './bucket.ts';

const TRACED_PER_SECOND = 200;
const BURST = 3000;
/** A client that stays under this many messages a second is traced even while another has used up the budget. */
const QUIET_PER_SECOND = 20;
const QUIET_AGAIN_MS = 1000;
const RETRY_MS = 50;
/** A message with more copies, or more of a body to keep, than this costs more of the budget. */
const COPIES_PER_TOKEN = 10;
const BYTES_PER_TOKEN = 16 * 1024;
const MOST_DEATHS_FORESEEN = 2;

export function keyTest(pattern: string): (routingKey: string) => boolean {
  const matcher = createMatcher<Rule>('topic', EMPTY_TABLE);
  matcher.add({ key: pattern, arguments: EMPTY_TABLE, destination: { kind: 'queue', name: '' } });
  return (routingKey) => {
    const matches: Rule[] = [];
    matcher.match(routingKey, { properties: {} }, matches);
    return matches.length > 0;
  };
}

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

export class Allowance {
  /** While this is set, a message costs one test of it and nothing more: not even a look at the clock. */
  refused = false;
  refusedAt = -Infinity;
  readonly quiet = new Bucket(QUIET_PER_SECOND, QUIET_PER_SECOND);
}

export class Sampler {
  /** These are the user's own, which the studio lists. */
  readonly watches = new Map<string, Watch>();
  /** Whatever must be traced beyond the budget: a test for each watch and each open trace stream. */
  readonly demands = new Map<object, (route: Route, message: Message) => boolean>();
  readonly #budget = new Bucket(TRACED_PER_SECOND, BURST);
  readonly #reserve = new Bucket(TRACED_PER_SECOND, BURST / 3);
  readonly #refused: Allowance[] = [];
  #lastWatchId = 0;

  wants(allowance: Allowance, route: Route, message: Message): boolean {
    return (
      (this.demands.size > 0 && this.#isDemanded(route, message)) ||
      (!allowance.refused && this.#affords(allowance, route, message))
    );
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
    const cost = Math.max(
      1,
      route.queues.length / COPIES_PER_TOKEN,
      Math.min(bodySize, KEPT_BODY_BYTES) / BYTES_PER_TOKEN,
    );
    const isQuiet = allowance.quiet.take(1, now) && now - allowance.refusedAt > QUIET_AGAIN_MS;
    if (this.#budget.take(cost, now) || (isQuiet && this.#reserve.take(cost, now))) return true;
    allowance.refused = true;
    allowance.refusedAt = now;
    if (this.#refused.push(allowance) === 1) setTimeout(() => this.#retry(), RETRY_MS).unref();
    return false;
  }

  #retry(): void {
    for (const allowance of this.#refused.splice(0)) allowance.refused = false;
  }
}
