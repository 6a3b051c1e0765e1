import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { BROKER_ITSELF, Publisher, purgeQueue, settle } from '../../broker/core/index.ts';
import { FRAME_BODY, FRAME_HEARTBEAT } from '../../broker/protocols/amqp091/codec/index.ts';
import { bodies, collect, test } from '../support/broker.ts';
import { filesUnder } from '../support/files.ts';
import { frame, headerFrame, methodFrame, rawClient } from '../support/raw-client.ts';

function fill({ vhost }, queue, count, size, properties = {}) {
  const publisher = new Publisher(vhost, BROKER_ITSELF);
  for (let left = count; left > 0; left--) publisher.publish('', queue, properties, Buffer.alloc(size));
  return vhost.queue(queue);
}

/** The values of a figure at each turn of the event loop, in which other clients are served, until it is `last`. */
async function turnsUntil(figure, last) {
  const seen = new Set();
  while (!seen.has(last)) {
    seen.add(figure());
    await new Promise(setImmediate);
  }
  return [...seen];
}

test.for([
  ['memory', 'memoryLimitBytes', 1],
  ['disk', 'diskFreeLimitBytes', Infinity],
])(
  'a %s alarm blocks publishers, lets consumers drain, and loses nothing',
  async ([kind, setting, value], { broker }) => {
    const [publisher, consumer] = [await broker.channel({ confirm: true }), await broker.channel()];
    await publisher.assertQueue('q');
    publisher.sendToQueue('q', Buffer.from('before'));
    await publisher.waitForConfirms();
    const { settings, alarms } = broker.core;
    const normal = settings[setting];
    settings[setting] = value;
    await alarms.check();
    publisher.sendToQueue('q', Buffer.from('during'));
    expect(await once(publisher.model, 'blocked')).toEqual([`low on ${kind}`]);
    const messages = await collect(consumer, 'q', { noAck: true });
    await consumer.checkQueue('q');
    expect(bodies(messages)).toEqual(['before']);
    settings[setting] = normal;
    await once(publisher.model, 'unblocked');
    await expect.poll(() => bodies(messages)).toEqual(['before', 'during']);
  },
);

test('a large transaction may finish under an alarm, and the next is blocked', async ({ broker }) => {
  await (await broker.channel()).assertQueue('q');
  const client = await rawClient(broker.port, { capabilities: { 'connection.blocked': true } });
  const one = Buffer.concat([methodFrame(1, 'basic.publish', { routingKey: 'q' }), headerFrame(1, 0)]);
  await client.call(1, 'tx.select');
  client.write(Buffer.alloc(one.length * 20_000, one));
  await client.call(1, 'basic.qos');
  broker.core.settings.diskFreeLimitBytes = Infinity;
  await broker.core.alarms.check();
  client.write(one);
  expect([await client.call(1, 'tx.commit'), broker.vhost.queue('q').ready]).toEqual([
    { name: 'tx.commit-ok' },
    20_001,
  ]);
  expect((await client.call(1, 'basic.publish', { routingKey: 'q' })).name).toBe('connection.blocked');
});

test('under a memory alarm, a consumer that never acks is not given the whole backlog', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q');
  const queue = fill(broker, 'q', 12_000, 1);
  broker.core.settings.memoryLimitBytes = 1;
  await broker.core.alarms.check();
  const messages = await collect(channel, 'q');
  await expect.poll(() => messages.length).toBe(10_000);
  expect(queue.ready).toBe(2000);
  channel.ackAll();
  await expect.poll(() => messages.length).toBe(12_000);
});

test('a consumer that stops reading stops getting deliveries, and goes on when it reads', async ({ broker }) => {
  await (await broker.channel()).assertQueue('q');
  const client = await rawClient(broker.port);
  await client.call(1, 'basic.consume', { queue: 'q', noAck: true });
  client.socket.pause();
  const queue = fill(broker, 'q', 10_000, 10_000);
  await (await broker.channel()).checkQueue('q');
  expect(queue.ready).toBeGreaterThan(5000);
  expect(filesUnder(join(broker.dataDir, 'spill')).length).toBeGreaterThan(0);
  client.socket.resume();
  await expect.poll(() => [queue.ready, filesUnder(join(broker.dataDir, 'spill')).length]).toEqual([0, 0]);
});

test('a client that asks and never reads is no longer read from', async ({ broker }) => {
  await (await broker.channel()).assertQueue('q');
  const queue = fill(broker, 'q', 100, 2 ** 20);
  const client = await rawClient(broker.port);
  client.socket.pause();
  client.write(...Array(100).fill(methodFrame(1, 'basic.get', { queue: 'q', noAck: true })));
  await expect.poll(() => [...broker.core.clients].at(-1).stream.input.stalled && queue.ready < 82).toBe(true);
  await (await broker.channel()).checkQueue('q');
  expect(queue.ready).toBeGreaterThan(50);
  client.socket.resume();
  await expect.poll(() => queue.ready).toBe(0);
});

test('a few long-held messages do not keep the chunks that they came in', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q');
  await collect(channel, 'q');
  const client = await rawClient(broker.port);
  const message = (routingKey, size) => [
    methodFrame(1, 'basic.publish', { routingKey }),
    headerFrame(1, size),
    frame(FRAME_BODY, 1, Buffer.alloc(size, 'x')),
  ];
  client.write(...message('q', 10), ...message('nowhere', 30_000));
  const kept = () =>
    [...broker.vhost.queue('q').consumers]
      .flatMap(({ session }) => [...session.deliveries.unacked])
      .map(({ message }) => [message.bytes.buffer.byteLength < 100, message.body.toString()]);
  await expect.poll(kept).toEqual([[true, 'xxxxxxxxxx']]);
});

test('what a client sent before it dropped its socket is all handled, however many turns that takes', async ({
  broker,
}) => {
  const channel = await broker.channel();
  for (let n = 0; n < 100; n++)
    await channel.assertQueue(`q${n}`, { durable: false }).then(() => channel.bindQueue(`q${n}`, 'amq.fanout', ''));
  const one = Buffer.concat([methodFrame(1, 'basic.publish', { exchange: 'amq.fanout' }), headerFrame(1, 0)]);
  (await rawClient(broker.port)).socket.end(Buffer.alloc(one.length * 1500, one));
  const queue = broker.vhost.queue('q99');
  // All of it fits in one read, so a count in between shows that the connection gave way.
  expect((await turnsUntil(() => queue.ready, 1500)).length).toBeGreaterThan(2);
});

test('a purge of many stored messages gives way to other clients', async ({ broker }) => {
  await (await broker.channel()).assertQueue('q');
  fill(broker, 'q', 60_000, 1, { deliveryMode: 2 });
  let count;
  const remove = vi.spyOn(broker.vhost.messages, 'remove');
  purgeQueue(broker.vhost, BROKER_ITSELF, 'q').then((purged) => (count = purged));
  expect((await turnsUntil(() => remove.mock.calls.length, 60_000)).length).toBeGreaterThan(1);
  await expect.poll(() => count).toBe(60_000);
});

test('many queues with backlogs share each turn, and all are served', async ({ broker }) => {
  const channel = await broker.channel();
  const queues = [];
  broker.vhost.pause();
  for (let n = 0; n < 30; n++) {
    await channel.assertQueue(`q${n}`);
    await channel.consume(`q${n}`, () => undefined, { noAck: true });
    queues.push(fill(broker, `q${n}`, 1000, 0));
  }
  broker.vhost.resume();
  const [leftAfterOneTurn] = await turnsUntil(() => queues.reduce((sum, { ready }) => sum + ready, 0), 0);
  expect(leftAfterOneTurn).toBeGreaterThan(20_000);
});

test('many messages that expire together give way to other clients', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('dead');
  await channel.assertQueue('q', { messageTtl: 1, deadLetterExchange: '', deadLetterRoutingKey: 'dead' });
  broker.vhost.pause();
  fill(broker, 'q', 10_000, 1);
  broker.vhost.resume();
  expect((await turnsUntil(() => broker.vhost.queue('dead').ready, 10_000)).length).toBeGreaterThan(4);
});

test('the return of many unacked messages gives way to other clients, and keeps their order', async ({ broker }) => {
  const [holder, heir] = [await broker.channel(), await broker.channel()];
  await holder.assertQueue('q');
  const held = await collect(holder, 'q');
  const publisher = new Publisher(broker.vhost, BROKER_ITSELF);
  const sent = Array.from({ length: 25_000 }, (_, n) => String(n));
  for (const body of sent) publisher.publish('', 'q', {}, Buffer.from(body));
  await expect.poll(() => held.length).toBe(sent.length);
  const inherited = await collect(heir, 'q', { noAck: true });
  const turns = turnsUntil(() => broker.vhost.queue('q').unacked, 0);
  await holder.close();
  expect((await turns).length).toBeGreaterThan(2);
  await expect.poll(() => inherited.length).toBe(sent.length);
  expect(bodies(inherited)).toEqual(sent);
});

test('a purge right after a channel gave back very many messages takes them all', async ({ broker }) => {
  const [holder, other] = [await broker.channel(), await broker.channel()];
  await holder.assertQueue('q');
  const held = await collect(holder, 'q');
  fill(broker, 'q', 50_000, 1);
  await expect.poll(() => held.length).toBe(50_000);
  await holder.close();
  expect(await other.purgeQueue('q')).toEqual({ messageCount: 50_000 });
});

test('a get finds the live message behind very many expired ones', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q');
  broker.vhost.pause();
  fill(broker, 'q', 30_000, 1, { expiration: '0' });
  fill(broker, 'q', 1, 4);
  broker.vhost.resume();
  expect((await channel.get('q')).content).toHaveLength(4);
});

test('a chain of dead-letter queues loses none of very many messages rejected at once', async ({ broker }) => {
  const channel = await broker.channel();
  const to = (deadLetterRoutingKey) => ({ durable: false, deadLetterExchange: '', deadLetterRoutingKey });
  await channel.assertQueue('end');
  await channel.assertQueue('middle', { ...to('end'), messageTtl: 0 });
  await channel.assertQueue('work', to('middle'));
  const work = fill(broker, 'work', 25_000, 1);
  settle(
    Array.from({ length: 25_000 }, () => work.get(false)),
    'reject',
  );
  await expect.poll(() => broker.vhost.queue('end').ready).toBe(25_000);
});

test('a large commit gives way to other clients, and is answered when all of it is there', async ({ broker }) => {
  const channel = await broker.channel();
  for (let n = 0; n < 50; n++)
    await channel.assertQueue(`q${n}`, { durable: false }).then(() => channel.bindQueue(`q${n}`, 'amq.fanout', ''));
  const client = await rawClient(broker.port);
  await client.call(1, 'tx.select');
  const one = Buffer.concat([methodFrame(1, 'basic.publish', { exchange: 'amq.fanout' }), headerFrame(1, 0)]);
  client.write(Buffer.alloc(one.length * 1000, one));
  const queue = broker.vhost.queue('q49');
  const turns = turnsUntil(() => queue.ready, 1000);
  expect([await client.call(1, 'tx.commit'), queue.ready]).toEqual([{ name: 'tx.commit-ok' }, 1000]);
  expect((await turns).length).toBeGreaterThan(3);
});

test('a requeue loop leaves other clients served', async ({ broker }) => {
  const [looping, other] = [await broker.channel(), await broker.channel()];
  await looping.assertQueue('q');
  const queue = fill(broker, 'q', 200, 1);
  const { consumerTag } = await looping.consume('q', (message) => looping.nack(message));
  while (queue.counts.requeued < 5000) await other.checkQueue('q');
  await looping.cancel(consumerTag);
  await expect.poll(() => queue.ready).toBe(200);
});

test('a sleep longer than two heartbeats drops no healthy client, and times out no consumer', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q', { arguments: { 'x-queue-type': 'quorum', 'x-consumer-timeout': 2500 } });
  fill(broker, 'q', 1, 1);
  const client = await rawClient(broker.port, { heartbeat: 1 });
  await client.call(1, 'basic.consume', { queue: 'q' });
  await client.next();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2700);
  // The broker's overdue timers run first, as they do on waking.
  await sleep(0);
  client.write(frame(FRAME_HEARTBEAT, 0, Buffer.alloc(0)));
  expect(await client.call(1, 'basic.qos')).toEqual({ name: 'basic.qos-ok' });
});

test('a blocked publisher that goes away gives up what it held, without waiting for the alarm', async ({ broker }) => {
  const client = await rawClient(broker.port, { capabilities: { 'connection.blocked': true } });
  await client.call(1, 'queue.declare', { queue: 'mine', exclusive: true });
  broker.core.settings.memoryLimitBytes = 1;
  await broker.core.alarms.check();
  expect((await client.call(1, 'basic.publish', { routingKey: 'mine' })).name).toBe('connection.blocked');
  client.socket.end(headerFrame(1, 0));
  await expect.poll(() => [broker.core.clients.size, broker.vhost.queues.size]).toEqual([0, 0]);
});

test('a blocked publisher is not read from without end', async ({ broker }) => {
  const client = await rawClient(broker.port, { capabilities: { 'connection.blocked': true } });
  broker.core.settings.memoryLimitBytes = 1;
  await broker.core.alarms.check();
  await client.call(1, 'basic.publish', { routingKey: 'nowhere' });
  client.write(headerFrame(1, 10_000_000), ...Array(100).fill(frame(FRAME_BODY, 1, Buffer.alloc(100_000))));
  const [connection] = broker.core.clients;
  await expect.poll(() => connection.stream.bytesIn).toBeGreaterThan(10_000);
  await (await broker.channel()).checkExchange('amq.direct');
  expect(connection.stream.bytesIn).toBeLessThan(1_000_000);
  broker.core.settings.memoryLimitBytes = Infinity;
  await broker.core.alarms.check();
  await expect.poll(() => broker.vhost.counts.published).toBe(1);
});
