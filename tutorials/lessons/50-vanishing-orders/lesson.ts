import {
  all,
  bind,
  challenge,
  consumer,
  counted,
  exactly,
  exchange,
  producer,
  queue,
  routed,
  settled,
} from '../../kit/index.ts';

const KEYS = ['order.eu', 'order.us', 'order.eu.express', 'order.asia', 'order.us.express', 'order.eu'];

export const lesson = challenge({
  scene: [
    exchange('shop', 'topic'),
    queue('packing'),
    queue('refunds'),
    queue('shipped'),
    bind('shop', 'packing', 'order.*'),
    bind('shop', 'refunds', 'refund.#'),
    producer('checkout', 'shop', '', { body: 'Order {n}', routingKeys: KEYS, persistent: true, confirms: 'each' }),
    producer('support', 'shop', 'refund.eu', { body: 'Refund {n}', persistent: true }),
    consumer('warehouse', 'packing', { workMs: 200, outputQueue: 'shipped' }),
    consumer('accounts', 'refunds'),
  ],
  async traffic(driver) {
    await driver.send('support');
    await driver.send('checkout', { count: KEYS.length, perSecond: 5 });
  },
  prediction: { options: ['yes', 'no'], answer: 'no' },
  symptom: counted('shipped', 'enqueued', 4),
  cured: {
    shipped: all(exactly('shipped', 'enqueued', KEYS.length), settled('shipped')),
    refund: routed({ key: 'refund.eu', to: ['refunds'] }),
  },
  repair: (driver) => driver.rebind(bind('shop', 'packing', 'order.#')),
  provokes: ['unroutable'],
});
