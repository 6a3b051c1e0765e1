import {
  acked,
  all,
  consumer,
  consumerLeft,
  consumers,
  deadLettered,
  deadLetterTo,
  delivered,
  follow,
  form,
  online,
  producer,
  queue,
  rejected,
  requeued,
  type ConsumerSettings,
  type Driver,
  type Lesson,
  type Origin,
  type Part,
} from '../../kit/index.ts';

const RETRY = { retries: 2, intervalMs: 1000 };

const shop = producer('shop', '', 'orders', { body: 'Order {n}', persistent: true });
const app = (settings: ConsumerSettings): Part =>
  consumer('app', 'orders', { prefetch: 250, workMs: 300, failOn: 'broken', ...settings });
const withParking = [queue('orders', deadLetterTo('parked')), queue('parked'), shop];

const sendBroken = (driver: Driver): Promise<number> => driver.send('shop', { body: 'Order {n} (broken)' });

const placed: Origin = { to: 'orders' };
const givenBack = requeued('orders', 'nack');
const looping = follow(placed, givenBack, givenBack, givenBack);
const parked = deadLettered('orders', 'parked', 'rejected');
const deliveredOnce: Origin = { ...placed, where: ({ deliveries }) => deliveries.length === 1 };

export const lesson: Lesson = {
  chapter: 'spring',
  minutes: 10,
  provokes: ['requeue-loop'],
  steps: [
    {
      id: 'ack-modes',
      scene: [queue('orders'), shop, app({ workMs: 2000 })],
      prediction: { options: ['lost', 'back'], answer: 'back' },
      controls: {
        crash: form({ mode: ['AUTO', 'NONE'] }, async (driver, { mode }) => {
          await driver.change('app', { ack: mode === 'NONE' ? 'auto' : 'manual' });
          await driver.startEmpty();
          await driver.send('shop');
          await driver.wait(800);
          await driver.kill('app');
        }),
      },
      goals: {
        kept: follow(placed, requeued('orders', 'closed')),
        lost: follow(
          placed,
          delivered('orders', ({ autoAck }) => autoAck),
          consumerLeft,
        ),
      },
      solution: ['crash', ['crash', { mode: 'NONE' }]],
    },
    {
      id: 'loop',
      scene: [queue('orders'), shop, app({ onFailure: 'requeue' })],
      prediction: { options: ['once', 'thrice', 'forever'], answer: 'forever' },
      controls: { broken: sendBroken, stop: (driver) => driver.stop('app') },
      goals: { looping, stopped: all(looping, consumers('orders', 0)) },
      requires: { looping: online('app') },
      solution: ['broken', looping, 'stop'],
      spotlight: ['app'],
    },
    {
      id: 'reject',
      staged: ['app'],
      scene: [queue('orders'), queue('parked'), shop, app({ onFailure: 'reject' })],
      prediction: { options: ['dropped', 'waits'], answer: 'dropped' },
      controls: {
        broken: form({ dlx: ['off', 'on'] }, async (driver, { dlx }) => {
          await driver.add(queue('orders', dlx === 'on' ? deadLetterTo('parked') : {}), app({ onFailure: 'reject' }));
          await sendBroken(driver);
          await driver.until(follow(placed, rejected('orders')));
        }),
      },
      goals: { parked: follow(placed, parked) },
      solution: ['broken', ['broken', { dlx: 'on' }]],
    },
    {
      id: 'retry',
      staged: ['shop', 'app'],
      scene: [...withParking, app({ ack: 'hand' })],
      prediction: { options: ['1', '2', '3'], answer: '1' },
      controls: {
        // To the broker, a container that retries is a consumer that holds the message and then rejects it.
        async mixed(driver) {
          await driver.startEmpty();
          await sendBroken(driver);
          await driver.send('shop');
          await driver.wait(RETRY.retries * RETRY.intervalMs);
          await driver.settle('app', 'nack');
          await driver.settle('app', 'ack');
        },
      },
      goals: {
        parked: follow(deliveredOnce, parked),
        rest: all(follow(placed, parked), follow(placed, acked('orders'))),
      },
      spotlight: ['app'],
    },
    {
      id: 'manual',
      scene: [...withParking, app({ ack: 'hand' })],
      prediction: { options: ['requeued', 'parked', 'unacked'], answer: 'unacked' },
      controls: { broken: sendBroken, nack: (driver) => driver.settle('app', 'nack') },
      goals: {
        held: follow(
          placed,
          delivered('orders', ({ autoAck }) => !autoAck),
        ),
        parked: follow(placed, parked),
      },
      spotlight: ['app'],
    },
    {
      id: 'unreadable',
      scene: [...withParking, app({ failOn: undefined, parsesJson: true, onFailure: 'reject' })],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: {
        send: form({ body: '{"id": 42,' }, (driver, { body }) =>
          driver.send('shop', { body, contentType: 'application/json' }),
        ),
      },
      goals: { parked: follow(deliveredOnce, parked), read: follow(placed, acked('orders')) },
      solution: ['send', ['send', { body: '{"id": 42, "item": "tea"}' }]],
    },
  ],
};
