import { urlHost } from '../contract/endpoint.ts';
import type { ClientView } from '../contract/index.ts';
import type { Actor, ChannelView, ConnectionView, Publisher, Queue } from '../core/index.ts';
import { type Table, textOf } from '../fields/index.ts';

/** A client that has published stays in view after it closes, so that a short script can be seen. */
const LINGER_MS = 30_000;
const MOST_LINGERING = 50;
const LONGEST_NAME = 100;

/** The studio draws a channel that takes from a queue with `basic.get` as a consumer. */
export interface Poller {
  id: string;
  channel: ChannelView;
  queue: Queue;
  autoAck: boolean;
  delivered: number;
  acked: number;
}

export function pollerId(channel: ChannelView, queue: Queue): string {
  return `get:${channel.connection.id}:${channel.number}:${queue.name}`;
}

export function peerText(address: string, port: number): string {
  return `${urlHost(address)}:${port}`;
}

function textProperty(properties: Table, name: string): string | undefined {
  return textOf(properties.get(name))?.slice(0, LONGEST_NAME) || undefined;
}

function libraryOf(properties: Table): string {
  const product = textProperty(properties, 'product') ?? 'AMQP';
  if (/^pika\b/i.test(product)) return 'pika';
  // The official Java, .NET and Go clients tell themselves apart only by their platform.
  if (!/^(RabbitMQ$|AMQP\b|https?:)/.test(product)) return product;
  return `${textProperty(properties, 'platform') ?? 'AMQP'} client`;
}

/** What is known of one connection. It outlives the connection, and then keeps nothing of it alive. */
export class Client {
  connection: ConnectionView | undefined;
  view: ClientView;
  vhost: string | null = null;
  /** It is the same for each run of one program, as far as the broker can tell, and undefined before the login. */
  program: string | undefined;
  readonly publishers = new Set<Publisher>();
  readonly pollers = new Map<string, Poller>();
  readonly #sentOnClosedChannels = new Map<string, number>();

  constructor(connection: ConnectionView) {
    const { peerHost, peerPort, tls } = connection.endpoints;
    const peer = peerText(peerHost, peerPort);
    this.connection = connection;
    this.view = {
      id: String(connection.id),
      connection: connection.name,
      name: peer,
      library: '',
      user: '',
      peer,
      tls: tls !== undefined,
      actor: null,
      blocked: false,
      connectedAt: connection.connectedAt,
      closedAt: null,
    };
  }

  /** How many messages it has published to each exchange. */
  sent(): Map<string, number> {
    const totals = new Map(this.#sentOnClosedChannels);
    for (const publisher of this.publishers) addSent(totals, publisher);
    return totals;
  }

  closeChannel(channel: ChannelView): void {
    if (this.publishers.delete(channel.publisher)) addSent(this.#sentOnClosedChannels, channel.publisher);
    for (const [id, poller] of this.pollers) if (poller.channel === channel) this.pollers.delete(id);
  }
}

function addSent(totals: Map<string, number>, { sent, vhost }: Publisher): void {
  for (const [exchange, { published }] of sent) totals.set(exchange, (totals.get(exchange) ?? 0) + published);
  for (const exchange of totals.keys()) if (!vhost.exchanges.has(exchange)) totals.delete(exchange);
}

/** Gives every connection a readable name. */
export class Clients {
  readonly #byConnection = new WeakMap<ConnectionView, Client>();
  #lingering: Client[] = [];
  #lastNumber = 0;

  of(connection: ConnectionView): Client {
    let client = this.#byConnection.get(connection);
    if (!client) this.#byConnection.set(connection, (client = new Client(connection)));
    if (client.program === undefined && connection.terms.clientProperties.size > 0) this.#name(client, connection);
    return client;
  }

  behind({ connection }: Actor): Client | undefined {
    return connection && this.of(connection);
  }

  /** Brings a client's view up to date with its connection. */
  refresh(connection: ConnectionView): Client {
    const client = this.of(connection);
    client.vhost = connection.vhost?.name ?? client.vhost;
    client.view = { ...client.view, user: connection.user?.name ?? '', blocked: connection.state === 'blocked' };
    return client;
  }

  close(connection: ConnectionView): Client {
    const client = this.refresh(connection);
    client.connection = undefined;
    client.view = { ...client.view, closedAt: Date.now() };
    if (client.sent().size > 0 && this.#lingering.push(client) > MOST_LINGERING) this.#lingering.shift();
    return client;
  }

  lingering(vhost: string): Client[] {
    const since = Date.now() - LINGER_MS;
    return this.#lingering.filter((client) => client.vhost === vhost && (client.view.closedAt ?? 0) > since);
  }

  forget(vhost: string): void {
    this.#lingering = this.#lingering.filter((client) => client.vhost !== vhost);
  }

  #name(client: Client, { terms: { clientProperties } }: ConnectionView): void {
    const library = libraryOf(clientProperties);
    const given = textProperty(clientProperties, 'connection_name');
    const actor = textProperty(clientProperties, 'warren_actor') ?? null;
    client.program = given ?? library;
    client.view = { ...client.view, library, actor, name: given ?? `${library} ${++this.#lastNumber}` };
  }
}
