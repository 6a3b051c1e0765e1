import { expect } from 'vitest';
import { attempt, caughtUp, hint, mistake, selectTransactions } from './mistakes.ts';
import { collect, send } from './support.ts';

async function oneDelivery(channel, options?) {
  await channel.assertQueue('q');
  await send(channel, '', 'q');
  const received = await collect(channel, 'q', options);
  await expect.poll(() => received.length).toBe(1);
  return received[0];
}

mistake(
  'redeclaring a queue with another durable flag',
  {
    code: 'queue-mismatch',
    kind: 'error',
    queue: 'q',
    client: { name: 'app' },
    facts: { field: 'durable', messages: 1 },
    comparison: [
      { field: 'durable', current: true, requested: false },
      { field: 'exclusive', current: false, requested: false },
      { field: 'auto_delete', current: false, requested: false },
    ],
    hints: hint('created-by', { creator: 'app' }),
    reply: { code: 406, text: expect.stringContaining("inequivalent arg 'durable'") },
  },
  async ({ channel, wrong }) => {
    await channel.assertQueue('q', { arguments: { 'x-note': 'never compared' } });
    await send(channel, '', 'q');
    await attempt(wrong, channel.assertQueue('q', { durable: !wrong }));
  },
);

mistake(
  'adding a TTL to an existing queue',
  { code: 'queue-mismatch', hints: hint('use-policy') },
  async ({ channel, wrong }) => {
    await channel.assertQueue('q');
    await attempt(wrong, channel.assertQueue(wrong ? 'q' : 'q2', { messageTtl: 60_000 }));
  },
);

mistake(
  'reusing an exchange name with another type',
  { code: 'exchange-mismatch', facts: { field: 'type', bindings: 1 }, hints: hint('bound-to', { names: 'q' }) },
  async ({ channel, wrong }) => {
    await channel.assertExchange('logs', 'fanout');
    await channel.assertQueue('q');
    await channel.bindQueue('q', 'logs', '');
    await attempt(wrong, channel.assertExchange('logs', wrong ? 'direct' : 'fanout'));
  },
);

mistake(
  'giving a TTL as text',
  { code: 'text-for-number', facts: { argument: 'x-message-ttl', value: '5000' } },
  ({ channel, wrong }) =>
    attempt(wrong, channel.assertQueue('q', { arguments: { 'x-message-ttl': wrong ? '5000' : 5000 } })),
);

mistake('giving an expiration a unit', { code: 'invalid-expiration' }, async ({ channel, wrong }) => {
  await channel.assertQueue('q');
  await send(channel, '', 'q', 'x', { expiration: wrong ? '5s' : '5000' });
});

mistake(
  'acking twice',
  { code: 'double-ack', queue: 'q', message: 1, facts: { tag: 1 }, hints: hint('first-settled') },
  async ({ channel, wrong }) => {
    const message = await oneDelivery(channel);
    channel.ack(message);
    if (wrong) channel.ack(message);
    await caughtUp(channel);
  },
);

mistake(
  'acking under auto-ack',
  { code: 'ack-with-auto-ack', queue: 'q', facts: { delivered: 1 } },
  async ({ channel, wrong }) => {
    channel.ack(await oneDelivery(channel, { noAck: wrong }));
    await caughtUp(channel);
  },
);

mistake(
  'acking on another channel',
  { code: 'ack-on-wrong-channel', facts: { channel: 2 }, hints: hint('held-on-channel', { channel: 1 }) },
  async ({ channel, wrong }) => {
    const message = await oneDelivery(channel);
    const acker = wrong ? (await channel.model.createChannel()).on('error', () => undefined) : channel;
    acker.ack(message);
    await caughtUp(channel);
  },
);

mistake(
  'holding a delivery past the ack timeout',
  { code: 'ack-timeout', queue: 'q', message: 1 },
  async ({ channel, wrong }) => {
    await channel.assertQueue('q', {
      arguments: { 'x-queue-type': 'quorum', 'x-consumer-timeout': wrong ? 50 : 60_000 },
    });
    await send(channel, '', 'q');
    const received = await collect(channel, 'q');
    await expect.poll(() => received[0]).toBeDefined();
    if (!wrong) channel.ack(received[0]);
    await caughtUp(channel);
  },
);

mistake(
  'publishing to a queue’s name as if it were an exchange',
  {
    code: 'missing-exchange',
    exchange: 'hello',
    hints: [{ code: 'is-a-queue' }, { code: 'discarded-after', facts: { publishes: 2 } }],
  },
  async ({ channel, wrong }) => {
    await channel.assertQueue('hello');
    const address = wrong ? ['hello', ''] : ['', 'hello'];
    await Promise.all([1, 2, 3].map(() => send(channel, ...address)));
  },
);

mistake(
  'consuming from a misspelt queue',
  { code: 'missing-queue', hints: hint('did-you-mean', { name: 'orders' }), fix: { action: 'declare-queue' } },
  async ({ channel, wrong }) => {
    await channel.assertQueue('orders');
    await attempt(wrong, collect(channel, wrong ? 'order' : 'orders'));
  },
);

mistake(
  'consuming from a queue that auto-deleted',
  { code: 'missing-queue', hints: hint('was-auto-deleted') },
  async ({ channel, wrong }) => {
    await channel.assertQueue('q', { autoDelete: wrong });
    await collect(channel, 'q', { consumerTag: 'first' });
    await channel.cancel('first');
    await attempt(wrong, collect(channel, 'q'));
  },
);

mistake(
  'probing again and again for a queue that never comes',
  { code: 'missing-queue' },
  async ({ broker, wrong }) => {
    for (let probe = 0; probe < (wrong ? 3 : 1); probe++) await attempt(true, (await broker.channel()).checkQueue('q'));
  },
);

mistake(
  'using another connection’s exclusive queue',
  { code: 'exclusive-queue', facts: { owner: 'app' } },
  async ({ broker, channel, wrong }) => {
    await channel.assertQueue('q', { exclusive: wrong });
    await attempt(wrong, (await broker.channel()).assertQueue('q'));
  },
);

mistake('declaring a shared queue as exclusive', { code: 'exclusive-mismatch' }, async ({ channel, wrong }) => {
  await channel.assertQueue('q');
  await attempt(wrong, channel.assertQueue('q', { exclusive: wrong }));
});

mistake(
  'joining an exclusive consumer',
  { code: 'exclusive-consumer', facts: { owner: 'app' } },
  async ({ broker, channel, wrong }) => {
    await channel.assertQueue('q');
    await collect(channel, 'q', { exclusive: wrong });
    await attempt(wrong, collect(await broker.channel(), 'q'));
  },
);

mistake(
  'binding to the default exchange',
  { code: 'default-exchange', facts: { method: 'queue.bind' } },
  async ({ channel, wrong }) => {
    await channel.assertQueue('q');
    await attempt(wrong, channel.bindQueue('q', wrong ? '' : 'amq.direct', 'q'));
  },
);

mistake('naming a queue amq.something', { code: 'reserved-name' }, ({ channel, wrong }) =>
  attempt(wrong, channel.assertQueue(wrong ? 'amq.mine' : 'mine')),
);

mistake(
  'writing an exchange type with a capital',
  { code: 'unknown-exchange-type', hints: hint('did-you-mean', { name: 'topic' }) },
  ({ channel, wrong }) => attempt(wrong, channel.assertExchange('news', wrong ? 'Topic' : 'topic')),
);

mistake(
  'starting a transaction on a confirm channel',
  { code: 'transaction-with-confirms' },
  async ({ broker, channel, wrong }) => {
    await attempt(wrong, selectTransactions(wrong ? channel : await broker.channel()));
  },
);

mistake('acking direct replies', { code: 'direct-reply-to' }, ({ channel, wrong }) =>
  attempt(wrong, collect(channel, 'amq.rabbitmq.reply-to', { noAck: !wrong })),
);

mistake('asking for a direct reply before consuming', { code: 'direct-reply-to' }, async ({ channel, wrong }) => {
  await channel.assertQueue('q');
  if (!wrong) await collect(channel, 'amq.rabbitmq.reply-to', { noAck: true });
  await send(channel, '', 'q', 'x', { replyTo: 'amq.rabbitmq.reply-to' });
});

mistake(
  'putting an application’s user in user_id',
  { code: 'wrong-user-id', facts: { user: 'guest' } },
  async ({ channel, wrong }) => {
    await channel.assertQueue('q');
    await send(channel, '', 'q', 'x', { userId: wrong ? '42' : 'guest' });
  },
);

mistake('sending too large a body', { code: 'message-too-large' }, async ({ broker, channel, wrong }) => {
  broker.core.settings.maxMessageSize = 1000;
  await channel.assertQueue('q');
  await send(channel, '', 'q', Buffer.alloc(wrong ? 1001 : 1000));
});

mistake(
  'publishing under an alarm',
  { code: 'publisher-blocked', hints: hint('largest-queues', { names: 'q (1)' }) },
  async ({ insight, channel, wrong }) => {
    await channel.assertQueue('q');
    await send(channel, '', 'q');
    await insight.api('PATCH', 'faults/%2F', { memoryAlarm: true });
    if (wrong) channel.sendToQueue('q', Buffer.from('x'));
    else await channel.get('q', { noAck: true });
  },
);

mistake(
  'going beyond one’s permissions',
  { code: 'permission-denied', facts: { user: 'clerk' } },
  async ({ broker, insight, wrong }) => {
    insight.addUser('clerk', { configure: '^mine' });
    const channel = await broker.channel({ username: 'clerk', password: 'clerk' });
    await attempt(wrong, channel.assertQueue(wrong ? 'theirs' : 'mine'));
  },
);

mistake(
  'deleting a queue only if it is empty',
  { code: 'delete-refused', queue: 'q', reply: { code: 406 } },
  async ({ channel, wrong }) => {
    await channel.assertQueue('q');
    await send(channel, '', 'q');
    await attempt(wrong, channel.deleteQueue('q', { ifEmpty: wrong }));
  },
);

mistake(
  'reusing a consumer tag',
  { code: 'duplicate-consumer-tag', reply: { code: 530 } },
  async ({ channel, wrong }) => {
    await channel.assertQueue('q');
    await collect(channel, 'q', { consumerTag: 'a' });
    await attempt(wrong, collect(channel, 'q', { consumerTag: wrong ? 'a' : 'b' }));
  },
);
