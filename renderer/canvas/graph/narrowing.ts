import { emptyGraph, linkBetween, neighbours, type Graph, type GraphNode } from './graph.ts';
import { nodeId } from './node-id.ts';

/** A canvas of up to this many nodes shows each one. */
export const CROWD = 60;
const SMALLEST_GROUP = 4;
/** Past these a picture says nothing, so the rest are left to search and focus. */
const MOST_IN_COLUMN = 100;
const MOST_LINKS = 400;

/** Redraws a graph with each node replaced by the one that `stand` gives, or left out. */
function project(graph: Graph, stand: (node: GraphNode) => GraphNode | undefined): Graph {
  const result = emptyGraph();
  const places = new Map<string, string>();
  for (const node of graph.nodes.values()) {
    const shown = stand(node);
    if (!shown) continue;
    result.nodes.set(shown.id, shown);
    places.set(node.id, shown.id);
    if (shown.id !== node.id) result.aliases.set(node.id, shown.id);
  }
  for (const [alias, id] of graph.aliases) result.aliases.set(alias, places.get(id) ?? id);
  for (const link of graph.links.values()) {
    const [from, to] = [places.get(link.from), places.get(link.to)];
    if (from === undefined || to === undefined || (from === to && link.from !== link.to)) continue;
    const merged = linkBetween(result, from, to, link.kind);
    for (const binding of link.bindings) merged.bindings.push(binding);
    for (const carrier of link.carriers) merged.carriers.push(carrier);
  }
  return result;
}

/** Keeps only the given nodes, all that feeds them and all that they feed. */
export function focusOn(graph: Graph, ids: readonly string[]): Graph {
  const kept = new Set<string>();
  for (const direction of ['to', 'from'] as const) {
    // A shared dead-letter exchange would otherwise pull in every queue that uses it.
    const links = [...graph.links.values()].filter(
      (link) => direction === 'to' || link.kind !== 'dead-letter' || ids.includes(link.to),
    );
    const next = neighbours(links, direction);
    const reached = new Set(ids);
    for (const id of reached) for (const other of next.get(id) ?? []) reached.add(other);
    for (const id of reached) kept.add(id);
  }
  return project(graph, (node) => (kept.has(node.id) ? node : undefined));
}

/** Stars a name's serial numbers and generated parts: `orders-17` becomes `orders-*`. */
export function nameShape(name: string): string {
  return name
    .replace(/^amq\.gen-.*/, 'amq.gen-*')
    .replace(/[\da-f]{8}(-?[\da-f]{4,})*|\d+/gi, '*')
    .replace(/\*(\W?\*)+/g, '*');
}

function groupBy(graph: Graph, labelOf: (node: GraphNode) => string | undefined, apart: ReadonlySet<string>): Graph {
  const groups = new Map<string, GraphNode & { members: GraphNode[] }>();
  const groupOf = new Map<string, GraphNode & { members: GraphNode[] }>();
  for (const node of graph.nodes.values()) {
    const label = node.members || apart.has(node.id) ? undefined : labelOf(node);
    if (label === undefined) continue;
    const id = nodeId('group', `${node.column} ${label}`);
    // An earlier round may have made a group of this name.
    if (graph.nodes.has(id)) continue;
    const group = groups.get(id) ?? { id, kind: 'group', column: node.column, name: label, label, members: [] };
    group.members.push(node);
    groups.set(id, group);
    groupOf.set(node.id, group);
  }
  return project(graph, (node) => {
    const group = groupOf.get(node.id);
    return group && group.members.length >= SMALLEST_GROUP ? group : node;
  });
}

/** Stars all but the first word of a name: `orders.created.eu` becomes `orders.*`. */
function family({ label, column }: GraphNode): string | undefined {
  const start = /^[^.:/_-]+[.:/_-]/.exec(label)?.[0];
  return column === 'exchange' || start === undefined ? undefined : `${start}*`;
}

/**
 * Folds nodes whose names look alike into one. For as long as it is still crowded, it then folds those whose names
 * start with the same word, and those that hang on the same node.
 */
export function groupLookAlikes(graph: Graph, apart: ReadonlySet<string>): Graph {
  const byShape = groupBy(graph, (node) => nameShape(node.label), apart);
  const byName = byShape.nodes.size <= CROWD ? byShape : groupBy(byShape, family, apart);
  if (byName.nodes.size <= CROWD) return byName;
  const sources = neighbours(byName.links.values(), 'from');
  const bySource = (node: GraphNode): string | undefined => {
    if (node.column !== 'queue') return undefined;
    const [first] = sources.get(node.id) ?? [];
    return `${byName.nodes.get(first ?? '')?.label ?? ''} → …`.trim();
  };
  return groupBy(byName, bySource, apart);
}

/** Cuts a graph down to what can be drawn, always keeping the nodes in `wanted`. */
export function limit(graph: Graph, wanted: ReadonlySet<string>): Graph {
  const counts = { producer: 0, exchange: 0, queue: 0, consumer: 0 };
  const cut = project(graph, (node) =>
    ++counts[node.column] <= MOST_IN_COLUMN || wanted.has(node.id) ? node : undefined,
  );
  return { ...cut, links: new Map([...cut.links].slice(0, MOST_LINKS)) };
}
