import type { RateDetails } from '#broker/contract';

export const HISTORY_SPANS = [
  { seconds: 60, stepSeconds: 1 },
  { seconds: 600, stepSeconds: 10 },
] as const;
export type HistorySpan = (typeof HISTORY_SPANS)[number];

/** Asks the management API for the samples behind each figure. */
export function historyQuery({ seconds, stepSeconds }: HistorySpan): Record<string, number> {
  return { lengths_age: seconds, lengths_incr: stepSeconds, msg_rates_age: seconds, msg_rates_incr: stepSeconds };
}

export interface Line {
  times: number[];
  values: number[];
}

/** Plots a level, such as a queue's depth, from the oldest sample on. */
export function levelLine(details: RateDetails | undefined): Line {
  const samples = details?.samples?.toReversed() ?? [];
  return { times: samples.map(({ timestamp }) => timestamp), values: samples.map(({ sample }) => sample) };
}

/** Plots a counter's growth per second between samples. One that fell was reset, and did not grow. */
export function rateLine(details: RateDetails | undefined): Line {
  const { times, values } = levelLine(details);
  const rise = (list: number[], index: number): number => (list[index + 1] ?? 0) - (list[index] ?? 0);
  return {
    times: times.slice(1),
    values: times.slice(1).map((_, index) => Math.max(0, (1000 * rise(values, index)) / rise(times, index))),
  };
}
