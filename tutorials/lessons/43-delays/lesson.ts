import {
  all,
  bind,
  consumer,
  deadLetterTo,
  delivered,
  event,
  exchange,
  expired,
  follow,
  followAll,
  order,
  producer,
  queue,
  type Check,
  type Driver,
  type Leg,
  type Lesson,
  type Origin,
  type Part,
  type Trail,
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

/** Judges whether the later of two delayed messages came out first. `delay` is how each must have been held back. */
function overtakes(wanted: boolean, origin: Origin, delay: Leg): Check {
  const delayed: Origin = { ...origin, where: (message, seen) => delay.find(message, 0, seen) !== undefined };
  const isOvertaken = ([first, second]: Trail[]): boolean => (first?.id ?? 0) > (second?.id ?? 0);
  return all(
    followAll(2, origin, delay, delivered('due')),
    order('due', 2, delayed, (two) => isOvertaken(two) === wanted),
  );
}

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
      goals: { expired: follow({ to: 'wait' }, expired('wait')) },
    },
    {
      id: 'dead-letter',
      scene: [...ends, queue('wait', { 'x-message-ttl': 2000, ...deadLetterTo('due') })],
      prediction: { options: ['wait', 'due'], answer: 'due' },
      controls: { send: (driver) => driver.send('app') },
      goals: { delayed: follow({ to: 'wait' }, expired('wait'), delivered('due')) },
    },
    {
      id: 'head-of-queue',
      scene: [...ends, queue('wait', deadLetterTo('due'))],
      prediction: { options: ['one', 'three', 'four'], answer: 'three' },
      controls: { pair: pair((expirationMs) => ({ expirationMs })) },
      goals: { stuck: overtakes(false, { to: 'wait' }, expired('wait')) },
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
      goals: { overtook: overtakes(true, {}, event('expired')) },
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
      goals: { overtook: overtakes(true, { exchange: 'later' }, event('released')) },
      spotlight: ['reminder'],
    },
  ],
};
