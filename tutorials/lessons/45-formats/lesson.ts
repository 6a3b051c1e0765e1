import {
  all,
  bind,
  consumer,
  counted,
  deadLetterTo,
  exactly,
  form,
  happened,
  producer,
  queue,
  type Lesson,
  type Driver,
} from '../../kit/index.ts';

/** What Java's ObjectOutputStream writes for a `com.example.Order` whose id is 42 and whose item is "tea". */
const JAVA_ORDER = {
  body: 'rO0ABXNyABFjb20uZXhhbXBsZS5PcmRlcgAAAAAAAAABAgACSQACaWRMAARpdGVtdAASTGphdmEvbGFuZy9TdHJpbmc7eHAAAAAqdAADdGVh',
  bodyEncoding: 'base64',
  contentType: 'application/x-java-serialized-object',
} as const;
const JSON_ORDER = { body: '{"id":42,"item":"tea"}', contentType: 'application/json' };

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

export const lesson: Lesson = {
  chapter: 'patterns',
  minutes: 8,
  steps: [
    {
      id: 'bytes',
      scene: base,
      prediction: { options: ['broker', 'consumer'], answer: 'consumer' },
      controls: { send: form({ body: '{"id": 42,' }, (driver, { body }) => driver.send('shop', { body })) },
      goals: { bad: counted('orders', 'rejected'), good: counted('orders', 'acked') },
      solution: ['send', ['send', { body: '{"id": 42}' }]],
    },
    {
      id: 'java',
      scene: base,
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { java: (driver) => driver.send('shop', JAVA_ORDER) },
      goals: {
        unreadable: all(
          happened('published', ({ summary }) => summary.preview === null),
          counted('unreadable', 'enqueued'),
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
        read: happened('acked', ({ message }, seen) => seen.summary(message)?.contentType === 'application/json'),
      },
      solution: ['convert', ['convert', { converter: 'json' }]],
    },
    {
      id: 'firehose',
      scene: traced,
      prediction: { options: ['0', '1', '2'], answer: '2' },
      controls: { firehose, send },
      goals: { copies: counted('trace', 'enqueued', 2) },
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
      goals: { three: all(counted('orders', 'acked', 3), exactly('trace', 'enqueued', 3)) },
      solution: [['test', { binding: 'deliver.orders' }]],
    },
  ],
};
