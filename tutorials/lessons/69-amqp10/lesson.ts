import {
  acked,
  all,
  bind,
  consumer,
  deadLettered,
  deadLetterTo,
  exchange,
  follow,
  followAll,
  form,
  JSON_ORDER,
  producer,
  queue,
  requeued,
  waiting,
  type Driver,
  type Lesson,
  type Origin,
  type Part,
  type ProducerSettings,
} from '../../kit/index.ts';

const SPEAKS = { protocol: 'amqp10', section: 'data', renewsCredit: true } as const;

const shop = (settings: ProducerSettings = {}, to = '', address = '/queues/orders'): Part =>
  producer('shop', to, address, { body: 'Order {n}', confirms: 'each', speaks: SPEAKS, ...settings });

const routed = [
  exchange('sales', 'topic'),
  queue('orders'),
  bind('sales', 'orders', 'order.*'),
  shop({}, 'sales', '/exchanges/sales/order.new'),
  consumer('warehouse', 'orders', { speaks: SPEAKS }),
];
const withDeadLetters = [queue('orders', deadLetterTo('failed')), queue('failed')];

const sendTo = (driver: Driver, { address }: { address: string }): Promise<number> =>
  driver.send('shop', { key: address });

const order: Origin = { to: 'orders' };
const sold: Origin = { exchange: 'sales', to: 'orders' };

export const lesson: Lesson = {
  chapter: 'protocols',
  minutes: 12,
  provokes: ['unroutable', 'released'],
  steps: [
    {
      id: 'addresses',
      scene: routed,
      prediction: { options: ['yes', 'no'], answer: 'yes' },
      controls: { send: form({ address: '/queues/orders' }, sendTo) },
      goals: {
        straight: follow({ exchange: '', to: 'orders' }, acked('orders')),
        routed: follow(sold, acked('orders')),
      },
      solution: ['send', ['send', { address: '/exchanges/sales/order.new' }]],
    },
    {
      id: 'released',
      scene: routed,
      prediction: { options: ['accepted', 'released', 'rejected'], answer: 'released' },
      controls: { send: form({ address: '/exchanges/sales/orders.new' }, sendTo) },
      goals: { released: follow({ exchange: 'sales', to: 0 }), accepted: follow(sold) },
      spotlight: ['shop'],
      solution: ['send', ['send', { address: '/exchanges/sales/order.new' }]],
    },
    {
      id: 'credit',
      scene: [
        queue('orders'),
        shop(),
        consumer('warehouse', 'orders', { prefetch: 2, workMs: 200, speaks: { ...SPEAKS, renewsCredit: false } }),
      ],
      prediction: { options: ['2', '4', '5'], answer: '2' },
      controls: {
        five: form({ credit: ['once', 'renewed'] }, async (driver, { credit }) => {
          await driver.change('warehouse', { speaks: { ...SPEAKS, renewsCredit: credit === 'renewed' } });
          await driver.startEmpty();
          await driver.send('shop', { count: 5 });
        }),
      },
      goals: {
        stalled: all(followAll(2, order, acked('orders')), waiting('orders', 3)),
        flowing: followAll(5, order, acked('orders')),
      },
      spotlight: ['warehouse'],
      solution: ['five', followAll(2, order, acked('orders')), ['five', { credit: 'renewed' }]],
    },
    {
      id: 'outcomes',
      scene: [...withDeadLetters, shop(), consumer('you', 'orders', { ack: 'hand', speaks: SPEAKS })],
      prediction: { options: ['released', 'rejected'], answer: 'rejected' },
      controls: {
        send: (driver) => driver.send('shop'),
        settle: form({ outcome: ['accepted', 'released', 'rejected'] }, (driver, { outcome }) =>
          driver.settle('you', outcome === 'accepted' ? 'ack' : 'nack', outcome === 'released'),
        ),
      },
      goals: {
        again: follow(order, requeued('orders', 'nack')),
        dead: follow(order, deadLettered('orders', 'failed', 'rejected')),
      },
      solution: ['send', ['settle', { outcome: 'released' }], ['settle', { outcome: 'rejected' }]],
    },
    {
      id: 'crossing',
      scene: [
        exchange('regions', 'headers'),
        queue('europe'),
        queue('audit'),
        bind('regions', 'europe', '', { region: 'eu' }),
        bind('regions', 'audit'),
        shop({}, 'regions', '/exchanges/regions'),
        consumer('warehouse', 'europe'),
        consumer('auditor', 'audit'),
      ],
      prediction: { options: ['subject', 'property'], answer: 'property' },
      controls: {
        send: form({ place: ['subject', 'property'] }, (driver, { place }) =>
          driver.send(
            'shop',
            place === 'subject' ? { speaks: { ...SPEAKS, subject: 'eu' } } : { headers: { region: 'eu' } },
          ),
        ),
      },
      goals: {
        lost: follow({ exchange: 'regions', to: ['audit'] }, acked('audit')),
        kept: follow({ exchange: 'regions', to: 'europe' }, acked('europe')),
      },
      solution: ['send', ['send', { place: 'property' }]],
    },
    {
      id: 'bodies',
      scene: [
        ...withDeadLetters,
        shop(JSON_ORDER),
        consumer('reports', 'orders', { parsesJson: true, onFailure: 'reject' }),
      ],
      prediction: { options: ['yes', 'no'], answer: 'no' },
      controls: {
        send: form({ section: ['amqp-value', 'data'] }, (driver, { section }) =>
          driver.send('shop', { speaks: { ...SPEAKS, section: section === 'data' ? 'data' : 'value' } }),
        ),
      },
      goals: {
        unreadable: follow(order, deadLettered('orders', 'failed', 'rejected')),
        read: follow(order, acked('orders')),
      },
      solution: ['send', ['send', { section: 'data' }]],
    },
  ],
};
