import fc from 'fast-check';
import { expect } from 'vitest';
import { FULL_PERMISSION, settle } from '../../broker/core/index.ts';
import { collect, flood, send, test } from './support.ts';

const journeyOf = (feed, id) => feed.events.filter(({ message }) => message === id).map(({ type }) => type);

function expectInStep(feed, insight) {
  // A new subscriber's snapshot comes in the same turn as the events that lead up to it.
  const { seq, at, findings, ...fresh } = insight.watch().state;
  expect(feed.state).toMatchObject(fresh);
}

test('follows a message from its publisher through the bindings that matched to its ack', async ({
  insight,
  channel,
}) => {
  const feed = insight.watch();
  await channel.assertExchange('news', 'topic');
  for (const [queue, key] of [
    ['china', 'china.#'],
    ['all', '#.news'],
    ['weather', '*.weather'],
  ]) {
    await channel.assertQueue(queue);
    await channel.bindQueue(queue, 'news', key);
  }
  await send(channel, 'news', 'china.news');
  await channel.consume('china', (message) => channel.ack(message));

  await expect.poll(() => journeyOf(feed, 1)).toEqual(['published', 'confirmed', 'delivered', 'acked']);
  const [{ summary, route }] = feed.ofType('published');
  expect(summary).toMatchObject({ clientName: 'app', routingKey: 'china.news', preview: 'hello' });
  expect(route.hops[0].matched.map((id) => feed.state.bindings.get(id).routingKey).sort()).toEqual([
    '#.news',
    'china.#',
  ]);
  expect(feed.state.queues.get('all')).toMatchObject({ counts: { ready: 1 }, messages: [{ id: 1, consumer: null }] });
  expect(feed.state.queues.get('china')).toMatchObject({ counts: { ready: 0, acked: 1 }, messages: [] });
  expect([...feed.state.publishers.values()]).toMatchObject([{ exchange: 'news', counts: { published: 1 } }]);
});

test('tells a dropped message from a returned one, and shows the hops to an alternate exchange', async ({
  insight,
  channel,
}) => {
  const feed = insight.watch();
  await channel.assertExchange('front', 'fanout');
  await channel.assertExchange('middle', 'direct', { alternateExchange: 'amq.fanout' });
  await channel.bindExchange('middle', 'front', '');
  await channel.assertQueue('spare');
  await channel.bindQueue('spare', 'amq.fanout', '');
  await send(channel, 'amq.direct', 'nobody');
  await send(channel, 'amq.direct', 'nobody', 'x', { mandatory: true });
  await send(channel, 'front', 'key');

  await expect
    .poll(() => feed.ofType('published').map(({ route }) => route.outcome))
    .toEqual(['dropped', 'returned', 'routed']);
  expect(feed.ofType('published')[2].route.hops.map(({ exchange, via }) => `${via} ${exchange}`)).toEqual([
    'publish front',
    'binding middle',
    'alternate amq.fanout',
  ]);
});

test('shows a delay, an expiry and a dead letter as one journey', async ({ insight, channel }) => {
  const feed = insight.watch();
  await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'fanout' } });
  await channel.assertQueue('dead');
  await channel.assertQueue('brief', { messageTtl: 1, deadLetterExchange: '', deadLetterRoutingKey: 'dead' });
  await channel.bindQueue('brief', 'later', '');
  channel.publish('later', '', Buffer.from('x'), { headers: { 'x-delay': 20 } });

  await expect
    .poll(() => journeyOf(feed, 1).filter((type) => type !== 'confirmed'))
    .toEqual(['published', 'released', 'expired', 'dead-lettered']);
  expect(feed.state.queues.get('dead').messages).toEqual([{ id: 1, consumer: null }]);
  expectInStep(feed, insight);
});

test('shows a direct reply and a stream read', async ({ insight, channel }) => {
  const feed = insight.watch();
  await channel.assertQueue('log', { arguments: { 'x-queue-type': 'stream' } });
  await channel.prefetch(5);
  const replies = await collect(channel, 'amq.rabbitmq.reply-to', { noAck: true });
  await channel.consume('log', (message) => {
    channel.sendToQueue(message.properties.replyTo, Buffer.from('done'));
    channel.ack(message);
  });
  await send(channel, '', 'log', 'x', { replyTo: 'amq.rabbitmq.reply-to' });

  await expect.poll(() => replies.length).toBe(1);
  await expect.poll(() => journeyOf(feed, 2)).toContain('delivered');
  expectInStep(feed, insight);
  expect(feed.state.queues.get('log')).toMatchObject({ counts: { ready: 1 }, messages: [{ id: 1 }] });
});

test('takes a killed consumer away only after its messages have gone back', async ({ broker, insight, channel }) => {
  await channel.assertQueue('tasks');
  await send(channel, '', 'tasks');
  const worker = await broker.channel();
  const held = await collect(worker, 'tasks');
  await expect.poll(() => held.length).toBe(1);
  const feed = insight.watch();
  await worker.model.close();

  await expect.poll(() => feed.state.clients.size).toBe(1);
  const order = feed.events.filter(({ type }) => ['requeued', 'removed'].includes(type));
  expect(order.map(({ type, kind }) => kind ?? type)).toEqual(['requeued', 'consumer', 'client']);
});

test('keeps a sender that has already left, with a readable name', async ({ broker, insight }) => {
  const sender = await broker.channel({ confirm: true });
  await send(sender, 'amq.topic', 'key');
  await sender.model.close();

  const { clients, publishers } = await insight.get('snapshot/%2F');
  expect(clients).toMatchObject([{ name: 'amqplib 1', closedAt: expect.any(Number) }]);
  expect(publishers).toMatchObject([{ exchange: 'amq.topic', counts: { published: 1 } }]);
});

test('counts a flood exactly, and still traces another client’s one message', async ({ broker, insight, channel }) => {
  const feed = insight.watch();
  const quiet = await broker.channel({ confirm: true });
  await channel.assertQueue('busy');
  await send(quiet, '', 'busy', 'before');
  await flood(channel, '', 'busy');
  await send(quiet, '', 'busy', 'after');

  await expect.poll(() => feed.state.counts.published).toBe(24_002);
  expect(feed.state.counts.untraced).toBeGreaterThan(0);
  expect(feed.state.queues.get('busy').counts.ready).toBe(24_002);
  expect([...feed.state.bindings.values()]).toMatchObject([{ source: '', counts: { matched: 24_002 } }]);
  expect(Math.max(...feed.messages.map(({ events = [] }) => events.length))).toBeLessThanOrEqual(1000);
  expect((await insight.get('messages/%2F?text=after')).total).toBe(1);
});

test('a requeue loop costs a bounded number of events, and ends in a true picture', async ({
  broker,
  insight,
  channel,
}) => {
  const feed = insight.watch();
  await channel.assertQueue('q');
  await send(channel, '', 'q');
  const queue = broker.vhost.queue('q');
  for (let round = 0; round < 30_000; round++) settle([queue.get(false)], 'requeue');

  await expect.poll(() => feed.messages.filter(({ type }) => type === 'snapshot').length).toBe(2);
  expect(feed.events.length).toBeLessThan(20_000);
  expect(feed.state.queues.get('q')).toMatchObject({
    counts: { requeued: 30_000 },
    messages: [{ id: 1, consumer: null }],
  });
});

test('starts again from a snapshot after a crash, with the survivors under their old numbers', async ({
  insight,
  channel,
}) => {
  const feed = insight.watch();
  await channel.assertQueue('kept');
  await send(channel, '', 'kept', 'transient');
  await send(channel, '', 'kept', 'persistent', { persistent: true });
  await insight.api('POST', 'faults/%2F/restart', { mode: 'crash' });

  await expect.poll(() => feed.messages.filter(({ type }) => type === 'snapshot').length).toBe(2);
  expect(feed.state.queues.get('kept').messages).toEqual([{ id: 2, consumer: null }]);
  expect((await insight.get('messages/%2F/1')).journey.at(-1)).toMatchObject({ type: 'discarded', reason: 'restart' });
  expect((await insight.get('queues/%2F/kept/messages')).messages).toMatchObject([{ id: 2 }]);
});

test('says when a vhost is missing, and follows it from when it is made until it is deleted', async ({
  broker,
  insight,
}) => {
  const feed = insight.watch('later');
  broker.core.putVhost('later');
  broker.core.users.setPermission(broker.core.users.get('guest'), 'later', FULL_PERMISSION);
  await expect.poll(() => feed.state?.vhost).toBe('later');
  await broker.core.deleteVhost('later');

  await expect.poll(() => feed.messages.map(({ type }) => type)).toEqual(['unavailable', 'snapshot', 'unavailable']);
});

test('the events of any run of operations add up to the broker’s own state', async ({ broker, insight }) => {
  const feed = insight.watch();
  const queue = fc.constantFrom('a', 'b', '__proto__');
  const verb = fc.constantFrom(
    ...['publish', 'publish', 'publish', 'publish', 'direct', 'bind', 'unbind', 'consume', 'get'],
    ...['ack', 'nack', 'reject', 'purge', 'delete', 'reconnect', 'move'],
  );
  const options = { a: { maxLength: 3, deadLetterExchange: '', deadLetterRoutingKey: 'b' }, b: { maxPriority: 3 } };

  for (const run of fc.sample(fc.array(fc.tuple(verb, queue), { minLength: 40, maxLength: 40 }), {
    seed: 7,
    numRuns: 8,
  })) {
    let channel = await broker.channel({ confirm: true });
    let held = [];
    const settleOldest = (how) => held.length > 0 && how(held.shift());
    for (const [action, name] of run) {
      await channel.assertQueue(name, Object.hasOwn(options, name) ? options[name] : {});
      await {
        publish: () => send(channel, 'amq.fanout', name),
        direct: () => send(channel, '', name),
        bind: () => channel.bindQueue(name, 'amq.fanout', ''),
        unbind: () => channel.unbindQueue(name, 'amq.fanout', ''),
        consume: () =>
          channel.prefetch(2).then(() => channel.consume(name, (message) => message && held.push(message))),
        get: () => channel.get(name).then((message) => message && held.push(message)),
        ack: () => settleOldest((message) => channel.ack(message)),
        nack: () => settleOldest((message) => channel.nack(message)),
        reject: () => settleOldest((message) => channel.reject(message, false)),
        purge: () => channel.purgeQueue(name),
        delete: () => channel.deleteQueue(name),
        move: () => insight.request('POST', `queues/%2F/${name}/move`, { to: 'b' }),
        async reconnect() {
          await channel.model.close();
          [channel, held] = [await broker.channel({ confirm: true }), []];
        },
      }[action]();
    }
    await channel.checkExchange('amq.fanout');
    expectInStep(feed, insight);
    await channel.model.close();
  }
  expect(feed.messages.filter(({ type }) => type === 'snapshot')).toHaveLength(1);
});

test('tells of a finding no later than of what happened after it', async ({ insight, broker, channel }) => {
  const feed = insight.watch();
  const refused = await broker.channel();
  await expect(refused.consume('orders', () => undefined)).rejects.toThrow('NOT_FOUND');
  await channel.assertQueue('orders');

  expectInStep(feed, insight);
  expect([...feed.state.findings.values()]).toMatchObject([{ code: 'missing-queue' }]);
});
