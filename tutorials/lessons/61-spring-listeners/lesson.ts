import {
  acked,
  all,
  bind,
  consumer,
  consumers,
  exchange,
  follow,
  followAll,
  form,
  gone,
  noticed,
  producer,
  queue,
  shares,
  storyOf,
  subscriber,
  type Driver,
  type Lesson,
  type Origin,
  type Part,
} from '../../kit/index.ts';

/** A listener container asks for this unless it is told otherwise. */
const SPRING_PREFETCH = 250;

const listener = (name: string, settings = {}): Part =>
  consumer(name, 'orders', { prefetch: SPRING_PREFETCH, workMs: 300, ...settings });
const shop = producer('shop', '', 'orders', { body: 'Order {n}', persistent: true });
const placed: Origin = { to: 'orders' };
const six = (driver: Driver): Promise<number> => driver.send('shop', { count: 6 });

const annotated = (type: string): Part[] => [exchange('sales', type), bind('sales', 'orders', 'order.*')];

const INSTANCES = ['app-1', 'app-2'];
const named = INSTANCES.map((name) => consumer(name, 'prices', { prefetch: SPRING_PREFETCH }));
const sharedQueue = [queue('prices'), bind('changes', 'prices')];

const THREADS = ['thread-1', 'thread-2', 'thread-3'];
const thread = (name: string): Part => listener(name, { workMs: 700 });

export const lesson: Lesson = {
  chapter: 'spring',
  minutes: 9,
  provokes: ['missing-queue', 'unroutable'],
  steps: [
    {
      id: 'listen',
      staged: ['app'],
      scene: [shop, listener('app', { running: false })],
      prediction: { options: ['creates', 'fails'], answer: 'fails' },
      controls: {
        start: form({ bean: ['off', 'on'] }, async (driver, { bean }) => {
          if (bean === 'on') await driver.add(queue('orders'));
          await driver.start('app');
        }),
        send: (driver) => driver.send('shop'),
      },
      goals: { refused: noticed('missing-queue'), heard: follow(placed, acked('orders')) },
      requires: { refused: gone('orders') },
      solution: ['start', ['start', { bean: 'on' }], 'send'],
    },
    {
      id: 'annotation',
      scene: [
        queue('orders'),
        ...annotated('direct'),
        producer('shop', 'sales', 'order.paid', { body: 'Order {n}', persistent: true }),
        listener('app'),
      ],
      restores: annotated('direct'),
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: {
        send: form({ type: ['unset', 'topic'] }, async (driver, { type }) => {
          await driver.add(...annotated(type === 'topic' ? type : 'direct'));
          await driver.send('shop');
        }),
      },
      goals: { heard: follow({ exchange: 'sales', key: 'order.paid', to: 'orders' }, acked('orders')) },
      solution: ['send', ['send', { type: 'topic' }]],
    },
    {
      id: 'instances',
      staged: INSTANCES,
      scene: [
        exchange('changes', 'fanout'),
        ...sharedQueue,
        producer('shop', 'changes', '', { body: 'Price {n}' }),
        ...named,
      ],
      prediction: { options: ['1', '2'], answer: '1' },
      controls: {
        send: form({ queue: ['named', 'anonymous'] }, async (driver, values) => {
          if (values.queue === 'named') await driver.add(...sharedQueue, ...named);
          else {
            await driver.add(...sharedQueue, ...INSTANCES.map((name) => subscriber(name, 'changes')));
            await driver.remove(queue('prices'));
          }
          await driver.send('shop');
        }),
      },
      goals: {
        both: follow({
          exchange: 'changes',
          where: (price, seen) =>
            new Set(price.completions.map(({ queue: name }) => name)).size >= 2 || storyOf(price, seen),
        }),
      },
      solution: ['send', ['send', { queue: 'anonymous' }]],
      spotlight: INSTANCES,
    },
    {
      id: 'prefetch',
      staged: ['shop', ...INSTANCES],
      scene: [queue('orders'), shop, ...INSTANCES.map((name) => listener(name, { workMs: 800, running: false }))],
      prediction: { options: ['0', '3'], answer: '0' },
      controls: {
        test: form({ prefetch: ['250', '1'] }, async (driver, { prefetch }) => {
          await driver.startEmpty((actor) =>
            actor.kind === 'consumer' ? { ...actor, prefetch: Number(prefetch), running: false } : actor,
          );
          await six(driver);
          await driver.start('app-1');
          await driver.wait(300);
          await driver.start('app-2');
        }),
      },
      goals: {
        idle: all(
          consumers('orders', 2),
          shares('orders', 6, (split) => split.length === 1),
        ),
        shared: shares('orders', 6, ([, second = 0]) => second >= 2),
      },
      solution: ['test', ['test', { prefetch: '1' }]],
      spotlight: INSTANCES,
    },
    {
      id: 'concurrency',
      scene: [queue('orders'), shop, thread('thread-1')],
      prediction: { options: ['1', '6'], answer: '1' },
      controls: {
        six: form({ concurrency: ['1', '3'] }, async (driver, { concurrency }) => {
          await driver.remove(...THREADS.slice(Number(concurrency)).map(thread));
          await driver.add(...THREADS.slice(0, Number(concurrency)).map(thread));
          await driver.startEmpty();
          await six(driver);
        }),
      },
      goals: {
        parallel: all(
          followAll(6, placed, acked('orders')),
          shares('orders', 6, (split) => split.length >= 3),
        ),
      },
      solution: [['six', { concurrency: '3' }]],
    },
  ],
};
