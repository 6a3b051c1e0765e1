import { expect } from 'vitest';
import { caughtUp, commit, hint, mistake, selectTransactions } from './mistakes.ts';
import { collect, flood, send } from './support.ts';

async function bound(channel, exchange, key, args?) {
  await channel.assertQueue('q');
  await channel.bindQueue('q', exchange, key, args);
}

async function rejectOne(channel, options) {
  await channel.assertQueue('work', options);
  await send(channel, '', 'work');
  channel.reject(await channel.get('work'), false);
  await caughtUp(channel);
}

mistake(
  'a key that no binding matches',
  {
    code: 'unroutable',
    kind: 'loss',
    exchange: 'amq.topic',
    message: 1,
    hints: hint('nearest-binding', { routingKey: 'china.*' }),
    fix: { action: 'bind', queue: 'q', routingKey: 'china.a.b' },
  },
  async ({ channel, wrong }) => {
    await bound(channel, 'amq.topic', wrong ? 'china.*' : 'china.#');
    await send(channel, 'amq.topic', 'china.a.b');
  },
);

mistake(
  'a flood that nothing takes and that is not mandatory',
  { code: 'unroutable', count: 6000, hints: hint('no-bindings') },
  ({ channel, wrong }) =>
    wrong ? flood(channel, 'amq.direct', 'key', 6000) : send(channel, 'amq.direct', 'key', 'x', { mandatory: true }),
);

mistake(
  'a key in another letter case',
  { code: 'unroutable', hints: hint('letter-case') },
  async ({ channel, wrong }) => {
    await bound(channel, 'amq.direct', 'alice');
    await send(channel, 'amq.direct', wrong ? 'Alice' : 'alice');
  },
);

for (const [code, exchange, pattern, key] of [
  ['star-is-one-word', 'amq.topic', 'china.*', 'china.a.b'],
  ['star-is-one-word', 'amq.topic', 'china.*', 'china'],
  ['wildcard-on-direct', 'amq.direct', 'china.*', 'china.news'],
  ['wildcard-in-word', 'amq.topic', 'china*', 'china.news'],
])
  mistake(
    `${pattern} on ${exchange}, taken to match ${key}`,
    { code: 'unroutable', hints: hint(code) },
    async ({ channel, wrong }) => {
      await bound(channel, wrong ? exchange : 'amq.topic', wrong ? pattern : 'china.#');
      await send(channel, wrong ? exchange : 'amq.topic', key);
    },
  );

mistake(
  'a wildcard in a published key',
  { code: 'unroutable', hints: hint('wildcard-in-key'), fix: null },
  async ({ channel, wrong }) => {
    await bound(channel, 'amq.topic', 'china.news');
    await send(channel, 'amq.topic', wrong ? 'china.*' : 'china.news');
  },
);

mistake(
  'a header of the wrong type',
  { code: 'unroutable', hints: hint('header-type', { header: 'size', actual: 'longstr' }) },
  async ({ channel, wrong }) => {
    await bound(channel, 'amq.headers', '', { size: 1 });
    await send(channel, 'amq.headers', '', 'x', { headers: { size: wrong ? '1' : 1 } });
  },
);

mistake(
  'publishing before the subscriber has bound',
  { code: 'unroutable', hints: hint('bound-too-late', { queue: 'q' }) },
  async ({ channel, wrong }) => {
    if (wrong) await send(channel, 'amq.fanout', '');
    await bound(channel, 'amq.fanout', '');
    await send(channel, 'amq.fanout', '');
  },
);

mistake(
  'a misspelt queue on the default exchange',
  { code: 'no-queue-for-key', hints: hint('did-you-mean', { name: 'hello' }) },
  async ({ channel, wrong }) => {
    await channel.assertQueue('hello');
    await send(channel, '', wrong ? 'helo' : 'hello');
  },
);

mistake(
  'a message that is not a reply, to a queue that has gone',
  { code: 'no-queue-for-key', hints: hint('was-exclusive') },
  async ({ broker, channel, wrong }) => {
    const caller = await broker.channel();
    await caller.assertQueue('replies', { exclusive: true });
    await caller.model.close();
    await send(channel, '', 'replies', 'x', wrong ? {} : { correlationId: '1' });
  },
);

mistake(
  'requeueing a message that always fails',
  { code: 'requeue-loop', count: 1, message: 1, facts: { requeues: 12 } },
  async ({ channel, wrong }) => {
    await channel.assertQueue('q');
    await send(channel, '', 'q');
    for (let round = 0; round < (wrong ? 12 : 3); round++) channel.nack(await channel.get('q'));
    await caughtUp(channel);
  },
);

mistake(
  'an auto-delete queue that goes with its messages',
  { code: 'auto-deleted', count: 2, client: { name: 'app' } },
  async ({ channel, wrong }) => {
    await channel.assertQueue('q', { autoDelete: wrong });
    await channel.prefetch(1);
    await collect(channel, 'q');
    for (const body of 'ab') await send(channel, '', 'q', body);
    await channel.close();
  },
);

mistake(
  'an exclusive queue that goes with its messages',
  { code: 'owner-left', count: 1 },
  async ({ channel, wrong }) => {
    const { queue } = await channel.assertQueue('', { exclusive: true });
    await send(channel, '', queue);
    if (!wrong) await channel.get(queue, { noAck: true });
    await channel.model.close();
  },
);

mistake(
  'a queue that expires with its messages',
  { code: 'queue-expired', count: 1 },
  async ({ broker, channel, wrong }) => {
    await channel.assertQueue('q');
    if (wrong) await send(channel, '', 'q');
    broker.vhost.policies.put('policy', {
      name: 'brief',
      pattern: '^q$',
      applyTo: 'queues',
      priority: 0,
      definition: { expires: 1 },
    });
    await expect.poll(() => broker.vhost.queues.size).toBe(0);
  },
);

mistake(
  'expecting a durable queue alone to keep a message',
  { code: 'lost-in-restart', queue: 'q', count: 1 },
  async ({ insight, channel, wrong }) => {
    await channel.assertQueue('q');
    await send(channel, '', 'q', 'x', { persistent: !wrong });
    await insight.api('POST', 'faults/%2F/restart', { mode: 'clean' });
  },
);

mistake(
  'a short TTL behind a long one',
  { code: 'expired-behind-head', count: 1, message: 2, facts: { ttlMs: 20 } },
  async ({ broker, channel, wrong }) => {
    await channel.assertQueue('delay');
    for (const expiration of wrong ? [600_000, 20] : [20, 600_000])
      await send(channel, '', 'delay', 'x', { expiration });
    if (!wrong) await expect.poll(() => broker.vhost.queue('delay').ready).toBe(1);
  },
);

mistake(
  'dead-lettering to a missing exchange',
  { code: 'dead-letter-no-exchange', queue: 'work', fix: { exchange: 'dlx' } },
  async ({ channel, wrong }) => {
    await bound(channel, 'amq.fanout', '');
    await rejectOne(channel, { deadLetterExchange: wrong ? 'dlx' : 'amq.fanout' });
  },
);

mistake(
  'dead-lettering with a key that nothing is bound to',
  { code: 'dead-letter-unroutable', facts: { routingKey: 'work' }, hints: hint('nearest-binding') },
  async ({ channel, wrong }) => {
    await bound(channel, 'amq.direct', 'dead');
    await rejectOne(channel, { deadLetterExchange: 'amq.direct', deadLetterRoutingKey: wrong ? undefined : 'dead' });
  },
);

mistake(
  'dead-lettering back into the same queue',
  { code: 'dead-letter-cycle', count: 1 },
  async ({ channel, wrong }) => {
    await channel.assertQueue('dead');
    await channel.assertQueue('q', {
      maxLength: 0,
      deadLetterExchange: '',
      deadLetterRoutingKey: wrong ? 'q' : 'dead',
    });
    await send(channel, '', 'q');
  },
);

mistake('overfilling a queue', { code: 'overflow', queue: 'q', count: 5990 }, async ({ channel, wrong }) => {
  await channel.assertQueue('q', { maxLength: 10, overflow: wrong ? 'drop-head' : 'reject-publish' });
  await (wrong ? flood(channel, '', 'q', 6000) : Promise.all(Array.from({ length: 20 }, () => send(channel, '', 'q'))));
});

mistake(
  'closing the connection straight after publishing',
  { code: 'publish-after-close', client: { name: 'app' } },
  async ({ channel, wrong }) => {
    await channel.assertQueue('q');
    for (let sent = 0; sent < 20; sent++) channel.sendToQueue('q', Buffer.from('x'));
    if (!wrong) await channel.close();
    await channel.model.close();
  },
);

mistake('never committing', { code: 'uncommitted', count: 2 }, async ({ broker, wrong }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q');
  await selectTransactions(channel);
  for (const body of 'ab') channel.sendToQueue('q', Buffer.from(body));
  if (!wrong) await commit(channel);
  await channel.close();
});
