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
  async traffic(stage) {
    await stage.add(restartWitness);
    await stage.stop('mailer');
    await stage.send('billing', { count: INVOICES, perSecond: 5 });
    await stage.wait(1000);
    await stage.restart('crash');
    await stage.start('mailer');
  },
  prediction: { options: ['0', '5'], answer: '0' },
  symptom: all(counted('invoices', 'enqueued', INVOICES), restarted),
  cured: { mailed: all(restarted, drained('invoices', INVOICES)) },
  repair: (stage) => stage.change('billing', { persistent: true }),
  provokes: ['lost-in-restart'],
});
