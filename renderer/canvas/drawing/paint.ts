import type { VhostState } from '#broker/contract';
import { t } from '../../i18n/index.ts';
import { messageColour } from '../../ui/message/message-colour.ts';
import { centre, curveBetween, pointOnTrip, type Box, type Point } from '../graph/geometry.ts';
import type { Graph, GraphNode } from '../graph/graph.ts';
import type { Cue, Leg, Mark } from '../playback/animations.ts';
import { chipWidth, slotCount } from './slots.ts';

export interface PaintOptions {
  graph: Graph;
  boxes: ReadonlyMap<string, Box>;
  state: VhostState | undefined;
  token: (name: string) => string;
  selected: number | undefined;
  isStill: boolean;
  /** The view is zoomed out too far for words to be read. */
  isDistant: boolean;
}

interface Place {
  node: GraphNode;
  box: Box;
}

const CHIP_HEIGHT = 18;
const TONES: Partial<Record<Mark['outcome'], string>> = {
  requeued: 'warn',
  returned: 'warn',
  delayed: 'info',
  expired: 'warn',
  retained: 'warn',
};

/** The easing is half way to a cosine, so that a message slows at a node without seeming to stop. */
function ease(progress: number): number {
  return (progress + (1 - Math.cos(progress * Math.PI)) / 2) / 2;
}

/** Draws one frame of messages, in the canvas's own coordinates. */
export class Painter {
  /** Each message's place is kept, so that it can be clicked. */
  readonly chips: (Point & { message: number })[] = [];
  /** Each thing drawn leaves a box here, so that the layer can be cut to what it needs. */
  readonly patches: Box[] = [];
  readonly #context: CanvasRenderingContext2D;
  readonly #options: PaintOptions;
  readonly #captioned = new Set<string>();

  constructor(context: CanvasRenderingContext2D, options: PaintOptions) {
    this.#context = context;
    this.#options = options;
  }

  paint(cues: readonly Cue[], now: number): void {
    // Setting a font makes the browser work out the page's styles, so it is done only after a resize has reset it.
    if (this.#context.textAlign !== 'center') {
      Object.assign(this.#context, {
        font: `650 11px ${this.#options.token('font')}`,
        textAlign: 'center',
        textBaseline: 'middle',
      });
    }
    // The newest is drawn first, so that the oldest of a crowd is on top and the newest caption at a node wins.
    for (const cue of cues.toReversed()) {
      // A message rests where it has landed until that node takes it over, which a busy canvas does only now and then.
      const rests = cue.type === 'leg' && !cue.to.startsWith('exchange:');
      if (cue.start > now || (cue.until <= now && !rests)) continue;
      if (cue.type === 'mark') this.#mark(cue, (now - cue.start) / (cue.until - cue.start));
      else if (cue.type === 'leg' && !this.#options.isStill)
        this.#leg(cue, Math.min(1, (now - cue.start) / (cue.end - cue.start)));
    }
  }

  #place(id: string): Place | undefined {
    const { graph, boxes } = this.#options;
    const node = graph.nodes.get(graph.aliases.get(id) ?? id);
    const box = node && boxes.get(node.id);
    return box && { node, box };
  }

  /** A message rests at the head or the tail of a queue, or in the slots of a consumer. */
  #restingPoint({ node, box }: Place, message: number, joinsTail: boolean): Point {
    const middle = centre(box);
    const width = chipWidth(message);
    if (node.column === 'producer') return { x: box.x + box.width - 14, y: middle.y };
    if (node.column === 'consumer') return { x: box.x + 10 + width / 2, y: box.y + box.height - 16 };
    if (node.kind !== 'queue') return middle;
    const counts = this.#options.state?.queues.get(node.name)?.counts;
    const ahead = joinsTail && counts ? Math.min(counts.ready + counts.unacked, slotCount(message) - 1) : 0;
    return { x: box.x + box.width - 14 - width / 2 - ahead * (width + 3), y: middle.y };
  }

  #leg(leg: Leg, progress: number): void {
    const to = this.#place(leg.to);
    const from = leg.from === null ? undefined : this.#place(leg.from);
    if (!to || (!from && leg.from !== null)) return;
    const origin = from?.box ?? { ...to.box, x: to.box.x - 50, width: 0 };
    const start = from ? this.#restingPoint(from, leg.message, false) : centre(origin);
    const along = ease(leg.isBack ? 1 - progress : progress);
    const point = pointOnTrip(start, curveBetween(origin, to.box), this.#restingPoint(to, leg.message, true), along);
    this.#chip(leg.message, point, from ? 1 : Math.min(1, along * 4));
  }

  #mark(mark: Mark, progress: number): void {
    const place = this.#place(mark.node);
    if (!place) return;
    const { message, outcome } = mark;
    const { node, box } = place;
    const rest = this.#restingPoint(place, message, false);
    const motion = this.#options.isStill ? 0 : progress;
    const fade = Math.min(1, (1 - progress) * 3);
    if (outcome === 'acked' || outcome === 'consumed') {
      this.#chip(message, { x: rest.x + motion * 26, y: rest.y }, 1 - progress);
      const corner = { x: box.x + box.width - 28, y: box.y - motion * 6 };
      if (outcome === 'acked') this.#caption('✓ ack', corner, 'good', fade, node.id);
      return;
    }
    if (!mark.goesOn) {
      const [fall, opacity] = outcome === 'delayed' ? [0, 1 - progress] : [motion * motion * 120, fade];
      this.#chip(message, { x: rest.x + fall * 0.12, y: rest.y + fall }, opacity, fall / 160);
    }
    const above = { x: centre(box).x, y: box.y - 19 };
    this.#caption(t(`live.marks.${outcome}`), above, TONES[outcome] ?? 'bad', fade, node.id);
  }

  #chip(message: number, { x, y }: Point, opacity: number, turn = 0): void {
    const context = this.#context;
    const width = chipWidth(message);
    const isSelected = message === this.#options.selected;
    context.save();
    context.translate(x, y);
    context.rotate(turn);
    context.globalAlpha = opacity;
    context.beginPath();
    context.roundRect(-width / 2, -CHIP_HEIGHT / 2, width, CHIP_HEIGHT, 5);
    context.lineWidth = isSelected ? 4 : 3;
    context.strokeStyle = this.#options.token(isSelected ? 'text' : 'surface');
    if (!this.#options.isDistant) context.stroke();
    context.fillStyle = messageColour(message);
    context.fill();
    context.fillStyle = '#fff';
    if (!this.#options.isDistant) context.fillText(String(message), 0, 0.5);
    context.restore();
    this.chips.push({ x, y, message });
    // The patch must cover the chip's outline, however it is turned.
    this.#cover({ x, y }, width + CHIP_HEIGHT, turn === 0 ? CHIP_HEIGHT + 8 : width + CHIP_HEIGHT);
  }

  #caption(text: string, { x, y }: Point, tone: string, opacity: number, spot: string): void {
    if (this.#captioned.has(spot) || (this.#options.isDistant && tone === 'good')) return;
    this.#captioned.add(spot);
    const context = this.#context;
    const width = context.measureText(text).width + 14;
    context.globalAlpha = opacity;
    context.beginPath();
    context.roundRect(x - width / 2, y - 9, width, 18, 9);
    context.fillStyle = this.#options.token(`${tone}-soft`);
    context.fill();
    context.lineWidth = 1;
    context.strokeStyle = context.fillStyle = this.#options.token(tone);
    context.stroke();
    context.fillText(text, x, y + 0.5);
    context.globalAlpha = 1;
    this.#cover({ x, y }, width + 4, 22);
  }

  #cover({ x, y }: Point, width: number, height: number): void {
    this.patches.push({ x: x - width / 2, y: y - height / 2, width, height });
  }
}
