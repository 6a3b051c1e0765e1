import { expect } from 'vitest';
import { bodies, collect, drain, test } from '../support/broker.ts';

const text = (value) => Buffer.from(value);
const QUORUM = { 'x-queue-type': 'quorum' };
const toDead = { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'dead' };

async function withQueues(broker, queues) {
  const channel = await broker.channel({ confirm: true });
  for (const [name, args] of Object.entries(queues)) await channel.assertQueue(name, { arguments: args });
  return channel;
}

async function read(broker, queue, args, count) {
  const channel = await broker.channel();
  await channel.prefetch(1000);
  const messages = await collect(channel, queue, { arguments: args });
  await expect.poll(() => messages.length).toBeGreaterThanOrEqual(count);
  await channel.close();
  return messages.map(
    ({ properties, content }) => `${properties.headers['x-stream-offset']} ${content.toString().trim()}`,
  );
}

test('a message expires after a restart, and is dead-lettered', async ({ broker }) => {
  const channel = await withQueues(broker, { dead: {}, q: { ...toDead, 'x-message-ttl': 300 } });
  channel.sendToQueue('q', text('m'), { persistent: true });
  await channel.waitForConfirms();
  await broker.restart();
  await expect.poll(() => [broker.vhost.queue('q').ready, broker.vhost.queue('dead').ready]).toEqual([0, 1]);
});

test('priorities keep their order through a requeue and a restart', async ({ broker }) => {
  const channel = await withQueues(broker, { q: { 'x-max-priority': 5 } });
  for (const priority of [1, 5, 3]) channel.sendToQueue('q', text(`p${priority}`), { priority, persistent: true });
  channel.nack(await channel.get('q'));
  await channel.checkQueue('q');
  await broker.restart();
  expect(bodies(await drain(await broker.channel(), 'q'))).toEqual(['p5', 'p3', 'p1']);
});

test('a requeue that overfills a queue drops the oldest before anything is delivered', async ({ broker }) => {
  const channel = await withQueues(broker, { q: { 'x-max-length': 1 } });
  await channel.prefetch(1);
  const messages = await collect(channel, 'q');
  for (const body of ['old', 'new']) channel.sendToQueue('q', text(body));
  await channel.waitForConfirms();
  channel.nack(messages[0]);
  await expect.poll(() => bodies(messages)).toEqual(['old', 'new']);
});

test('a dead letter is routed by its CC and BCC keys too, and never shows BCC', async ({ broker }) => {
  const channel = await withQueues(broker, { q: { 'x-dead-letter-exchange': 'amq.direct' }, cc: {}, bcc: {} });
  for (const queue of ['cc', 'bcc']) await channel.bindQueue(queue, 'amq.direct', `${queue}-key`);
  channel.sendToQueue('q', text('m'), { CC: 'cc-key', BCC: 'bcc-key' });
  channel.reject(await channel.get('q'), false);
  const [[copy], [blind]] = [await drain(channel, 'cc'), await drain(channel, 'bcc')];
  expect(copy.properties.headers['x-death'][0]['routing-keys']).toEqual(['q', 'cc-key']);
  expect(JSON.stringify(blind.properties)).not.toContain('bcc-key');
});

test('a delayed exchange releases by due time, not by arrival', async ({ broker }) => {
  const channel = await withQueues(broker, { q: {} });
  await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'direct' } });
  await channel.bindQueue('q', 'later', 'k');
  broker.vhost.pause();
  for (const delay of [90, 30, 60, 0])
    channel.publish('later', 'k', text(String(delay)), { headers: { 'x-delay': delay } });
  await channel.waitForConfirms();
  broker.vhost.resume();
  const messages = await collect(channel, 'q');
  await expect.poll(() => bodies(messages)).toEqual(['0', '30', '60', '90']);
  expect(messages[1].properties.headers['x-delay']).toBe(-30);
});

test('a delayed message survives a crash', async ({ broker }) => {
  const channel = await withQueues(broker, { q: {} });
  await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'fanout' } });
  await channel.bindQueue('q', 'later', '');
  broker.vhost.pause();
  channel.publish('later', '', text('m'), { headers: { 'x-delay': 100 } });
  await channel.waitForConfirms();
  await broker.core.restartVhost('/', 'crash');
  await expect.poll(() => broker.vhost.queue('q').ready).toBe(1);
  expect(broker.vhost.exchange('later').delayLine.count).toBe(0);
});

test('a delayed exchange needs a type to route as', async ({ broker }) => {
  await expect((await broker.channel()).assertExchange('later', 'x-delayed-message')).rejects.toThrow(
    "'x-delayed-type' must be an existing exchange type",
  );
});

test('a stream drops whole old segments, and keeps its offsets through a restart', async ({ broker }) => {
  const channel = await withQueues(broker, {
    s: { 'x-queue-type': 'stream', 'x-max-length-bytes': 2500, 'x-stream-max-segment-size-bytes': 1000 },
  });
  for (let n = 0; n < 10; n++) channel.sendToQueue('s', text(`m${n}`.padEnd(500)));
  await channel.waitForConfirms();
  await broker.restart();
  (await broker.channel()).sendToQueue('s', text('new'));
  expect(await read(broker, 's', { 'x-stream-offset': 'first' }, 5)).toEqual([
    '6 m6',
    '7 m7',
    '8 m8',
    '9 m9',
    '10 new',
  ]);
  expect(await read(broker, 's', { 'x-stream-offset': 'last' }, 1)).toEqual(['10 new']);
});

test('a stream is read from an offset, a time or through a filter, across spilled pages', async ({ broker }) => {
  const channel = await withQueues(broker, { s: { 'x-queue-type': 'stream' } });
  for (let n = 0; n < 3000; n++) {
    channel.sendToQueue('s', text(`m${n}`.padEnd(8000)), {
      headers: { 'x-stream-filter-value': n % 1000 ? 'common' : 'rare' },
    });
  }
  await channel.waitForConfirms();
  expect(await read(broker, 's', { 'x-stream-offset': 2998 }, 2)).toEqual(['2998 m2998', '2999 m2999']);
  expect(await read(broker, 's', { 'x-stream-offset': '1h', 'x-stream-filter': 'rare' }, 3)).toEqual([
    '0 m0',
    '1000 m1000',
    '2000 m2000',
  ]);
});

test('a quorum queue keeps transient messages, and their delivery counts, through a restart', async ({ broker }) => {
  const channel = await withQueues(broker, { q: QUORUM });
  channel.sendToQueue('q', text('m'));
  for (const requeue of [true, true]) channel.reject(await channel.get('q'), requeue);
  await channel.checkQueue('q');
  await broker.restart();
  expect((await (await broker.channel()).get('q')).properties.headers).toEqual({
    'x-acquired-count': 2,
    'x-delivery-count': 2,
  });
});

test('update-secret succeeds whatever the secret, and changes no password', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.model.updateSecret(text('another'), 'renewal');
  await channel.checkExchange('amq.direct');
  await expect(broker.connect({ username: 'guest', password: 'another' })).rejects.toThrow('ACCESS');
});

test('a pause holds deliveries and expires nothing, and a step releases one', async ({ broker }) => {
  const channel = await withQueues(broker, { q: { 'x-message-ttl': 0 } });
  const messages = await collect(channel, 'q', { noAck: true });
  broker.vhost.pause();
  for (const body of ['a', 'b', 'c']) channel.sendToQueue('q', text(body));
  await channel.waitForConfirms();
  broker.vhost.step();
  expect([(await channel.checkQueue('q')).messageCount, bodies(messages)]).toEqual([2, ['a']]);
  broker.vhost.resume();
  await expect.poll(() => bodies(messages)).toEqual(['a', 'b', 'c']);
});
