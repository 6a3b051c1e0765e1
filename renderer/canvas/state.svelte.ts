/* eslint-disable svelte/prefer-svelte-reactivity -- these maps and sets are replaced whole, never changed */
import type { Explanation, MapFocus, VhostState } from '#broker/contract';
import type { ScenePosition } from '#tutorials/contract';
import { createContext } from 'svelte';
import { rewound, type Source } from '../api/index.ts';
import type { Feed } from '../api/feed.svelte.ts';
import { Stored } from '../api/stored.ts';
import type { FindingTarget } from '../ui/findings/findings.ts';
import { Actors } from './actors.svelte.ts';
import type { Point } from './graph/geometry.ts';
import { buildGraph, emptyGraph } from './graph/graph.ts';
import { placeLabels } from './graph/labels.ts';
import { Layout } from './graph/layout.ts';
import { CROWD, focusOn, groupLookAlikes, limit } from './graph/narrowing.ts';
import { nodeId } from './graph/node-id.ts';
import { Animator } from './playback/animator.svelte.ts';
import { Rewind } from './playback/rewind.svelte.ts';
import { linkRates } from './rates.ts';

export type Selection = { kind: 'node' | 'link'; id: string } | { kind: 'message'; id: number };

export type Target = FindingTarget | { kind: 'consumer'; id: string } | { kind: 'map'; focus: MapFocus };

const RATE_MS = 1000;

const storedPositions = new Stored<ScenePosition[]>(localStorage, 'positions', 1);

/** What the canvas, the inspector and the drawer of one vhost share. */
export class CanvasState {
  readonly vhost: string;
  readonly feed: Feed;
  readonly #live: Source;
  readonly animator = new Animator();
  readonly rewind: Rewind;
  readonly actors: Actors;

  selection = $state.raw<Selection>();
  /** The links show the same verdicts as the inspector. */
  explanation = $state.raw<Explanation>();
  /** When not empty, only these nodes' neighbourhood is drawn. */
  focus = $state.raw<readonly string[]>([]);
  /** While it is set, the map of services stands in for the canvas. */
  map = $state.raw<MapFocus>();
  isGrouping = $state(true);
  /** The inspector and drawer's detail give way to the canvas. */
  isPresenting = $state(false);
  rates = $state.raw<ReadonlyMap<string, number>>(new Map());
  /** Some messages were left undrawn in the last second. */
  isSampling = $state(false);
  /** The list is empty until the user moves a node. */
  positions: ScenePosition[];

  #layout = $state.raw({ of: new Layout() });

  /** Moving dashes repaint their whole link, which only a few can afford. */
  readonly animatesFlows = $derived(this.rates.size <= 12);
  readonly source = $derived.by(() => (this.rewind.past ? rewound(this.#live) : this.#live));
  readonly can = $derived(this.source.can);
  readonly findings = $derived.by(() => this.feed.state?.findings);
  readonly whole = $derived.by(() => {
    const { structure } = this.animator;
    if (!structure) return emptyGraph();
    const { settings } = this.actors;
    if (this.can.showPresent) return buildGraph(structure, settings);
    // Only the present settings are known, so the past has only the actors that were connected then.
    const connected = new Set([...structure.clients.values()].map(({ actor }) => actor));
    return buildGraph(
      structure,
      settings.filter(({ name }) => connected.has(name)),
    );
  });
  readonly #focused = $derived(this.focus.length > 0 ? focusOn(this.whole, this.focus) : this.whole);
  readonly isCrowded = $derived(this.#focused.nodes.size > CROWD);
  readonly #grouped = $derived(
    this.isCrowded && this.isGrouping ? groupLookAlikes(this.#focused, new Set(this.focus)) : this.#focused,
  );
  readonly graph = $derived(limit(this.#grouped, new Set(this.focus)));
  readonly leftOut = $derived({
    nodes: this.#grouped.nodes.size - this.graph.nodes.size,
    links: this.#grouped.links.size - this.graph.links.size,
  });
  readonly boxes = $derived(this.#layout.of.arrange(this.graph, performance.now()));

  readonly labels = $derived(placeLabels(this.graph.links.values(), this.boxes));

  constructor(vhost: string, feed: Feed, source: Source) {
    this.vhost = vhost;
    this.feed = feed;
    this.#live = source;
    this.rewind = new Rewind(feed, this.animator);
    this.actors = new Actors(vhost);
    this.positions = storedPositions.read(this.#storedAs) ?? [];
    this.layOut();
  }

  /** Starts following the broker, and gives the way to stop. */
  start(): () => void {
    let readings: (VhostState | undefined)[] = [];
    const timer = setInterval(() => {
      this.#measure(readings[0], this.feed.state, readings.length);
      readings = [...readings, this.feed.state].slice(-this.#live.rateSeconds);
    }, RATE_MS);
    const stops = [this.feed.listen(this.rewind), ...(this.#live.can.edit ? [this.actors.follow()] : [])];
    return () => {
      clearInterval(timer);
      this.rewind.hold();
      this.animator.stop();
      for (const stop of stops) stop();
    };
  }

  /** Selects a node, first bringing it onto the canvas if it is folded away or out of focus. */
  reveal(wanted: string): void {
    const id = this.whole.aliases.get(wanted) ?? wanted;
    if (this.whole.nodes.has(id) && !this.graph.nodes.has(id)) this.setFocus([id]);
    this.selection = { kind: 'node', id };
  }

  readonly show = (target: Target): void => {
    this.map = target.kind === 'map' ? target.focus : undefined;
    if (target.kind === 'map') return;
    if (target.kind === 'message') {
      this.selection = target;
      return;
    }
    const own = nodeId(target.kind, target.id);
    const isDrawn = target.kind !== 'client' || this.whole.nodes.has(own) || this.whole.aliases.has(own);
    const consumer = isDrawn
      ? undefined
      : [...(this.feed.state?.consumers.values() ?? [])].find(({ client }) => client === target.id);
    this.reveal(consumer ? nodeId('consumer', consumer.id) : own);
  };

  setFocus(ids: readonly string[]): void {
    this.focus = ids;
    this.layOut();
  }

  /** Places the nodes afresh. A neighbourhood in focus is drawn compactly, whatever the user's positions. */
  layOut(): void {
    this.#layout = { of: new Layout(this.focus.length > 0 ? [] : this.positions) };
  }

  arrange(positions: ScenePosition[]): void {
    this.#store(positions);
    this.layOut();
  }

  /** Keeps the whole picture as it is now, for the next time that this vhost is opened. */
  keepPositions(): void {
    if (this.focus.length === 0) this.#store(this.layout.pin(this.graph));
  }

  moveNode(id: string, to: Point): void {
    this.#layout.of.moveTo(id, to);
    this.#layout = { ...this.#layout };
  }

  /** The layout is a new object each time the nodes are laid out afresh. */
  get layout(): Layout {
    return this.#layout.of;
  }

  readonly explain = (explanation: Explanation | undefined): void => {
    this.explanation = explanation;
  };

  get #storedAs(): string {
    return `${this.#live.broker}:${this.vhost}`;
  }

  #store(positions: ScenePosition[]): void {
    this.positions = positions;
    if (positions.length > 0) storedPositions.write(this.#storedAs, positions);
    else storedPositions.forget(this.#storedAs);
  }

  #measure(earlier: VhostState | undefined, later: VhostState | undefined, readings: number): void {
    if (document.hidden) return;
    const hasMoved = earlier && later && earlier !== later && this.can.showPresent;
    this.isSampling =
      this.animator.takeOmissions() || Boolean(hasMoved && later.counts.undrawn > earlier.counts.undrawn);
    if (hasMoved) this.rates = linkRates(this.graph, earlier, later, readings * RATE_MS * 0.8);
    else if (this.rates.size > 0) this.rates = new Map();
  }
}

export const [useCanvas, provideCanvas] = createContext<CanvasState>();
