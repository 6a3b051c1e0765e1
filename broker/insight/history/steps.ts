import type { Route as RouteView } from '../../contract/index.ts';
import { type Queue, recordRoute, type Route, type RoutedDeadLetter, viewRoute } from '../../core/index.ts';
import type { History } from './history.ts';
import { type Step, type StepEvent, stepOf, type Way } from './step.ts';

/** Past this many it starts afresh, and the steps that were made live on only in their journeys. */
const MOST_REMEMBERED = 5000;
/** These are what V8 takes for them, near enough. */
const BYTES = { step: 200, hop: 600, binding: 24, queue: 16 };
const NO_HEADERS = { flags: 0, properties: {} };

function outcomeOf({ queues, delayLines }: Route, mandatory: boolean): RouteView['outcome'] {
  if (queues.length > 0) return 'routed';
  if (delayLines) return 'delayed';
  return mandatory ? 'returned' : 'dropped';
}

/** It is the same for two routes that differ only by the message's key and headers. */
function nameOf(route: Route, mandatory: boolean, isPruned: boolean): string {
  let name = `${outcomeOf(route, mandatory)} ${route.exchange.name}\0`;
  for (const { matched } of route.hops) {
    for (const { id } of matched) name += ` ${id}`;
    name += ';';
  }
  if (route.delayLines) for (const { exchange } of route.delayLines) name += `\0${exchange.name}`;
  if (isPruned) for (const queue of route.queues) name += `\n${queue.name}`;
  return name;
}

const isAlike = (a: Route, b: Route): boolean => a.exchange === b.exchange && a.routingKey === b.routingKey;

/** Makes each of one vhost's routes and steps once, and charges it to the first message that takes it. */
export class Steps {
  readonly #history: History;
  readonly #publishes = new Map<string, Step & { way: Way }>();
  readonly #others = new Map<string, Step>();
  /** A queue's dead letters mostly go the way of the one before. */
  readonly #lastDeadLetters = new WeakMap<Queue, { step: Step; reason: string; route: Route; version: number }>();
  #vhost: object | undefined;
  #version = -1;
  #lastSerial = 0;

  constructor(history: History) {
    this.#history = history;
  }

  /** `isPruned` says that queues may have been taken off the route since it was found. */
  publish(id: number, route: Route, mandatory: boolean, isPruned = false): Step & { way: Way } {
    const { vhost } = route.exchange;
    if (vhost !== this.#vhost || vhost.version !== this.#version || this.#publishes.size > MOST_REMEMBERED) {
      [this.#vhost, this.#version] = [vhost, vhost.version];
      this.#publishes.clear();
    }
    const name = nameOf(route, mandatory, isPruned);
    const known = this.#publishes.get(name);
    if (known) return known;
    const record = recordRoute(route, NO_HEADERS);
    const view = viewRoute(record, outcomeOf(route, mandatory));
    const delayedIn = route.delayLines?.map(({ exchange }) => exchange.name) ?? [];
    const step = stepOf({ type: 'published' }, { serial: ++this.#lastSerial, record, view, delayedIn });
    let bytes = BYTES.step + view.queues.length * BYTES.queue;
    for (const { matched, tried = [] } of record.hops)
      bytes += BYTES.hop + (matched.length + tried.length) * BYTES.binding;
    this.#history.charge(id, bytes);
    this.#publishes.set(name, step as Step & { way: Way });
    return step as Step & { way: Way };
  }

  deadLetter(id: number, queue: Queue, letter: RoutedDeadLetter): Step {
    const { message, reason, route } = letter;
    const usual = route?.reusable && !letter.isCycle ? route : undefined;
    const last = this.#lastDeadLetters.get(queue);
    if (usual && last?.reason === reason && isAlike(usual, last.route) && last.version === usual.exchange.vhost.version)
      return last.step;
    const { exchange, routingKey } = message;
    const isCycle = letter.isCycle && route?.queues.length === 0 && !route.delayLines;
    const event = { type: 'dead-lettered', queue: queue.name, reason, exchange, routingKey, isCycle } as const;
    const step = this.other(id, event, false, route);
    if (usual) this.#lastDeadLetters.set(queue, { step, reason, route: usual, version: usual.exchange.vhost.version });
    return step;
  }

  other(id: number, event: StepEvent, isInStream = false, route?: Route): Step {
    const way = route && this.publish(id, route, false, true).way;
    const name = `${way?.serial} ${isInStream} ${JSON.stringify(event)}`;
    const known = this.#others.get(name);
    if (known) return known;
    if (this.#others.size > MOST_REMEMBERED) this.#others.clear();
    const step = stepOf(event, way, isInStream);
    this.#history.charge(id, BYTES.step);
    this.#others.set(name, step);
    return step;
  }
}
