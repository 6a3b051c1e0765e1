import { expect } from 'vitest';
import { test } from '../../insight/support.ts';
import { fuzzAmqp10 } from '../../support/amqp10-fuzz.ts';

const MOST_GROWTH_BYTES = 300 * 2 ** 20;

test.for([2, 3, 4])(
  '3,000 spoilt conversations harm nobody (seed %i)',
  { timeout: 300_000 },
  async (seed, { broker, insight }) => {
    const before = process.memoryUsage.rss();
    await fuzzAmqp10(broker, seed, 3000);
    expect(insight.findings().filter(({ code }) => code === 'internal-error')).toEqual([]);
    expect(process.memoryUsage.rss() - before).toBeLessThan(MOST_GROWTH_BYTES);
  },
);
