import { all, challenge, consumer, counted, empty, exactly, producer, queue } from '../../kit/index.ts';

const ORDERS = 4;
const CRASH = { failOn: 'Order 3', onFailure: 'crash' } as const;

export const lesson = challenge({
  scene: [
    queue('payments'),
    queue('charges'),
    producer('checkout', '', 'payments', { body: 'Order {n}', persistent: true, confirms: 'each' }),
    consumer('billing', 'payments', { workMs: 300, outputQueue: 'charges', ...CRASH }),
  ],
  async traffic(driver) {
    await driver.change('billing', CRASH);
    await driver.send('checkout', { count: ORDERS });
  },
  prediction: { options: ['3', '4', '5'], answer: '5' },
  symptom: all(counted('charges', 'enqueued', ORDERS), empty('payments')),
  cured: {
    safe: counted('payments', 'requeued'),
    once: all(counted('payments', 'acked', ORDERS), empty('payments'), exactly('charges', 'enqueued', ORDERS)),
  },
  async repair(driver) {
    await driver.change('checkout', { messageId: 'order-{n}' });
    await driver.change('billing', { idempotent: true });
  },
});
