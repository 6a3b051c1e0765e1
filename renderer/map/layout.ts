import { linkLabel, type MapLink, type ServiceMap } from '#broker/contract';
import ELK, { type ElkNode, type ElkPoint, type LayoutOptions } from 'elkjs/lib/elk-api.js';
import workerUrl from 'elkjs/lib/elk-worker.min.js?url';
import { t } from '../i18n/index.ts';
import { type Card, cardOf, type Detail, ROW_PX, serviceName, shorten, widthOf } from './cards.ts';

export interface Size {
  width: number;
  height: number;
}

export interface Drawing extends Size {
  cards: Map<string, Card & ElkPoint>;
  wires: Map<string, { points: ElkPoint[]; label?: ElkPoint & { lines: string[] } }>;
}

/** Below this scale the smallest text is under 11 px, and the map says less instead. */
export const LEGIBLE_SCALE = 0.9;
/** Breaking its cycles elsewhere will not make a drawing legible that has to shrink this much. */
const HOPELESS_SCALE = 0.6;
export const LABEL_HEIGHT = 14;
const LABEL_WIDTH = 170;
const MOST_LABELLED = 24;
/** With more links for each service, they leave room only for the smallest cards. */
const MOST_LINKS_EACH = 3.5;
/** A map of more services and links fits no window in any form, so only the quickest is tried. */
const MOST_TRIED = 120;

const SPACING: LayoutOptions = {
  'elk.algorithm': 'layered',
  'elk.padding': '[top=12,left=12,bottom=12,right=12]',
  'elk.spacing.nodeNode': '16',
  'elk.spacing.edgeLabel': '7',
  'elk.spacing.edgeEdge': '7',
  'elk.spacing.edgeNode': '10',
  'elk.layered.spacing.nodeNodeBetweenLayers': '26',
  'elk.layered.spacing.edgeEdgeBetweenLayers': '7',
  'elk.layered.spacing.edgeNodeBetweenLayers': '13',
};
const COMPACT: LayoutOptions = { 'elk.layered.nodePlacement.strategy': 'NETWORK_SIMPLEX' };
/** How deep a map is depends on where its cycles are broken, so several ways are tried. The first that fits is taken. */
const CYCLE_BREAKING: LayoutOptions[] = [
  { 'elk.layered.cycleBreaking.strategy': 'DEPTH_FIRST' },
  ...['1', '2', '3'].map((seed) => ({ 'elk.randomSeed': seed })),
];
const STRAIGHT = ['RIGHT', 'DOWN'].map((direction) =>
  CYCLE_BREAKING.map((way): LayoutOptions => ({ ...COMPACT, ...way, 'elk.direction': direction })),
);
/** Rows suit a long pipeline. With many links, those that go round from row to row are hard to follow. */
const WRAPPED: LayoutOptions = { ...COMPACT, 'elk.direction': 'RIGHT', 'elk.layered.wrapping.strategy': 'MULTI_EDGE' };
/** Cards that cover more of the room than this leave too little for their links. */
const MOST_COVERED = 0.45;

export const linkId = ({ from, to, kind }: MapLink): string => JSON.stringify([from, to, kind]);
const wireText = (link: MapLink): string[] => (link.kind === 'dead' ? [t('map.deadLetters')] : linkLabel(link));
export const scaleToFit = (drawing: Size, room: Size): number =>
  Math.min(room.width / drawing.width, room.height / drawing.height);

/** It changes only when the map must be laid out again, and not with its figures. */
export function shapeOf({ services, links }: ServiceMap): string {
  return JSON.stringify([
    services.map((each) => [each.id, serviceName(each), each.queues.map(({ name, folded }) => [name, folded.length])]),
    links.map((link) => [linkId(link), wireText(link)]).sort(),
  ]);
}

/** Lays maps out in a worker, with as much detail as stays legible in the room that there is. */
export class MapLayout {
  readonly #elk = new ELK({ workerFactory: () => new Worker(workerUrl) });

  async arrange(map: ServiceMap, room: Size, centre: string | undefined): Promise<Drawing> {
    const isLarge = map.services.length + map.links.length > MOST_TRIED;
    const isDense = map.links.length > MOST_LINKS_EACH * map.services.length && map.links.length > MOST_LABELLED;
    const mayLabel = map.links.length <= MOST_LABELLED;
    const levels: [Detail, hasLabels: boolean][] = [
      ['times', true],
      ['names', true],
      ['names', false],
      ['summary', true],
      ['summary', false],
    ];
    // The same map is drawn the same, in whatever order its links were learnt.
    const links = map.links.toSorted((a, b) => linkId(a).localeCompare(linkId(b)));
    let best: Drawing | undefined;
    for (const [place, [detail, hasLabels]] of levels.entries()) {
      const isLast = place === levels.length - 1;
      if (!isLast && (isLarge || isDense || (hasLabels && !mayLabel && detail !== 'times'))) continue;
      const cards = new Map(map.services.map((each) => [each.id, cardOf(each, each.id === centre ? 'times' : detail)]));
      const covered = [...cards.values()].reduce((area, { width, height }) => area + width * height, 0);
      if (!isLast && covered > MOST_COVERED * room.width * room.height) continue;
      const mayWrap = isLast || map.links.length <= map.services.length;
      for (const shapes of isLarge ? [[{}]] : [...STRAIGHT, mayWrap ? [WRAPPED] : []]) {
        for (const shape of shapes) {
          const options = { ...SPACING, ...shape, 'elk.aspectRatio': String(room.width / room.height) };
          const drawing = await this.#place(cards, links, hasLabels && mayLabel, options);
          if (scaleToFit(drawing, room) >= LEGIBLE_SCALE) return drawing;
          if (!best || scaleToFit(drawing, room) > scaleToFit(best, room)) best = drawing;
          if (!isLast && scaleToFit(drawing, room) < HOPELESS_SCALE) break;
        }
      }
    }
    return best ?? { ...room, cards: new Map(), wires: new Map() };
  }

  stop(): void {
    this.#elk.terminateWorker();
  }

  async #place(
    cards: Map<string, Card>,
    links: MapLink[],
    hasLabels: boolean,
    layoutOptions: LayoutOptions,
  ): Promise<Drawing> {
    const labelOf = (link: MapLink): Size & { text: string } => {
      const names = wireText(link).map((name) => shorten(name, LABEL_WIDTH, ROW_PX));
      const lines = widthOf(names.join(', '), ROW_PX) <= LABEL_WIDTH ? [names.join(', ')] : names;
      const width = Math.max(0, ...lines.map((line) => widthOf(line, ROW_PX)));
      return { text: lines.join('\n'), width, height: lines.length * LABEL_HEIGHT };
    };
    const { width, height, children, edges }: ElkNode = await this.#elk.layout({
      id: 'map',
      layoutOptions,
      children: [...cards].map(([id, { width, height }]) => ({ id, width, height })),
      edges: links.map((link) => ({
        id: linkId(link),
        sources: [link.from],
        targets: [link.to],
        labels: hasLabels ? [labelOf(link)] : [],
      })),
    });
    const drawing: Drawing = { width: width ?? 1, height: height ?? 1, cards: new Map(), wires: new Map() };
    for (const { id, x = 0, y = 0 } of children ?? []) {
      const card = cards.get(id);
      if (card) drawing.cards.set(id, { ...card, x, y });
    }
    for (const { id, sections = [], labels: [label] = [] } of edges) {
      const points = sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [
        startPoint,
        ...bendPoints,
        endPoint,
      ]);
      drawing.wires.set(id, {
        points,
        label: label && { x: label.x ?? 0, y: label.y ?? 0, lines: label.text?.split('\n') ?? [] },
      });
    }
    return drawing;
  }
}

const CORNER = 7;

/** Joins the points of a wire, with its corners rounded. */
export function pathOf(points: ElkPoint[]): string {
  const towards = (from: ElkPoint, to: ElkPoint): string => {
    const share = Math.min(0.5, CORNER / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  const steps = points.map((point, place) => {
    const [before, after] = [points[place - 1], points[place + 1]];
    if (!before || !after) return `${before ? 'L' : 'M'}${point.x} ${point.y}`;
    return `L${towards(point, before)}Q${point.x} ${point.y} ${towards(point, after)}`;
  });
  return steps.join('');
}
