import { expect } from 'vitest';
import { attempt, caughtUp, mistake } from './mistakes.ts';
import { collect, send, stopClock } from './support.ts';

async function filled(channel, count, options?) {
  await channel.assertQueue('q', options);
  for (let sent = 0; sent < count; sent++) await send(channel, '', 'q');
}

for (const typo of ['x-messsage-ttl', 'message-ttl']) {
  mistake(
    `the argument ${typo}`,
    { code: 'misspelt-argument', kind: 'note', facts: { meant: 'x-message-ttl' } },
    ({ channel, wrong }) =>
      channel.assertQueue('q', { arguments: { [wrong ? typo : 'x-message-ttl']: 1000, 'x-team': 'shop' } }),
  );
}

mistake(
  'forgetting to ack',
  { code: 'never-acks', queue: 'q', message: 1, facts: { held: 1 } },
  async ({ channel, wrong }) => {
    await filled(channel, 3);
    await channel.prefetch(1);
    const received = await collect(channel, 'q');
    await expect.poll(() => received.length).toBe(1);
    if (!wrong) channel.ack(received[0]);
    await caughtUp(channel);
    stopClock(5000);
  },
);

mistake(
  'a stalled worker with no prefetch',
  { code: 'hoarding', client: { name: 'app' }, facts: { held: 4 } },
  async ({ broker, channel, wrong }) => {
    await filled(channel, 4);
    await channel.prefetch(wrong ? 0 : 1);
    await collect(channel, 'q');
    await collect(await broker.channel(), 'q', { noAck: true });
    stopClock(5000);
  },
);

mistake(
  'setting a prefetch after consuming',
  { code: 'prefetch-too-late', facts: { prefetch: 1 } },
  async ({ channel, wrong }) => {
    await filled(channel, 0);
    await collect(channel, 'q');
    await channel.prefetch(1);
    if (!wrong) await collect(channel, 'q');
  },
);

mistake('a prefetch with auto-ack', { code: 'prefetch-with-auto-ack' }, async ({ channel, wrong }) => {
  await filled(channel, 0);
  await channel.prefetch(1);
  await collect(channel, 'q', { noAck: wrong });
});

mistake('a global prefetch', { code: 'global-prefetch' }, ({ channel, wrong }) => channel.prefetch(1, wrong));

mistake(
  'crashing under auto-ack',
  { code: 'auto-ack-crash', facts: { delivered: 3 } },
  async ({ broker, channel, wrong }) => {
    await filled(channel, 3);
    const received = await collect(channel, 'q', { noAck: wrong });
    await expect.poll(() => received.length).toBe(3);
    channel.model.connection.stream.destroy();
    await expect.poll(() => broker.core.clients.size).toBe(0);
  },
);

for (const [code, exchange, bad, good] of [
  ['wildcard-in-word', 'amq.topic', 'china*', 'china.*'],
  ['wildcard-on-direct', 'amq.direct', 'china.*', 'china.news'],
]) {
  mistake(`binding ${bad} on ${exchange}`, { code, exchange, queue: 'q' }, async ({ channel, wrong }) => {
    await filled(channel, 0);
    await channel.bindQueue('q', exchange, wrong ? bad : good);
  });
}

mistake(
  'matching on a header that starts with x-',
  { code: 'ignored-header', facts: { header: 'x-kind' } },
  async ({ channel, wrong }) => {
    await filled(channel, 0);
    await channel.bindQueue('q', 'amq.headers', '', { 'x-kind': 'a', 'x-match': wrong ? 'all' : 'all-with-x' });
  },
);

mistake(
  'changing a binding key between runs',
  { code: 'bindings-add-up', facts: { oldKey: 'old', routingKey: 'new', creator: 'app' } },
  async ({ broker, channel, wrong }) => {
    await filled(channel, 0);
    await channel.bindQueue('q', 'amq.direct', 'old');
    await channel.model.close();
    const nextRun = await broker.channel();
    for (const key of wrong ? ['new'] : ['new', 'old']) await nextRun.bindQueue('q', 'amq.direct', key);
  },
);

mistake('two consumers on one queue', { code: 'shared-queue', facts: { consumers: 2 } }, async ({ channel, wrong }) => {
  for (const queue of wrong ? ['a', 'a'] : ['a', 'b']) {
    await channel.assertQueue(queue);
    await collect(channel, queue);
  }
});

mistake(
  'transient messages in a durable queue',
  { code: 'transient-messages', facts: { messages: 2, surviving: 1 } },
  async ({ channel, wrong }) => {
    await filled(channel, 0);
    for (const persistent of [true, !wrong]) await send(channel, '', 'q', 'x', { persistent });
  },
);

mistake(
  'a dead-letter exchange that nobody declared',
  { code: 'missing-dead-letter-exchange', exchange: 'dlx' },
  async ({ channel, wrong }) => {
    await filled(channel, 0, { deadLetterExchange: 'dlx' });
    if (!wrong) await channel.assertExchange('dlx', 'fanout');
  },
);

mistake('priorities on a plain queue', { code: 'priority-ignored', queue: 'q' }, async ({ channel, wrong }) => {
  await filled(channel, 0, wrong ? {} : { maxPriority: 5 });
  for (const priority of [1, 5]) await send(channel, '', 'q', 'x', { priority });
});

mistake(
  'closing straight after consuming',
  { code: 'closed-after-consume', queue: 'q' },
  async ({ channel, wrong }) => {
    await filled(channel, 0);
    stopClock(0);
    await collect(channel, 'q');
    if (!wrong) stopClock(5000);
    await channel.close();
  },
);

mistake(
  'a passive declare of what is not there',
  { code: 'passive-probe', kind: 'note' },
  async ({ channel, wrong }) => {
    if (!wrong) await filled(channel, 0);
    await attempt(wrong, channel.checkQueue('q'));
  },
);

mistake('a queue that is neither durable nor exclusive', { code: 'transient-queue' }, ({ channel, wrong }) =>
  filled(channel, 0, { durable: false, exclusive: !wrong }),
);

mistake('a delayed exchange', { code: 'plugin-exchange' }, ({ channel, wrong }) =>
  channel.assertExchange('later', wrong ? 'x-delayed-message' : 'direct', {
    arguments: { 'x-delayed-type': 'direct' },
  }),
);

mistake(
  'sending Java-serialised objects',
  { code: 'java-serialised', facts: { javaClass: 'java.util.HashMap' } },
  async ({ channel, wrong }) => {
    await filled(channel, 0);
    await send(
      channel,
      '',
      'q',
      wrong ? Buffer.from('\xac\xed\x00\x05sr\x00\x11java.util.HashMap', 'latin1') : '{"id":1}',
    );
  },
);
