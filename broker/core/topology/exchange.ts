import { EXCHANGE_TYPES, ROUTING_TYPES } from '../../contract/management/arguments.ts';
import { EMPTY_TABLE, Refusal, type Table, tableKey, textOf } from '../../fields/index.ts';
import { createMatcher, type Matcher, type RoutingType } from '../../routing/index.ts';
import type { User } from '../access/users.ts';
import { type AppliedPolicy, NO_POLICY } from '../queue/queue-settings.ts';
import type { Queue } from '../queue/queue.ts';
import type { Namespace } from './namespace.ts';
import { DelayLine } from './routes/delay-line.ts';

const DELAYED = 'x-delayed-message';

export interface ExchangeDefinition {
  name: string;
  type: string;
  durable: boolean;
  autoDelete: boolean;
  internal: boolean;
  arguments: Table;
}

export function checkExchangeType(type: string): void {
  if (EXCHANGE_TYPES.some((known) => known === type)) return;
  throw new Refusal('PRECONDITION_FAILED', `unknown exchange type '${type}'`, { rule: 'exchange-type', value: type });
}

/** A delayed exchange matches bindings as another type does. */
export function routingTypeOf({ type, arguments: args }: ExchangeDefinition): RoutingType {
  checkExchangeType(type);
  const wanted = type === DELAYED ? textOf(args.get('x-delayed-type')) : type;
  const routingType = ROUTING_TYPES.find((known) => known === wanted);
  if (routingType) return routingType;
  throw new Refusal('PRECONDITION_FAILED', "Invalid argument, 'x-delayed-type' must be an existing exchange type", {
    rule: 'invalid-argument',
    argument: 'x-delayed-type',
  });
}

export function bindingIdentity(destination: Queue | Exchange, key: string, args: Table): string {
  return JSON.stringify([destination.kind, destination.name, key, args.size > 0 ? tableKey(args) : '']);
}

export class Binding {
  readonly id: number;
  readonly source: Exchange;
  readonly destination: Queue | Exchange;
  readonly key: string;
  readonly arguments: Table;
  matched = 0;
  isLinked = false;
  /** These users have asked for it in this run, and so had the right to it then. */
  binders: readonly User[] | undefined;
  #identity: string | undefined;

  constructor(source: Exchange, destination: Queue | Exchange, key: string, args = EMPTY_TABLE) {
    this.id = source.vhost.broker.nextId();
    this.source = source;
    this.destination = destination;
    this.key = key;
    this.arguments = args;
  }

  get identity(): string {
    return (this.#identity ??= bindingIdentity(this.destination, this.key, this.arguments));
  }

  get durable(): boolean {
    return this.source.durable && this.destination.durable;
  }

  noteBinder(user: User | undefined): void {
    if (user && !this.binders?.includes(user)) this.binders = [...(this.binders ?? []), user];
  }
}

export class Exchange implements ExchangeDefinition {
  readonly kind = 'exchange';
  readonly vhost: Namespace;
  readonly name: string;
  readonly type: string;
  readonly durable: boolean;
  readonly autoDelete: boolean;
  readonly internal: boolean;
  readonly arguments: Table;
  readonly routingType: RoutingType;
  matcher: Matcher<Binding>;
  /** The bindings that lead from it are keyed by `identity`. */
  readonly bindings = new Map<string, Binding>();
  readonly delayLine: DelayLine | undefined;
  /** `received` counts every hop through it; the others, only messages published to it: `copies` one for each queue. */
  readonly counts = { received: 0, routed: 0, copies: 0, dropped: 0, returned: 0 };
  policy: AppliedPolicy = NO_POLICY;
  /** Each route leaves its mark here, so that a cycle of exchanges ends. */
  routeMark = 0;

  constructor(vhost: Namespace, definition: ExchangeDefinition, ownerId: number) {
    this.vhost = vhost;
    this.name = definition.name;
    this.type = definition.type;
    this.durable = definition.durable;
    this.autoDelete = definition.autoDelete;
    this.internal = definition.internal;
    this.arguments = definition.arguments;
    this.routingType = routingTypeOf(definition);
    this.matcher = createMatcher(this.routingType, this.arguments);
    this.delayLine = this.type === DELAYED ? new DelayLine(this, ownerId) : undefined;
  }

  /** An argument overrides the policy. */
  get alternateExchange(): string | undefined {
    const fromPolicy = this.policy.definition['alternate-exchange'] as string | undefined;
    return textOf(this.arguments.get('alternate-exchange')) ?? fromPolicy;
  }
}

// A queue knows nothing of bindings, so those that lead to one are kept beside it.
const incoming = new WeakMap<Queue | Exchange, Set<Binding>>();
/**
 * Delete a queue's entry when the queue goes. V8's young collections keep a weak map's values, so the binding would
 * carry its queue, and the whole connection that owned that, into the old space.
 */
export const defaultBindings = new WeakMap<Queue, Binding>();

export function incomingOf(destination: Queue | Exchange): Set<Binding> {
  let bindings = incoming.get(destination);
  if (!bindings) incoming.set(destination, (bindings = new Set()));
  return bindings;
}

/** A queue's implicit binding to the default exchange is in no list of bindings. */
export const defaultBindingOf = (queue: Queue): Binding => defaultBindings.get(queue) as Binding;
