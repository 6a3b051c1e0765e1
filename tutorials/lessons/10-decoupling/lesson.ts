import {
  all,
  bind,
  consumer,
  consumers,
  counted,
  drained,
  exchange,
  gone,
  producer,
  queue,
  routed,
  waiting,
  type Chart,
  type Lesson,
  type Part,
  type Driver,
} from '../../kit/index.ts';

const SYSTEMS = { B: 'billing', C: 'coupons', D: 'delivery' };

/** A message that nobody takes at once expires, which is how a direct call behaves. */
const direct = [
  ...Object.entries(SYSTEMS).flatMap(([system, name]) => [
    queue(name, { 'x-message-ttl': 0 }),
    consumer(system, name, { workMs: 150, prefetch: 0 }),
  ]),
  producer('A', '', '', { body: 'Order {n}', routingKeys: Object.values(SYSTEMS), calls: 'series', timeoutMs: 3000 }),
];

const subscription = (system: string, name: string, running = true): Part[] => [
  queue(name),
  bind('orders', name),
  consumer(system, name, { workMs: 150, running }),
];
const decoupled = [
  exchange('orders', 'fanout'),
  ...Object.entries(SYSTEMS).flatMap(([system, name]) => subscription(system, name)),
  producer('A', 'orders', '', { body: 'Order {n}', persistent: true, confirms: 'each' }),
];
const email = subscription('E', 'email');

const charts: Chart[] = [{ kind: 'bars', unit: 'ms', series: ['calls', 'broken', 'event'] }];
const timed =
  (series: string) =>
  async (driver: Driver): Promise<void> =>
    driver.measure(series, await driver.send('A'));

export const lesson: Lesson = {
  chapter: 'why',
  minutes: 7,
  steps: [
    {
      id: 'calls',
      scene: direct,
      controls: { order: timed('calls') },
      goals: { called: all(...Object.values(SYSTEMS).map((name) => counted(name, 'delivered'))) },
      charts,
    },
    {
      id: 'one-down',
      scene: direct,
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { stop: (driver) => driver.stop('C'), order: timed('broken') },
      goals: { down: consumers('coupons', 0), failed: counted('coupons', 'expired') },
      charts,
    },
    {
      id: 'announce',
      scene: [...decoupled, ...subscription('C', 'coupons', false)],
      prediction: { options: ['yes', 'no'], answer: 'yes' },
      controls: { order: timed('event'), start: (driver) => driver.start('C') },
      goals: { shipped: all(counted('delivery', 'delivered'), waiting('coupons', 1)), caught: drained('coupons') },
      judged: 'inOrder',
      solution: ['order', counted('delivery', 'delivered'), 'start'],
      charts,
    },
    {
      id: 'add',
      scene: decoupled,
      prediction: { options: ['A', 'E', 'everyone'], answer: 'E' },
      controls: { add: (driver) => driver.add(...email), order: (driver) => driver.send('A') },
      goals: { four: routed({ exchange: 'orders', to: 4 }) },
    },
    {
      id: 'remove',
      scene: [...decoupled, ...email],
      prediction: { options: ['nothing', 'pile', 'error'], answer: 'pile' },
      controls: {
        stop: (driver) => driver.stop('C'),
        orders: (driver) => driver.send('A', { count: 3 }),
        delete: (driver) => driver.remove(consumer('C', 'coupons'), queue('coupons')),
      },
      goals: {
        pile: all(consumers('coupons', 0), waiting('coupons', 3)),
        clean: all(gone('coupons'), routed({ to: ['billing', 'delivery', 'email'] })),
      },
      judged: 'inOrder',
      solution: ['stop', 'orders', waiting('coupons', 3), 'delete', 'orders'],
    },
  ],
};
