import {
  all,
  bind,
  consumer,
  consumers,
  counted,
  delivered,
  either,
  exchange,
  expired,
  finished,
  follow,
  followAll,
  missing,
  offline,
  produced,
  producer,
  queue,
  stocked,
  unattended,
  waiting,
  waitingIn,
  type Chart,
  type Driver,
  type Lesson,
  type Origin,
  type Part,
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

const charts: Chart[] = [{ kind: 'bars', unit: 'ms', series: ['calls', 'broken', 'others', 'event', 'up'] }];

/** Times an order, and files it under the systems that were down when it was placed. */
function timed(seriesFor: (down: string) => string): (driver: Driver) => Promise<void> {
  return async (driver) => {
    await driver.catchUp();
    const down = Object.entries(SYSTEMS).filter(([, name]) => driver.seen.consumersOf(name).length === 0);
    driver.measure(seriesFor(down.map(([system]) => system).join()), await driver.send('A'));
  };
}
const call = timed((down) => ({ '': 'calls', C: 'broken' })[down] ?? 'others');
const announce = timed((down) => (down.includes('C') ? 'event' : 'up'));

const withoutC: Origin = { exchange: 'orders', to: 'coupons', where: unattended('coupons') };

export const lesson: Lesson = {
  chapter: 'why',
  minutes: 7,
  steps: [
    {
      id: 'calls',
      scene: direct,
      controls: { order: call },
      goals: { called: all(...Object.values(SYSTEMS).map((name) => follow({ to: name }, produced(name)))) },
      charts,
    },
    {
      id: 'one-down',
      scene: direct,
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: { stop: (driver) => driver.stop('C'), order: call },
      goals: {
        down: consumers('coupons', 0),
        failed: follow({ to: 'coupons', where: unattended('coupons') }, expired('coupons')),
      },
      charts,
    },
    {
      id: 'announce',
      scene: [...decoupled, ...subscription('C', 'coupons', false)],
      prediction: { options: ['yes', 'no'], answer: 'yes' },
      controls: { order: announce, start: (driver) => driver.start('C') },
      goals: { shipped: follow(withoutC, delivered('delivery')), caught: follow(withoutC, finished('coupons')) },
      requires: { shipped: offline('C'), caught: either(offline('C'), stocked('coupons', 1, 'used')) },
      judged: 'inOrder',
      solution: ['order', counted('delivery', 'delivered'), 'start'],
      charts,
    },
    {
      id: 'add',
      scene: decoupled,
      prediction: { options: ['A', 'E', 'everyone'], answer: 'E' },
      controls: { add: (driver) => driver.add(...email), order: (driver) => driver.send('A') },
      goals: {
        four: follow({
          exchange: 'orders',
          to: (queues) => queues.length >= 4 && Object.values(SYSTEMS).every((name) => queues.includes(name)),
        }),
      },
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
        pile: all(waiting('coupons', 3), followAll(3, withoutC, waitingIn('coupons'))),
        clean: follow({
          exchange: 'orders',
          to: ['billing', 'delivery', 'email'],
          where: ({ published }) =>
            !published.state.queues.has('coupons') || missing('queueStillThere', { queue: 'coupons' }),
        }),
      },
      judged: 'inOrder',
      solution: ['stop', 'orders', waiting('coupons', 3), 'delete', 'orders'],
    },
  ],
};
