import {
  all,
  atLeast,
  consumer,
  counted,
  either,
  empty,
  producer,
  queue,
  unacked,
  when,
  type Chart,
  type Check,
  type Driver,
  type Lesson,
  type Part,
  type Seen,
} from '../../kit/index.ts';

const BASE = { count: 100, perSecond: 100 };
const BURST = { count: 14_000, perSecond: 7000 };

/** Half a millisecond for each write is 2,000 a second. */
const database = (name: string, prefetch: number): Part => consumer(name, 'writes', { workMs: 0.5, prefetch });

/** A queue that turns away whatever cannot start almost at once stands for a database called directly. */
const direct = [
  queue('writes', { 'x-max-length': 100, 'x-overflow': 'reject-publish' }),
  database('database', 200),
  producer('shop', '', 'writes', { body: 'Order {n}', confirms: 'batch' }),
];
const buffered = [queue('writes'), database('database', 200), producer('shop', '', 'writes', { body: 'Order {n}' })];

function rates(...databases: string[]): Chart & { kind: 'lines' } {
  return {
    kind: 'lines',
    unit: 'perSecond',
    series: {
      arriving: ({ counts }) => counts('shop').sent,
      written: ({ counts }) => databases.reduce((sum, name) => sum + counts(name).done, 0),
    },
  };
}

const directRates: Chart = {
  ...rates('database'),
  series: { ...rates('database').series, refused: ({ counts }) => counts('shop').nacked },
};

const countsOf = (seen: Seen): { ready: number; unacked: number } =>
  seen.state.queues.get('writes')?.counts ?? { ready: 0, unacked: 0 };
const backlog: Chart = {
  kind: 'lines',
  unit: 'messages',
  series: { waiting: ({ seen }) => countsOf(seen).ready, inside: ({ seen }) => countsOf(seen).unacked },
};

/** A quiet second, the burst, and then the quiet rate again until the database has caught up. */
function sale(driver: Driver): Promise<void> {
  return driver.record(async () => {
    await driver.send('shop', BASE);
    await driver.send('shop', BURST);
    for (let second = 0; second < 15; second++) {
      await driver.send('shop', BASE);
      const { ready, unacked: held } = countsOf(driver.seen);
      if (ready + held < 20) return;
    }
  });
}

/** A flood is only sampled, so these goals rest on the exact counters. Under auto-ack a delivery is all there is. */
function written(need: number): Check {
  const isAutoAck = when((seen) => seen.consumersOf('writes').some(({ autoAck }) => autoAck));
  const wasDelivered = all(isAutoAck, counted('writes', 'delivered', need));
  return either(counted('writes', 'acked', need), wasDelivered);
}

const everythingWritten = all(written(BURST.count), empty('writes'));
const bothWrite = atLeast(
  2,
  (seen) => seen.consumersOf('writes').filter(({ counts }) => counts.delivered >= 1000).length,
);

export const lesson: Lesson = {
  chapter: 'why',
  minutes: 7,
  provokes: ['overflow'],
  steps: [
    {
      id: 'quiet',
      scene: direct,
      controls: { quiet: (driver) => driver.record(() => driver.send('shop', { ...BASE, count: 200 })) },
      goals: { written: written(200) },
      charts: [directRates],
    },
    {
      id: 'overload',
      scene: direct,
      prediction: { options: ['none', 'some', 'most'], answer: 'most' },
      controls: { sale },
      goals: { refused: all(counted('writes', 'overflowed', 1000), written(1000)) },
      charts: [directRates],
      spotlight: ['shop'],
    },
    {
      id: 'buffer',
      scene: buffered,
      prediction: { options: ['2000', '10000', '14000'], answer: '10000' },
      controls: { sale },
      goals: { rises: atLeast(1000, (seen) => seen.peak('writes')), drains: everythingWritten },
      charts: [rates('database'), backlog],
    },
    {
      id: 'no-prefetch',
      scene: [...buffered, database('database', 0)],
      prediction: { options: ['queue', 'database'], answer: 'database' },
      controls: { sale },
      goals: { flooded: unacked('writes', 1000) },
      charts: [backlog],
    },
    {
      id: 'faster',
      scene: [...buffered, database('database-2', 200)],
      prediction: { options: ['half', 'third'], answer: 'third' },
      controls: { sale },
      goals: { drains: all(everythingWritten, bothWrite) },
      charts: [rates('database', 'database-2'), backlog],
    },
  ],
};
