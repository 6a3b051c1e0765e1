// What the corpus cannot ask of RabbitMQ 4.2: Warren's own guarantees, and what 4.3 does differently.
import { once } from 'node:events';
import rhea from 'rhea';
import { describe, expect } from 'vitest';
import { hashPassword } from '../../broker/core/index.ts';
import { encodeMessage } from '../conformance/client/amqp10-values.js';
import { SETTLED } from '../conformance/client/amqp10.js';
import { test } from '../insight/support.ts';
import { openSession, roundTrip } from '../support/amqp10.ts';
import { startTestBroker } from '../support/broker.ts';
import { FragileDisk } from '../support/fragile-disk.ts';

const QUORUM = { 'x-queue-type': 'quorum' };
const ACCEPTED = { $: 'accepted' };

async function filled({ port }, bodies = [], args = {}) {
  const session = await openSession(port);
  await session.publish(await session.queue('q', args), ...bodies);
  return session;
}

test('`accepted` waits for the sync of a durable message, and of no other', async () => {
  const disk = new FragileDisk();
  const broker = await startTestBroker({ storeOptions: { disk } });
  const link = await (await filled(broker)).sender('/queues/q');
  let finishSync;
  const held = new Promise((resolve) => (finishSync = resolve));
  disk.before = (operation) => (operation === 'sync' ? held : undefined);
  const durable = link.transfer({ header: { durable: true }, data: 'kept' });
  expect(await link.send('transient')).toEqual(ACCEPTED);
  expect(link.session.outcomes.has(durable)).toBe(false);
  finishSync();
  expect(await link.outcome(durable)).toEqual(ACCEPTED);
  await broker.stop();
});

test('a reply does not overtake the `accepted` of its request', async () => {
  const disk = new FragileDisk();
  const broker = await startTestBroker({ storeOptions: { disk } });
  const [requester, responder] = [await filled(broker, [], QUORUM), await openSession(broker.port)];
  const replies = await requester.receiver(await requester.queue('replies'), { credit: 1 });
  const link = await requester.sender('/queues/q');
  let finishSync;
  const held = new Promise((resolve) => (finishSync = resolve));
  disk.before = (operation) => (operation === 'sync' ? held : undefined);
  const id = link.transfer({ properties: { replyTo: '/queues/replies' }, data: 'ping' });
  await roundTrip(requester);
  await responder.publish('/queues/replies', 'pong');
  expect(broker.vhost.queue('replies').ready).toBe(1);
  finishSync();
  await replies.delivery();
  expect(requester.outcomes.get(id)).toEqual(ACCEPTED);
  await broker.stop();
});

test('an alarm closes the window, while the same connection goes on consuming', async ({ broker, insight }) => {
  const session = await filled(broker, ['a']);
  const [sender, receiver] = [await session.sender('/queues/q'), await session.receiver('/queues/q')];
  await insight.api('PATCH', 'faults/%2F', { memoryAlarm: true });
  expect(await session.next()).toMatchObject({ $: 'flow', incomingWindow: 0 });
  expect(await sender.send('on its way')).toEqual(ACCEPTED);
  receiver.flow(1);
  session.settle((await receiver.delivery()).deliveryId, 'accepted');
  await expect.poll(() => broker.vhost.queue('q').counts.acked).toBe(1);
  expect((await session.connection.session()).begun.incomingWindow).toBe(0);
  await insight.api('PATCH', 'faults/%2F', { memoryAlarm: false });
  expect(await session.next()).toMatchObject({ $: 'flow', incomingWindow: 400 });
});

test('a client that ignores a closed window loses its session', async ({ broker, insight }) => {
  const session = await filled(broker);
  const link = await session.sender('/queues/q');
  await insight.api('PATCH', 'faults/%2F', { memoryAlarm: true });
  for (let left = 401; left > 0; left--) link.transfer('x', { settled: true });
  expect((await session.ended()).error.condition).toBe(':amqp:session:window-violation');
  expect(broker.vhost.queue('q').ready).toBe(400);
});

test('the faults refuse and withhold outcomes, and a pause holds deliveries', async ({ broker, insight }) => {
  const session = await filled(broker);
  const link = await session.sender('/queues/q');
  await insight.api('PATCH', 'faults/%2F', { nackNext: 1 });
  expect([await link.send('a'), await link.send('b')]).toEqual([{ $: 'rejected' }, ACCEPTED]);
  await insight.api('PATCH', 'faults/%2F', { withholdConfirms: true });
  const id = link.transfer('c');
  await roundTrip(session);
  expect(session.outcomes.has(id)).toBe(false);
  await insight.api('DELETE', 'faults/%2F');
  expect(await link.outcome(id)).toEqual(ACCEPTED);
  broker.vhost.pause();
  const receiver = await session.receiver('/queues/q', { credit: 5 });
  await roundTrip(session);
  expect(receiver.frames).toEqual([]);
  broker.vhost.resume();
  expect(await receiver.bodies(2)).toEqual(['b', 'c']);
});

test('a drain waits for a backlog that takes many turns', async ({ broker }) => {
  const session = await filled(broker);
  const channel = await broker.channel({ confirm: true });
  for (let left = 6000; left > 0; left--) channel.sendToQueue('q', Buffer.from('x'));
  await channel.waitForConfirms();
  const link = await session.receiver('/queues/q', SETTLED);
  link.flow(20_000, { drain: true });
  expect(await link.flowed()).toEqual({ deliveryCount: 20_000, linkCredit: 0, available: 0, drain: true });
  expect(link.frames).toHaveLength(6000);
});

test('an aborted delivery is dropped, and the link goes on', async ({ broker }) => {
  const session = await filled(broker);
  const link = await session.sender('/queues/q');
  link.transfer(encodeMessage('half').subarray(0, 6), { more: true });
  session.send({ $: 'transfer', handle: link.handle, aborted: true });
  expect(await link.send('whole')).toEqual(ACCEPTED);
  expect(await (await session.receiver('/queues/q', { credit: 5 })).bodies(1)).toEqual(['whole']);
});

test('a receiver whose permission is taken away is detached, and what it held comes back', async ({ broker }) => {
  const { users } = broker.core;
  const session = await filled(broker, ['a']);
  const link = await session.receiver('/queues/q', { credit: 1 });
  await link.delivery();
  users.setPermission(users.get('guest'), '/', { configure: '.*', write: '.*', read: '' });
  expect((await link.ended()).error.condition).toBe(':amqp:unauthorized-access');
  expect(broker.vhost.queue('q').ready).toBe(1);
});

test('ANONYMOUS stops working with the default login', async ({ broker }) => {
  const login = { mechanism: ':ANONYMOUS', response: undefined };
  await openSession(broker.port, { login });
  broker.core.users.put('guest', { credential: hashPassword('changed') });
  await expect(openSession(broker.port, { login })).rejects.toThrow('"code":1');
});

test('rhea sends and receives through its own flow control, and the bare message is untouched', async ({ broker }) => {
  await filled(broker);
  const connection = rhea.create_container().connect({
    host: '127.0.0.1',
    port: broker.port,
    username: 'guest',
    password: 'guest',
    max_frame_size: 4096,
    reconnect: false,
  });
  const sent = Array.from({ length: 600 }, (_, n) => ({
    message_id: n,
    application_properties: { n },
    body: { text: 'x'.repeat(n % 100 ? 10 : 300_000) },
  }));
  const [waiting, received] = [[...sent], []];
  connection.open_sender('/queues/q').on('sendable', ({ sender }) => {
    while (waiting.length > 0 && sender.sendable()) sender.send(waiting.shift());
  });
  connection.open_receiver('/queues/q').on('message', ({ message }) => received.push(message));
  await expect.poll(() => broker.vhost.queue('q').counts.acked).toBe(600);
  expect(received).toMatchObject(sent);
  connection.close();
  await once(connection, 'connection_close');
});

describe('as RabbitMQ 4.3', () => {
  test('a v1 address is refused', async ({ broker }) => {
    const { granted } = await (await filled(broker)).sender('/queue/q');
    expect(granted.error.description).toBe('Attach refused: {amqp_address_v1_not_permitted,{utf8,<<"/queue/q">>}}');
  });

  test('`rejected` names the queue that was full', async ({ broker }) => {
    const session = await filled(broker, ['a'], { 'x-max-length': 1, 'x-overflow': 'reject-publish' });
    const [{ error }] = await session.publish('/queues/q', 'b');
    expect(error).toMatchObject({
      condition: ':amqp:resource-limit-exceeded',
      info: { ':queue': 'q', ':reason': ':maxlen' },
    });
  });

  test('a classic queue counts failed deliveries, and neither a release nor a detach is one', async ({ broker }) => {
    const session = await filled(broker, ['a']);
    const counts = [];
    for (const state of ['released', { $: 'modified', deliveryFailed: true }, undefined, 'accepted']) {
      const link = await session.receiver('/queues/q', { credit: 1 });
      const { deliveryId, message } = await link.delivery();
      counts.push(message.header.deliveryCount);
      if (state) session.settle(deliveryId, state);
      await link.detach();
    }
    expect(counts).toEqual([0, 0, 1, 1]);
  });

  test('a quorum queue tells its single active consumers whose turn it is', async ({ broker }) => {
    const session = await filled(broker, [], { ...QUORUM, 'x-single-active-consumer': true });
    const [first, second] = [
      await session.receiver('/queues/q', { credit: 1 }),
      await session.receiver('/queues/q', { credit: 1 }),
    ];
    const isActive = async (link) => (await link.next()).properties[':rabbitmq:active'];
    expect([await isActive(first), await isActive(second)]).toEqual([true, false]);
    await first.detach();
    expect(await isActive(second)).toBe(true);
  });

  test('a delivery that times out is released, and its link gets no more until it settles', async ({ broker }) => {
    const session = await filled(broker, ['a'], QUORUM);
    const link = await session.receiver('/queues/q', { credit: 5, properties: { ':rabbitmq:consumer-timeout': 1 } });
    const { deliveryId } = await link.delivery();
    expect(await session.next()).toMatchObject({
      role: false,
      first: deliveryId,
      settled: false,
      state: { $: 'released' },
    });
    expect([await session.ready('/queues/q'), link.frames]).toEqual([1, []]);
    session.settle(deliveryId, 'released');
    expect((await link.delivery()).message.data).toBe('a');
  });

  test('`modified` can name the time of the next delivery', async ({ broker }) => {
    const session = await filled(broker, ['a', 'b'], QUORUM);
    const link = await session.receiver('/queues/q', { credit: 1 });
    const annotations = { ':x-opt-delivery-time': { timestamp: Date.now() + 3_600_000 } };
    session.settle((await link.delivery()).deliveryId, { $: 'modified', annotations });
    link.flow(5);
    expect([await link.bodies(1), broker.vhost.queue('q').setAside]).toEqual([['b'], 1]);
  });
});

test('the studio sees a link with its credit, and its frames without the password', async ({ broker, insight }) => {
  const session = await filled(broker, ['a']);
  const link = await session.receiver('/queues/q', { credit: 3, name: 'reader' });
  await link.delivery();
  const [{ id, protocol }] = await insight.api('GET', 'wire/%2F');
  const { frames } = await insight.api('GET', `wire/%2F/${id}`);
  const fieldsOf = (name) =>
    Object.fromEntries(
      frames.findLast((frame) => frame.name === name).fields.map((field) => [field.name, field.value]),
    );
  expect(protocol).toBe('AMQP 1-0');
  expect(fieldsOf('sasl-init')['initial-response']).toBe(`0x${Buffer.from('\0guest\0*****').toString('hex')}`);
  expect(fieldsOf('attach')).toMatchObject({ name: 'reader', role: 'sender', 'snd-settle-mode': 'unsettled' });
  expect(fieldsOf('transfer')).toMatchObject({ settled: 'false', 'first-acquirer': 'true', data: '"a"' });
  const { consumers } = await insight.api('GET', 'snapshot/%2F');
  expect(consumers).toMatchObject([{ tag: 'reader', counts: { unacked: 1, credit: 2 } }]);
});
