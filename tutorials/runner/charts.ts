import { setTimeout as sleep } from 'node:timers/promises';
import type { ActorCounts, ChartData } from '../contract/index.ts';
import type { Seen } from './seen.ts';

type Gauge = (now: { seen: Seen; counts: (actor: string) => ActorCounts }) => number;

export type Chart =
  /** `driver.measure` fills the bars. */
  | { kind: 'bars'; unit: ChartData['unit']; series: readonly string[] }
  /** `driver.record` samples the lines. With `perSecond`, each gauge is a running total and its rate is drawn. */
  | { kind: 'lines'; unit: ChartData['unit']; series: Record<string, Gauge> };

const BARS_KEPT = 5;
const SAMPLE_INTERVAL_MS = 400;

interface Sampling {
  now: { seen: Seen; counts: (actor: string) => ActorCounts };
  catchUp: () => Promise<void>;
  onChange: () => void;
  signal: AbortSignal;
}

type Lines = Map<string, [number, number][]>;

export function seriesOf(chart: Chart): readonly string[] {
  return chart.kind === 'bars' ? chart.series : Object.keys(chart.series);
}

/** Holds a lesson's measurements. Each step has its own lines, and all share the bars, to set their figures side by side. */
export class Charts {
  readonly #bars = new Map<string, number[]>();
  readonly #linesByStep = new Map<string, Lines>();
  #lines: Lines = new Map();
  readonly #previous = new Map<string, [seconds: number, total: number]>();

  measure(series: string, value: number): void {
    this.#bars.set(series, [...(this.#bars.get(series) ?? []), value].slice(-BARS_KEPT));
  }

  /** Brings back the lines that were last drawn in that step. */
  enter(step: string): void {
    this.#lines = this.#linesByStep.get(step) ?? (new Map() as Lines);
    this.#linesByStep.set(step, this.#lines);
  }

  clearLines(): void {
    this.#lines.clear();
    this.#previous.clear();
  }

  /** Draws the line charts anew, for as long as the task runs. */
  async record(charts: readonly Chart[], task: () => Promise<unknown>, sampling: Sampling): Promise<void> {
    const startedAt = performance.now();
    const progress = { running: true };
    const sample = async (): Promise<void> => {
      const isLast = !progress.running;
      await sampling.catchUp();
      sampling.signal.throwIfAborted();
      this.#sample(charts, (performance.now() - startedAt) / 1000, sampling.now);
      sampling.onChange();
      if (!isLast) await sleep(SAMPLE_INTERVAL_MS, undefined, { signal: sampling.signal }).then(sample);
    };
    this.clearLines();
    await Promise.all([sample(), task().finally(() => (progress.running = false))]);
  }

  #sample(charts: readonly Chart[], seconds: number, now: Sampling['now']): void {
    for (const chart of charts) {
      if (chart.kind !== 'lines') continue;
      for (const [id, gauge] of Object.entries(chart.series)) {
        const value = gauge(now);
        const [then, earlier] = this.#previous.get(id) ?? [seconds - 1, value];
        this.#previous.set(id, [seconds, value]);
        const y = chart.unit === 'perSecond' ? Math.max(0, Math.round((value - earlier) / (seconds - then))) : value;
        this.#lines.set(id, [...(this.#lines.get(id) ?? []), [seconds, y]]);
      }
    }
  }

  data(charts: readonly Chart[]): ChartData[] {
    const points = (kind: Chart['kind'], id: string): [number, number][] =>
      kind === 'lines' ? (this.#lines.get(id) ?? []) : (this.#bars.get(id) ?? []).map((value, run) => [run, value]);
    return charts.map((chart) => ({
      kind: chart.kind,
      unit: chart.unit,
      series: seriesOf(chart).map((id) => ({ id, points: points(chart.kind, id) })),
    }));
  }
}
