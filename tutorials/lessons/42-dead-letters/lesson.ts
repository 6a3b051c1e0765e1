import {
  acked,
  bind,
  consumer,
  consumers,
  counted,
  deadLettered,
  deadLetterTo,
  exchange,
  expired,
  follow,
  followAll,
  form,
  online,
  produced,
  producer,
  queue,
  rejected,
  requeued,
  type Driver,
  type Lesson,
  type Origin,
  type Part,
} from '../../kit/index.ts';
import { write } from './write.ts';

const shop = producer('shop', '', 'orders', { body: 'Order {n}', persistent: true });
const picky = (settings: { onFailure: 'requeue' | 'reject'; giveUp?: { attempts: number; queue: string } }): Part =>
  consumer('worker', 'orders', { workMs: 400, failOn: 'broken', ...settings });

const sendBroken = (driver: Driver): Promise<number> => driver.send('shop', { body: 'Order {n} (broken)' });

async function mixed(driver: Driver): Promise<void> {
  await sendBroken(driver);
  await driver.send('shop', { count: 2 });
}

const placed: Origin = { to: 'orders' };
const parked = follow(placed, deadLettered('orders', 'parked', 'rejected'));
const givenBack = requeued('orders', 'nack');
const looping = follow(placed, givenBack, givenBack, givenBack);
const twoRounds = [rejected('orders'), expired('wait'), rejected('orders'), expired('wait')];

export const lesson: Lesson = {
  chapter: 'patterns',
  minutes: 13,
  provokes: ['requeue-loop', 'dead-letter-unroutable'],
  steps: [
    {
      id: 'poison',
      scene: [queue('orders'), shop, picky({ onFailure: 'requeue' })],
      prediction: { options: ['0', '2'], answer: '0' },
      controls: { mixed, stop: (driver) => driver.stop('worker') },
      goals: { looping, stopped: consumers('orders', 0) },
      requires: { looping: online('worker') },
      judged: 'inOrder',
      solution: ['mixed', looping, 'stop'],
      spotlight: ['worker'],
    },
    {
      id: 'park',
      scene: [queue('orders', deadLetterTo('parked')), queue('parked'), shop, picky({ onFailure: 'reject' })],
      prediction: { options: ['deleted', 'parked'], answer: 'parked' },
      controls: { mixed },
      goals: { parked, rest: followAll(2, placed, acked('orders')) },
      spotlight: ['worker'],
    },
    {
      id: 'same-key',
      scene: [
        exchange('dlx', 'direct'),
        queue('orders', { 'x-dead-letter-exchange': 'dlx' }),
        queue('parked'),
        bind('dlx', 'parked', 'parked'),
        shop,
        picky({ onFailure: 'reject' }),
      ],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: {
        broken: sendBroken,
        bind: form({ binding: '' }, (driver, { binding }) => driver.add(bind('dlx', 'parked', binding))),
      },
      goals: { rejected: follow(placed, rejected('orders')), parked },
      solution: ['broken', counted('orders', 'rejected'), ['bind', { binding: 'orders' }], 'broken'],
    },
    {
      id: 'retry',
      scene: [
        queue('orders', deadLetterTo('wait')),
        queue('wait', { 'x-message-ttl': 1000, ...deadLetterTo('orders') }),
        queue('parked'),
        shop,
        picky({ onFailure: 'reject', giveUp: { attempts: 3, queue: 'parked' } }),
      ],
      prediction: { options: ['before', 'after'], answer: 'before' },
      controls: { mixed },
      goals: {
        retried: follow(placed, ...twoRounds),
        parked: follow(placed, ...twoRounds, produced('orders', { to: 'parked' })),
      },
      spotlight: ['worker'],
    },
    {
      id: 'delivery-limit',
      scene: [
        queue('orders', { 'x-queue-type': 'quorum', 'x-delivery-limit': 2, ...deadLetterTo('parked') }),
        queue('parked'),
        shop,
        picky({ onFailure: 'requeue' }),
      ],
      prediction: { options: ['2', '3', 'forever'], answer: '3' },
      controls: { broken: sendBroken },
      goals: { limited: follow(placed, deadLettered('orders', 'parked', 'delivery_limit')) },
      spotlight: ['worker'],
    },
    write,
  ],
};
