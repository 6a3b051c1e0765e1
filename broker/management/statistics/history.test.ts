import { expect, test } from 'vitest';
import { History } from './history.ts';

/** A figure that takes the given value at each second from 0 to `seconds`. */
function sampled(kind: 'levels' | 'counters', seconds: number, valueAt: (second: number) => number) {
  const subject = { value: 0 };
  const history = new History(kind, ({ value }: typeof subject) => ({ value }));
  for (let second = 0; second <= seconds; second++) {
    subject.value = valueAt(second);
    history.sample([subject], second * 1000);
  }
  return { subject, history, now: seconds * 1000 };
}

test('a rate is the recent change per second, and returns to zero', () => {
  const rateAt = (seconds: number) => {
    const { subject, history, now } = sampled('counters', seconds, (second) => 50 * Math.min(second, 10));
    return history.rated(subject, now).value_details.rate;
  };
  expect([rateAt(8), rateAt(11), rateAt(12)]).toEqual([50, 25, 0]);
});

test('a figure is read afresh, not from the last sample', () => {
  const { subject, history, now } = sampled('levels', 5, () => 7);
  subject.value = 1;
  expect(history.rated(subject, now)).toEqual({ value: 1, value_details: { rate: -3 } });
});

test('samples reach back ten minutes, newest first', () => {
  const { subject, history, now } = sampled('counters', 2000, (second) => second);
  const { samples, avg_rate: rate } = history.rated(subject, now, { ageMs: 600_000, stepMs: 10_000 }).value_details;
  expect(samples?.map(({ sample }) => sample)).toEqual(Array.from({ length: 61 }, (_, step) => 2000 - 10 * step));
  expect(rate).toBe(1);
});

test('a total adds figures, rates and samples, but not times', () => {
  const { subject, history, now } = sampled('counters', 4, (second) => second);
  expect(history.total([subject, subject], now, { ageMs: 1000, stepMs: 1000 })).toMatchObject({
    value: 8,
    value_details: {
      rate: 2,
      samples: [
        { sample: 8, timestamp: 4000 },
        { sample: 6, timestamp: 3000 },
      ],
    },
  });
});
