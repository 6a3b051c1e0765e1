import {
  about,
  acked,
  all,
  bind,
  consumer,
  deadLettered,
  deadLetterTo,
  event,
  everyMessage,
  exchange,
  follow,
  followAll,
  form,
  messagesFrom,
  missing,
  noticed,
  producer,
  queue,
  requeued,
  stocked,
  storyOf,
  waitingIn,
  withQueue,
  type Check,
  type Driver,
  type Lesson,
  type Origin,
} from '../../kit/index.ts';

const QUORUM = { 'x-queue-type': 'quorum' };
const AT_LEAST_ONCE = { 'x-dead-letter-strategy': 'at-least-once', 'x-overflow': 'reject-publish' };

const shop = producer('shop', '', 'orders', { body: 'Order {n}', persistent: true, confirms: 'each' });
const placed: Origin = { to: 'orders' };
const send = (driver: Driver): Promise<number> => driver.send('shop');

function declare(driver: Driver, name: string, flag = 'durable'): Promise<void> {
  const flags = { durable: flag !== 'transient', autoDelete: flag === 'auto-delete' };
  return driver.connectOnce({ operations: [{ do: 'declare-queue', queue: { name, ...flags, arguments: QUORUM } }] });
}

const hasQuorumQueue: Check = ({ state }) =>
  [...state.queues.values()].some(({ type }) => type === 'quorum') || missing('notYet');

const oldRoute = bind('sales', 'orders', 'order');
const newRoute = bind('sales', 'orders-v2', 'order');
const sold: Origin = { exchange: 'sales', key: 'order' };

/** A copy in each queue is the price of leaving no gap, and the worker's ids make it harmless. */
const noneDropped: Check = (seen) =>
  everyMessage(
    messagesFrom(sold, seen),
    (order) => order.published.route.queues.length > 0 || about(order, 'wasUnroutable', { key: 'order' }),
  );
const allDone: Check = (seen) =>
  everyMessage(messagesFrom(sold, seen), (order) => order.completions.length > 0 || storyOf(order, seen));

const crashed = requeued('orders', 'closed');
const limitReached = event('discarded', 'orders', ({ reason }) => reason === 'delivery_limit');
const deadLetters = { ...QUORUM, 'x-dead-letter-exchange': 'dlx' };
const parking = bind('dlx', 'parked');

export const lesson: Lesson = {
  chapter: 'logs',
  minutes: 9,
  provokes: ['queue-mismatch', 'unfit-for-queue-type', 'requeue-loop', 'delivery-limit', 'dead-letter-unroutable'],
  steps: [
    {
      id: 'declare',
      scene: [queue('orders'), shop],
      prediction: { options: ['converted', 'refused'], answer: 'refused' },
      controls: {
        declare: form({ queue: 'orders', flag: ['durable', 'transient', 'auto-delete'] }, (driver, values) =>
          declare(driver, values.queue, values.flag),
        ),
      },
      goals: {
        refused: noticed('queue-mismatch', ({ queue: name }) => name === 'orders'),
        declared: hasQuorumQueue,
      },
      requires: {
        refused: withQueue('orders', ({ type }) => type === 'classic' || missing('queueChanged', { queue: 'orders' })),
      },
      solution: ['declare', ['declare', { queue: 'orders-v2' }]],
    },
    {
      id: 'migrate',
      scene: [
        exchange('sales', 'direct'),
        queue('orders'),
        queue('orders-v2', QUORUM),
        oldRoute,
        producer('shop', 'sales', 'order', { body: 'Order {n}', messageId: 'order-{n}', persistent: true }),
        consumer('old-worker', 'orders', { workMs: 300 }),
        consumer('new-worker', 'orders-v2', { workMs: 300 }),
      ],
      restores: [oldRoute],
      prediction: { options: ['unbind', 'bind'], answer: 'bind' },
      controls: {
        migrate: form({ first: ['unbind', 'bind'] }, async (driver, { first }) => {
          const moves = [() => driver.remove(oldRoute), () => driver.add(newRoute)];
          await driver.add(oldRoute, newRoute);
          await driver.remove(newRoute);
          await driver.startEmpty();
          await send(driver);
          for (const move of first === 'bind' ? moves.toReversed() : moves) {
            await driver.wait(700);
            await move();
            await send(driver);
          }
        }),
      },
      goals: {
        moved: follow({ ...sold, to: ['orders-v2'] }, acked('orders-v2')),
        whole: all(noneDropped, followAll(3, sold), allDone),
      },
      judged: 'together',
      solution: [['migrate', { first: 'bind' }]],
    },
    {
      id: 'crash-loop',
      staged: ['worker'],
      scene: [
        queue('orders', { ...QUORUM, 'x-delivery-limit': 2, ...deadLetterTo('parked') }),
        queue('parked'),
        shop,
        consumer('worker', 'orders', { ack: 'never' }),
      ],
      prepare: send,
      prediction: { options: ['yes', 'no'], answer: 'yes' },
      controls: {
        async crash(driver) {
          await driver.kill('worker');
          await driver.wait(400);
          await driver.start('worker');
        },
      },
      goals: { parked: follow(placed, crashed, crashed, deadLettered('orders', 'parked', 'delivery_limit')) },
      requires: { parked: stocked('orders') },
      solution: ['crash', 'crash', 'crash'],
    },
    {
      id: 'default-limit',
      scene: [queue('orders', QUORUM), shop, consumer('worker', 'orders', { workMs: 100, failureRate: 1 })],
      prediction: { options: ['forever', 'dropped'], answer: 'dropped' },
      controls: { send },
      goals: { dropped: follow(placed, requeued('orders', 'nack'), limitReached) },
      spotlight: ['worker'],
    },
    {
      id: 'at-least-once',
      staged: ['shop', 'worker'],
      scene: [
        queue('orders', deadLetters),
        exchange('dlx', 'fanout'),
        queue('parked'),
        shop,
        consumer('worker', 'orders', { workMs: 300, failureRate: 1, onFailure: 'reject' }),
      ],
      prediction: { options: ['dropped', 'waits'], answer: 'dropped' },
      controls: {
        reject: form({ strategy: ['at-most-once', 'at-least-once'] }, async (driver, { strategy }) => {
          await driver.add(parking);
          await driver.remove(parking);
          await driver.add(queue('orders', { ...deadLetters, ...(strategy === 'at-least-once' && AT_LEAST_ONCE) }));
          await send(driver);
          await driver.wait(600);
        }),
        repair: (driver) => driver.add(parking),
      },
      goals: { rescued: follow(placed, event('retained', 'orders'), waitingIn('parked')) },
      solution: ['reject', ['reject', { strategy: 'at-least-once' }], follow(placed, event('retained')), 'repair'],
    },
  ],
};
