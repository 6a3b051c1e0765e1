import { curveBetween, pointOn, type Box, type Point } from './geometry.ts';
import type { Link } from './graph.ts';

export const MOST_LABELS = 3;

/** A label tries these fractions of its link, best first. */
const STOPS = [0.66, 0.5, 0.8, 0.36, 0.22];
const LINE_HEIGHT = 22;
const CHARACTER_WIDTH = 8;
/** A label needs this much for its padding and a verdict. */
const TRIM_WIDTH = 30;
/** This width is assumed for words that depend on the language or on headers, such as “12 bindings”. */
const USUAL_LENGTH = 11;

export interface Spot extends Point {
  maxWidth: number;
  /** Every place on its link is taken, so it shows only while the link is of interest. */
  isCrowdedOut: boolean;
}

function sizeOf({ bindings }: Link, maxWidth: number): Pick<Box, 'width' | 'height'> {
  const lengths =
    bindings.length > MOST_LABELS ? [] : bindings.map(({ routingKey }) => routingKey.length || USUAL_LENGTH);
  const length = lengths.length > 0 ? Math.max(...lengths) : USUAL_LENGTH;
  return {
    width: Math.min(maxWidth, TRIM_WIDTH + length * CHARACTER_WIDTH),
    height: Math.max(1, lengths.length) * LINE_HEIGHT,
  };
}

/** Places the label of each link between exchanges and queues where it covers no other. */
export function placeLabels(links: Iterable<Link>, boxes: ReadonlyMap<string, Box>): Map<string, Spot> {
  const spots = new Map<string, Spot>();
  const taken: Box[] = [];
  const labelled = [...links].filter(({ kind }) => kind !== 'publish' && kind !== 'consume');
  for (const link of labelled.sort((a, b) => Number(b.kind === 'binding') - Number(a.kind === 'binding'))) {
    const [from, to] = [boxes.get(link.from), boxes.get(link.to)];
    if (!from || !to) continue;
    const curve = curveBetween(from, to);
    const [left, right] = [curve[0].x + 8, curve[3].x - 8];
    const maxWidth = Math.max(128, Math.min(260, right - left - 6));
    const size = sizeOf(link, maxWidth);
    const at = (stop: number): Box => {
      const { x, y } = pointOn(curve, stop);
      const isBetween = right - left >= size.width;
      return { ...size, y, x: isBetween ? Math.max(left + size.width / 2, Math.min(x, right - size.width / 2)) : x };
    };
    const isFree = (box: Box): boolean =>
      taken.every(
        (other) =>
          2 * Math.abs(other.x - box.x) >= other.width + box.width ||
          2 * Math.abs(other.y - box.y) >= other.height + box.height,
      );
    const free = (link.kind === 'binding' ? STOPS : STOPS.slice(1)).map(at).find(isFree);
    if (free) taken.push(free);
    const { x, y } = free ?? at(0.5);
    spots.set(link.id, { x, y, maxWidth, isCrowdedOut: !free });
  }
  return spots;
}
