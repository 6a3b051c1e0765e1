import { confirmed, consumer, insist, open, sleep } from './support.js';

const onEmails = (handle, options) => consumer('emails', handle, { confirms: true, ...options });

/** Waits in the program, with the email unacked. */
const sleeper = (waits) => async (channel, email) => {
  for (const ms of [...waits, undefined]) {
    if (await confirmed(channel, 'outgoing', email.content)) break;
    await (ms === undefined ? insist(channel, 'parking', email.content) : sleep(ms));
  }
  channel.ack(email);
};

/** Waits in one queue, for as long as each message says. */
const expiring =
  (waits, deadLetters = { deadLetterExchange: '', deadLetterRoutingKey: 'emails' }) =>
  async () => {
    const channel = await open({ confirms: true, prefetch: 1 });
    await channel.assertQueue('wait', deadLetters);
    await channel.consume('emails', async (email) => {
      const failures = email.properties.headers?.failures ?? 0;
      const options = { expiration: waits[failures], headers: { failures: failures + 1 } };
      if (!(await confirmed(channel, 'outgoing', email.content)))
        await insist(channel, failures < waits.length ? 'wait' : 'parking', email.content, options);
      channel.ack(email);
    });
  };

export default {
  'retry-backoff': {
    passed: {
      'gives each message its own TTL': expiring([500, 1000]),
      'waits on timers, with the email unacked': onEmails(sleeper([500, 1000])),
      async 'uses a delayed exchange'() {
        const channel = await open({ confirms: true });
        await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'fanout' } });
        await channel.bindQueue('emails', 'later', '');
        await channel.consume('emails', async (email) => {
          const failures = (email.properties.headers?.failures ?? 0) + 1;
          const headers = { failures, 'x-delay': 500 * failures };
          if (await confirmed(channel, 'outgoing', email.content)) return channel.ack(email);
          if (failures < 3) channel.publish('later', '', email.content, { headers });
          else channel.sendToQueue('parking', email.content);
          channel.ack(email);
        });
      },
    },
    'retried-too-soon': {
      requeues: onEmails(async (channel, email) =>
        (await confirmed(channel, 'outgoing', email.content)) ? channel.ack(email) : channel.nack(email),
      ),
      'does not back off': expiring([500, 500]),
    },
    'too-many-tries': { 'tries four times': expiring([500, 1000, 10]) },
    'parked-early': { 'tries twice': expiring([500]) },
    'held-up': { 'sleeps with a prefetch of 1': onEmails(sleeper([500, 1000]), { prefetch: 1 }) },
    'retry-lost': { 'has no way back from its waiting queue': expiring([500, 1000], {}) },
    'only-in-memory': {
      'acks, and retries on a timer': onEmails(async (channel, email) => {
        await confirmed(channel, 'outgoing', email.content);
        channel.ack(email);
      }),
    },
    'auto-ack': { 'has auto-ack': onEmails(sleeper([500, 1000]), { noAck: true }) },
    'no-confirms': {
      'has no confirms': onEmails((channel, email) => channel.sendToQueue('outgoing', email.content), {
        confirms: false,
      }),
    },
  },
};
