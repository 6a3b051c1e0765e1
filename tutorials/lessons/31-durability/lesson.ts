import {
  consumer,
  delivered,
  follow,
  form,
  missing,
  noticed,
  producer,
  queue,
  restart,
  restartWitness,
  stocked,
  waitingIn,
  withQueue,
  type Check,
  type Driver,
  type Lesson,
  type Part,
} from '../../kit/index.ts';

const shop = producer('shop', '', 'orders', { body: 'Order {n}', confirms: 'each' });
const transient = (name: string): Part => queue(name, {}, { durable: false });
const mixes = [queue('durable'), transient('transient'), shop];

function sendMix(driver: Driver, key: string, mode: string): Promise<number> {
  return driver.send('shop', { key, persistent: mode === 'persistent', body: mode });
}

/** One kind is half of the goal, so it is counted and not called a mistake. */
function bothKindsIn(to: string): Check {
  const kinds = [true, false].map((kind) => follow({ to, where: ({ summary }) => summary.persistent === kind }));
  return (seen) => {
    const [first, second] = kinds.map((check) => check(seen)).filter((result) => result !== true);
    if (!first) return true;
    return second ?? { ...first, ...missing('count', { have: 1, need: 2 }) };
  };
}

const survived = (name: string): Check => follow({ to: name }, restart, waitingIn(name));
const transientOrders = transient('orders');

const crash = (driver: Driver): Promise<void> => driver.restart('crash');

export const lesson: Lesson = {
  chapter: 'reliability',
  minutes: 8,
  provokes: ['lost-in-restart', 'queue-mismatch'],
  steps: [
    {
      id: 'mixes',
      scene: mixes,
      controls: {
        send: form({ queue: ['durable', 'transient'], mode: ['persistent', 'non-persistent'] }, (driver, values) =>
          sendMix(driver, values.queue, values.mode),
        ),
      },
      goals: {
        durable: bothKindsIn('durable'),
        transient: bothKindsIn('transient'),
      },
      solution: [
        'send',
        ['send', { mode: 'non-persistent' }],
        ['send', { queue: 'transient' }],
        ['send', { queue: 'transient', mode: 'non-persistent' }],
      ],
    },
    {
      id: 'crash',
      scene: mixes,
      async prepare(driver) {
        for (const key of ['durable', 'transient'])
          for (const mode of ['persistent', 'non-persistent']) await sendMix(driver, key, mode);
      },
      prediction: { options: ['both', 'queue', 'message', 'neither'], answer: ['both'] },
      controls: { crash },
      goals: { survivor: survived('durable') },
      requires: { survivor: stocked('durable') },
    },
    {
      id: 'redeclare',
      scene: [transientOrders, shop],
      prediction: { options: ['changed', 'ignored', 'refused'], answer: 'refused' },
      controls: {
        declare: (driver) =>
          driver.connectOnce({
            operations: [
              { do: 'declare-queue', queue: { name: 'orders', durable: true, autoDelete: false, arguments: {} } },
            ],
          }),
      },
      goals: {
        refused: noticed('queue-mismatch', ({ queue: name, facts }) => name === 'orders' && facts.field === 'durable'),
      },
      requires: {
        refused: withQueue('orders', ({ durable }) => !durable || missing('queueChanged', { queue: 'orders' })),
      },
    },
    {
      id: 'repair',
      scene: [transientOrders, restartWitness, shop],
      controls: {
        replace: (driver) => driver.add(queue('orders')),
        send: form({ mode: ['non-persistent', 'persistent'] }, (driver, { mode }) => sendMix(driver, 'orders', mode)),
        crash,
      },
      goals: {
        durable: withQueue('orders', ({ durable }) => durable || missing('notYet')),
        survived: survived('orders'),
      },
      restores: [transientOrders],
      solution: ['replace', ['send', { mode: 'persistent' }], 'crash'],
    },
    {
      id: 'in-flight',
      scene: [queue('orders'), restartWitness, shop, consumer('worker', 'orders', { ack: 'hand', reconnect: true })],
      prepare: (driver) => driver.send('shop', { persistent: true }),
      prediction: { options: ['gone', 'again'], answer: 'again' },
      controls: { crash },
      goals: { again: follow({ to: 'orders' }, delivered('orders'), restart, delivered('orders')) },
      requires: { again: stocked('orders') },
      spotlight: ['worker'],
    },
  ],
};
