import { type Loss, messagesOf, OBJECT_MEASURES } from '#broker/contract';
import type { ShownLoss } from '../contract/index.ts';

/** A loss that has grown twice in this long is taken to go on growing. One burst is not. */
const GROWTH_WINDOW_MS = 5000;

function sizesOf(loss: Pick<Loss, 'counts'>): number[] {
  // A message that goes from ready to unacked is the same loss.
  return [messagesOf(loss), ...OBJECT_MEASURES.map((measure) => loss.counts[measure] ?? 0)];
}

/** Whether the losses are all among those shown, or are bare objects that the edit names itself. */
export function isAgreed(losses: readonly Loss[], shown: readonly ShownLoss[]): boolean {
  const byId = new Map(shown.map((loss) => [loss.id, loss]));
  const names = new Set(shown.map(({ kind, name }) => `${kind}:${name}`));
  return losses.every((loss) => {
    const seen = byId.get(loss.id);
    const sizes = sizesOf(loss);
    if (!seen) return loss.isAsked && !names.has(`${loss.kind}:${loss.name}`) && sizes.every((size) => size === 0);
    const most = sizesOf(seen);
    return seen.fate === loss.fate && (seen.isGrowing || sizes.every((size, index) => size <= (most[index] ?? 0)));
  });
}

interface Reading {
  at: number;
  figures: number[];
  grewAt: number[];
}

/**
 * Tells, from one plan to the next, which losses keep growing. Under traffic no count holds still for as long as it
 * takes to press a button, so the user is told that, and agrees to what arrives meanwhile too.
 */
export class Growth {
  /** By the id of the loss, least recently read first. */
  readonly #readings = new Map<string, Reading>();

  mark(losses: readonly Loss[], now: number): Loss[] {
    for (const [id, { at }] of this.#readings) {
      if (at > now - GROWTH_WINDOW_MS) break;
      this.#readings.delete(id);
    }
    return losses.map((loss) => {
      const id = `${loss.fate}:${loss.id}`;
      const last = this.#readings.get(id);
      const figures = [loss.arrivals, ...sizesOf(loss)];
      const hasGrown = last?.figures.some((before, index) => (figures[index] ?? 0) > before);
      const grewAt = [...(last?.grewAt ?? []), ...(hasGrown ? [now] : [])].slice(-2);
      this.#readings.delete(id);
      this.#readings.set(id, { at: now, figures, grewAt });
      return grewAt.filter((at) => at > now - GROWTH_WINDOW_MS).length === 2 ? { ...loss, isGrowing: true } : loss;
    });
  }
}
