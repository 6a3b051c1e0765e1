import {
  acked,
  consumer,
  delivered,
  follow,
  followAll,
  form,
  noticed,
  producer,
  queue,
  sentAfter,
  subscriber,
  requeued,
  type ConsumerSettings,
  type Lesson,
  type Origin,
  type Part,
} from '../../kit/index.ts';

const STOMP = { protocol: 'stomp' } as const;
const SHIPPED = 'order.42.shipped';

const shop = producer('shop', 'amq.topic', SHIPPED, { body: 'Parcel {n} is on its way' });
const tab = (name: string, settings: ConsumerSettings = {}): Part =>
  subscriber(name, 'amq.topic', {
    subscribe: { exchange: 'amq.topic', routingKeys: ['/topic/order.42.*'] },
    ack: 'auto',
    speaks: STOMP,
    ...settings,
  });
const agent = (name: string, settings: ConsumerSettings = {}): Part =>
  consumer(name, 'tickets', { speaks: STOMP, ack: 'auto', ...settings });
const helpdesk = [queue('tickets'), producer('helpdesk', '', 'tickets', { body: 'Ticket {n}' })];

const isSubscription = (name: string): boolean => name.startsWith('stomp-subscription-');
const update = (origin: Origin): Origin => ({ exchange: 'amq.topic', key: /^order\.42\.\w+$/, ...origin });
const toTabs = (count: number): Origin => update({ to: (queues) => queues.filter(isSubscription).length === count });

/** It was sent while its subscription's queue had nobody to deliver to. */
const whileClosed = update({
  where: ({ published: { route, state } }, seen) =>
    route.queues.some((name) => isSubscription(name) && seen.consumersOf(name, state).length === 0),
});

const comings = {
  close: (driver) => driver.stop('page'),
  send: (driver) => driver.send('shop'),
  open: (driver) => driver.start('page'),
} satisfies Lesson['steps'][number]['controls'];

export const lesson: Lesson = {
  chapter: 'protocols',
  minutes: 10,
  plugin: 'rabbitmq_web_stomp',
  provokes: ['unroutable', 'stomp-destination'],
  steps: [
    {
      id: 'push',
      scene: [shop, tab('page')],
      prediction: { options: ['nothing', 'binding', 'exchange'], answer: 'binding' },
      controls: { send: form({ key: SHIPPED }, (driver, { key }) => driver.send('shop', { key })) },
      goals: { pushed: follow(toTabs(1), delivered()) },
      spotlight: ['page'],
    },
    {
      id: 'tabs',
      scene: [shop, tab('page'), tab('phone', { running: false })],
      prediction: { options: ['each', 'one'], answer: 'each' },
      controls: { phone: (driver) => driver.start('phone'), send: comings.send },
      goals: { copied: follow(toTabs(2), delivered()) },
      spotlight: ['page', 'phone'],
    },
    {
      id: 'shared',
      scene: [...helpdesk, agent('ann'), agent('bo')],
      prediction: { options: ['2', '4'], answer: '2' },
      controls: { four: (driver) => driver.send('helpdesk', { count: 4 }) },
      goals: { shared: followAll(4, { to: 'tickets' }, delivered('tickets')) },
      spotlight: ['ann', 'bo'],
    },
    {
      id: 'destination',
      scene: [
        producer('page', '', '/queue/orders', { body: 'One green tea', speaks: STOMP }),
        queue('orders'),
        consumer('warehouse', 'orders'),
      ],
      prediction: { options: ['queue', 'error', 'closed'], answer: 'error' },
      controls: {
        order: form({ destination: '/app/orders' }, (driver, { destination }) =>
          driver.send('page', { key: destination }),
        ),
      },
      goals: { refused: noticed('stomp-destination'), ordered: follow({ to: 'orders' }, acked('orders')) },
      solution: ['order', ['order', { destination: '/queue/orders' }]],
    },
    {
      id: 'closed',
      scene: [shop, tab('page')],
      prediction: { options: ['dropped', 'waits'], answer: 'dropped' },
      controls: comings,
      goals: {
        missed: follow(update({ to: 0 })),
        back: follow({ ...toTabs(1), where: sentAfter(update({ to: 0 })) }, delivered()),
      },
      spotlight: ['page'],
      solution: ['close', 'send', 'open', 'send'],
    },
    {
      id: 'durable',
      scene: [shop, tab('page', { speaks: { ...STOMP, durable: true } })],
      prediction: { options: ['dropped', 'waits'], answer: 'waits' },
      controls: comings,
      goals: { kept: follow(whileClosed), caughtUp: follow(whileClosed, delivered()) },
      spotlight: ['page'],
    },
    {
      id: 'acks',
      scene: [...helpdesk, agent('ann', { ack: 'hand' }), agent('bo', { ack: 'manual', running: false })],
      prediction: { options: ['lost', 'back'], answer: 'back' },
      controls: {
        async one(driver) {
          await driver.stop('bo');
          await driver.start('ann');
          await driver.send('helpdesk');
        },
        crash: (driver) => driver.kill('ann'),
        bo: (driver) => driver.start('bo'),
      },
      goals: { rescued: follow({ to: 'tickets' }, requeued('tickets', 'closed'), acked('tickets')) },
      spotlight: ['ann', 'bo'],
    },
  ],
};
