import { type Loss, messagesOf, OBJECT_MEASURES } from '#broker/contract';
import type { ShownLoss } from '../contract/index.ts';

/** A loss that has grown in two of this many plans in a row is taken to go on growing. One burst is not. */
const PLANS_COMPARED = 10;
/** The plans of a large edit come seconds apart. */
const REMEMBERED_MS = 30_000;

const keyOf = ({ fate, id }: Pick<ShownLoss, 'fate' | 'id'>): string => `${fate}:${id}`;

function sizesOf(loss: Pick<Loss, 'counts'>): number[] {
  // A message that goes from ready to unacked is the same loss.
  return [messagesOf(loss), ...OBJECT_MEASURES.map((measure) => loss.counts[measure] ?? 0)];
}

/** Whether the losses are all among those shown, or are bare objects that the edit names itself. */
export function isAgreed(losses: readonly Loss[], shown: readonly ShownLoss[]): boolean {
  const byKey = new Map(shown.map((loss) => [keyOf(loss), loss]));
  const names = new Set(shown.map(({ kind, name }) => `${kind}:${name}`));
  return losses.every((loss) => {
    const seen = byKey.get(keyOf(loss));
    const sizes = sizesOf(loss);
    if (!seen) return loss.isAsked && !names.has(`${loss.kind}:${loss.name}`) && sizes.every((size) => size === 0);
    const most = sizesOf(seen);
    return seen.isGrowing === true || sizes.every((size, index) => size <= (most[index] ?? 0));
  });
}

interface Reading {
  at: number;
  figures: number[];
  growths: boolean[];
}

/**
 * Tells, from one plan to the next, which losses keep growing. Under traffic no count holds still for as long as it
 * takes to press a button, so the user is told that, and agrees to what arrives meanwhile too.
 */
export class Growth {
  /** The least recently read comes first. */
  readonly #readings = new Map<string, Reading>();

  mark(losses: readonly Loss[], now: number): Loss[] {
    for (const [id, { at }] of this.#readings) {
      if (at > now - REMEMBERED_MS) break;
      this.#readings.delete(id);
    }
    return losses.map((loss) => {
      const id = keyOf(loss);
      const last = this.#readings.get(id);
      const figures = [loss.arrivals, ...sizesOf(loss)];
      const hasGrown = last?.figures.some((before, index) => (figures[index] ?? 0) > before);
      const growths = [...(last?.growths ?? []), hasGrown === true].slice(-PLANS_COMPARED);
      this.#readings.delete(id);
      this.#readings.set(id, { at: now, figures, growths });
      return growths.filter(Boolean).length >= 2 ? { ...loss, isGrowing: true } : loss;
    });
  }
}
