import { describe, expect } from 'vitest';
import { SETTLED } from '../conformance/client/amqp10.js';
import { amqp10Session, mqttClient } from '../support/other-clients.ts';
import { send, stopClock, test } from './support.ts';

const ORDER = {
  header: { durable: true },
  properties: { subject: 'new order', replyTo: '/queues/answers', messageId: 'id-1' },
  application: { region: 'eu' },
  data: ['two ', 'parts'],
};

const crossingsOf = async (insight, id = 1) =>
  (await insight.get(`messages/%2F/${id}`)).journey
    .filter(({ protocol }) => protocol)
    .map(({ type, protocol, changes, omittedChanges }) => ({ type, protocol, changes, omittedChanges }));

test('a story names the protocol of the publish and of each copy, and what crossing to 0-9-1 changed', async ({
  broker,
  insight,
  channel,
}) => {
  const session = await amqp10Session(broker);
  for (const queue of ['old', 'new'])
    await channel.bindQueue((await channel.assertQueue(queue)).queue, 'amq.fanout', '');
  await session.publish('/exchanges/amq.fanout', ORDER);
  await channel.get('old');
  await (await session.receiver('/queues/new', { credit: 1 })).delivery();
  const [published, crossed, stayed] = await crossingsOf(insight);
  expect(published).toEqual({ type: 'published', protocol: 'AMQP 1-0', changes: [] });
  expect(stayed).toEqual({ type: 'delivered', protocol: 'AMQP 1-0', changes: [] });
  expect(crossed.protocol).toBe('AMQP 0-9-1');
  expect(crossed.changes).toEqual([
    { field: 'properties.subject', value: 'new order', becomes: null },
    { field: 'header.durable', value: 'true', becomes: 'delivery_mode', newValue: '2' },
    { field: 'properties.message-id', value: 'id-1', becomes: 'message_id', newValue: 'id-1' },
    { field: 'properties.reply-to', value: '/queues/answers', becomes: 'reply_to', newValue: 'answers' },
    { field: 'application-properties.region', becomes: 'headers.region' },
    { field: 'data × 2', becomes: 'body' },
  ]);
});

test('history, search and browsing show an AMQP 1.0 message as 0-9-1 sees it', async ({ broker, insight, channel }) => {
  await channel.assertQueue('q');
  await (await amqp10Session(broker)).publish('/queues/q', ORDER);
  const content = {
    properties: { message_id: 'id-1', reply_to: 'answers' },
    body: { data: 'two parts', size: 9, truncated: false },
  };
  expect(await insight.get('messages/%2F/1')).toMatchObject({
    ...content,
    size: 9,
    preview: 'two parts',
    persistent: true,
  });
  expect((await insight.get('queues/%2F/q/messages')).messages).toMatchObject([content]);
  for (const text of ['two parts', 'region']) expect((await insight.get(`messages/%2F?text=${text}`)).total).toBe(1);
});

test('crossing to AMQP 1.0 tells of a dropped header, and never of BCC', async ({ broker, insight, channel }) => {
  await channel.assertQueue('q');
  await send(channel, '', 'q', 'x', { headers: { address: { city: 'Oslo' } }, BCC: ['secret'] });
  await (await (await amqp10Session(broker)).receiver('/queues/q', { credit: 1 })).delivery();
  expect(await crossingsOf(insight)).toEqual([
    { type: 'published', protocol: 'AMQP 0-9-1', changes: [] },
    { type: 'delivered', protocol: 'AMQP 1-0', changes: [{ field: 'headers.address', becomes: null }] },
  ]);
});

test('a long list of changes is cut, with the dropped fields first', async ({ broker, insight, channel }) => {
  await channel.assertQueue('q');
  const application = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`h${n}`, n]));
  await (
    await amqp10Session(broker)
  ).publish('/queues/q', { header: { ttl: 60_000 }, properties: { subject: 's'.repeat(500) }, application, data: '' });
  await channel.get('q');
  const { changes, omittedChanges } = (await crossingsOf(insight))[1];
  expect([changes.length, omittedChanges, changes[0].value]).toEqual([40, 12, `${'s'.repeat(100)}…`]);
});

test('in a flood a story still names the protocol, and does not claim that nothing changed', async ({
  broker,
  insight,
  channel,
}) => {
  await channel.assertQueue('q');
  const link = await (await amqp10Session(broker)).receiver('/queues/q', { ...SETTLED, credit: 501 });
  stopClock(0);
  for (let sent = 0; sent < 501; sent++) channel.sendToQueue('q', Buffer.alloc(0), { appId: 'shop' });
  await link.deliveries(501);
  expect((await crossingsOf(insight, 500))[1].changes).toHaveLength(1);
  expect((await crossingsOf(insight, 501))[1]).toEqual({ type: 'delivered', protocol: 'AMQP 1-0' });
});

describe('with MQTT', () => {
  test.override({ brokerOptions: { plugins: ['rabbitmq_mqtt'] } });

  test('a story shows the topic become a routing key, and a topic again', async ({ broker, insight }) => {
    const client = await mqttClient(broker);
    await client.subscribe('a/+');
    await client.publish('a/b');
    await client.messages(1);
    const [published, delivered] = await crossingsOf(insight);
    expect(published.protocol).toBe('MQTT 5-0');
    expect(published.changes).toContainEqual({ field: 'topic', value: 'a/b', becomes: 'routing_key', newValue: 'a.b' });
    expect(delivered.changes).toEqual([{ field: 'routing_key', value: 'a.b', becomes: 'topic', newValue: 'a/b' }]);
  });
});
