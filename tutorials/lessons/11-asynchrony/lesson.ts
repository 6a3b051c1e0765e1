import {
  all,
  atLeast,
  bind,
  consumer,
  drained,
  exchange,
  form,
  producer,
  queue,
  routed,
  when,
  type Chart,
  type Lesson,
  type Seen,
  type Driver,
} from '../../kit/index.ts';

const SERVICES = { stock: 300, payment: 600, sms: 200 };
const NAMES = Object.keys(SERVICES);

const services = Object.entries(SERVICES).flatMap(([name, workMs]) => [
  queue(name),
  consumer(`${name}-service`, name, { workMs }),
]);
const calling = [
  ...services,
  producer('web', '', '', { body: 'Order {n}', routingKeys: NAMES, workMs: 30, calls: 'series' }),
];
const queued = [
  ...services,
  exchange('orders', 'fanout'),
  ...NAMES.map((name) => bind('orders', name)),
  producer('web', 'orders', '', { body: 'Order {n}', workMs: 30, confirms: 'each' }),
];

const charts: Chart[] = [{ kind: 'bars', unit: 'ms', series: ['series', 'parallel', 'queue', 'slow'] }];
const timed =
  (series: string) =>
  async (driver: Driver): Promise<void> =>
    driver.measure(series, await driver.send('web'));
const allDone = all(...NAMES.map((name) => drained(name)));

/** The most requests that were awaiting their replies at one time. */
function mostAtOnce(seen: Seen): number {
  let open = 0;
  const levels = seen.events('published').map(({ summary }) => (open += NAMES.includes(summary.routingKey) ? 1 : -1));
  return Math.max(0, ...levels);
}

export const lesson: Lesson = {
  chapter: 'why',
  minutes: 6,
  steps: [
    {
      id: 'series',
      scene: calling,
      prediction: { options: ['30', '630', '1130'], answer: '1130' },
      controls: { request: timed('series') },
      goals: { done: allDone },
      charts,
    },
    {
      id: 'parallel',
      scene: calling,
      prediction: { options: ['400', '630', '1130'], answer: '630' },
      controls: {
        request: form({ calls: ['series', 'parallel'] }, async (driver, { calls }) => {
          await driver.change('web', { calls: calls === 'series' ? 'series' : 'parallel' });
          await timed(calls)(driver);
        }),
      },
      goals: {
        together: all(
          when((seen) => mostAtOnce(seen) > 1),
          allDone,
        ),
      },
      solution: [['request', { calls: 'parallel' }]],
      charts,
    },
    {
      id: 'queue',
      scene: queued,
      prediction: { options: ['30', '230', '630'], answer: '30' },
      controls: { request: timed('queue') },
      goals: { published: routed({ exchange: 'orders', to: NAMES }), done: allDone },
      charts,
    },
    {
      id: 'slow-service',
      scene: [...queued, consumer('sms-service', 'sms', { workMs: 3000 })],
      prediction: { options: ['30', '3030'], answer: '30' },
      controls: { request: timed('slow') },
      goals: { done: allDone },
      charts,
    },
    {
      id: 'price',
      scene: queued,
      prediction: { options: ['all', 'few'], answer: 'few' },
      controls: {
        eight: (driver) =>
          driver.record(() => driver.send('web', { count: 8 }).then(() => driver.until(drained('payment', 8)))),
      },
      goals: { behind: atLeast(3, (seen) => seen.peak('payment')), done: drained('payment', 8) },
      charts: [
        {
          kind: 'lines',
          unit: 'messages',
          series: {
            answered: ({ seen }) => seen.count('payment', 'enqueued'),
            paid: ({ seen }) => seen.count('payment', 'acked'),
          },
        },
      ],
    },
  ],
};
