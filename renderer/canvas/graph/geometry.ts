import type { Column } from './graph.ts';

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** A cubic Bézier curve: its start, two controls and its end. */
export type Curve = readonly [Point, Point, Point, Point];

export const SIZES: Record<Column, { width: number; height: number }> = {
  producer: { width: 136, height: 56 },
  exchange: { width: 112, height: 72 },
  queue: { width: 176, height: 82 },
  consumer: { width: 148, height: 68 },
};

export function centre({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function contains(box: Box, { x, y }: Point, margin = 0): boolean {
  return (
    x >= box.x - margin && x <= box.x + box.width + margin && y >= box.y - margin && y <= box.y + box.height + margin
  );
}

/** A link needs this much room between two columns to turn in. */
const SIDE_ROOM = 60;

/** It leaves by the side, since a link from the top or the bottom would pass behind the next node and seem to start there. */
function backFromSide(from: Box, to: Box, isBelow: boolean): Curve {
  const start = { x: from.x, y: from.y + from.height * (isBelow ? 0.85 : 0.15) };
  const end = { x: centre(to).x, y: isBelow ? to.y : to.y + to.height };
  const reach = Math.min(50, Math.abs(end.y - start.y));
  const turn = { x: start.x - (start.x - to.x - to.width) * 0.7, y: start.y };
  return [start, turn, { x: end.x + 50, y: end.y + (isBelow ? -reach : reach) }, end];
}

/** A link runs left to right where there is room. One that turns back, as a dead letter's does, swings round outside the row. */
export function curveBetween(from: Box, to: Box): Curve {
  const [a, b] = [centre(from), centre(to)];
  const gap = to.x - (from.x + from.width);
  if (gap > 8) {
    const start = { x: from.x + from.width, y: a.y };
    const end = { x: to.x, y: b.y };
    return [start, { x: start.x + gap * 0.45, y: a.y }, { x: end.x - gap * 0.62, y: b.y }, end];
  }
  const isBelow = to.y > from.y + from.height + 8;
  const isAbove = to.y + to.height + 8 < from.y;
  if ((isAbove || isBelow) && to.x + to.width + SIDE_ROOM < from.x) return backFromSide(from, to, isBelow);
  const inset = b.x < from.x ? 22 : from.width / 2;
  const start = { x: from.x + inset, y: isAbove ? from.y : from.y + from.height };
  const end = { x: b.x, y: isBelow ? to.y : to.y + to.height };
  if (isAbove || isBelow) {
    const bend = (end.y - start.y) / 2 + Math.sign(end.y - start.y) * (b.x < from.x ? 14 : 0);
    return [start, { x: start.x, y: start.y + bend }, { x: end.x, y: end.y - bend }, end];
  }
  const depth = Math.max(start.y, end.y) + 40;
  return [start, { x: start.x - 20, y: depth }, { x: end.x + 20, y: depth }, end];
}

export function pointOn([p0, p1, p2, p3]: Curve, t: number): Point {
  const u = 1 - t;
  const [w0, w1, w2, w3] = [u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t];
  return { x: w0 * p0.x + w1 * p1.x + w2 * p2.x + w3 * p3.x, y: w0 * p0.y + w1 * p1.y + w2 * p2.y + w3 * p3.y };
}

export function pathOf([p0, p1, p2, p3]: Curve): string {
  return `M${p0.x} ${p0.y}C${p1.x} ${p1.y} ${p2.x} ${p2.y} ${p3.x} ${p3.y}`;
}

function distance(a: Point, b: Point): number {
  return Math.hypot(b.x - a.x, b.y - a.y);
}

function between(a: Point, b: Point, t: number): Point {
  return { x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t };
}

/** A trip runs from inside one node, along the curve, to inside the next, as `progress` goes from 0 to 1. */
export function pointOnTrip(start: Point, curve: Curve, end: Point, progress: number): Point {
  const [out, along, into] = [distance(start, curve[0]), distance(curve[0], curve[3]), distance(curve[3], end)];
  const gone = progress * (out + along + into);
  if (gone < out) return between(start, curve[0], gone / out);
  if (gone <= out + along) return pointOn(curve, along === 0 ? 0 : (gone - out) / along);
  return between(curve[3], end, (gone - out - along) / into);
}

export function boundsOf(boxes: Iterable<Box>): Box | undefined {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return left === Infinity ? undefined : { x: left, y: top, width: right - left, height: bottom - top };
}
