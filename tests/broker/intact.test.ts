import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { FRAME_BODY } from '../../broker/protocols/amqp091/codec/index.ts';
import { collect, test } from '../support/broker.ts';
import { frame, headerFrame, methodFrame, rawClient } from '../support/raw-client.ts';

/* The broker reuses its buffers. Each test makes messages wait somewhere while more arrive, and checks every byte. */

const SIZES = fc.sample(
  fc.oneof(fc.nat(40), fc.nat(3000), fc.integer({ min: 31_000, max: 34_000 }), fc.integer({ min: 1, max: 400_000 })),
  { seed: 3, numRuns: 400 },
);
const bodyOf = (n) => Buffer.alloc(SIZES[n], `<${n}>`);

async function publishAll(channel, exchange, key, options) {
  for (const n of SIZES.keys()) {
    channel.publish(exchange, key, bodyOf(n), { ...options, messageId: String(n) });
    if (n % 7 === 0) await nextTurn();
  }
}

async function expectAll(messages, times = 1) {
  await expect.poll(() => messages.length, { timeout: 20_000 }).toBe(times * SIZES.length);
  const numbers = messages.map(({ properties }) => Number(properties.messageId));
  expect(numbers.filter((n, place) => !messages[place].content.equals(bodyOf(n)))).toEqual([]);
  expect(new Set(numbers).size).toBe(SIZES.length);
}

const toSink = { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'sink' };

test.for([
  ['expire', { 'x-message-ttl': 30, ...toSink }],
  ['overflow', { 'x-max-length': 20, 'x-message-ttl': 200, ...toSink }],
])('messages that %s reach the dead-letter queue intact', async ([, args], { broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('sink');
  await channel.assertQueue('q', { arguments: args });
  await publishAll(channel, '', 'q');
  await expectAll(await collect(channel, 'sink', { noAck: true }));
});

test.for(['classic', 'quorum'])(
  'copies that %s queues take back and send again are intact',
  async (type, { broker }) => {
    const [publisher, consumer] = [await broker.channel(), await broker.channel()];
    const messages = [];
    await consumer.prefetch(150);
    for (const queue of ['a', 'b']) {
      await consumer.assertQueue(queue, { arguments: { 'x-queue-type': type } });
      await consumer.bindQueue(queue, 'amq.fanout', '');
      await consumer.consume(queue, (message) => {
        messages.push(message);
        if (message.fields.redelivered) consumer.ack(message);
        else setTimeout(() => consumer.nack(message), 20);
      });
    }
    await publishAll(publisher, 'amq.fanout', '', { persistent: true });
    await expectAll(messages, 4);
  },
);

test('a consumer that is slow to read gets them intact', async ({ broker }) => {
  const [publisher, consumer] = [await broker.channel(), await broker.channel()];
  await consumer.assertQueue('q');
  const messages = await collect(consumer, 'q', { noAck: true });
  const { stream } = consumer.model.connection;
  const read = stream.read.bind(stream);
  stream.read = () => null;
  await publishAll(publisher, '', 'q');
  expect((await publisher.checkQueue('q')).messageCount).toBeGreaterThan(0);
  stream.read = read;
  stream.emit('readable');
  await expectAll(messages);
});

test("a stream's readers get them intact, early or late", async ({ broker }) => {
  const [publisher, consumer] = [await broker.channel(), await broker.channel()];
  await consumer.assertQueue('s', { arguments: { 'x-queue-type': 'stream' } });
  await consumer.prefetch(30);
  const messages = [];
  const read = () =>
    consumer.consume('s', (message) => (messages.push(message), consumer.ack(message)), {
      arguments: { 'x-stream-offset': 'first' },
    });
  await read();
  await publishAll(publisher, '', 's');
  await read();
  await expectAll(messages, 2);
});

test('delayed and returned messages are intact', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'fanout' } });
  await channel.assertQueue('q');
  await channel.bindQueue('q', 'later', '');
  const messages = await collect(channel, 'q', { noAck: true });
  channel.on('return', (message) => messages.push(message));
  await publishAll(channel, 'later', '', { headers: { 'x-delay': 30 } });
  await publishAll(channel, '', 'nowhere', { mandatory: true });
  await expectAll(messages, 2);
});

test("frames of several channels, shuffled and cut anywhere, make a transaction's messages intact", async ({
  broker,
}) => {
  const channel = await broker.channel();
  await channel.assertQueue('q');
  const client = await rawClient(broker.port);
  const lanes = [[], [], []];
  for (const number of [2, 3]) await client.call(number, 'channel.open');
  for (const number of [1, 2, 3]) await client.call(number, 'tx.select');
  for (const n of SIZES.keys()) {
    const [number, id, body] = [1 + (n % 3), String(n), bodyOf(n)];
    const properties = Buffer.concat([Buffer.of(0, 0x80, id.length), Buffer.from(id)]);
    const lane = lanes[number - 1];
    lane.push(methodFrame(number, 'basic.publish', { routingKey: 'q' }), headerFrame(number, body.length, properties));
    for (let at = 0; at < body.length; at += 100_000)
      lane.push(frame(FRAME_BODY, number, body.subarray(at, at + 100_000)));
  }
  const choices = fc.sample(fc.nat(), { seed: 4, numRuns: 997 });
  const frames = [];
  for (let turn = 0; lanes.some(({ length }) => length > 0); turn++)
    frames.push(...lanes[choices[turn % 997] % 3].splice(0, 1 + (turn % 5)));
  for (const [place, bytes] of frames.entries()) {
    const cut = place % 2 ? bytes.length : choices[place % 997] % bytes.length;
    client.write(bytes.subarray(0, cut));
    if (place % 3 === 0) await nextTurn();
    client.write(bytes.subarray(cut));
  }
  for (const number of [1, 2, 3]) expect((await client.call(number, 'tx.commit')).name).toBe('tx.commit-ok');
  await expectAll(await collect(channel, 'q', { noAck: true }));
});
