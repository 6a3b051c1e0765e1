import { type MapSources, type QueueRef, Traffic, type Vhost } from '../core/index.ts';
import type { Trace } from './firehose.ts';
import { type RemoteState, STATISTICS_LAG_MS } from './remote-state.ts';

/** Past this many, the waiting sightings are tallied under the names that are known by then. */
const MOST_WAITING = 5000;

interface Sighting {
  connection: string;
  at: number;
  tally: (client: string) => void;
}

/**
 * Learns the map of services from the firehose. That names a connection only by its address, so what a new one does
 * waits until RabbitMQ lists it with its own name.
 */
export class RemoteTraffic {
  hasSkipped = false;
  readonly #remote: RemoteState;
  readonly #traffic = new Traffic();
  #waiting: Sighting[] = [];

  constructor(remote: RemoteState) {
    this.#remote = remote;
  }

  published(trace: Trace, isDropped: boolean): void {
    const {
      exchange_name: exchange,
      routed_queues: queues,
      routing_keys: [key = ''],
    } = trace;
    this.#learn(trace, (client) => {
      for (const queue of queues) this.#traffic.sent(client, this.#queueNamed(queue), key);
      if (isDropped) this.#traffic.dropped(client, exchange, key);
    });
  }

  delivered(trace: Trace, queue: string, waitMs: number | undefined): void {
    this.#learn(trace, (client) => this.#traffic.delivered(client, this.#queueNamed(queue), waitMs));
  }

  /** Only an administrator may ask, so nothing is hidden. */
  sources(vhost: Vhost): MapSources {
    const { clients, queues, consumers } = this.#remote.state ?? {};
    const snapshot = {
      clients: [...(clients?.values() ?? [])].filter(({ id }) => this.#remote.listedName(id) !== undefined),
      queues: [...(queues?.values() ?? [])],
      consumers: [...(consumers?.values() ?? [])],
    };
    return { traffic: this.#traffic, snapshot, vhost, hasUntraced: this.hasSkipped, mayRead: () => true };
  }

  /** Call it with each new reading, while the connections that it lists are still there. */
  catchUp(overdueBefore = Date.now() - STATISTICS_LAG_MS): void {
    this.#waiting = this.#waiting.filter(({ connection, at, tally }) => {
      // A connection that was too brief to be listed is known by its host.
      const host = at < overdueBefore ? connection.replace(/:\d+ -> .*/, '') : undefined;
      const name = this.#remote.listedName(connection) ?? host;
      if (name !== undefined) tally(name);
      return name === undefined;
    });
  }

  #learn({ connection }: Trace, tally: Sighting['tally']): void {
    const name = this.#remote.listedName(connection);
    if (name !== undefined) tally(name);
    else if (this.#waiting.push({ connection, at: Date.now(), tally }) > MOST_WAITING) this.catchUp(Infinity);
  }

  /** A queue that RabbitMQ has not listed yet may be gone before it does. */
  #queueNamed(name: string): QueueRef {
    return this.#remote.state?.queues.get(name) ?? { name, autoDelete: name.startsWith('amq.') };
  }
}
