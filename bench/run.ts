import { readFileSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { tableFromJson } from '../broker/fields/index.ts';
import type { Fields } from '../broker/protocols/amqp091/codec/index.ts';
import { WireClient } from './client.ts';
import type { Peer, PeerName } from './peers.ts';
import { Progress } from './traffic.ts';

export interface Figure {
  label: string;
  value: number;
  unit: '/s' | 'µs' | 'ms' | 'MiB' | 'KiB';
  /** The broker's CPU time for each message or operation. */
  cpuUs?: number;
  /** The client's CPU time for the whole step, over all its threads. */
  clientCpuMs?: number;
  /** The least ratio to the better peer for a rate, and the greatest for anything else. */
  target?: number;
  /** The peer that the ratio is taken against, when it is not the better one. */
  against?: PeerName;
}

export interface Workload {
  id: string;
  /** Who can run it, where not all that speak AMQP can. */
  peers?: PeerName[];
  /** It measures memory or start-up, so each broker is started anew for it. */
  fresh?: true;
  /** A workload that is `fresh` may have these enabled. */
  plugins?: string[];
  /** Its plugins also listen for TLS. */
  tls?: boolean;
  /** It may also have these lines of `rabbitmq.conf`. */
  config?: string;
  measure(run: Run): Promise<Figure[]>;
}

/** A run needs this much of a client of any protocol. */
type Watched = Pick<WireClient, 'onIdle' | 'failure'> & { socket: Duplex };

let runs = 0;

/** One workload's use of one broker: its connections and its topology, which go when it ends. */
export class Run {
  readonly peer: Peer;
  readonly seconds: number;
  readonly progress = new Progress();
  readonly #caFile: string;
  readonly #prefix = `bench${++runs}.`;
  readonly #clients: Watched[] = [];
  readonly #queues: string[] = [];
  #admin: WireClient | undefined;

  constructor(peer: Peer, seconds: number, caFile: string) {
    this.peer = peer;
    this.seconds = seconds;
    this.#caFile = caFile;
  }

  /** It is the certificate that the broker's TLS ports are trusted by. */
  get ca(): Buffer {
    return readFileSync(this.#caFile);
  }

  async connect(tls = false): Promise<WireClient> {
    const { port, tlsPort } = this.peer.ports;
    const client = await WireClient.connect(tls ? { port: tlsPort, ca: this.ca } : { port });
    return this.adopt(client);
  }

  /** The run fails with the client, and disconnects it at the end. */
  adopt<Client extends Watched>(client: Client): Client {
    this.#clients.push(client);
    this.progress.watch(client);
    return client;
  }

  async admin(): Promise<WireClient> {
    return (this.#admin ??= await this.connect());
  }

  async queue(args: object = {}, durable = true): Promise<string> {
    const queue = `${this.#prefix}q${this.#queues.length}`;
    this.#queues.push(queue);
    await (await this.admin()).call('queue.declare', { queue, durable, arguments: tableFromJson(args) });
    this.progress.notify();
    return queue;
  }

  /** It goes with its last binding. */
  async exchange(type: string, args: object = {}): Promise<string> {
    const exchange = `${this.#prefix}${type}`;
    await (
      await this.admin()
    ).call('exchange.declare', { exchange, type, durable: true, autoDelete: true, arguments: tableFromJson(args) });
    return exchange;
  }

  async bind(binding: Partial<Fields<'queue.bind'>>): Promise<void> {
    await (await this.admin()).call('queue.bind', binding);
  }

  async depthOf(queue: string): Promise<number> {
    const reply = await (await this.admin()).call('queue.declare', { queue, passive: true });
    return 'messageCount' in reply ? reply.messageCount : 0;
  }

  /** The path follows `/api/`. Throws unless the request succeeds. */
  async request(method: string, path: string, body?: object): Promise<Response> {
    const response = await fetch(`http://127.0.0.1:${this.peer.ports.httpPort}/api/${path}`, {
      method,
      headers: { authorization: `Basic ${btoa('guest:guest')}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response;
  }

  async json<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    return (await (await this.request(method, path, body)).json()) as Answer;
  }

  async deleteQueues(): Promise<void> {
    for (const queue of this.#queues.splice(0)) await (await this.admin()).call('queue.delete', { queue });
  }

  /** With `kill -9`. */
  async restart(): Promise<void> {
    this.#disconnect();
    await this.peer.restart();
    this.progress.notify();
  }

  /** Times `work`, which returns how many things it did. */
  async rate(label: string, target: number | undefined, work: () => Promise<number>): Promise<Figure> {
    const [startedAt, cpuBefore] = [performance.now(), this.peer.cpuMs];
    const count = await work();
    const value = (1000 * count) / (performance.now() - startedAt);
    return { label, target, value, unit: '/s', cpuUs: (1000 * (this.peer.cpuMs - cpuBefore)) / count };
  }

  async perform(workload: Workload): Promise<Figure[]> {
    try {
      const figures = await Promise.race([workload.measure(this), this.progress.failure]);
      this.#disconnect();
      if (!workload.fresh) await Promise.race([this.deleteQueues(), this.progress.failure]);
      return figures;
    } finally {
      this.progress.stop();
      this.#disconnect();
    }
  }

  #disconnect(): void {
    for (const { socket } of this.#clients.splice(0)) socket.removeAllListeners('close').destroy();
    this.#admin = undefined;
  }
}
