import type { Hono } from 'hono';
import type { WebSocket } from 'ws';
import type { Arrival, FeedMessage, Finding } from '../contract/index.ts';
import { type ApiEnv, bindingsOf, type Broker, type Churn, type Log, type Observer, type User } from '../core/index.ts';
import { countChurn } from './churn.ts';
import { ClientProfiles } from './clients.ts';
import { Coach, type ListenerMistake, type Listeners } from './coach/index.ts';
import { announcing } from './feed/announcer.ts';
import { Feeds } from './feed/feeds.ts';
import { removal } from './feed/mirror.ts';
import { Studios } from './feed/studios.ts';
import { countFromNow } from './feed/views.ts';
import { learning } from './flows/learning.ts';
import { linking } from './flows/linking.ts';
import type { Inspection } from './inspection.ts';
import { MemoryRelief } from './memory-relief.ts';
import { followingDiscards } from './history/discards.ts';
import type { Limits } from './history/history-budget.ts';
import type { SearchElsewhere } from './history/search-elsewhere.ts';
import { batching } from './history/batching.ts';
import { sampling, tracing } from './history/tracer.ts';
import { combine } from './observers.ts';
import { Scopes } from './scope.ts';
import { Wire } from './wire/wire.ts';

export interface InsightOptions {
  broker: Broker;
  log: Log;
  /** Hears of each error and loss once, shortly after it first happens. */
  onFinding?: (finding: Finding) => void;
}

export interface Insight {
  readonly churn: Churn;
  /** The history keeps to these, which may be changed at any time. */
  readonly historyLimits: Limits;
  /** They are to be mounted at `/api`, behind the login. Nothing else here loads Hono or zod, which would delay the AMQP port. */
  loadRoutes(): Promise<Hono<ApiEnv>>;
  /** It is undefined if there is no such vhost. This loads zod too. */
  inspect(vhost: string): Promise<Inspection | undefined>;
  /** It gives the way to search and decode messages that are kept elsewhere. */
  loadSearch(): Promise<SearchElsewhere>;
  /** Has bodies read by the messages of a `.proto` file. */
  addProto(name: string, source: string): Promise<void>;
  /** A pause lasts only while some socket with `studio` set is open. */
  serveFeed(socket: WebSocket, user: User, vhost: string, options: { studio: boolean }): void;
  /** Serves the same feed in process, and returns the way to unsubscribe. */
  subscribe(user: User, vhost: string, listener: (message: FeedMessage) => void): () => void;
  /** Tells of each program, other than a built-in actor, that has logged in. Returns the way to stop. */
  onArrival(listener: (arrival: Arrival) => void): () => void;
  /** Tells one listener when a vhost gets more messages than are traced, and then of each further stretch of that. */
  onFlood(listener: (ms: number) => void): void;
  findings(): Finding[];
  readonly findingsOfDeletedVhosts: readonly Finding[];
  /** Takes what earlier traffic has left off a vhost's picture: its closed publishers, and its totals. */
  clearPicture(vhost: string): void;
  /** Reports a client that never got as far as the AMQP listener. */
  listenerMistake(mistake: ListenerMistake): void;
  /** Lets advice name the real ports and certificate. */
  followListeners(listeners: () => Listeners): void;
  stop(): void;
}

/** Watches a broker: traces its messages, feeds the studio, records the wire and explains mistakes. */
export function createInsight({ broker, log, onFinding }: InsightOptions): Insight {
  const scopes = new Scopes(broker);
  const profiles = new ClientProfiles();
  const wire = new Wire(profiles);
  const feeds: Feeds = new Feeds({ broker, scopes, profiles, findings: () => coach.findings });
  const studios = new Studios(broker, feeds);
  const relief = new MemoryRelief(broker, [scopes.budget, feeds.recorders]);

  const coach: Coach = new Coach(broker, profiles, {
    changed: (vhost, view) => feeds.announce(vhost, () => ({ type: 'finding', finding: view() })),
    removed: (vhost, id) => feeds.announce(vhost, () => removal('finding', id)),
    alerted: onFinding,
  });

  const lifecycle: Observer = {
    vhostStarted: (vhost) => scopes.start(vhost),
    controlsChanged() {
      relief.alarmsChanged();
      scopes.budget.makeRoom();
    },
    vhostStopped({ name }, how) {
      if (how !== 'delete') return;
      scopes.end(name);
      profiles.forget(name);
      feeds.release(name);
    },
  };
  const arrivalListeners = new Set<(arrival: Arrival) => void>();
  const arrivals: Observer = {
    clientOpened(client) {
      const { actor, name } = profiles.of(client).view;
      const { vhost, user } = client;
      if (actor !== null || !vhost || !user) return;
      // An observer must change nothing in the broker, and a listener may.
      for (const listener of arrivalListeners) setImmediate(listener, { vhost: vhost.name, name, user });
    },
  };
  const recording: Observer = {
    published({ vhost }, message, route) {
      for (const record of scopes.of(vhost).recorders) record(message, route);
    },
  };
  const { churn, observer: counting } = countChurn();
  const observers = [
    lifecycle,
    counting,
    announcing(scopes, profiles, feeds),
    tracing(scopes, profiles, (vhost) => feeds.followingMessages(vhost)),
    linking(scopes),
    learning(scopes, profiles),
    followingDiscards(scopes),
    wire.observer,
    recording,
    arrivals,
    ...coach.observers,
    // It comes last, since a recording starts from what the others know of the messages that survived a restart.
    { vhostStarted: ({ name }) => feeds.open(name) } satisfies Observer,
  ];
  for (const vhost of broker.vhosts.values()) {
    scopes.start(vhost);
    feeds.open(vhost.name);
  }
  broker.observer = { ...combine(observers, log), ...batching(scopes), sample: sampling(scopes, profiles) };

  return {
    churn,
    historyLimits: scopes.budget.limits,
    async loadRoutes() {
      const { insightRoutes } = await import('./routes/index.ts');
      return insightRoutes({ broker, scopes, profiles, feeds, coach, wire });
    },
    async inspect(vhost) {
      const scope = scopes.named(vhost);
      return scope && new (await import('./inspection.ts')).Inspection(scope);
    },
    loadSearch: async () => new (await import('./history/search-elsewhere.ts')).SearchElsewhere(scopes.bodies),
    async addProto(name, source) {
      (await scopes.bodies.load()).putProto(name, source);
    },
    serveFeed: (socket, user, vhost, options) => studios.serve(socket, user, vhost, options),
    subscribe: (user, vhost, send) => feeds.subscribe(vhost, { user, send }),
    onArrival(listener) {
      arrivalListeners.add(listener);
      return () => arrivalListeners.delete(listener);
    },
    onFlood(listener) {
      scopes.onFlood = listener;
    },
    findings: () => coach.list(),
    findingsOfDeletedVhosts: coach.findings.ofDeletedVhosts,
    clearPicture(name) {
      profiles.forget(name);
      const vhost = broker.vhosts.get(name);
      if (!vhost) return;
      const exchanges = [...vhost.exchanges.values()];
      for (const item of [
        ...exchanges,
        ...exchanges.flatMap((each) => [...bindingsOf(each)]),
        ...vhost.queues.values(),
      ]) {
        countFromNow(item);
        feeds.of(vhost)?.mirror?.recount(item);
      }
    },
    listenerMistake: (mistake) => coach.listenerMistake(mistake),
    followListeners(listeners) {
      coach.listeners = listeners;
    },
    stop() {
      feeds.stop();
      coach.stop();
      relief.stop();
      scopes.stop();
    },
  };
}
