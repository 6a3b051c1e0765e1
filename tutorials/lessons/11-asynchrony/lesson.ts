import {
  all,
  bind,
  consumer,
  exchange,
  finished,
  follow,
  followAll,
  form,
  inAnyOrder,
  messagesFrom,
  produced,
  producer,
  queue,
  waitingIn,
  when,
  type Chart,
  type Driver,
  type Lesson,
  type Origin,
} from '../../kit/index.ts';

const SERVICES = { stock: 300, payment: 600, sms: 200 };
const NAMES = Object.keys(SERVICES);

const services = Object.entries(SERVICES).flatMap(([name, workMs]) => [
  queue(name),
  consumer(`${name}-app`, name, { workMs }),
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

const charts: Chart[] = [{ kind: 'bars', unit: 'ms', series: ['series', 'parallel', 'queue', 'slow', 'timeout'] }];

/** Times a request, and files it under what `web` and the SMS service were really doing. */
async function request(driver: Driver): Promise<void> {
  const { actor: web, counts } = driver.status('web');
  const isSlow = driver.statuses.some(({ actor }) => actor.name === 'sms-app' && actor.workMs > SERVICES.payment);
  const series = (web.kind === 'producer' ? web.calls : undefined) ?? (isSlow ? 'slow' : 'queue');
  const tookMs = await driver.send('web');
  driver.measure(driver.status('web').counts.timeouts > counts.timeouts ? 'timeout' : series, tookMs);
}

const announced: Origin = { exchange: 'orders', to: NAMES };
const allDone = follow(announced, inAnyOrder(...NAMES.map((name) => finished(name))));
const allAnswered = all(...NAMES.map((name) => follow({ to: name }, produced(name))));

/** Each service was answering a request at the moment that some request was sent. */
const atOnce = when((seen) => {
  const spans = (name: string): [number, number][] =>
    messagesFrom({ to: name }, seen)
      .slice(-5)
      .map(({ published, effects }) => [published.position, effects[0]?.published.position ?? 0]);
  const lists = NAMES.map(spans);
  return lists
    .flat()
    .some(([moment]) => lists.every((list) => list.some(([from, to]) => from <= moment && moment < to)));
});
const allPaid = followAll(8, announced, finished('payment'));

export const lesson: Lesson = {
  chapter: 'why',
  minutes: 6,
  steps: [
    {
      id: 'series',
      scene: calling,
      prediction: { options: ['30', '630', '1130'], answer: '1130' },
      controls: { request },
      goals: { done: allAnswered },
      charts,
    },
    {
      id: 'parallel',
      scene: calling,
      prediction: { options: ['400', '630', '1130'], answer: '630' },
      controls: {
        request: form({ calls: ['series', 'parallel'] }, async (driver, { calls }) => {
          await driver.change('web', { calls: calls === 'series' ? 'series' : 'parallel' });
          await request(driver);
        }),
      },
      goals: { together: atOnce },
      solution: [['request', { calls: 'parallel' }]],
      charts,
    },
    {
      id: 'queue',
      scene: queued,
      prediction: { options: ['30', '230', '630'], answer: '30' },
      controls: { request },
      goals: { published: follow(announced), done: allDone },
      charts,
    },
    {
      id: 'slow-service',
      scene: [...queued, consumer('sms-app', 'sms', { workMs: 3000 })],
      prediction: { options: ['30', '3030'], answer: '30' },
      controls: { request },
      goals: { done: allDone },
      charts,
    },
    {
      id: 'price',
      scene: queued,
      prediction: { options: ['all', 'few'], answer: 'few' },
      controls: {
        eight: (driver) => driver.record(() => driver.send('web', { count: 8 }).then(() => driver.until(allPaid))),
      },
      goals: { behind: followAll(3, announced, waitingIn('payment')), done: allPaid },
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
