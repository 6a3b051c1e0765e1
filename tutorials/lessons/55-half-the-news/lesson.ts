import {
  bind,
  challenge,
  consumer,
  everyMessage,
  exchange,
  numbered,
  producer,
  queue,
  workedOnce,
} from '../../kit/index.ts';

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
  async run(trial) {
    const users = await trial.send('website', numbered('User', 6));
    await trial.settle();
    return users;
  },
  prediction: { options: ['0', '3', '6'], answer: '3' },
  invariants: {
    emails: (users, trial) => everyMessage(users, (user) => workedOnce(trial, user, 'emails')),
    gifts: (users, trial) => everyMessage(users, (user) => workedOnce(trial, user, 'gifts')),
  },
  async repair(driver) {
    await driver.add(queue('rewards'), bind('sign-ups', 'rewards'));
    await driver.change('rewards', { queue: 'rewards' });
  },
});
