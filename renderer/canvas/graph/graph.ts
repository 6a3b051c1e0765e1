import type { BindingView, VhostState } from '#broker/contract';
import type { Actor } from '#tutorials/contract';
import { destinationId, linkId, nodeId, type NodeKind } from './node-id.ts';

export type Column = 'producer' | 'exchange' | 'queue' | 'consumer';

export interface GraphNode {
  id: string;
  kind: NodeKind;
  column: Column;
  /** The feed or the actor list knows the node by this name or id. */
  name: string;
  label: string;
  members?: GraphNode[];
}

export interface Link {
  id: string;
  from: string;
  to: string;
  kind: 'publish' | 'binding' | 'consume' | 'dead-letter' | 'alternate';
  bindings: BindingView[];
  /** The link carries the traffic of the publishers or consumers with these ids. */
  carriers: string[];
}

export interface Graph {
  nodes: Map<string, GraphNode>;
  links: Map<string, Link>;
  /** Events name some objects by another id than that of the node which draws them. */
  aliases: Map<string, string>;
}

export function emptyGraph(): Graph {
  return { nodes: new Map(), links: new Map(), aliases: new Map() };
}

/** All the bindings between two nodes share one link, which is made if it is new. */
export function linkBetween(graph: Graph, from: string, to: string, kind: Link['kind']): Link {
  const id = linkId(from, to);
  const link = graph.links.get(id) ?? { id, from, to, kind, bindings: [], carriers: [] };
  graph.links.set(id, link);
  return link;
}

const COLUMNS = {
  client: 'producer',
  sender: 'producer',
  exchange: 'exchange',
  queue: 'queue',
  consumer: 'consumer',
  worker: 'consumer',
} as const;

function addNode(graph: Graph, kind: keyof typeof COLUMNS, name: string, label = name): string {
  const id = nodeId(kind, name);
  graph.nodes.set(id, { id, kind, column: COLUMNS[kind], name, label });
  return id;
}

/** The broker's own exchanges are drawn only once something uses them. */
function joinExchange(graph: Graph, state: VhostState, name: string): string | undefined {
  return state.exchanges.has(name) ? addNode(graph, 'exchange', name) : undefined;
}

export function isBuiltInExchange(name: string): boolean {
  return name === '' || name.startsWith('amq.');
}

function addTopology(graph: Graph, state: VhostState): void {
  for (const { name, counts, alternateExchange } of state.exchanges.values()) {
    if (isBuiltInExchange(name) && counts.received === 0) continue;
    const id = addNode(graph, 'exchange', name);
    const alternate = alternateExchange === null ? undefined : joinExchange(graph, state, alternateExchange);
    if (alternate) linkBetween(graph, id, alternate, 'alternate');
  }
  for (const { name, deadLetterExchange } of state.queues.values()) {
    const id = addNode(graph, 'queue', name);
    const target = deadLetterExchange === null ? undefined : joinExchange(graph, state, deadLetterExchange);
    if (target) linkBetween(graph, id, target, 'dead-letter');
  }
  for (const binding of state.bindings.values()) {
    const source = joinExchange(graph, state, binding.source);
    if (binding.destinationKind === 'exchange') joinExchange(graph, state, binding.destination);
    const destination = destinationId(binding);
    if (source && graph.nodes.has(destination))
      linkBetween(graph, source, destination, 'binding').bindings.push(binding);
  }
}

/** Built-in actors are drawn even while they are idle or disconnected, joined to what they are set to use. */
function addActors(graph: Graph, state: VhostState, actors: readonly Actor[]): void {
  for (const actor of actors) {
    if (actor.kind === 'consumer') {
      const id = addNode(graph, 'worker', actor.name);
      if (state.queues.has(actor.queue)) linkBetween(graph, nodeId('queue', actor.queue), id, 'consume');
      continue;
    }
    const id = addNode(graph, 'sender', actor.name);
    const isAimed = actor.exchange !== '' || actor.routingKeys.some((key) => key !== '');
    const exchange = isAimed ? joinExchange(graph, state, actor.exchange) : undefined;
    if (!exchange) continue;
    linkBetween(graph, id, exchange, 'publish');
    // Every queue is bound to the default exchange by its name, but the feed lists that binding only once it is used.
    const named = actor.exchange === '' ? actor.routingKeys.filter((key) => state.queues.has(key)) : [];
    for (const queue of named) linkBetween(graph, exchange, nodeId('queue', queue), 'binding');
  }
}

function addClients(graph: Graph, state: VhostState): void {
  const drawn = new Set<string>();

  /** A built-in client is drawn as its actor's node, and any other gets a node of its own. */
  function join(kind: 'client' | 'consumer', name: string, clientId: string): string {
    const client = state.clients.get(clientId);
    const actor = nodeId(kind === 'client' ? 'sender' : 'worker', client?.actor ?? '');
    drawn.add(clientId);
    if (!graph.nodes.has(actor)) return addNode(graph, kind, name, client?.name);
    graph.aliases.set(nodeId(kind, name), actor);
    return actor;
  }

  for (const { id, client, exchange } of state.publishers.values()) {
    const from = join('client', client, client);
    const to = joinExchange(graph, state, exchange);
    if (to) linkBetween(graph, from, to, 'publish').carriers.push(id);
  }
  for (const { id, client, queue } of state.consumers.values()) {
    const to = join('consumer', id, client);
    if (state.queues.has(queue)) linkBetween(graph, nodeId('queue', queue), to, 'consume').carriers.push(id);
  }
  for (const client of state.clients.values()) {
    if (!drawn.has(client.id) && client.actor === null) addNode(graph, 'client', client.id, client.name);
  }
}

export function buildGraph(state: VhostState, actors: readonly Actor[]): Graph {
  const graph = emptyGraph();
  addTopology(graph, state);
  addActors(graph, state, actors);
  addClients(graph, state);
  return graph;
}

/** Maps each node to the nodes that its links lead to, or come from. */
export function neighbours(links: Iterable<Link>, direction: 'to' | 'from'): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const link of links) {
    const own = direction === 'to' ? link.from : link.to;
    const list = found.get(own) ?? [];
    list.push(link[direction]);
    found.set(own, list);
  }
  return found;
}
