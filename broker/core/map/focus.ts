import { type Flow, type MapLink, type MapService, type ServiceMap, visitsOf } from '../../contract/index.ts';
import { withoutGenerated } from './survey.ts';
import { HTTP_CLIENT } from './traffic.ts';

function withOnly(service: MapService, names: Set<string>): MapService {
  const queues = service.queues.filter(({ name }) => names.has(name));
  return { ...service, queues, otherQueues: (service.otherQueues ?? 0) + service.queues.length - queues.length };
}

/** Keeps one service whole, and of its neighbours the queues that it sends to. */
export function aroundService(map: ServiceMap, wanted: string): ServiceMap | undefined {
  const centre = map.services.find(({ id }) => id === wanted) ?? map.services.find(({ name }) => name === wanted);
  if (!centre) return undefined;
  const links = map.links.filter(({ from, to }) => from === centre.id || to === centre.id);
  const services = map.services.flatMap((service) => {
    if (service === centre) return service;
    if (!links.some(({ from, to }) => from === service.id || to === service.id)) return [];
    const reached = new Set(links.flatMap(({ to, queues }) => (to === service.id ? queues : [])));
    return withOnly(service, reached);
  });
  return { ...map, services, links };
}

/** Keeps the services, queues and links that a flow's messages went through, and counts only those messages on a link. */
export function alongFlow(map: ServiceMap, { messages }: Flow): ServiceMap {
  const idOf = new Map(map.services.flatMap(({ id, clients }) => clients.map((client) => [client, id])));
  const reached = new Map<string, Set<string>>();
  const reach = (id: string): Set<string> => reached.set(id, reached.get(id) ?? new Set()).get(id) ?? new Set();
  const links = new Map<MapLink, MapLink>();
  const byEnds = new Map(map.links.map((link) => [JSON.stringify([link.from, link.to, link.kind]), link]));
  const homes = new Map<string, { id: string; queue: string }[]>();
  for (const { id, queues } of map.services) {
    for (const { name: queue, folded } of queues) {
      for (const name of [queue, ...folded.map((each) => each.name)])
        homes.set(name, [...(homes.get(name) ?? []), { id, queue }]);
    }
  }

  function pass(from: string | undefined, to: string, kind: MapLink['kind'], key: string, queue?: string): void {
    const link = byEnds.get(JSON.stringify([from, to, kind]));
    if (!link || (queue !== undefined && !link.queues.includes(queue))) return;
    const own = links.get(link) ?? { ...link, messages: 0, queues: [], keys: [] };
    links.set(link, own);
    own.messages++;
    if (!own.keys.includes(key)) own.keys.push(key);
    if (queue !== undefined && !own.queues.includes(queue)) own.queues.push(queue);
    reach(link.from);
    if (queue === undefined) reach(to);
    else reach(to).add(queue);
  }

  for (const message of messages) {
    const sender = idOf.get(message.clientName ?? HTTP_CLIENT);
    const key = withoutGenerated(message.routingKey);
    const visits = visitsOf(message);
    /** Where several services share a queue, only those that took this message count. */
    const placesOf = (name: string): { id: string; queue: string }[] => {
      const all = homes.get(name) ?? homes.get(withoutGenerated(name)) ?? [];
      const takers = visits.flatMap(({ place, service }) =>
        place === name && service !== null ? idOf.get(service) : [],
      );
      return takers.length > 0 ? all.filter(({ id }) => takers.includes(id)) : all;
    };
    if (sender !== undefined) reach(sender);
    for (const step of message.journey) {
      if (!('route' in step)) continue;
      const isDead = step.type === 'dead-lettered';
      if (!isDead && step.route.queues.length === 0 && step.route.outcome !== 'delayed')
        pass(sender, 'unrouted', 'sent', key);
      for (const { id, queue } of step.route.queues.flatMap(placesOf)) {
        const origins = isDead ? placesOf(step.queue).map((origin) => origin.id) : [sender];
        for (const origin of origins) pass(origin, id, isDead ? 'dead' : 'sent', key, queue);
        // A dead-letter queue that several owners share says nothing about the others.
        if (!isDead || origins.includes(id) || visits.some(({ service }) => idOf.get(service ?? '') === id))
          reach(id).add(queue);
      }
    }
  }
  const services = map.services.flatMap((service) => {
    const queues = reached.get(service.id);
    return queues ? withOnly(service, queues) : [];
  });
  return { ...map, services, links: [...links.values()] };
}
