import { randomBytes } from 'node:crypto';
import { amqpUrl } from '../contract/endpoint.ts';
import type { PreparedMessage, Probe, ProbedMessage, ProbedQueue, ProbedVhost } from '../contract/probe.ts';
import {
  type Broker,
  BROKER_ITSELF,
  type Client,
  clientsIn,
  declareExchange,
  declareQueue,
  encodeAddress,
  findRoute,
  fromSections,
  FULL_PERMISSION,
  probedMessage,
  Publisher,
  type User,
  type Vhost,
} from '../core/index.ts';
import * as amqp from '../fields/amqp10/index.ts';
import { ByteWriter, EMPTY_TABLE } from '../fields/index.ts';

/** It marks these vhosts, so that those which a killed host left behind can be found. */
const TAG = 'warren-probed';
const LIMITS = { 'max-connections': 256, 'max-queues': 256 };
const DURABLE = { durable: true, autoDelete: false, arguments: EMPTY_TABLE };
const PERSISTENT = 2;

export interface ProbedVhostOptions {
  prefix: string;
  probe: Probe;
  /** This user gets every permission in the vhost, to look into it. */
  viewer: User | undefined;
  /** The broker's plain AMQP port, on loopback. */
  amqpPort: number;
}

class FreshVhost implements ProbedVhost {
  readonly name: string;
  readonly #broker: Broker;
  readonly #amqpPort: number;
  #vhost: Vhost;
  #logins = 0;
  #isCrashing = false;
  #withholding: NodeJS.Timeout | undefined;

  constructor(broker: Broker, { prefix, probe, viewer, amqpPort }: ProbedVhostOptions) {
    let name: string;
    do name = `${prefix}${broker.nextId()}`;
    while (broker.vhosts.has(name));
    this.name = name;
    this.#broker = broker;
    this.#amqpPort = amqpPort;
    // What happens here must not depend on the defaults of a configuration file.
    const vhost = (this.#vhost = broker.putVhost(name, { tags: [TAG], defaultQueueType: 'classic', limits: LIMITS }));
    for (const policy of [...vhost.policies.of('operator-policy').keys()])
      vhost.policies.delete('operator-policy', policy);
    vhost.probe = probe;
    if (viewer) broker.users.setPermission(viewer, name, FULL_PERMISSION);
  }

  get isIntact(): boolean {
    const { running, paused, alarms } = this.#vhost;
    return this.#isCrashing || (running && !paused && alarms.length === 0);
  }

  addLogin(): { username: string; url: string } {
    const username = `${this.name}-${++this.#logins}-${randomBytes(3).toString('hex')}`;
    const password = randomBytes(18).toString('hex');
    this.#broker.users.addTemporary(username, password, this.name);
    const ports = { amqp: this.#amqpPort, amqps: 0, http: 0 };
    return { username, url: amqpUrl({ host: '127.0.0.1', ports, username, password, vhost: this.name }) };
  }

  removeLogin(username: string): void {
    this.#broker.users.removeTemporary(username);
    for (const client of this.#clientsOf(username)) client.cut();
  }

  isConnected(username: string): boolean {
    return this.#clientsOf(username).length > 0;
  }

  declareQueue(name: string): void {
    declareQueue(this.#vhost, BROKER_ITSELF, { ...DURABLE, name, exclusive: false });
  }

  declareExchange(name: string, type: string): void {
    declareExchange(this.#vhost, BROKER_ITSELF, { ...DURABLE, name, type, internal: false });
  }

  publish({ exchange = '', routingKey, body, callId, ...properties }: PreparedMessage): void {
    // The program may have deleted the exchange, and what is sent there is then lost like any unroutable message.
    if (!this.#vhost.running || !this.#vhost.exchanges.has(exchange)) return;
    const publisher = new Publisher(this.#vhost, BROKER_ITSELF);
    if (!callId)
      return void publisher.publish(
        exchange,
        routingKey,
        { ...properties, deliveryMode: PERSISTENT },
        Buffer.from(body),
      );
    const sections = new ByteWriter();
    amqp.writePropertiesSection(sections, { 'correlation-id': new amqp.ValueReader(Buffer.from(callId)).value() });
    amqp.writeDataSection(sections, Buffer.from(body));
    const index = new amqp.SectionIndex().scan(sections.view(), 0, sections.length);
    publisher.aim(exchange, routingKey);
    const answer = publisher.admit(fromSections(this.#broker.pool, encodeAddress(exchange, routingKey), index));
    publisher.send(answer, publisher.route(answer), false);
  }

  route(exchangeName: string, routingKey: string): string[] {
    const exchange = this.#vhost.exchanges.get(exchangeName);
    return exchange ? findRoute(exchange, routingKey, { flags: 0, properties: {} }).queues.map(({ name }) => name) : [];
  }

  queues(): ProbedQueue[] {
    return Array.from(this.#vhost.queues.values(), ({ name, ready, unacked, owner, autoDelete, settings }) => ({
      name,
      depth: ready + unacked,
      isTemporary: owner !== undefined || autoDelete || settings.expiresMs !== Infinity,
    }));
  }

  browse(queue: string): ProbedMessage[] {
    return Array.from(this.#vhost.queues.get(queue)?.browse(0) ?? [], ({ message }) => probedMessage(message));
  }

  release(): void {
    for (const client of clientsIn(this.#vhost)) client.refresh();
  }

  withholdConfirms(ms: number): void {
    const vhost = this.#vhost;
    vhost.faults.withholdConfirms = true;
    clearTimeout(this.#withholding);
    this.#withholding = setTimeout(() => vhost.setFaults({ ...vhost.faults, withholdConfirms: false }), ms).unref();
  }

  async crash(): Promise<void> {
    this.#isCrashing = true;
    await this.#vhost.synced();
    await this.#broker.restartVhost(this.name, 'crash');
    this.#vhost = this.#broker.vhosts.get(this.name) ?? this.#vhost;
    this.#isCrashing = false;
  }

  async remove(): Promise<void> {
    if (this.#broker.vhosts.get(this.name)?.options.tags.includes(TAG)) await this.#broker.deleteVhost(this.name);
  }

  #clientsOf(username: string): Client[] {
    return [...clientsIn(this.#vhost)].filter(({ user }) => user?.name === username);
  }
}

export function openProbedVhost(broker: Broker, options: ProbedVhostOptions): ProbedVhost {
  return new FreshVhost(broker, options);
}

/** Deletes the probed vhosts of an earlier run of the broker. */
export async function removeProbedVhosts(broker: Broker): Promise<void> {
  for (const { name, options } of [...broker.vhosts.values()])
    if (options.tags.includes(TAG)) await broker.deleteVhost(name);
}
