import type { DestinationKind, Snapshot } from '../../contract/index.ts';
import type { Steps } from '../scheduling/slices.ts';
import { incomingOf } from '../topology/exchange.ts';
import { findRoute } from '../topology/routes/route.ts';
import type { Vhost } from '../topology/vhost.ts';
import { noTraffic, type QueueTraffic, type Traffic } from './traffic.ts';

/** What a map is made from. */
export interface MapSources {
  traffic: Traffic;
  snapshot: Pick<Snapshot, 'clients' | 'queues' | 'consumers'>;
  /** It says where dead letters would go. */
  vhost: Vhost;
  hasUntraced: boolean;
  /** Whether the reader may see the messages of a queue, or those that an exchange routed nowhere. */
  mayRead(kind: DestinationKind, name: string): boolean;
}

/** A queue as it is declared now and as it was seen in traffic. */
export interface SurveyedQueue extends Omit<QueueTraffic, 'hasExpired'> {
  name: string;
  label: string;
  ready: number;
  hasTtl: boolean;
  /** These clients consume from it now, or have taken from it. */
  consumers: Set<string>;
  deadLetterTargets: Set<string>;
}

const MOST_KEYS_TRIED = 8;
const GENERATED = /(?<=^(?:amq|spring)\.gen-|^amq\.rabbitmq\.reply-to\.).+/;
const UUID = /[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}/gi;

export const withoutGenerated = (name: string): string => name.replace(GENERATED, '*').replace(UUID, '{uuid}');

/** Celery's workers greet and watch each other through these queues and exchanges, on connections that do nothing else. */
export const isHousekeeping = (name: string): boolean => /^celeryev(?:\.|$)|\.pidbox$/.test(name);

/** Foresees them, so that a dead-letter queue is known before anything has died. */
function deadLetterTargets(vhost: Vhost, view: Snapshot['queues'][number], { senders }: QueueTraffic): string[] {
  const exchange = view.deadLetterExchange === null ? undefined : vhost.exchanges.get(view.deadLetterExchange);
  const queue = vhost.queues.get(view.name);
  if (!exchange || !queue) return [];
  const fixed = queue.settings.deadLetterRoutingKey ?? view.arguments['x-dead-letter-routing-key'];
  const seen = [...senders.values()].flatMap(({ keys }) => [...keys]);
  const keys =
    typeof fixed === 'string' ? [fixed] : seen.length > 0 ? seen : [...incomingOf(queue)].map(({ key }) => key);
  return [...new Set(keys)]
    .slice(0, MOST_KEYS_TRIED)
    .flatMap((key) => findRoute(exchange, key, { properties: {}, flags: 0 }).queues.map(({ name }) => name));
}

/** Lists the queues that the reader may read. One that was deleted is left out, unless it was meant to be temporary. */
export function* survey(sources: MapSources): Steps<{ queues: Map<string, SurveyedQueue>; hasHidden: boolean }> {
  const { traffic, snapshot, vhost } = sources;
  const views = new Map(snapshot.queues.map((view) => [view.name, view]));
  const queues = new Map<string, SurveyedQueue>();
  let hasHidden = false;
  for (const name of new Set([...views.keys(), ...traffic.queues.keys()])) {
    yield;
    const view = views.get(name);
    const seen = traffic.queues.get(name) ?? (view && noTraffic(view));
    if (!seen || isHousekeeping(name) || (!view && !(seen.isTemporary && seen.takers.size > 0))) continue;
    if (!sources.mayRead('queue', name)) {
      hasHidden = true;
      continue;
    }
    queues.set(name, {
      isTemporary: seen.isTemporary,
      // Traffic goes on while the map is made, and must bring in no client that an earlier stage has not seen.
      senders: new Map(seen.senders),
      takers: new Map(seen.takers),
      deadLetters: seen.deadLetters,
      name,
      label: seen.isTemporary ? withoutGenerated(name) : name,
      ready: view?.counts.ready ?? 0,
      hasTtl: seen.hasExpired || (view?.messageTtlMs ?? null) !== null,
      consumers: new Set(seen.takers.keys()),
      deadLetterTargets: new Set([...seen.deadLetters.keys(), ...(view ? deadLetterTargets(vhost, view, seen) : [])]),
    });
  }
  const names = new Map(snapshot.clients.map(({ id, name }) => [id, name]));
  for (const { client, queue } of snapshot.consumers) {
    const name = names.get(client);
    if (name !== undefined) queues.get(queue)?.consumers.add(name);
  }
  return { queues, hasHidden };
}
