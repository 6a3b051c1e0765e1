import {
  all,
  challenge,
  consumer,
  counted,
  drained,
  producer,
  queue,
  restarted,
  restartWitness,
} from '../../kit/index.ts';

const INVOICES = 5;

export const lesson = challenge({
  scene: [
    queue('invoices'),
    producer('billing', '', 'invoices', { body: 'Invoice {n}', confirms: 'each' }),
    consumer('mailer', 'invoices', { workMs: 200 }),
  ],
  async traffic(driver) {
    await driver.add(restartWitness);
    await driver.stop('mailer');
    await driver.send('billing', { count: INVOICES, perSecond: 5 });
    await driver.wait(1000);
    await driver.restart('crash');
    await driver.start('mailer');
  },
  prediction: { options: ['0', '5'], answer: '0' },
  symptom: all(counted('invoices', 'enqueued', INVOICES), restarted),
  cured: { mailed: all(restarted, drained('invoices', INVOICES)) },
  repair: (driver) => driver.change('billing', { persistent: true }),
  provokes: ['lost-in-restart'],
});
