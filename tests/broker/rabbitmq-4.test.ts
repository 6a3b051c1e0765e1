// Where RabbitMQ 4.x differs from 3.x, and the places where Warren stays with 3.x.
import { expect } from 'vitest';
import { hashPassword } from '../../broker/core/index.ts';
import { tableFromJson } from '../../broker/fields/index.ts';
import { PROTOCOL_HEADER } from '../../broker/protocols/amqp091/codec/index.ts';
import { bodies, collect, drain, test } from '../support/broker.ts';
import { dial, rawClient } from '../support/raw-client.ts';

const text = (value) => Buffer.from(value);
const typed = (type, more) => ({ arguments: { 'x-queue-type': type, ...more } });
const toDead = { 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'dead' };

function addUser({ core }, permission) {
  const user = core.users.put('ann', { credential: hashPassword('secret') });
  core.users.setPermission(user, '/', { configure: '', write: '', read: '', ...permission });
  return user;
}
const asAnn = (broker) => broker.channel({ username: 'ann', password: 'secret' });

test('every death is noted in x-last-death, and an x-death that a client sent starts again', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('dead');
  await channel.assertQueue('q', { arguments: toDead });
  channel.sendToQueue('q', text('m'), { headers: { 'x-death': [{ queue: 'q', reason: 'rejected', count: 41 }] } });
  channel.reject(await channel.get('q'), false);
  expect((await channel.get('dead')).properties.headers).toMatchObject({
    'x-death': [{ count: 1 }],
    'x-last-death-reason': 'rejected',
    'x-last-death-queue': 'q',
    'x-last-death-exchange': '',
  });
});

test("a queue without a type is stored with the vhost's default, where its flags allow that", async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q');
  await expect(channel.assertQueue('q', typed('quorum'))).rejects.toThrow("received 'quorum' but current is 'classic'");
  broker.core.putVhost('/', { defaultQueueType: 'quorum' });
  const other = await broker.channel();
  await other.assertQueue('lasting');
  await other.assertQueue('private', { exclusive: true });
  expect(['lasting', 'private'].map((name) => broker.vhost.queue(name).type)).toEqual(['quorum', 'classic']);
});

test('an unknown exchange type closes only the channel', async ({ broker }) => {
  const channel = await broker.channel();
  await expect(channel.assertExchange('x', 'Topic')).rejects.toThrow(
    "PRECONDITION_FAILED - unknown exchange type 'Topic'",
  );
  expect(await (await channel.model.createChannel()).checkExchange('amq.topic')).toEqual({});
});

test('a refusal names the permission, and a passive declare needs any one', async ({ broker }) => {
  await (await broker.channel()).assertQueue('q');
  addUser(broker, { read: '^q$' });
  const channel = await asAnn(broker);
  expect((await channel.checkQueue('q')).queue).toBe('q');
  await expect(channel.checkExchange('amq.topic')).rejects.toThrow(
    "configure access to exchange 'amq.topic' in vhost '/' refused for user 'ann'",
  );
});

test('a permission that is taken away stops a channel that has been publishing', async ({ broker }) => {
  addUser(broker, { write: '.*' });
  const channel = await asAnn(broker);
  channel.publish('amq.topic', 'k', text('m'));
  await channel.checkExchange('amq.topic');
  addUser(broker, {});
  channel.publish('amq.topic', 'k', text('m'));
  expect((await channel.failure).message).toContain("write access to exchange 'amq.topic'");
});

test.for(['CC', 'BCC'])('topic permissions cover %s keys', async (header, { broker }) => {
  broker.core.users.setTopicPermission(addUser(broker, { write: '.*' }), '/', 'amq.topic', {
    write: '^{username}\\.',
    read: '',
  });
  const channel = await asAnn(broker);
  channel.publish('amq.topic', 'ann.news', text('m'));
  await channel.checkExchange('amq.topic');
  channel.publish('amq.topic', 'ann.news', text('m'), { [header]: 'bob.news' });
  expect((await channel.failure).message).toContain("write access to topic 'bob.news' in exchange");
});

test('a quorum queue gives up after 20 returns by default, which a nack never counts towards', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('dead');
  await channel.assertQueue('q', typed('quorum', toDead));
  channel.sendToQueue('q', text('m'));
  const headers = [];
  for (let message; (message = await channel.get('q'));) {
    if (headers.push(message.properties.headers) <= 30) channel.nack(message);
    else channel.reject(message, true);
  }
  expect([headers.length, headers[0], headers[30], headers[50]]).toEqual([
    51,
    {},
    { 'x-acquired-count': 30 },
    { 'x-acquired-count': 50, 'x-delivery-count': 20 },
  ]);
  expect((await channel.get('dead')).properties.headers['x-first-death-reason']).toBe('delivery_limit');
});

test('a single active consumer of a quorum queue hands over to a higher priority only once it holds nothing', async ({
  broker,
}) => {
  const channel = await broker.channel();
  await channel.assertQueue('q', typed('quorum', { 'x-single-active-consumer': true }));
  const low = await collect(channel, 'q');
  channel.sendToQueue('q', text('first'));
  const high = await collect(channel, 'q', { priority: 5 });
  channel.sendToQueue('q', text('second'));
  expect((await channel.checkQueue('q')).messageCount).toBe(1);
  channel.ack(low[0]);
  await expect.poll(() => [bodies(low), bodies(high)]).toEqual([['first'], ['second']]);
});

test.for(['quorum', 'stream'])('a %s queue can be consumed under a global prefetch', async (type, { broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q', typed(type));
  await channel.prefetch(1, true);
  const messages = await collect(channel, 'q');
  for (const body of ['a', 'b']) channel.sendToQueue('q', text(body));
  await channel.checkQueue('q');
  expect(bodies(messages)).toEqual(['a']);
});

test('a lost channel counts as a failed delivery', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q', typed('quorum'));
  channel.sendToQueue('q', text('m'));
  await channel.get('q');
  await channel.close();
  expect((await (await broker.channel()).get('q')).properties.headers['x-delivery-count']).toBe(1);
});

test('a quorum queue honours priorities, with 4 for a message that has none', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q', typed('quorum'));
  for (const priority of [3, undefined, 31, 200, 5]) channel.sendToQueue('q', text(String(priority)), { priority });
  expect(bodies(await drain(channel, 'q'))).toEqual(['31', '200', '5', 'undefined', '3']);
});

test('the consumer timeout cancels a quorum consumer and takes its message back, and spares a classic one', async ({
  broker,
}) => {
  broker.core.settings.consumerTimeoutMs = 1;
  const channel = await broker.channel();
  const deliveries = {};
  for (const type of ['classic', 'quorum']) {
    await channel.assertQueue(type, typed(type));
    deliveries[type] = await collect(channel, type);
    channel.sendToQueue(type, text('m'));
  }
  await expect.poll(() => deliveries.quorum[1]).toBeNull();
  channel.ack(deliveries.quorum[0]);
  expect(await channel.checkQueue('quorum')).toMatchObject({ messageCount: 1, consumerCount: 0 });
  expect(await channel.checkQueue('classic')).toMatchObject({ messageCount: 0, consumerCount: 1 });
});

test('a client that cannot be told of a cancel loses its channel to the consumer timeout', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q', typed('quorum'));
  channel.sendToQueue('q', text('m'));
  const client = await rawClient(broker.port);
  await client.call(1, 'basic.consume', { queue: 'q', arguments: tableFromJson({ 'x-consumer-timeout': 1 }) });
  await client.next();
  expect((await client.next()).replyText).toContain(
    'delivery acknowledgement on channel 1 timed out. Timeout value used: 1 ms',
  );
});

test('a consumer timeout does not count towards the delivery limit', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q', typed('quorum', { 'x-delivery-limit': 0 }));
  channel.sendToQueue('q', text('m'));
  const deliveries = await collect(channel, 'q', { arguments: { 'x-consumer-timeout': 1 } });
  await expect.poll(() => deliveries[1]).toBeNull();
  expect((await channel.get('q')).properties.headers).toEqual({ 'x-acquired-count': 1 });
});

test('a message that basic.get took from a quorum queue times out too, and closes the channel', async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('q', typed('quorum', { 'x-consumer-timeout': 1 }));
  channel.sendToQueue('q', text('m'));
  await channel.get('q');
  expect((await channel.failure).message).toContain('timed out');
  expect((await (await broker.channel()).checkQueue('q')).messageCount).toBe(1);
});

test("a stream's refusals name it", async ({ broker }) => {
  const channel = await broker.channel();
  await channel.assertQueue('s', typed('stream'));
  await expect(collect(channel, 's')).rejects.toThrow(
    "consumer prefetch count is not set for stream queue 's' in vhost '/'",
  );
});

test('an argument of another type of queue is refused', async ({ broker }) => {
  await expect((await broker.channel()).assertQueue('q', typed('quorum', { 'x-max-priority': 5 }))).rejects.toThrow(
    "invalid arg 'x-max-priority' for queue 'q' in vhost '/' of queue type rabbit_quorum_queue",
  );
});

test('a reply-to address can be probed while its caller is there, but not bound', async ({ broker }) => {
  const [caller, server] = [await broker.channel(), await broker.channel()];
  await server.assertQueue('rpc');
  await server.checkQueue('amq.rabbitmq.reply-to');
  await collect(caller, 'amq.rabbitmq.reply-to', { noAck: true });
  caller.sendToQueue('rpc', text('m'), { replyTo: 'amq.rabbitmq.reply-to' });
  await caller.checkQueue('rpc');
  const { replyTo } = (await server.get('rpc')).properties;
  expect((await server.checkQueue(replyTo)).consumerCount).toBe(1);
  await expect(server.bindQueue(replyTo, 'amq.direct', '')).rejects.toMatchObject({ code: 403 });
  expect(replyTo).toMatch(/^amq\.rabbitmq\.reply-to\.g1h2AA9yZXBseUA[\w+/]{28}=\.[\w+/]{22}==$/);
  await expect(collect(await broker.channel(), replyTo)).rejects.toThrow('only creator channel may consume');
  await caller.close();
  await expect((await broker.channel()).checkQueue(replyTo)).rejects.toMatchObject({ code: 404 });

  const late = await broker.channel({ confirm: true });
  const returned = [];
  late.on('return', ({ fields }) => returned.push(fields.routingKey));
  for (const key of [replyTo, 'amq.rabbitmq.reply-to.a.b']) late.sendToQueue(key, text('m'), { mandatory: true });
  await late.waitForConfirms();
  expect(returned).toEqual(['amq.rabbitmq.reply-to.a.b']);
});

test('unlike 4.x: old frame sizes, transient queues and header order are kept', async ({ broker }) => {
  const channel = await broker.channel({ frameMax: 4096 });
  await channel.assertQueue('q', {
    durable: false,
    arguments: { 'x-queue-master-locator': 'client-local', 'x-queue-leader-locator': 'client-local' },
  });
  channel.sendToQueue('q', text('m'), { headers: { z: 1, a: 2 } });
  expect(Object.keys((await channel.get('q')).properties.headers)).toEqual(['z', 'a']);
});

test('unlike 4.x: ANONYMOUS is not offered over 0-9-1', async ({ broker }) => {
  const client = await dial(broker.port);
  client.write(PROTOCOL_HEADER);
  const { mechanisms, serverProperties } = await client.next();
  expect([mechanisms.toString(), serverProperties.get('product').value, serverProperties.get('version').value]).toEqual(
    ['PLAIN AMQPLAIN', 'Warren', '4.3.0'],
  );
});
