import type { VhostState } from '#broker/contract';
import type { Graph, Link } from './graph/graph.ts';
import { parseNodeId } from './graph/node-id.ts';

function carried(link: Link, state: VhostState): (number | undefined)[] {
  switch (link.kind) {
    case 'publish':
      return link.carriers.map((id) => state.publishers.get(id)?.counts.published);
    case 'consume':
      return link.carriers.map((id) => state.consumers.get(id)?.counts.delivered);
    case 'dead-letter':
      return [state.queues.get(parseNodeId(link.from).name)?.counts.deadLettered];
    default:
      return link.bindings.map(({ id }) => state.bindings.get(id)?.counts.matched);
  }
}

/** Rates come from the broker's exact counters and its own clock, so a sample or a slow page cannot skew them. */
export function linkRates(graph: Graph, earlier: VhostState, later: VhostState, leastMs: number): Map<string, number> {
  const rates = new Map<string, number>();
  const seconds = Math.max(leastMs, later.at - earlier.at) / 1000;
  for (const link of graph.links.values()) {
    const before = carried(link, earlier);
    const gained = carried(link, later).reduce<number>(
      (sum, count, index) => sum + Math.max(0, (count ?? 0) - (before[index] ?? 0)),
      0,
    );
    if (gained > 0) rates.set(link.id, gained / seconds);
  }
  return rates;
}
