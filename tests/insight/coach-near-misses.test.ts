import { once } from 'node:events';
import { expect } from 'vitest';
import { declare, depth, fill, QUORUM, receive, STREAM, TO_PARKING, worldOf } from './advice/world.ts';
import { collect, send, test } from './support.ts';

/** A correct program that looks much like a mistake raises no error, no loss and none of these notes. */
function correct(name, notes, program) {
  test(`says nothing of ${name}`, async ({ broker, insight, channel }) => {
    await program(channel, await worldOf(broker, insight));
    expect(insight.findings().filter(({ code, kind }) => kind !== 'note' || notes.includes(code))).toEqual([]);
  });
}

correct('a retry that ends in its dead-letter queue at the delivery limit', [], async (channel, { insight }) => {
  await channel.assertQueue('parked');
  await declare(channel, { ...QUORUM, ...TO_PARKING, 'x-delivery-limit': 20 });
  await fill(channel);
  for (let message; (message = await channel.get('q'));) {
    expect(insight.findings()).toEqual([]);
    channel.reject(message, true);
  }
  expect(await depth(channel, 'parked')).toBe(1);
});

correct('a message that was requeued many times and then handled', [], async (channel) => {
  await declare(channel);
  await fill(channel, 2);
  for (let round = 0; round < 15; round++) channel.nack(await channel.get('q'));
  channel.ack(await channel.get('q'));
  await depth(channel);
});

correct('a script that handles one message each time it is run', [], async (channel) => {
  await declare(channel);
  await fill(channel, 15);
  for (let left = 15; left > 3; left--) {
    const run = await channel.model.createChannel();
    const [first] = await receive(run, left);
    run.ack(first);
    await run.close();
  }
});

correct('a test suite that checks for its queue, creates it and deletes it', [], async (channel) => {
  for (let round = 0; round < 5; round++) {
    const probe = (await channel.model.createChannel()).on('error', () => undefined);
    await expect(probe.checkQueue('q')).rejects.toThrow('404');
    await declare(channel);
    await channel.deleteQueue('q');
  }
});

correct('a worker that is always slow', ['never-acks', 'stopped-acking'], async (channel, { later }) => {
  await declare(channel);
  await fill(channel, 5);
  await channel.prefetch(1);
  const received = await receive(channel);
  for (const done of [1, 2]) {
    await later(10_000);
    channel.ack(received[done - 1]);
    await expect.poll(() => received.length).toBe(done + 1);
  }
  await later(15_000);
});

correct('a consumer whose acks wait behind a blocked publish', ['never-acks'], async (channel, { insight, later }) => {
  await declare(channel);
  await fill(channel, 2);
  await channel.prefetch(1);
  const [message] = await receive(channel);
  await insight.api('PATCH', 'faults/%2F', { memoryAlarm: true });
  channel.sendToQueue('q', message.content);
  channel.ack(message);
  await once(channel.model, 'blocked');
  await later(5000);
  await insight.api('DELETE', `findings/${insight.findings().find(({ kind }) => kind === 'error').id}`);
});

correct('a full window with nothing waiting behind it', ['never-acks'], async (channel, { later }) => {
  await declare(channel);
  await fill(channel);
  await channel.prefetch(1);
  await receive(channel);
  await later(5000);
});

correct('a channel for each of many consumers', ['channel-leak', 'consumer-leak'], async (channel) => {
  await declare(channel);
  await Promise.all(Array.from({ length: 250 }, async () => collect(await channel.model.createChannel(), 'q')));
});

correct('a client that deletes the queue it consumes from', [], async (channel) => {
  await declare(channel);
  await collect(channel, 'q');
  await channel.deleteQueue('q');
});

correct('a test that deletes its queue from another connection and then closes', [], async (channel, world) => {
  await declare(channel);
  await collect(channel, 'q');
  await world.later(0);
  await world.other.deleteQueue('q');
  await channel.model.close();
});

correct('a caller that closes once it has its reply, without an ack', [], async (channel, { other }) => {
  const { queue } = await channel.assertQueue('', { exclusive: true });
  const replies = await collect(channel, queue);
  await send(other, '', queue);
  await expect.poll(() => replies.length).toBe(1);
  await channel.model.close();
});

for (const closes of [false, true])
  correct(
    `a slow worker that cancels, acks and ${closes ? 'closes' : 'stays'}`,
    ['never-acks'],
    async (channel, world) => {
      await declare(channel);
      await fill(channel, 2);
      await channel.prefetch(1);
      const [message] = await receive(channel, 1, { consumerTag: 'a' });
      await world.later(5000);
      expect(world.insight.findings()).toContainEqual(expect.objectContaining({ code: 'never-acks' }));
      await channel.cancel('a');
      channel.ack(message);
      await (closes ? channel.close() : depth(channel));
    },
  );

for (const order of [
  ['work', 'replies'],
  ['replies', 'work'],
])
  correct(
    `one prefetch for a channel that consumes ${order.join(' and ')}`,
    ['prefetch-with-auto-ack'],
    async (channel) => {
      await channel.prefetch(10);
      for (const queue of order) {
        await channel.assertQueue(queue);
        await collect(channel, queue, { noAck: queue === 'replies' });
      }
    },
  );

correct('many like messages that are each retried a few times', ['retry-loop'], async (channel) => {
  const waiting = { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'q', 'x-message-ttl': 0 };
  await channel.assertQueue('wait', { arguments: waiting });
  await declare(channel);
  let givenUp = 0;
  await channel.consume('q', (message) => {
    const { tries = 0 } = message.properties.headers;
    const headers = { ...message.properties.headers, tries: tries + 1 };
    if (tries < 3) channel.sendToQueue('wait', message.content, { headers });
    else givenUp++;
    channel.ack(message);
  });
  for (let sent = 0; sent < 60; sent++) await fill(channel);
  await expect.poll(() => givenUp).toBe(60);
});

correct('a timer that is made from a TTL', ['retry-loop'], async (channel) => {
  await channel.assertQueue('parked');
  await declare(channel, { ...TO_PARKING, 'x-message-ttl': 0 });
  for (let tick = 0; tick < 30; tick++) await fill(channel).then(() => channel.get('parked', { noAck: true }));
});

correct('a policy that repeats the keys of the one it outranks', ['shadowed-policy'], async (channel, { policy }) => {
  policy({ 'message-ttl': 1000 }, { name: 'all', pattern: '.*' });
  policy({ 'message-ttl': 5000, 'max-length': 9 }, { priority: 1 });
  await declare(channel);
});

correct(
  'an operator policy that repeats the keys of the one it outranks',
  ['shadowed-policy'],
  async (channel, { policy }) => {
    policy({ 'max-length': 10 }, { kind: 'operator-policy', name: 'all', pattern: '.*' });
    policy({ 'max-length': 99 }, { kind: 'operator-policy', priority: 1 });
    await declare(channel);
  },
);

correct('a policy for each type of queue', ['shadowed-policy'], async (channel, { policy }) => {
  policy({ 'delivery-limit': 5 }, { name: 'quorum', pattern: '.*', priority: 1 });
  await declare(channel);
  await channel.assertQueue('replicated', { arguments: QUORUM });
});

correct(
  'an argument that agrees with its policy, or is capped by it',
  ['overridden-policy'],
  async (channel, { policy }) => {
    policy({ 'max-length': 10, overflow: 'reject-publish' });
    await declare(channel, { 'x-max-length': 100, 'x-overflow': 'reject-publish' });
  },
);

correct('a fanout exchange whose keys are only labels', ['key-ignored'], async (channel, { bind }) => {
  for (const queue of 'ab') await bind('amq.fanout', queue, queue);
  await send(channel, 'amq.fanout', 'order.placed');
});

correct('a delay on a delayed exchange', ['delay-ignored'], async (channel, { bind }) => {
  await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'fanout' } });
  await bind('later');
  await send(channel, 'later', '', 'x', { headers: { 'x-delay': 60_000 } });
});

correct('a stream’s consumer that asks for what comes next', ['stream-starts-at-end'], async (channel) => {
  await declare(channel, STREAM);
  await fill(channel);
  await channel.prefetch(1);
  await collect(channel, 'q', { arguments: { 'x-stream-offset': 'next' } });
});

correct('draining a queue with basic.get', ['busy-polling'], async (channel) => {
  await declare(channel);
  await fill(channel, 300);
  while (await channel.get('q', { noAck: true }));
});

correct('a caller that crashes after a direct reply', ['auto-ack-crash'], async (channel, { other, broker }) => {
  await declare(channel);
  const replies = await collect(channel, 'amq.rabbitmq.reply-to', { noAck: true });
  await fill(channel, 1, { replyTo: 'amq.rabbitmq.reply-to' });
  await send(other, '', (await other.get('q', { noAck: true })).properties.replyTo);
  await expect.poll(() => replies.length).toBe(1);
  channel.model.connection.stream.destroy();
  await expect.poll(() => broker.core.clients.size).toBe(1);
});

test('advises no alternate exchange where a binding matched, since it would not be tried', async ({
  insight,
  channel,
}) => {
  await channel.bindExchange('amq.direct', 'amq.fanout', '');
  await send(channel, 'amq.fanout', 'nobody');

  expect(await insight.get('findings')).toMatchObject([
    { code: 'unroutable', text: { fix: expect.not.stringContaining('alternate') } },
  ]);
});

test('a button does nothing once a later message has changed its fix', async ({ insight, channel }) => {
  await declare(channel);
  await channel.bindQueue('q', 'amq.direct', 'error');
  await send(channel, 'amq.direct', 'eror');
  const [{ id, fix }] = insight.findings();
  await send(channel, 'amq.direct', 'errors');

  const pressed = insight.api('POST', `findings/${id}/fix?${new URLSearchParams({ shown: JSON.stringify(fix) })}`);
  await expect(pressed).rejects.toThrow('409 the fix has changed');
  await channel.deleteQueue('q');
  expect(insight.findings()).toMatchObject([{ id, fix: null }]);
});

test('a button that its user may only half carry out changes nothing', async ({ broker, insight, channel }) => {
  await declare(channel, { 'x-dead-letter-exchange': 'dlx' });
  const clerk = insight.addUser('clerk', { configure: 'dead-letters$' });

  await expect(clerk.api('POST', `findings/${insight.findings()[0].id}/fix`)).rejects.toThrow('refused');
  expect([...broker.vhost.queues.keys()]).toEqual(['q']);
});

test('says how many messages deleting a queue would lose now', async ({ broker, insight, channel }) => {
  await declare(channel);
  await expect(declare(await broker.channel(), { 'x-max-length': 1 })).rejects.toThrow();
  await fill(channel, 3, { persistent: true });

  expect(await insight.get('findings')).toMatchObject([{ text: { fix: expect.stringContaining('lose 3 messages') } }]);
});
