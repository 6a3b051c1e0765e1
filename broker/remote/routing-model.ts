import { ApiError, type Explanation, type ExplainRequest } from '../contract/index.ts';
import {
  type Binding,
  bindingIdentity,
  Broker,
  BROKER_ITSELF,
  type Exchange,
  explainKey,
  type Log,
  eachInSlices,
  type Vhost,
} from '../core/index.ts';
import { EMPTY_TABLE, tableFromJson, textField } from '../fields/index.ts';
import { NULL_STORE } from './null-store.ts';
import { alternateOf, type Reading } from './reading.ts';

/** Where a message goes in any other type, such as a hash or a random exchange, depends on state that only RabbitMQ has. */
const PREDICTABLE_TYPES = ['direct', 'fanout', 'topic', 'headers'];
const PLAIN = { durable: false, autoDelete: false };

/** Declares the topology of a remote vhost in a broker of its own, so that Warren's real matchers can say how it routes. */
export class RoutingModel {
  readonly vhost: Vhost;
  readonly #broker: Broker;
  /** A fanout stands in for each of these exchanges, whose real type is kept here by name. */
  readonly #unpredictable = new Map<string, string>();

  private constructor(broker: Broker, name: string) {
    this.#broker = broker;
    this.vhost = broker.putVhost(name);
  }

  static async open(name: string, log: Log): Promise<RoutingModel> {
    const broker = await Broker.open({
      store: NULL_STORE,
      log,
      settings: { defaultVhost: name, memoryLimitBytes: Infinity },
    });
    return new RoutingModel(broker, name);
  }

  stop(): Promise<void> {
    return this.#broker.stop();
  }

  /** Objects that are still there keep their identity, and bindings so their ids. */
  async follow(reading: Reading): Promise<void> {
    const { topology, queues, exchanges } = this.vhost;
    this.#followExchanges(reading);
    const queueNames = new Set(reading.queues.map(({ name }) => name));
    await eachInSlices(
      [...queues.values()],
      (queue) => queueNames.has(queue.name) || topology.removeQueue(queue, 'deleted', BROKER_ITSELF),
    );
    await eachInSlices(
      queueNames,
      (name) =>
        queues.has(name) ||
        topology.restoreQueue({ name, type: 'classic', ...PLAIN, arguments: EMPTY_TABLE, ownerId: 0 }),
    );

    const wanted = new Set<Binding>();
    await eachInSlices(
      reading.bindings,
      ({ source: from, destination: to, destination_type: kind, routing_key: key, arguments: json }) => {
        const [source, destination] = [exchanges.get(from), (kind === 'queue' ? queues : exchanges).get(to)];
        if (!source || !destination) return;
        const args = tableFromJson(json);
        wanted.add(
          source.bindings.get(bindingIdentity(destination, key, args)) ??
            topology.restoreBinding(source, destination, key, args),
        );
      },
    );
    const all = [...exchanges.values()].flatMap(({ bindings }) => [...bindings.values()]);
    await eachInSlices(all, (binding) => wanted.has(binding) || topology.removeBinding(binding, BROKER_ITSELF));
  }

  isPredictable({ name }: Pick<Exchange, 'name'>): boolean {
    return !this.#unpredictable.has(name);
  }

  explain(exchange: string, { routing_key: key, headers = {} }: ExplainRequest): Explanation {
    const explanation = explainKey(this.vhost.exchange(exchange), key, tableFromJson(headers));
    const name = explanation.hops.find((hop) => this.#unpredictable.has(hop.exchange))?.exchange;
    if (name === undefined) return explanation;
    throw new ApiError(
      409,
      `This key reaches '${name}', of type ${this.#unpredictable.get(name) ?? ''}, whose choice only RabbitMQ itself knows.`,
    );
  }

  #followExchanges(reading: Reading): void {
    const { topology, exchanges } = this.vhost;
    const names = new Set(reading.exchanges.map(({ name }) => name));
    for (const exchange of exchanges.values()) {
      if (exchange.name !== '' && !names.has(exchange.name))
        topology.removeExchange(exchange, 'deleted', BROKER_ITSELF);
    }
    this.#unpredictable.clear();
    for (const answer of reading.exchanges) {
      const { name, internal } = answer;
      const routesAs = answer.type === 'x-delayed-message' ? answer.arguments['x-delayed-type'] : answer.type;
      const type = PREDICTABLE_TYPES.find((known) => known === routesAs) ?? 'fanout';
      if (type !== routesAs) this.#unpredictable.set(name, answer.type);
      const alternate = alternateOf(answer, reading);
      const current = exchanges.get(name);
      if (name === '' || (current?.type === type && current.alternateExchange === alternate)) continue;
      if (current) topology.removeExchange(current, 'deleted', BROKER_ITSELF);
      const args = new Map(alternate === undefined ? [] : [['alternate-exchange', textField(alternate)]]);
      topology.restoreExchange({ name, type, internal, ...PLAIN, arguments: args }, 0);
    }
  }
}
