import type { Timing } from '../../contract/index.ts';

/** Counts durations by their two leading digits, so that its size stays small and several can be added up. */
export class Durations {
  readonly #counts = new Map<number, number>();

  static timingOf(parts: readonly Durations[]): Timing | null {
    const rows = parts.flatMap((part) => [...part.#counts]).sort(([a], [b]) => a - b);
    const count = rows.reduce((sum, [, times]) => sum + times, 0);
    const atRank = (share: number): number => {
      let left = Math.ceil(count * share);
      return rows.find(([, times]) => (left -= times) <= 0)?.[0] ?? 0;
    };
    return count > 0 ? { count, medianMs: atRank(0.5), p99Ms: atRank(0.99) } : null;
  }

  add(ms: number): void {
    const step = ms < 100 ? 1 : 10 ** (Math.floor(Math.log10(ms)) - 1);
    const rounded = Math.max(0, Math.round(ms / step) * step);
    this.#counts.set(rounded, (this.#counts.get(rounded) ?? 0) + 1);
  }
}
