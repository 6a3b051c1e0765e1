import {
  about,
  acked,
  all,
  bind,
  consumer,
  deadLettered,
  deadLetterTo,
  everyMessage,
  exchange,
  follow,
  followAll,
  form,
  inAnyOrder,
  messagesFrom,
  producer,
  queue,
  shares,
  stocked,
  waitingIn,
  type Check,
  type Driver,
  type Lesson,
  type Origin,
  type Part,
} from '../../kit/index.ts';

const log = (name: string): Part => queue(name, { 'x-queue-type': 'stream' });
const reading = (name: string, from: string, workMs = 200): Part => consumer(name, from, { workMs });

const sideBySide = [
  exchange('sales', 'fanout'),
  queue('queue'),
  log('log'),
  bind('sales', 'queue'),
  bind('sales', 'log'),
  producer('shop', 'sales', '', { body: 'Order {n}', confirms: 'each' }),
  reading('worker-1', 'queue'),
  reading('reader-1', 'log'),
];

const sold: Origin = { exchange: 'sales', to: ['queue', 'log'] };
const send = (count: number) => (driver: Driver) => driver.send('shop', { count });
const readByBoth = inAnyOrder(acked('queue'), acked('log'));

const PARTITIONS = ['partition-0', 'partition-1'];
const partitioned = [
  exchange('sales', 'direct'),
  queue('queue'),
  producer('shop', 'sales', '', { routingKeys: PARTITIONS, body: 'Order {n}', confirms: 'each' }),
  ...PARTITIONS.flatMap((name) => [log(name), bind('sales', name, name), bind('sales', 'queue', name)]),
  reading('slow-worker', 'queue', 1500),
  reading('fast-worker', 'queue', 100),
  reading('slow-reader', 'partition-0', 1500),
  reading('fast-reader', 'partition-1', 100),
];
const toQueue: Origin = { exchange: 'sales', to: 'queue' };

const EVENTS = ['order.placed', 'order.paid', 'order.refunded', 'user.joined'];
/** The log still holds the events of earlier tries. */
const announced: Origin = { exchange: 'sales', to: 'log', where: ({ isEarlier }) => !isEarlier };
const onlyRefunds: Check = (seen) =>
  everyMessage(
    messagesFrom({ ...announced, to: 'queue' }, seen),
    (message) => message.summary.routingKey === 'order.refunded' || about(message, 'strayed', { queue: 'queue' }),
  );

export const lesson: Lesson = {
  chapter: 'logs',
  minutes: 10,
  steps: [
    {
      id: 'two-shapes',
      scene: [...sideBySide, reading('worker-2', 'queue'), reading('reader-2', 'log')],
      prediction: { options: ['queue', 'log'], answer: 'log' },
      controls: { four: send(4) },
      goals: {
        shared: shares('queue', 4, (split) => split.length === 2, sold),
        copied: followAll(4, sold, acked('log'), acked('log')),
      },
      spotlight: ['worker-1', 'worker-2', 'reader-1', 'reader-2'],
    },
    {
      id: 'history',
      scene: [...sideBySide, consumer('analytics', 'queue', { running: false, workMs: 200 })],
      async prepare(driver) {
        await driver.send('shop', { count: 4 });
        await driver.until(followAll(4, sold, readByBoth));
      },
      prediction: { options: ['0', '4'], answer: '0' },
      controls: {
        attach: form({ source: ['queue', 'log'] }, (driver, { source }) =>
          driver.change('analytics', {
            queue: source,
            arguments: source === 'log' ? { 'x-stream-offset': 'first' } : {},
            running: true,
          }),
        ),
      },
      goals: { replayed: followAll(4, sold, acked('log'), acked('log'), waitingIn('log')) },
      requires: { replayed: stocked('log', 4) },
      solution: ['attach', ['attach', { source: 'log' }]],
      spotlight: ['analytics'],
    },
    {
      id: 'partitions',
      scene: partitioned,
      prediction: { options: ['queue', 'log'], answer: 'queue' },
      controls: { six: send(6) },
      goals: {
        helped: shares('queue', 6, ([most = 0, least = 0]) => most > least && least > 0, toQueue),
        alone: followAll(3, { ...toQueue, key: 'partition-0' }, acked('partition-0')),
      },
      spotlight: ['slow-worker', 'fast-worker', 'slow-reader', 'fast-reader'],
    },
    {
      id: 'routing',
      scene: [
        ...sideBySide.filter(({ list }) => list !== 'bindings'),
        exchange('sales', 'topic'),
        bind('sales', 'log', '#'),
      ],
      controls: {
        test: form({ binding: '#' }, async (driver, { binding }) => {
          await driver.rebind(bind('sales', 'queue', binding));
          await driver.startEmpty();
          await driver.send('shop', { routingKeys: EVENTS, body: '{key}', count: EVENTS.length });
        }),
      },
      goals: {
        picked: all(
          followAll(EVENTS.length, announced),
          follow({ ...announced, key: 'order.refunded', to: 'queue' }, acked('queue')),
          onlyRefunds,
        ),
      },
      solution: [['test', { binding: 'order.refunded' }]],
      spotlight: ['worker-1', 'reader-1'],
    },
    {
      id: 'one-fails',
      scene: [
        ...sideBySide,
        queue('queue', deadLetterTo('parked')),
        queue('parked'),
        consumer('worker-1', 'queue', { workMs: 200, failOn: 'broken', onFailure: 'reject' }),
        consumer('reader-1', 'log', { ack: 'hand' }),
      ],
      prediction: { options: ['queue', 'log'], answer: 'queue' },
      controls: {
        mixed: (driver) => driver.send('shop', { body: 'Order {n} (broken)' }).then(() => send(1)(driver)),
        skip: (driver) => driver.settle('reader-1', 'ack'),
      },
      goals: {
        parked: follow(sold, deadLettered('queue', 'parked', 'rejected')),
        passed: follow({ ...sold, where: ({ body }) => body.includes('broken') }, acked('log'), waitingIn('log')),
      },
      spotlight: ['worker-1', 'reader-1'],
    },
  ],
};
