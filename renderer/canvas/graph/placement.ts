import { centre, SIZES, type Box } from './geometry.ts';
import { type Graph, type GraphNode, type Link, neighbours } from './graph.ts';

const ROW_GAP = 16;
const QUEUE_GAP = 30;
const PUBLISH_GAP = 44;
/** The gap leaves room for a binding's label. */
const BINDING_GAP = 150;
/** A picture with more rows than this is limited by its height, and can spend width on its bindings. */
const ROWS_THAT_FIT = 3;
const GAP_PER_ROW = 60;
const WIDEST_GAP = 480;
const CONSUME_GAP = 52;
const PANE_GAP = 70;
const DEEPEST_EXCHANGE = 3;

/** Counts the exchanges that a message passes before each exchange. */
export function exchangeDepths(graph: Graph): Map<string, number> {
  const isExchange = (id: string): boolean => graph.nodes.get(id)?.column === 'exchange';
  const between = [...graph.links.values()].filter((link) => link.kind === 'binding' && isExchange(link.to));
  const sources = neighbours(between, 'from');
  const depths = new Map<string, number>();
  function depthOf(id: string): number {
    const known = depths.get(id);
    if (known !== undefined) return known;
    // This value stands until the real depth is known, which ends a cycle.
    depths.set(id, -1);
    const depth = Math.min(DEEPEST_EXCHANGE, Math.max(-1, ...(sources.get(id) ?? []).map(depthOf)) + 1);
    depths.set(id, depth);
    return depth;
  }
  [...graph.nodes.keys()].filter(isExchange).forEach(depthOf);
  return depths;
}

export interface Spacing {
  /** No exchange has more than this many before it. */
  deepest: number;
  bindingGap: number;
}

export function spacingOf(graph: Graph, depths: Map<string, number>, panes: number): Spacing {
  const deepest = Math.max(0, ...depths.values());
  const rows = Math.max(depths.size, [...graph.nodes.values()].filter(({ column }) => column === 'queue').length);
  const spare = panes > 1 ? 0 : (Math.max(0, rows - ROWS_THAT_FIT) * GAP_PER_ROW) / (deepest + 1);
  return { deepest, bindingGap: Math.min(WIDEST_GAP, BINDING_GAP + spare) };
}

/** Orders nodes as messages reach them, so that the queues of one exchange come together. */
function flowOrder(graph: Graph): GraphNode[] {
  const links = [...graph.links.values()];
  const along = (...kinds: Link['kind'][]): Link[] => links.filter(({ kind }) => kinds.includes(kind));
  const next = neighbours(along('publish', 'binding'), 'to');
  const asides = neighbours(along('dead-letter', 'alternate'), 'to');
  const fed = new Set(links.map((link) => link.to));
  const order = new Set<string>();
  function visit(id: string): void {
    if (order.has(id)) return;
    order.add(id);
    next.get(id)?.forEach(visit);
  }
  const ids = [...graph.nodes.keys()];
  for (const column of ['producer', 'exchange', 'queue']) {
    ids.filter((id) => !fed.has(id) && graph.nodes.get(id)?.column === column).forEach(visit);
    for (const id of order) asides.get(id)?.forEach(visit);
  }
  ids.forEach(visit);
  return [...order].flatMap((id) => graph.nodes.get(id) ?? []);
}

/** Finds the top nearest to `box.y` at which the box touches no other. Of two as near, the lower wins. */
export function freeTop(box: Box, others: Iterable<Box>, gap: number): number {
  const column = [...others].filter(({ x, width }) => x < box.x + box.width && box.x < x + width);
  const candidates = [box.y, ...column.flatMap(({ y, height }) => [y + height + gap, y - gap - box.height])];
  const cost = (top: number): number => Math.abs(top - box.y) + (top < box.y ? 1 : 0);
  const isFree = (top: number): boolean =>
    column.every(({ y, height }) => top >= y + height + gap - 0.5 || top + box.height + gap <= y + 0.5);
  return candidates.sort((a, b) => cost(a) - cost(b)).find(isFree) ?? box.y;
}

/** One pass that finds a place for every node that has none in `boxes`. */
export class Placement {
  readonly #graph: Graph;
  readonly #boxes: Map<string, Box>;
  readonly #isPinned: (id: string) => boolean;
  readonly #targets: Map<string, string[]>;
  readonly #sources: Map<string, string[]>;

  constructor(graph: Graph, boxes: Map<string, Box>, isPinned: (id: string) => boolean) {
    this.#isPinned = isPinned;
    this.#graph = graph;
    this.#boxes = boxes;
    const forward = [...graph.links.values()].filter(({ kind }) => kind !== 'dead-letter' && kind !== 'alternate');
    this.#targets = neighbours(forward, 'to');
    this.#sources = neighbours(forward, 'from');
  }

  /** Queues go first, in rows. Everything else is then centred on what it is joined to. */
  run(depths: Map<string, number>, { deepest, bindingGap }: Spacing, pane: number): void {
    const waiting = flowOrder(this.#graph).filter(({ id }) => !this.#boxes.has(id));
    const of = (column: string): GraphNode[] => waiting.filter((node) => node.column === column);
    const depth = ({ id }: GraphNode): number => Math.min(deepest, depths.get(id) ?? 0);
    const toProducers = PUBLISH_GAP + SIZES.producer.width;
    const exchangeStep = SIZES.exchange.width + bindingGap;
    const toQueues = (deepest + 1) * exchangeStep;
    const toConsumers = toQueues + SIZES.queue.width + CONSUME_GAP;
    const exchangeX = pane * (toProducers + toConsumers + SIZES.consumer.width + PANE_GAP);
    const [queueX, consumerX] = [exchangeX + toQueues, exchangeX + toConsumers];

    this.#placeQueues(of('queue'), queueX, consumerX);
    for (const node of of('consumer')) this.#put(node, consumerX, this.#level(this.#sources.get(node.id)));
    for (const node of of('exchange').sort((a, b) => depth(b) - depth(a))) {
      const level = this.#level(this.#targets.get(node.id)) ?? this.#level(this.#sources.get(node.id));
      this.#put(node, exchangeX + depth(node) * exchangeStep, level, QUEUE_GAP + 10);
    }
    for (const node of of('producer'))
      this.#put(node, exchangeX - toProducers, this.#level(this.#targets.get(node.id)));
  }

  #placeQueues(queues: GraphNode[], x: number, consumerX: number): void {
    const pitch = SIZES.consumer.height + ROW_GAP;
    const rows = queues.map((queue) => {
      const consumers = (this.#targets.get(queue.id) ?? []).flatMap((id) => this.#graph.nodes.get(id) ?? []);
      return { queue, consumers, height: Math.max(SIZES.queue.height + QUEUE_GAP, consumers.length * pitch) };
    });
    const isFirst = ![...this.#boxes.keys()].some((id) => this.#graph.nodes.get(id)?.column === 'queue');
    const middle = this.#level(queues.flatMap(({ id }) => this.#sources.get(id) ?? [])) ?? 0;
    let top = middle - rows.reduce((sum, row) => sum + row.height, 0) / 2;
    for (const { queue, consumers, height } of rows) {
      this.#put(queue, x, isFirst ? top + height / 2 : this.#level(this.#sources.get(queue.id)), QUEUE_GAP);
      top += height;
      const level = this.#level([queue.id]) ?? 0;
      consumers.forEach((consumer, index) =>
        this.#put(consumer, consumerX, level + (index - (consumers.length - 1) / 2) * pitch),
      );
    }
  }

  /** Gives the height halfway between the highest and the lowest of the nodes that have a place. */
  #level(ids: readonly string[] = []): number | undefined {
    const levels = ids.flatMap((id) => this.#boxes.get(id) ?? []).map((box) => centre(box).y);
    return levels.length === 0 ? undefined : (Math.min(...levels) + Math.max(...levels)) / 2;
  }

  /** A node goes beside a neighbour that the user has placed, which may be far from its column. */
  #besidePinned({ id, column }: GraphNode): number | undefined {
    const pinned = (ids: string[] = []): Box | undefined => this.#boxes.get(ids.find(this.#isPinned) ?? '');
    const [source, target] = [pinned(this.#sources.get(id)), pinned(this.#targets.get(id))];
    if (source) return source.x + source.width + (column === 'consumer' ? CONSUME_GAP : BINDING_GAP);
    return target && target.x - SIZES[column].width - (column === 'exchange' ? BINDING_GAP : PUBLISH_GAP);
  }

  #put(node: GraphNode, x: number, level = 0, gap = ROW_GAP): void {
    if (this.#boxes.has(node.id)) return;
    const size = SIZES[node.column];
    const box = { x: this.#besidePinned(node) ?? x, y: level - size.height / 2, ...size };
    this.#boxes.set(node.id, { ...box, y: freeTop(box, this.#boxes.values(), gap) });
  }
}
