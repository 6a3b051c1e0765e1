import {
  acked,
  all,
  atLeast,
  bind,
  consumer,
  deadLettered,
  deadLetterTo,
  delivered,
  follow,
  followAll,
  form,
  JAVA_ORDER,
  JSON_ORDER,
  messagesFrom,
  missing,
  producer,
  queue,
  rejected,
  withQueue,
  type Check,
  type Driver,
  type Lesson,
  type Origin,
  type Seen,
} from '../../kit/index.ts';

const base = [
  queue('orders', deadLetterTo('unreadable')),
  queue('unreadable'),
  producer('shop', '', 'orders', JSON_ORDER),
  consumer('reports', 'orders', { parsesJson: true, onFailure: 'reject', workMs: 300 }),
];

const FIREHOSE = 'amq.rabbitmq.trace';
const traced = [
  queue('orders'),
  producer('shop', '', 'orders', JSON_ORDER),
  consumer('reports', 'orders'),
  queue('trace'),
  bind(FIREHOSE, 'trace', '#'),
];

const send = (driver: Driver): Promise<number> => driver.send('shop');
const firehose = form({ tracing: ['on', 'off'] }, (driver, { tracing }) => driver.firehose(tracing === 'on'));

const placed: Origin = { to: 'orders' };

/** The firehose's copies are only counted, and so are known as what entered `trace` that no client sent there. */
const traces = (seen: Seen): number => seen.count('trace', 'enqueued') - messagesFrom({ to: 'trace' }, seen).length;
const threeTraces: Check = (seen) =>
  traces(seen) === 3 || missing('enqueued', { queue: 'trace', have: traces(seen), need: 3 });

export const lesson: Lesson = {
  chapter: 'patterns',
  minutes: 8,
  steps: [
    {
      id: 'bytes',
      scene: base,
      prediction: { options: ['broker', 'consumer'], answer: 'consumer' },
      controls: { send: form({ body: '{"id": 42,' }, (driver, { body }) => driver.send('shop', { body })) },
      goals: { bad: follow(placed, rejected('orders')), good: follow(placed, acked('orders')) },
      solution: ['send', ['send', { body: '{"id": 42}' }]],
    },
    {
      id: 'java',
      scene: base,
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { java: (driver) => driver.send('shop', JAVA_ORDER) },
      goals: {
        unreadable: follow(
          { ...placed, where: ({ summary }) => summary.preview === null },
          deadLettered('orders', 'unreadable', 'rejected'),
        ),
      },
    },
    {
      id: 'json',
      scene: base,
      prediction: { options: ['java', 'json'], answer: 'json' },
      controls: {
        convert: form({ converter: ['java', 'json'] }, (driver, { converter }) =>
          driver.send('shop', converter === 'java' ? JAVA_ORDER : JSON_ORDER),
        ),
      },
      goals: {
        read: follow(
          { ...placed, where: ({ summary }) => summary.contentType === 'application/json' },
          acked('orders'),
        ),
      },
      solution: ['convert', ['convert', { converter: 'json' }]],
    },
    {
      id: 'firehose',
      scene: traced,
      prediction: { options: ['0', '1', '2'], answer: '2' },
      controls: { firehose, send },
      goals: {
        copies: all(
          follow(placed, delivered('orders')),
          withQueue('trace', (_, seen) => atLeast(2, traces)(seen)),
        ),
      },
    },
    {
      id: 'narrow',
      scene: traced,
      prepare: (driver) => driver.firehose(true),
      controls: {
        test: form({ binding: '#' }, async (driver, { binding }) => {
          await driver.rebind(bind(FIREHOSE, 'trace', binding));
          await driver.startEmpty();
          await driver.send('shop', { count: 3 });
        }),
      },
      goals: { three: all(followAll(3, placed, acked('orders')), threeTraces) },
      solution: [['test', { binding: 'deliver.orders' }]],
    },
  ],
};
