import {
  about,
  all,
  bind,
  confirmed,
  counted,
  exchange,
  follow,
  form,
  inAnyOrder,
  overflowed,
  producer,
  queue,
  type Lesson,
  type Origin,
  type Part,
} from '../../kit/index.ts';
import { write } from './write.ts';

const base = [exchange('shop', 'direct'), queue('orders'), bind('shop', 'orders', 'order')];
const full = [...base, queue('orders', { 'x-max-length': 2, 'x-overflow': 'reject-publish' })];
const till = (key: string, confirms: 'off' | 'each'): Part =>
  producer('till', 'shop', key, { body: 'Order {n}', persistent: true, confirms });

const MODES = ['off', 'batch', 'each', 'transaction'] as const;
const RACE_LENGTH = 300;

const placed: Origin = { exchange: 'shop', to: 'orders' };
const mistyped: Origin = { exchange: 'shop', to: 0 };

export const lesson: Lesson = {
  chapter: 'reliability',
  minutes: 13,
  provokes: ['overflow', 'unroutable', 'refused-unconfirmed'],
  steps: [
    {
      id: 'silence',
      scene: [...full, till('order', 'off')],
      prediction: { options: ['exception', 'nothing'], answer: 'nothing' },
      controls: { three: (driver) => driver.send('till', { count: 3 }) },
      goals: { refused: follow(placed, overflowed('orders')) },
      spotlight: ['till'],
    },
    {
      id: 'confirms',
      scene: [...full, till('order', 'off')],
      prediction: { options: ['acks', 'nack'], answer: 'nack' },
      controls: {
        enable: (driver) => driver.change('till', { confirms: 'each' }),
        three: (driver) => driver.send('till', { count: 3 }),
      },
      goals: { nacked: follow(placed, inAnyOrder(overflowed('orders'), confirmed(false))) },
      spotlight: ['till'],
    },
    {
      id: 'confirmed-and-lost',
      scene: [...base, till('ordr', 'each')],
      prediction: { options: ['ack', 'nack', 'nothing'], answer: 'ack' },
      controls: { typo: (driver) => driver.send('till') },
      goals: { lost: follow(mistyped, confirmed(true)) },
      spotlight: ['till'],
    },
    {
      id: 'mandatory',
      scene: [...base, till('ordr', 'each')],
      prediction: { options: ['return', 'both'], answer: 'both' },
      controls: {
        typo: form({ mandatory: ['off', 'on'] }, (driver, { mandatory }) =>
          driver.send('till', { mandatory: mandatory === 'on' }),
        ),
      },
      goals: {
        returned: follow({
          ...mistyped,
          where: (order) => order.published.route.outcome === 'returned' || about(order, 'notMandatory'),
        }),
      },
      solution: [['typo', { mandatory: 'on' }]],
      spotlight: ['till'],
    },
    {
      id: 'alternate',
      scene: [
        ...base,
        exchange('shop', 'direct', { 'alternate-exchange': 'unrouted' }),
        exchange('unrouted', 'fanout'),
        queue('strays'),
        bind('unrouted', 'strays'),
        till('ordr', 'each'),
      ],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { typo: (driver) => driver.send('till', { mandatory: true }) },
      goals: {
        caught: follow({
          exchange: 'shop',
          to: ['strays'],
          where: ({ published }) => published.route.hops.some(({ via }) => via === 'alternate'),
        }),
      },
      spotlight: ['till'],
    },
    {
      id: 'cost',
      scene: [
        ...MODES.map((mode) => queue(mode)),
        producer('till', '', 'off', { body: 'Order {n}', persistent: true }),
      ],
      prediction: { options: ['each', 'batch', 'transaction'], answer: 'batch' },
      controls: {
        async race(driver) {
          for (const mode of MODES) {
            await driver.change('till', { confirms: mode, routingKeys: [mode] });
            driver.measure(mode, (RACE_LENGTH * 1000) / (await driver.send('till', { count: RACE_LENGTH })));
          }
        },
      },
      goals: { raced: all(...MODES.map((mode) => counted(mode, 'enqueued', RACE_LENGTH))) },
      charts: [{ kind: 'bars', unit: 'perSecond', series: MODES }],
    },
    write,
  ],
};
