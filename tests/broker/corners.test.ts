// What RabbitMQ 4.2 does in corners where the differential tests found Warren to differ.
import { expect } from 'vitest';
import { bodies, collect, drain, test } from '../support/broker.ts';
import { rawClient } from '../support/raw-client.ts';

const text = (body) => Buffer.from(body);

test('a message that a trim brings to the head expires', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q', { maxLength: 2 });
  for (const [body, expiration] of [['a'], ['b', 20], ['c']]) channel.sendToQueue('q', text(body), { expiration });
  await expect.poll(async () => (await channel.checkQueue('q')).messageCount).toBe(1);
});

test("a get's count leaves out the expired messages behind it", async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q');
  for (const [body, expiration] of [['a'], ['b', 0], ['c']]) channel.sendToQueue('q', text(body), { expiration });
  expect((await channel.get('q')).fields.messageCount).toBe(1);
});

test('a dead letter with a new key keeps its CC header, and is not routed by it', async ({ broker }) => {
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('q', { deadLetterExchange: '', deadLetterRoutingKey: 'dead' });
  for (const queue of ['dead', 'copy']) await channel.assertQueue(queue);
  channel.sendToQueue('q', text('m'), { CC: ['copy'], BCC: ['copy'] });
  channel.reject(await channel.get('q'), false);
  await expect.poll(async () => (await channel.checkQueue('dead')).messageCount).toBe(1);
  const { headers } = (await channel.get('dead')).properties;
  expect([headers.CC, headers.BCC]).toEqual([['copy'], undefined]);
  expect(bodies(await drain(channel, 'copy'))).toEqual(['m']);
});

test.for([
  ['an offset that is still to come', { 'x-stream-offset': 2 }, ['c']],
  ['a time that is still to come', { 'x-stream-offset': { '!': 'timestamp', value: 2 ** 33 } }, ['b', 'c']],
  ['a filter that is no text', { 'x-stream-offset': 'first', 'x-stream-filter': 5 }, ['a', 'b', 'c']],
])('a stream is read with %s', async ([, args, expected], { broker }) => {
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('s', { arguments: { 'x-queue-type': 'stream' } });
  await channel.prefetch(10);
  channel.sendToQueue('s', text('a'));
  const deliveries = await collect(channel, 's', { arguments: args });
  for (const body of ['b', 'c']) channel.sendToQueue('s', text(body), { headers: { 'x-stream-filter-value': 'v' } });
  await channel.waitForConfirms();
  expect(bodies(deliveries)).toEqual(expected);
  expect((await channel.checkQueue('s')).consumerCount).toBe(0);
});

test.for([
  [{ 'x-dead-letter-exchange': true }, "invalid type 'bool' for arg 'x-dead-letter-exchange' in queue 'q'"],
  [{ 'x-queue-type': 'stream', 'x-stream-filter-size-bytes': 256 }, 'Invalid value for x-stream-filter-size-bytes'],
  [{ 'x-queue-type': 'stream', 'x-stream-max-segment-size-bytes': 3e9 + 1 }, 'Exceeded max value for x-stream-max'],
  [{ 'x-delayed-retry-min': 1 }, "invalid arg 'x-delayed-retry-min' for queue 'q' in vhost '/' of queue type"],
])('a queue with %j is refused', async ([args, words], { broker }) => {
  await expect((await broker.channel()).assertQueue('q', { arguments: args })).rejects.toThrow(words);
});

test('a refusal prints a value as Erlang does', async ({ broker }) => {
  const bound = (await broker.channel()).assertQueue('q').then(async () => {
    const mode = ['键', { k: { '!': 'double', value: 2 } }, null];
    return (await broker.channel()).bindQueue('q', 'amq.headers', '', { 'x-match': mode });
  });
  await expect(bound).rejects.toThrow('[{longstr,<<"键"/utf8>>},{table,[{<<"k">>,double,2.0}]},{void,undefined}]');
});

test('a durable queue cannot be named by the server where the default type is quorum', async ({ broker }) => {
  broker.core.putVhost('/', { defaultQueueType: 'quorum' });
  const channel = await broker.channel();
  await channel.assertQueue('', { exclusive: true });
  await expect(channel.assertQueue('')).rejects.toThrow('Cannot declare a server-named queue for type rabbit_quorum');
});

/** Publishes while the queue's one consumer reads nothing, and returns how many messages the queue gave it. */
async function deliveredToStalled(broker, args, count, size) {
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('q', { arguments: args });
  const consumer = await rawClient(broker.port);
  await consumer.call(1, 'basic.consume', { queue: 'q' });
  consumer.socket.pause();
  for (let n = 0; n < count; n++) channel.sendToQueue('q', Buffer.alloc(size));
  await channel.waitForConfirms();
  const { unacked } = broker.vhost.queue('q');
  consumer.socket.resume();
  for (let n = 0; n < unacked; n++) expect((await consumer.next()).name).toBe('basic.deliver');
  return unacked;
}

test.for([{ 'x-max-length': 1 }, { 'x-message-ttl': 0 }, { 'x-max-length': 1, 'x-queue-type': 'quorum' }])(
  'a queue with %j drops no burst that its consumer has room for, however slow its socket',
  async (args, { broker }) => {
    expect(await deliveredToStalled(broker, args, 150, 200_000)).toBe(150);
  },
);

test('what waits in memory for a slow socket is bounded', async ({ broker }) => {
  expect(await deliveredToStalled(broker, { 'x-max-length': 1 }, 120, 2 ** 20)).toBeLessThan(100);
});

test('a maximum priority of 0 is one of 1', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q', { maxPriority: 0 });
  for (const priority of [0, 1, 2]) channel.sendToQueue('q', text(String(priority)), { priority });
  expect(bodies(await drain(channel, 'q'))).toEqual(['1', '2', '0']);
});

test('thousands of exclusive queues have all gone when their connection’s close is answered', async ({ broker }) => {
  const [owner, other] = [await broker.channel(), await broker.channel()];
  for (let n = 0; n < 3500; n++) await owner.assertQueue(`q${n}`, { exclusive: true });
  await new Promise((resolve) => owner.connection.close(resolve));
  expect(broker.vhost.queues.size).toBe(0);
  await other.assertQueue('q3499', { exclusive: true });
});

test('a fanout reaches each of more sockets than are written to at once, in order', async ({ broker }) => {
  const publisher = await broker.channel();
  const received = [];
  for (let n = 0; n < 40; n++) {
    const channel = await broker.channel();
    const { queue } = await channel.assertQueue('', { exclusive: true });
    await channel.bindQueue(queue, 'amq.fanout', '');
    const own = (received[n] = []);
    await channel.consume(queue, (message) => own.push(message.content.toString()), { noAck: true });
  }
  const sent = Array.from({ length: 50 }, (_, n) => String(n));
  for (const body of sent) publisher.publish('amq.fanout', '', text(body));
  await expect.poll(() => received).toEqual(received.map(() => sent));
});
