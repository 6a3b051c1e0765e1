import { expect } from 'vitest';
import { encodeMessage } from '../conformance/client/amqp10-values.js';
import { SETTLED } from '../conformance/client/amqp10.js';
import { drain, test } from '../support/broker.ts';
import { amqp10Session } from '../support/other-clients.ts';

const bareOf = (n, size = 10) =>
  encodeMessage({
    properties: { subject: `s${n}` },
    application: { n },
    data: ['a', `${n}`.padEnd(size)],
    footer: { ':x-f': n },
  });
const withFront = (bare, header = { durable: true }) =>
  Buffer.concat([encodeMessage({ header, annotations: { ':x-a': ':b' } }), bare]);

async function expectUntouched(session, address, bares) {
  const link = await session.receiver(address, { ...SETTLED, credit: bares.length });
  const deliveries = await link.deliveries(bares.length);
  expect(deliveries.map(({ bytes }, n) => bytes.subarray(-bares[n].length).equals(bares[n]))).toEqual(
    bares.map(() => true),
  );
  expect(deliveries.at(-1).message.annotations[':x-a']).toBe(':b');
}

test('an AMQP 1.0 message of any size is untouched by a move and a restart, which a transient one does not outlive', async ({
  broker,
}) => {
  const session = await amqp10Session(broker);
  const [from, to] = [await session.queue('from'), await session.queue('to')];
  const bares = [10, 32_700, 100_000].map((size, n) => bareOf(n, size));
  await session.publish(from, withFront(bareOf(9), {}), ...bares.map((bare) => withFront(bare)));
  expect(broker.vhost.queue('from').moveTo(broker.vhost.queue('to'), 9).moved).toBe(4);
  await broker.restart();
  await expectUntouched(await amqp10Session(broker), to, bares);
});

test('it is untouched, and converts, after it has left memory', async ({ broker }) => {
  // With memory full, stored messages are read back from the log and others from scratch files.
  broker.core.pager.residentBytes += 2 ** 30;
  const session = await amqp10Session(broker);
  const channel = await broker.channel();
  const bares = Array.from({ length: 200 }, (_, n) => bareOf(n, 2000));
  for (const name of ['new', 'old']) await channel.bindQueue((await channel.assertQueue(name)).queue, 'amq.fanout', '');
  const link = await session.sender('/exchanges/amq.fanout');
  await link.outcome(bares.map((bare, n) => link.transfer(withFront(bare, { durable: n < 100 }))).at(-1));
  await expectUntouched(session, '/queues/new', bares);
  const converted = await drain(channel, 'old');
  expect(converted.map(({ properties, content }) => [properties.headers.n, content.length])).toEqual(
    bares.map((_, n) => [n, 2001]),
  );
});

test("a quorum queue keeps a modified message's annotations and count across a restart, and keeps it once", async ({
  broker,
}) => {
  const session = await amqp10Session(broker);
  const address = await session.queue('q', { 'x-queue-type': 'quorum' });
  await session.publish(address, 'm');
  const { deliveryId } = await (await session.receiver(address, { credit: 1 })).delivery();
  session.settle(deliveryId, { $: 'modified', deliveryFailed: true, annotations: { ':x-why': 'busy' } });
  await expect.poll(() => broker.vhost.queue('q').ready).toBe(1);
  await broker.restart();
  const deliveries = await (await (await amqp10Session(broker)).receiver(address, { credit: 9 })).deliveries(1);
  expect(deliveries).toMatchObject([{ message: { header: { deliveryCount: 1 }, annotations: { ':x-why': 'busy' } } }]);
});

test('a delayed exchange reads x-delay from the annotations, and negates it', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'fanout' } });
  await channel.bindQueue((await channel.assertQueue('q')).queue, 'later', '');
  const session = await amqp10Session(broker);
  await session.publish('/exchanges/later', { annotations: { ':x-delay': { long: 20 } }, data: 'm' });
  const { message } = await (await session.receiver('/queues/q', { credit: 1 })).delivery();
  expect(message.annotations[':x-delay']).toEqual({ long: -20 });
});
