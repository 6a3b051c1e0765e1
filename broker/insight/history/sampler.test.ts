import { expect, onTestFinished, test, vi } from 'vitest';
import { Message } from '../../core/index.ts';
import { Allowance, Sampler } from './sampler.ts';

/** Gives a function that sends for a second, at each client's rate, and says how many of each were traced. */
function clientsOfOneVhost() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const [sampler, allowances] = [new Sampler(), []];
  const message = Message.compose('', 'q', {}, Buffer.of(1));
  return (rates) => {
    const traced = rates.map(() => 0);
    for (let ms = 0; ms < 1000; ms++, vi.advanceTimersByTime(1))
      for (const [client, rate] of rates.entries())
        for (let left = rate / 1000; left > 0; left--)
          if (sampler.wants((allowances[client] ??= new Allowance()), { queues: [] }, message)) traced[client]++;
    return traced;
  };
}

const sumOf = (counts) => counts.reduce((sum, count) => sum + count, 0);

test('clients that are each below the rate and flood together are sampled, until together they slow', () => {
  const second = clientsOfOneVhost();
  const [fast, slow] = [Array(20).fill(15_000), Array(20).fill(1000)];
  second(fast);
  second(fast);
  // One that is left outside the flood could use all of the budget that the others have freed.
  expect(second(fast).filter((traced) => traced > 200).length).toBeLessThanOrEqual(1);
  second(slow);
  expect(sumOf(second(slow))).toBe(20_000);
});

test('a client that has slowed is traced in full again while another still floods', () => {
  const second = clientsOfOneVhost();
  expect(sumOf(second([200_000, 200_000]))).toBeLessThan(40_000);
  second([200_000, 10_000]);
  const [flooding, slowed] = second([200_000, 10_000]);
  expect(flooding).toBeLessThanOrEqual(220);
  expect(slowed).toBe(10_000);
});
