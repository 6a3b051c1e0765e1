import { urlHost } from '../contract/endpoint.ts';
import type { ClientView } from '../contract/index.ts';
import {
  asClient,
  type Client,
  type ClientRef,
  type Publisher,
  type Queue,
  type Requester,
  type Session,
  type SessionRef,
} from '../core/index.ts';

/** A client that has published stays in view after it closes, so that a short script can be seen. */
const LINGER_MS = 30_000;
const MOST_LINGERING = 50;

/** The studio draws a channel that takes from a queue with `basic.get` as a consumer. */
export interface Poller {
  id: string;
  session: Session;
  queue: Queue;
  autoAck: boolean;
  delivered: number;
  acked: number;
}

export function pollerId(session: SessionRef, queue: Queue): string {
  return `get:${session.client.id}:${session.number}:${queue.name}`;
}

export function peerText(address: string, port: number): string {
  return `${urlHost(address)}:${port}`;
}

/** What is known of one connection. It outlives the connection, and then keeps nothing of it alive. */
export class ClientProfile {
  client: Client | undefined;
  view: ClientView;
  vhost: string | null = null;
  /** It is the same for each run of one program, as far as the broker can tell, and undefined before the login. */
  program: string | undefined;
  readonly publishers = new Set<Publisher>();
  readonly pollers = new Map<string, Poller>();
  readonly #sentOnClosedSessions = new Map<string, number>();

  constructor(client: Client) {
    const { peerHost, peerPort, tls } = client.endpoints;
    const peer = peerText(peerHost, peerPort);
    this.client = client;
    this.view = {
      id: String(client.id),
      connection: client.name,
      name: peer,
      library: '',
      protocol: client.protocol,
      user: '',
      peer,
      tls: tls !== undefined,
      actor: null,
      blocked: false,
      connectedAt: client.connectedAt,
      closedAt: null,
    };
  }

  /** How many messages it has published to each exchange. */
  sent(): Map<string, number> {
    const totals = new Map(this.#sentOnClosedSessions);
    for (const publisher of this.publishers) addSent(totals, publisher);
    return totals;
  }

  closeSession(session: Session): void {
    if (this.publishers.delete(session.publisher)) addSent(this.#sentOnClosedSessions, session.publisher);
    for (const [id, poller] of this.pollers) if (poller.session === session) this.pollers.delete(id);
  }
}

function addSent(totals: Map<string, number>, { sent, vhost }: Publisher): void {
  for (const [exchange, { published }] of sent) totals.set(exchange, (totals.get(exchange) ?? 0) + published);
  for (const exchange of totals.keys()) if (!vhost.exchanges.has(exchange)) totals.delete(exchange);
}

export class ClientProfiles {
  readonly #byClient = new WeakMap<Client, ClientProfile>();
  #lingering: ClientProfile[] = [];

  of(ref: ClientRef): ClientProfile {
    const client = asClient(ref);
    let profile = this.#byClient.get(client);
    if (!profile) this.#byClient.set(client, (profile = new ClientProfile(client)));
    if (profile.program === undefined && client.terms.clientProperties.size > 0) this.#name(profile, client);
    return profile;
  }

  behind({ client }: Requester): ClientProfile | undefined {
    return client && this.of(client);
  }

  /** Brings a client's view up to date with its connection. */
  refresh(client: Client): ClientProfile {
    const profile = this.of(client);
    profile.vhost = client.vhost?.name ?? profile.vhost;
    profile.view = {
      ...profile.view,
      protocol: client.protocol,
      user: client.user?.name ?? '',
      blocked: client.state === 'blocked',
    };
    return profile;
  }

  close(client: Client): ClientProfile {
    const profile = this.refresh(client);
    profile.client = undefined;
    profile.view = { ...profile.view, closedAt: Date.now() };
    if (profile.sent().size > 0 && this.#lingering.push(profile) > MOST_LINGERING) this.#lingering.shift();
    return profile;
  }

  lingering(vhost: string): ClientProfile[] {
    const since = Date.now() - LINGER_MS;
    return this.#lingering.filter((profile) => profile.vhost === vhost && (profile.view.closedAt ?? 0) > since);
  }

  forget(vhost: string): void {
    this.#lingering = this.#lingering.filter((profile) => profile.vhost !== vhost);
  }

  #name(profile: ClientProfile, { identity: { program, ...shown } }: Client): void {
    profile.program = program;
    profile.view = { ...profile.view, ...shown };
  }
}
