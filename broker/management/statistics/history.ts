import { ownEntry, type Rated, type RateDetails } from '../../contract/index.ts';

export const SAMPLE_MS = 1000;
/** A rate is the change over at least this long, up to the moment of asking. */
const RATE_WINDOW_MS = 2000;
/** Every sample is kept this long, and one in ten for `LONGEST_MS`. */
const FINE_MS = 65_000;
const COARSE_MS = 10_000;
const LONGEST_MS = 610_000;
/** Bounds memory at about 20 MB: when more objects than this are busy at once, the rest keep only what a rate needs. */
const MAX_CHARTED = 1000;

interface Sample {
  at: number;
  values: number[];
}

export interface SampleRange {
  ageMs: number;
  stepMs: number;
}

function valuesAt(samples: readonly Sample[], time: number): number[] {
  return samples.findLast(({ at }) => at <= time)?.values ?? [];
}

function summarised(past: Sample[], index: number): Omit<RateDetails, 'rate'> {
  const samples = past.map(({ at, values }) => ({ sample: values[index] ?? 0, timestamp: at }));
  const [newest, oldest] = [samples[0], samples.at(-1)];
  const hasSpan = newest && oldest && newest !== oldest;
  return {
    samples,
    avg: samples.reduce((sum, { sample }) => sum + sample, 0) / samples.length,
    avg_rate: hasSpan ? (1000 * (newest.sample - oldest.sample)) / (newest.timestamp - oldest.timestamp) : 0,
  };
}

function added(sum: unknown, part: unknown): unknown {
  if (typeof part === 'number') return Math.round(10 * (part + ((sum as number | undefined) ?? 0))) / 10;
  if (Array.isArray(part)) return part.map((item, index) => added((sum as unknown[] | undefined)?.[index], item));
  const fields = Object.entries(part as Record<string, unknown>);
  return Object.fromEntries(
    fields.map(([name, value]) => [name, name === 'timestamp' ? value : added(ownEntry(sum, name), value)]),
  );
}

function thinned(samples: Sample[], now: number, keepMs: number): Sample[] {
  // A sample stands for all the time until the next, so the next one decides whether it is still needed.
  return samples.filter(({ at }, index) => {
    const next = samples[index + 1]?.at ?? now;
    if (next < now - keepMs) return false;
    return next >= now - FINE_MS || Math.ceil(at / COARSE_MS) !== Math.ceil(next / COARSE_MS);
  });
}

/**
 * It keeps recent samples for rates and charts. The figures themselves are always read afresh. A sample is stored only
 * when something changed, so idle objects cost nothing.
 */
export class History<Subject extends object, Name extends string> {
  readonly #read: (subject: Subject) => Record<Name, number>;
  readonly #leastRate: number;
  readonly #samples = new WeakMap<Subject, Sample[]>();
  #ticks: number[] = [];

  /** Levels rise and fall. Counters only rise, so a sum of them that falls has just lost a part, and has no rate. */
  constructor(kind: 'levels' | 'counters', read: (subject: Subject) => Record<Name, number>) {
    this.#read = read;
    this.#leastRate = kind === 'levels' ? -Infinity : 0;
  }

  sample(subjects: Iterable<Subject>, now: number): void {
    this.#ticks = [...this.#ticks.slice(-RATE_WINDOW_MS / SAMPLE_MS - 1), now];
    let busy = 0;
    for (const subject of subjects) {
      const samples = this.#samples.get(subject);
      const last = samples?.at(-1)?.values;
      const values = Object.values<number>(this.#read(subject));
      if (values.every((value, index) => value === (last?.[index] ?? 0))) continue;
      const keepMs = ++busy > MAX_CHARTED ? 2 * RATE_WINDOW_MS : LONGEST_MS;
      this.#samples.set(subject, [...thinned(samples ?? [], now, keepMs), { at: now, values }]);
    }
  }

  /** Gives each figure as it is now, with its rate, and with samples if a range is asked for. */
  rated(subject: Subject, now: number, range?: SampleRange): Rated<Name> {
    const samples = this.#samples.get(subject) ?? [];
    const since = this.#ticks.findLast((tick) => tick <= now - RATE_WINDOW_MS) ?? this.#ticks[0] ?? now;
    const seconds = Math.max(now - since, SAMPLE_MS) / 1000;
    const before = valuesAt(samples, since);
    const past = range && this.#past(samples, range);
    const rated: Record<string, number | RateDetails> = {};
    Object.entries<number>(this.#read(subject)).forEach(([name, value], index) => {
      const rate = Math.max(this.#leastRate, Math.round((10 * (value - (before[index] ?? 0))) / seconds) / 10);
      rated[name] = value;
      rated[`${name}_details`] = past ? { rate, ...summarised(past, index) } : { rate };
    });
    return rated as Rated<Name>;
  }

  /** Adds several subjects together. */
  total(subjects: Subject[], now: number, range?: SampleRange): Rated<Name> {
    return subjects.map((subject) => this.rated(subject, now, range)).reduce(added, {}) as Rated<Name>;
  }

  /** The samples are evenly spaced, newest first. */
  #past(samples: Sample[], { ageMs, stepMs }: SampleRange): Sample[] {
    const newest = this.#ticks.at(-1) ?? 0;
    return Array.from({ length: Math.floor(Math.min(ageMs, LONGEST_MS) / stepMs) + 1 }, (_, step) => {
      const at = newest - step * stepMs;
      // Timers drift, so each step takes the sample nearest to it.
      return { at, values: valuesAt(samples, at + SAMPLE_MS / 2) };
    });
  }
}
