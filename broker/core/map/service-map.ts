import {
  ApiError,
  type Flow,
  type MapGap,
  type MapLink,
  type MapQueue,
  type MapService,
  type MapTimes,
  mermaidOf,
  type ServiceMap,
} from '../../contract/index.ts';
import { inSlices, type Steps } from '../scheduling/slices.ts';
import { Durations } from './durations.ts';
import { alongFlow, aroundService } from './focus.ts';
import { foldInstances } from './instances.ts';
import { type Folding, foldQueues } from './owners.ts';
import { isHousekeeping, type MapSources, survey, type SurveyedQueue, withoutGenerated } from './survey.ts';
import type { Sent, Taken } from './traffic.ts';

/** No picture of more can be read, and links grow with the square of the services. */
const MOST_SERVICES = 100;
const MOST_LINKS = 400;
const MOST_LISTED = 20;

const DEAD_ENDS = { unconsumed: 'No consumer', unrouted: 'No queue' };

const byName = (a: { name: string }, b: { name: string }): number => (a.name < b.name ? -1 : Number(a.name > b.name));
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

function push<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (lists.get(key)?.push(value) === undefined) lists.set(key, [value]);
}

function timesOf(taken: Taken[]): MapTimes {
  return {
    delivered: sum(taken.map(({ count }) => count)),
    failed: sum(taken.map(({ failed }) => failed)),
    wait: Durations.timingOf(taken.map(({ wait }) => wait)),
    work: Durations.timingOf(taken.map(({ work }) => work)),
  };
}

/** Puts a map together from queues whose clients and owners are known. */
class Assembly {
  readonly #queues: SurveyedQueue[];
  readonly #nameOf: ReadonlyMap<string, string>;
  readonly #folded: ReadonlyMap<SurveyedQueue, Folding>;
  readonly #links = new Map<string, MapLink>();
  /** These are the clients that fit on the map, by their service's id. */
  readonly #clients = new Map<string, string[]>();
  readonly #homes = new Map<SurveyedQueue, string[]>();

  constructor(queues: Map<string, SurveyedQueue>, nameOf: Map<string, string>, shown: Set<string>) {
    this.#queues = [...queues.values()];
    this.#nameOf = nameOf;
    this.#folded = foldQueues(queues, nameOf);
    for (const [client, name] of nameOf) if (shown.has(name)) push(this.#clients, this.idOf(client), client);
    for (const queue of this.#queues) this.#linkSenders(queue);
    for (const queue of this.#queues)
      for (const [name, sent] of queue.deadLetters) this.#linkDead(queue, queues.get(name), sent);
  }

  get links(): MapLink[] {
    return [...this.#links.values()];
  }

  idOf(client: string): string {
    return `service:${this.#nameOf.get(client)}`;
  }

  link(from: string, to: string, kind: MapLink['kind'], { count, keys }: Sent, queue?: string): void {
    if ([from, to].some((id) => !(id in DEAD_ENDS) && !this.#clients.has(id))) return;
    const ends = JSON.stringify([from, to, kind]);
    const link = this.#links.get(ends) ?? { from, to, kind, messages: 0, queues: [], keys: [] };
    this.#links.set(ends, link);
    link.messages += count;
    const note = (list: string[], name: string): unknown =>
      list.length < MOST_LISTED && !list.includes(name) && list.push(name);
    if (queue !== undefined) note(link.queues, queue);
    for (const key of keys) note(link.keys, withoutGenerated(key));
  }

  services(openConnections: string[]): MapService[] {
    const open = new Map<string, string[]>();
    for (const client of openConnections) if (this.#nameOf.has(client)) push(open, this.idOf(client), client);
    const inside = new Map<SurveyedQueue, SurveyedQueue[]>();
    for (const [queue, { owners }] of this.#folded) for (const owner of owners) push(inside, owner, queue);
    const owned = new Map<string, SurveyedQueue[]>();
    for (const queue of this.#queues) {
      const isUsed = [queue, ...(inside.get(queue) ?? [])].some(
        ({ consumers, senders }) => consumers.size + senders.size > 0,
      );
      if (!this.#folded.has(queue) && (isUsed || queue.ready > 0))
        for (const id of this.#homesOf(queue)) push(owned, id, queue);
    }
    const services = [...this.#clients].map(([id, clients]): MapService => {
      const name = this.#nameOf.get(clients[0] ?? '') ?? '';
      const queues = this.#rows(id, owned.get(id) ?? [], inside);
      return { id, kind: 'service', name, clients, connections: open.get(id)?.length ?? 0, queues };
    });
    const deadEnds = (['unconsumed', 'unrouted'] as const)
      .filter((id) => owned.has(id) || this.links.some(({ from, to }) => from === id || to === id))
      .map((id): MapService => {
        const queues = this.#rows(id, owned.get(id) ?? [], inside);
        return { id, kind: id, name: DEAD_ENDS[id], clients: [], connections: 0, queues };
      });
    return [...services.sort(byName), ...deadEnds];
  }

  #rows(id: string, queues: SurveyedQueue[], inside: Map<SurveyedQueue, SurveyedQueue[]>): MapQueue[] {
    const alike = new Map<string, SurveyedQueue[]>();
    for (const queue of queues) push(alike, queue.label, queue);
    const rows = [...alike].map(([name, members]): MapQueue => {
      const taken = new Map<string, Taken[]>();
      for (const { consumers, takers } of members) {
        for (const client of consumers) {
          if (this.idOf(client) !== id) continue;
          const own = takers.get(client);
          if (own) push(taken, client, own);
          else if (!taken.has(client)) taken.set(client, []);
        }
      }
      const folded = [...new Set(members.flatMap((member) => inside.get(member) ?? []))];
      return {
        name,
        ready: sum(members.map(({ ready }) => ready)),
        ...timesOf([...taken.values()].flat()),
        consumers: [...taken].slice(-MOST_LISTED).map(([client, own]) => ({ name: client, ...timesOf(own) })),
        folded: folded.map((queue) => ({
          name: queue.name,
          role: this.#folded.get(queue)?.role ?? 'dead',
          ready: queue.ready,
        })),
      };
    });
    return rows.sort(byName);
  }

  #homesOf(queue: SurveyedQueue): string[] {
    const homes =
      this.#homes.get(queue) ??
      (queue.consumers.size > 0
        ? [...new Set([...queue.consumers].map((client) => this.idOf(client)))].filter((id) => this.#clients.has(id))
        : ['unconsumed']);
    this.#homes.set(queue, homes);
    return homes;
  }

  #ownersOf(queue: SurveyedQueue): SurveyedQueue[] {
    return [...(this.#folded.get(queue)?.owners ?? [queue])];
  }

  #linkSenders(queue: SurveyedQueue): void {
    const owners = this.#ownersOf(queue);
    // A service that fills its own retry or dead-letter queue sends nothing to anyone.
    const insiders = new Set(this.#folded.has(queue) ? owners.flatMap((owner) => this.#homesOf(owner)) : []);
    for (const [client, sent] of queue.senders) {
      const from = this.idOf(client);
      if (insiders.has(from) || !this.#clients.has(from)) continue;
      for (const owner of owners) for (const to of this.#homesOf(owner)) this.link(from, to, 'sent', sent, owner.label);
    }
  }

  #linkDead(queue: SurveyedQueue, target: SurveyedQueue | undefined, sent: Sent): void {
    if (!target || this.#folded.has(target) || this.#ownersOf(queue).includes(target)) return;
    for (const from of new Set(this.#ownersOf(queue).flatMap((owner) => this.#homesOf(owner)))) {
      for (const to of this.#homesOf(target)) this.link(from, to, 'dead', sent, target.label);
    }
  }
}

/** Ranks services by their messages, with the wanted ones ahead of all. */
function busiest(
  queues: Iterable<SurveyedQueue>,
  nameOf: Map<string, string>,
  wanted: (string | undefined)[],
): string[] {
  const loads = new Map([...nameOf.values()].map((name) => [name, 0]));
  for (const { senders, takers } of queues) {
    for (const [client, { count }] of [...senders, ...takers]) {
      const name = nameOf.get(client) ?? '';
      loads.set(name, (loads.get(name) ?? 0) + count);
    }
  }
  for (const name of wanted) if (name !== undefined && loads.has(name)) loads.set(name, Number.MAX_SAFE_INTEGER);
  return [...loads].sort(([, a], [, b]) => b - a).map(([name]) => name);
}

interface Question {
  format: 'json' | 'mermaid';
  service?: string;
  flow?: Flow;
}

function* mapOf(sources: MapSources, { service, flow }: Question): Steps<ServiceMap> {
  const { traffic, snapshot } = sources;
  const { queues, hasHidden } = yield* survey(sources);
  const readable = [...traffic.unrouted].filter(([exchange]) => sources.mayRead('exchange', exchange));
  const unrouted = readable.flatMap(([exchange, senders]) => (isHousekeeping(exchange) ? [] : [...senders]));
  const nameOf = foldInstances(queues.values(), new Map(unrouted).keys(), traffic.actsFor);
  yield;
  const inFlow = flow?.messages.map(({ clientName }) => nameOf.get(clientName ?? '')) ?? [];
  const ranked = busiest(queues.values(), nameOf, [service, service?.replace(/^service:/, ''), ...inFlow]);
  yield;
  const assembly = new Assembly(queues, nameOf, new Set(ranked.slice(0, MOST_SERVICES)));
  for (const [client, sent] of unrouted) assembly.link(assembly.idOf(client), 'unrouted', 'sent', sent);

  yield;
  const open = snapshot.clients.flatMap(({ name, closedAt }) => (closedAt === null ? name : []));
  const whole = { services: assembly.services(open), links: assembly.links };
  const inView = flow ? alongFlow(whole, flow) : whole;
  const map = service === undefined ? inView : aroundService(inView, service);
  if (!map) throw new ApiError(404, `the map has no service '${service}'`);

  const hasTooManyLinks = map.links.length > MOST_LINKS;
  const links = hasTooManyLinks ? map.links.sort((a, b) => b.messages - a.messages).slice(0, MOST_LINKS) : map.links;
  const gaps: Record<MapGap, boolean> = {
    untraced: sources.hasUntraced,
    forgotten: traffic.hasForgotten,
    hidden: hasHidden || readable.length < traffic.unrouted.size,
    crowded: hasTooManyLinks || ranked.length > MOST_SERVICES,
  };
  for (const gap of flow?.incomplete ?? []) gaps[gap === 'long' ? 'crowded' : gap] = true;
  const incomplete = (Object.keys(gaps) as MapGap[]).filter((gap) => gaps[gap]);
  return { services: map.services, links, ...(incomplete.length > 0 && { incomplete }) };
}

/** Answers a request for the map of a vhost's services, of Warren's own broker or of an attached one. */
export async function answerMap(sources: MapSources, question: Question): Promise<ServiceMap | Response> {
  const map = await inSlices(mapOf(sources, question));
  if (question.format === 'json') return map;
  return new Response(mermaidOf(map), { headers: { 'content-type': 'text/plain; charset=utf-8' } });
}
