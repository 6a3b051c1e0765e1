import { neighbours, type Graph } from './graph.ts';

/** A picture of up to this many rows is left in one piece. */
const MOST_ROWS = 7;
/** About this many rows in one pane have the shape of a laptop's canvas. */
const ROWS_IN_VIEW = 3.4;

/** Splits a graph into the sets of nodes that no link joins to each other. */
function connectedComponents(graph: Graph): string[][] {
  const [targets, sources] = [neighbours(graph.links.values(), 'to'), neighbours(graph.links.values(), 'from')];
  const unseen = new Set(graph.nodes.keys());
  const found: string[][] = [];
  for (const start of unseen) {
    const component = new Set([start]);
    for (const id of component) {
      unseen.delete(id);
      for (const other of [...(targets.get(id) ?? []), ...(sources.get(id) ?? [])]) component.add(other);
    }
    found.push([...component]);
  }
  return found;
}

/**
 * Shares a tall picture's separate flows among panes that stand side by side, and gives each node's pane.
 * A flow stays in the pane where any of it has settled.
 */
export function assignPanes(graph: Graph, settledPane: (id: string) => number | undefined): Map<string, number> {
  const flows = connectedComponents(graph).map((ids) => {
    const count = (column: string): number => ids.filter((id) => graph.nodes.get(id)?.column === column).length;
    const rows = count('queue') === 0 ? 0 : Math.max(count('queue'), count('consumer'));
    return { ids, rows, pane: ids.map(settledPane).find((pane) => pane !== undefined) };
  });
  const total = flows.reduce((sum, { rows }) => sum + rows, 0);
  const heights = Array.from({ length: total > MOST_ROWS ? Math.ceil(Math.sqrt(total / ROWS_IN_VIEW)) : 1 }, () => 0);
  const panes = new Map<string, number>();
  for (const flow of flows.sort((a, b) => Number(a.pane === undefined) - Number(b.pane === undefined))) {
    const pane = flow.pane ?? (flow.rows === 0 ? 0 : heights.indexOf(Math.min(...heights)));
    if (pane < heights.length) heights[pane] = (heights[pane] ?? 0) + flow.rows;
    for (const id of flow.ids) panes.set(id, settledPane(id) ?? pane);
  }
  return panes;
}
