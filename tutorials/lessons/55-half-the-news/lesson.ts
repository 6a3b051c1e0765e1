import {
  all,
  bind,
  challenge,
  consumer,
  drained,
  exactly,
  exchange,
  producer,
  queue,
  settled,
} from '../../kit/index.ts';

const SIGN_UPS = 6;

export const lesson = challenge({
  scene: [
    exchange('sign-ups', 'fanout'),
    queue('welcome'),
    queue('emails'),
    queue('gifts'),
    bind('sign-ups', 'welcome'),
    producer('website', 'sign-ups', '', { body: 'User {n}', persistent: true }),
    consumer('mailer', 'welcome', { workMs: 200, prefetch: 10, outputQueue: 'emails' }),
    consumer('rewards', 'welcome', { workMs: 200, prefetch: 10, outputQueue: 'gifts' }),
  ],
  traffic: (driver) => driver.send('website', { count: SIGN_UPS, perSecond: 5 }),
  prediction: { options: ['0', '3', '6'], answer: '3' },
  symptom: drained('welcome', SIGN_UPS),
  cured: {
    emails: all(exactly('emails', 'enqueued', SIGN_UPS), settled('emails', 'gifts')),
    gifts: all(exactly('gifts', 'enqueued', SIGN_UPS), settled('emails', 'gifts')),
  },
  async repair(driver) {
    await driver.add(queue('rewards'), bind('sign-ups', 'rewards'));
    await driver.change('rewards', { queue: 'rewards' });
  },
});
