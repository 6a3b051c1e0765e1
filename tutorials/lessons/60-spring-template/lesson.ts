import {
  acked,
  bind,
  confirmed,
  consumer,
  deadLettered,
  deadLetterTo,
  exchange,
  follow,
  form,
  JAVA_ORDER,
  JSON_ORDER,
  producer,
  queue,
  restart,
  restartWitness,
  waitingIn,
  type Lesson,
  type Origin,
} from '../../kit/index.ts';

/** RabbitTemplate gives a string these properties, as tests/long/spring-lessons.test.ts checks. */
const TEMPLATE = { body: 'Order {n}', persistent: true, contentType: 'text/plain' };

const app = producer('app', '', 'orders', TEMPLATE);
const placed: Origin = { to: 'orders' };
const unrouted = (outcome: string): Origin => ({
  to: 0,
  where: ({ published }) => published.route.outcome === outcome,
});

export const lesson: Lesson = {
  chapter: 'spring',
  minutes: 9,
  provokes: ['no-queue-for-key', 'refused-unconfirmed', 'overflow'],
  steps: [
    {
      id: 'send',
      scene: [queue('orders'), exchange('orders', 'fanout'), queue('audit'), bind('orders', 'audit'), app],
      prediction: { options: ['orders', 'audit'], answer: 'orders' },
      controls: {
        send: form({ call: ['two', 'three'] }, (driver, { call }) =>
          driver.send('app', call === 'two' ? {} : { exchange: 'orders', key: '' }),
        ),
      },
      goals: {
        direct: follow({ exchange: '', to: 'orders' }),
        exchange: follow({ exchange: 'orders', to: 'audit' }),
      },
      solution: ['send', ['send', { call: 'three' }]],
    },
    {
      id: 'defaults',
      scene: [queue('orders'), restartWitness, app],
      prediction: { options: ['yes', 'no'], answer: 'yes' },
      controls: { send: (driver) => driver.send('app'), restart: (driver) => driver.restart('clean') },
      goals: { survived: follow(placed, restart, waitingIn('orders')) },
    },
    {
      id: 'returns',
      scene: [queue('orders'), producer('app', '', 'ordres', TEMPLATE)],
      prediction: { options: ['throws', 'silent'], answer: 'silent' },
      controls: {
        send: form({ returns: ['off', 'on'] }, (driver, { returns }) =>
          driver.send('app', { mandatory: returns === 'on' }),
        ),
      },
      goals: { lost: follow(unrouted('dropped')), returned: follow(unrouted('returned')) },
      solution: ['send', ['send', { returns: 'on' }]],
      spotlight: ['app'],
    },
    {
      id: 'confirms',
      scene: [
        queue('orders', { 'x-max-length': 1, 'x-overflow': 'reject-publish' }),
        producer('app', '', 'orders', { ...TEMPLATE, confirms: 'each' }),
      ],
      prediction: { options: ['convertAndSend', 'future'], answer: 'future' },
      controls: { send: (driver) => driver.send('app') },
      goals: { accepted: follow(placed, confirmed(true)), refused: follow({ key: 'orders' }, confirmed(false)) },
      solution: ['send', 'send'],
      spotlight: ['app'],
    },
    {
      id: 'converter',
      scene: [
        queue('orders', deadLetterTo('unreadable')),
        queue('unreadable'),
        app,
        consumer('reports', 'orders', { parsesJson: true, onFailure: 'reject', workMs: 300 }),
      ],
      prediction: { options: ['json', 'text', 'java'], answer: 'java' },
      controls: {
        send: form({ bean: ['off', 'on'] }, (driver, { bean }) =>
          driver.send(
            'app',
            bean === 'on' ? { ...JSON_ORDER, headers: { __TypeId__: 'com.example.Order' } } : JAVA_ORDER,
          ),
        ),
      },
      goals: {
        binary: follow(
          { ...placed, where: ({ summary }) => summary.contentType === JAVA_ORDER.contentType },
          deadLettered('orders', 'unreadable', 'rejected'),
        ),
        read: follow(
          { ...placed, where: ({ summary }) => summary.contentType === JSON_ORDER.contentType },
          acked('orders'),
        ),
      },
      solution: ['send', ['send', { bean: 'on' }]],
    },
  ],
};
