import { type Binding, incomingOf, type Route, type Session } from '../../core/index.ts';
import { EMPTY_TABLE, type Field, integerOf, type Table, tableKey, textField } from '../../fields/index.ts';
import { createMatcher, type Matcher, type Rule } from '../../routing/index.ts';
import type { SubscriptionOptions, Version } from './codec/index.ts';
import type { Options } from './options.ts';
import type { SessionQueues } from './session-queues.ts';

const OPTIONS_ARGUMENT = 'x-mqtt-subscription-opts';
const NO_PROPERTIES = { properties: {} };

/** The subscriptions that a message matches add this to its packet. */
export interface Marks {
  ids: number[];
  keepsRetain: boolean;
}

type Subscription = Rule & SubscriptionOptions;

/** Version 5's options are kept among the binding's arguments, in RabbitMQ's form. */
function bindingArguments(
  key: string,
  { id, noLocal, qos, retainAsPublished, retainHandling }: SubscriptionOptions,
): Table {
  const options = new Map<string, Field>(id === undefined ? [] : [['id', { type: 'i', value: id }]])
    .set('no-local', { type: 't', value: noLocal })
    .set('qos', { type: 'B', value: qos })
    .set('retain-as-published', { type: 't', value: retainAsPublished })
    .set('retain-handling', { type: 'B', value: retainHandling });
  return new Map([['x-binding-key', textField(key)]]).set(OPTIONS_ARGUMENT, { type: 'F', value: options });
}

function optionsIn(args: Table, qos: number): SubscriptionOptions {
  const field = args.get(OPTIONS_ARGUMENT);
  const table = field?.type === 'F' ? field.value : EMPTY_TABLE;
  const id = integerOf(table.get('id')) ?? 0;
  return {
    qos,
    noLocal: table.get('no-local')?.value === true,
    retainAsPublished: table.get('retain-as-published')?.value === true,
    retainHandling: integerOf(table.get('retain-handling')) ?? 0,
    id: id > 0 && id < 2 ** 28 ? id : undefined,
  };
}

const hasMarks = ({ id, retainAsPublished }: SubscriptionOptions): boolean => id !== undefined || retainAsPublished;

/** A session's subscriptions, each of which is a binding from MQTT's exchange to the queue of its QoS. */
export class Subscriptions {
  readonly #session: Session;
  readonly #options: Options;
  readonly #queues: SessionQueues;
  readonly #version: Version;
  readonly #byKey = new Map<string, Subscription>();
  /** It holds the subscriptions that mark their messages. */
  #marking: Matcher<Subscription> | undefined;

  constructor(session: Session, options: Options, queues: SessionQueues, version: Version) {
    this.#session = session;
    this.#options = options;
    this.#queues = queues;
    this.#version = version;
  }

  /** Takes up the bindings of an earlier connection, and rewrites those that another version made. */
  resume(): void {
    const { user } = this.#session.client;
    for (const [qos, queue] of this.#queues.existing) {
      for (const binding of [...incomingOf(queue)]) {
        const { source, key, arguments: args } = binding;
        if (source.name !== this.#options.exchange) continue;
        const options = optionsIn(this.#version === 5 ? args : EMPTY_TABLE, qos);
        binding.noteBinder(user);
        this.#remember({ ...options, key, arguments: args, destination: queue });
        if (args.has(OPTIONS_ARGUMENT) !== (this.#version === 5)) this.add(key, options);
      }
    }
  }

  /** Adds a subscription or replaces the one of its key, and returns whether it is new. */
  add(key: string, options: SubscriptionOptions): boolean {
    const old = this.#byKey.get(key);
    const destination = { kind: 'queue', name: this.#queues.provide(options.qos) } as const;
    const args = this.#version === 5 ? bindingArguments(key, options) : EMPTY_TABLE;
    const subscription = { ...options, key, arguments: args, destination };
    this.#change('bind', subscription);
    if (old && (old.qos !== options.qos || tableKey(old.arguments) !== tableKey(args))) this.#change('unbind', old);
    this.#remember(subscription);
    return !old;
  }

  /** Returns whether there was one. */
  remove(key: string): boolean {
    const old = this.#byKey.get(key);
    if (!old) return false;
    this.#change('unbind', old);
    this.#marking?.remove(old);
    return this.#byKey.delete(key);
  }

  marksOf(routingKey: string, qos: number): Marks | undefined {
    if (!this.#marking) return undefined;
    const matched: Subscription[] = [];
    this.#marking.match(routingKey, NO_PROPERTIES, matched);
    const own = matched.filter((subscription) => subscription.qos === qos);
    return { ids: own.flatMap(({ id }) => id ?? []), keepsRetain: own.some((one) => one.retainAsPublished) };
  }

  #remember(subscription: Subscription): void {
    const old = this.#byKey.get(subscription.key);
    if (old) this.#marking?.remove(old);
    this.#byKey.set(subscription.key, subscription);
    if (hasMarks(subscription)) (this.#marking ??= createMatcher('topic', EMPTY_TABLE)).add(subscription);
    if (subscription.noLocal) this.#session.publisher.narrow ??= (route) => this.#leaveOutOwn(route);
  }

  /** The client's own message skips a queue of its own that it would reach only by subscriptions with No Local. */
  #leaveOutOwn(route: Route): void {
    const isNoLocal = ({ key, destination }: Binding): boolean => {
      const subscription = this.#byKey.get(key);
      return subscription?.noLocal === true && subscription.destination.name === destination.name;
    };
    const [first] = route.hops;
    if (!first?.matched.some(isNoLocal)) return;
    first.matched = first.matched.filter((binding) => !isNoLocal(binding));
    const reached = new Set(route.hops.flatMap(({ matched }) => matched.map(({ destination }) => destination)));
    route.queues = route.queues.filter((queue) => reached.has(queue));
  }

  #change(how: 'bind' | 'unbind', { key, arguments: args, destination }: Subscription): void {
    const ends = { source: this.#options.exchange, destinationKind: 'queue', destination: destination.name } as const;
    this.#session.declarations[how]({ ...ends, key, arguments: args });
  }
}
