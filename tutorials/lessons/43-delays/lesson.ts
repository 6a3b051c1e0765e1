import {
  all,
  bind,
  consumer,
  counted,
  deadLetterTo,
  exchange,
  happened,
  missing,
  producer,
  queue,
  type Check,
  type Lesson,
  type Part,
  type Driver,
} from '../../kit/index.ts';

const ends = [queue('due'), consumer('reminder', 'due'), producer('app', '', 'wait', { body: 'Reminder {n}' })];
const LONG = { body: '3 s', delayMs: 3000 };
const SHORT = { body: '1 s', delayMs: 1000 };

/** The long delay is always sent first. */
function pair(send: (delayMs: number) => Parameters<Driver['send']>[1]): (driver: Driver) => Promise<void> {
  return async (driver) => {
    for (const { body, delayMs } of [LONG, SHORT]) await driver.send('app', { body, ...send(delayMs) });
  };
}

/** Whether the second of two messages came out ahead of the first. */
const overtakes = (wanted: boolean): Check =>
  all(counted('due', 'delivered', 2), (seen) => {
    const ids = seen
      .deliveries('due')
      .slice(-2)
      .map(({ message }) => message);
    const [first = 0, second = 0] = ids;
    return (
      first > second === wanted || missing('order', { order: ids.map((id) => seen.summary(id)?.preview).join(', ') })
    );
  });

const delayQueue = (delayMs: number): Part =>
  queue(`wait-${delayMs}`, { 'x-message-ttl': delayMs, ...deadLetterTo('due') });

export const lesson: Lesson = {
  chapter: 'patterns',
  minutes: 8,
  provokes: ['expired-behind-head'],
  steps: [
    {
      id: 'ttl',
      scene: [queue('wait', { 'x-message-ttl': 2000 }), producer('app', '', 'wait', { body: 'Reminder {n}' })],
      prediction: { options: ['delivered', 'deleted'], answer: 'deleted' },
      controls: { send: (driver) => driver.send('app') },
      goals: { expired: counted('wait', 'expired') },
    },
    {
      id: 'dead-letter',
      scene: [...ends, queue('wait', { 'x-message-ttl': 2000, ...deadLetterTo('due') })],
      prediction: { options: ['wait', 'due'], answer: 'due' },
      controls: { send: (driver) => driver.send('app') },
      goals: { delayed: all(counted('wait', 'expired'), counted('due', 'delivered')) },
    },
    {
      id: 'head-of-queue',
      scene: [...ends, queue('wait', deadLetterTo('due'))],
      prediction: { options: ['one', 'three', 'four'], answer: 'three' },
      controls: { pair: pair((expirationMs) => ({ expirationMs })) },
      goals: { stuck: all(counted('wait', 'expired', 2), overtakes(false)) },
      spotlight: ['reminder'],
    },
    {
      id: 'queue-per-delay',
      scene: [
        ...ends,
        delayQueue(LONG.delayMs),
        delayQueue(SHORT.delayMs),
        producer('app', '', `wait-${SHORT.delayMs}`),
      ],
      prediction: { options: ['long', 'short'], answer: 'short' },
      controls: { pair: pair((delayMs) => ({ key: `wait-${delayMs}` })) },
      goals: { overtook: overtakes(true) },
      spotlight: ['reminder'],
    },
    {
      id: 'delayed-exchange',
      scene: [
        ...ends,
        exchange('later', 'x-delayed-message', { 'x-delayed-type': 'direct' }),
        bind('later', 'due', 'due'),
        producer('app', 'later', 'due', { headers: { 'x-delay': SHORT.delayMs } }),
      ],
      prediction: { options: ['exchange', 'queue'], answer: 'exchange' },
      controls: { pair: pair((delayMs) => ({ headers: { 'x-delay': delayMs } })) },
      goals: { overtook: all(happened('released', undefined, 2), overtakes(true)) },
      spotlight: ['reminder'],
    },
  ],
};
