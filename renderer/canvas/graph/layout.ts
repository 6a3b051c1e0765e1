import type { ScenePosition } from '#tutorials/contract';
import { SIZES, type Box, type Point } from './geometry.ts';
import type { Graph, GraphNode } from './graph.ts';
import { assignPanes } from './panes.ts';
import { exchangeDepths, freeTop, Placement, spacingOf, type Spacing } from './placement.ts';

/** A script declares its topology in a moment, so a node may still move while those declared with it arrive. */
const SETTLING_MS = 700;
const MOST_REMEMBERED = 500;

/** A connection has a new id on each run, so positions go by what the user sees. */
function keyOf(kind: string, name: string): string {
  return `${kind} ${name}`;
}

/** Where each node is. A node keeps its place when others come and go, and gets it back if it returns. */
export class Layout {
  readonly #places = new Map<string, { box: Box; pane: number; settlesAt: number }>();
  readonly #idle = new Set<string>();
  /** These nodes are where the user put them. */
  readonly #pinned = new Set<string>();
  #positions = new Map<string, ScenePosition[]>();
  #spacing: Spacing | undefined;

  /** A node goes to its position whenever it appears. The others are placed around those. */
  constructor(positions: readonly ScenePosition[] = []) {
    for (const position of positions) this.#remember(position);
  }

  arrange(graph: Graph, now: number): Map<string, Box> {
    const boxes = new Map<string, Box>();
    const senders = new Set([...graph.links.values()].map(({ from }) => from));
    for (const { id, kind } of graph.nodes.values()) {
      // A connection waits in any free place until its first publish shows where it belongs.
      if (kind === 'client' && !senders.has(id)) this.#idle.add(id);
      else if (this.#idle.delete(id)) this.#places.delete(id);
      const place = this.#places.get(id);
      if (place && place.settlesAt <= now) boxes.set(id, place.box);
    }
    for (const node of graph.nodes.values()) if (!boxes.has(node.id)) this.#recall(node, boxes);
    const depths = exchangeDepths(graph);
    const hasSettledQueue = [...boxes.keys()].some((id) => graph.nodes.get(id)?.column === 'queue');

    const panes = assignPanes(graph, (id) => (boxes.has(id) ? this.#places.get(id)?.pane : undefined));
    const used = new Set(panes.values());
    if (!hasSettledQueue || !this.#spacing) this.#spacing = spacingOf(graph, depths, used.size);
    for (const pane of used) {
      const nodes = new Map([...graph.nodes].filter(([id]) => panes.get(id) === pane));
      new Placement({ ...graph, nodes }, boxes, (id) => this.#pinned.has(id)).run(depths, this.#spacing, pane);
    }

    for (const [id, box] of boxes)
      this.#places.set(id, {
        box,
        pane: panes.get(id) ?? 0,
        settlesAt: this.#places.get(id)?.settlesAt ?? now + SETTLING_MS,
      });
    this.#forgetDeparted(boxes);
    return boxes;
  }

  moveTo(id: string, { x, y }: Point): void {
    const place = this.#places.get(id);
    if (place) this.#places.set(id, { ...place, box: { ...place.box, x, y }, settlesAt: 0 });
  }

  /** Pins every node of the graph where it is, and gives their positions, then those of nodes that are away. */
  pin(graph: Graph): ScenePosition[] {
    const present = [...graph.nodes.values()].flatMap(({ id, column, label }) => {
      const box = this.#places.get(id)?.box;
      this.#pinned.add(id);
      return box ? { kind: column, name: label, x: Math.round(box.x), y: Math.round(box.y) } : [];
    });
    for (const { kind, name } of present) this.#positions.delete(keyOf(kind, name));
    const positions = [...present, ...[...this.#positions.values()].flat().slice(0, MOST_REMEMBERED)];
    this.#positions = new Map();
    for (const position of positions) this.#remember(position);
    return positions;
  }

  #remember(position: ScenePosition): void {
    const key = keyOf(position.kind, position.name);
    this.#positions.set(key, [...(this.#positions.get(key) ?? []), position]);
  }

  /** Namesakes each take the first of their positions that is free. */
  #recall({ id, column, label }: GraphNode, boxes: Map<string, Box>): void {
    const wanted = (this.#positions.get(keyOf(column, label)) ?? []).map(({ x, y }) => ({ x, y, ...SIZES[column] }));
    const box = wanted.find((candidate) => freeTop(candidate, boxes.values(), 0) === candidate.y) ?? wanted[0];
    if (!box) return;
    const free = { ...box, y: freeTop(box, boxes.values(), 0) };
    boxes.set(id, free);
    this.#pinned.add(id);
    this.#places.set(id, { box: free, pane: 0, settlesAt: 0 });
  }

  /** A node that has left loses its place once another takes it, or when too many are remembered. */
  #forgetDeparted(present: Map<string, Box>): void {
    for (const [id, { box }] of this.#places) {
      if (present.has(id)) continue;
      this.#idle.delete(id);
      this.#pinned.delete(id);
      const isTaken = freeTop(box, present.values(), 0) !== box.y;
      if (isTaken || this.#places.size > present.size + MOST_REMEMBERED) this.#places.delete(id);
    }
  }
}
