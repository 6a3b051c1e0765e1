import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import mqtt from 'mqtt';
import { describe, expect, onTestFinished } from 'vitest';
import { FULL_PERMISSION, hashPassword } from '../../broker/core/index.ts';
import { test as base } from '../insight/support.ts';
import { collect, startTestBroker } from '../support/broker.ts';
import { FragileDisk } from '../support/fragile-disk.ts';
import { fuzzMqtt } from '../support/mqtt-fuzz.ts';
import { MQTT_PLUGIN, openMqtt } from '../support/mqtt.ts';
import { seededRandom } from '../support/random.ts';
import { scratchDir } from '../support/scratch.ts';

const test = base.extend({ brokerOptions: MQTT_PLUGIN });
const withKeys = (keys, settings?) => base.extend({ brokerOptions: { ...MQTT_PLUGIN, keys, settings } });
const KEPT = { clientId: 's', clean: false, properties: { sessionExpiryInterval: 60 } };
const NO_FAULTS = { memoryAlarm: false, nackNext: 0, confirmDelayMs: 0, withholdConfirms: false };

function addUser({ core: { users } }, permission = {}) {
  const user = users.put('u', { credential: hashPassword('p'), tags: [] });
  users.setPermission(user, '/', { ...FULL_PERMISSION, ...permission });
  return { username: 'u', password: 'p' };
}

describe('nothing is lost', () => {
  test('what a SUBACK or a PUBACK has answered survives a power cut at that moment', async () => {
    const [dataDir, images, disk, random] = [scratchDir(), scratchDir(), new FragileDisk(), seededRandom(1)];
    const broker = await startTestBroker({ ...MQTT_PLUGIN, dataDir, storeOptions: { disk } });
    disk.before = () => sleep(15);
    const cut = (name) => disk.cutPower(dataDir, join(images, name), random);
    const [subscriber, sender] = [await openMqtt(broker, KEPT), await openMqtt(broker)];
    await subscriber.subscribe('a');
    cut('subscribed');
    await subscriber.disconnect();
    await sender.publish('a', 'queued');
    cut('queued');
    await sender.publish('unheard', 'retained', { retain: true, properties: { userProperties: { a: ['1', '2'] } } });
    cut('retained');
    await sender.publish('unheard', '', { retain: true });
    cut('cleared');
    await broker.stop();

    const found = { subscribed: [], queued: ['queued'], retained: ['queued', 'retained'], cleared: ['queued'] };
    for (const [name, payloads] of Object.entries(found)) {
      const recovered = await startTestBroker({ ...MQTT_PLUGIN, dataDir: join(images, name) });
      const client = await openMqtt(recovered, KEPT);
      await client.subscribe('unheard');
      const messages = await client.messages(payloads.length);
      expect([client.connack.sessionPresent, messages.map(({ payload }) => payload)], name).toEqual([true, payloads]);
      if (name === 'retained') expect(messages[1].properties).toEqual({ userProperties: { a: ['1', '2'] } });
      expect(await client.publish('a')).toBe(0);
      await recovered.stop();
    }
  });

  test('a clean stop stores wills, a delayed one too, and a crash publishes none', async ({ broker }) => {
    const watcher = await openMqtt(broker, KEPT);
    await watcher.subscribe('#');
    await watcher.disconnect();
    await openMqtt(broker, { will: { topic: 'a', payload: 'crashed', qos: 1, retain: true } });
    await broker.core.restartVhost('/', 'crash');
    await openMqtt(broker, { will: { topic: 'a', payload: 'now', qos: 1 } });
    const will = { topic: 'a', payload: 'later', properties: { willDelayInterval: 1 } };
    await openMqtt(broker, { ...KEPT, clientId: 'd', will });
    await broker.restart();
    expect(await (await openMqtt(broker, KEPT)).payloads(2)).toEqual(['now', 'later']);
    expect(broker.vhost.retainedMessages.keys(1)).toEqual([]);
  });

  test('a vhost that is deleted takes its retained messages along, a will’s too', async ({ broker }) => {
    broker.core.users.setPermission(broker.core.users.get('guest'), broker.core.putVhost('v').name, FULL_PERMISSION);
    const will = { topic: 'w', payload: 'x', retain: true };
    await (
      await openMqtt(broker, { username: 'v:guest', password: 'guest', will })
    ).publish('a', 'x', { retain: true });
    await broker.core.deleteVhost('v');
    expect(broker.core.putVhost('v').retainedMessages.keys(1)).toEqual([]);
  });

  test('a full queue earns reason 151, and no PUBACK before version 5', async ({ broker }) => {
    const channel = await broker.channel();
    await channel.assertQueue('q', { maxLength: 0, overflow: 'reject-publish' });
    await channel.bindQueue('q', 'amq.topic', 'full');
    expect(await (await openMqtt(broker)).publish('full')).toBe(151);
    const old = await openMqtt(broker, { version: 4 });
    old.send({ cmd: 'publish', topic: 'full', payload: 'x', qos: 1, messageId: 7 });
    old.send({ cmd: 'publish', topic: 'other', payload: 'x', qos: 1, messageId: 8 });
    expect((await old.next('puback')).messageId).toBe(8);
    expect(await old.disconnect()).toEqual(['closed']);
  });

  test('each of many publishes gets its own PUBACK, and one that is sent again meanwhile is not doubled', async ({
    broker,
  }) => {
    const channel = await broker.channel();
    await channel.assertQueue('q');
    await channel.bindQueue('q', 'amq.topic', 'even');
    const client = await openMqtt(broker);
    const ids = Array.from({ length: 100 }, (_, index) => 1000 - index);
    const packet = (messageId, dup = false) => ({
      cmd: 'publish',
      topic: messageId % 2 ? 'odd' : 'even',
      payload: '',
      qos: 1,
      messageId,
      dup,
    });
    broker.vhost.setFaults({ ...NO_FAULTS, withholdConfirms: true });
    for (const id of ids) client.send(packet(id));
    client.send(packet(1000, true));
    await client.ping();
    broker.vhost.setFaults(NO_FAULTS);
    const answers = [];
    while (answers.length < ids.length) answers.push(await client.next('puback'));
    expect(answers.map(({ messageId, code = 0 }) => [messageId, code])).toEqual(ids.map((id) => [id, id % 2 ? 16 : 0]));
    expect(broker.vhost.queue('q').ready).toBe(50);
  });

  test('an alarm holds a publish back until it ends', async ({ broker }) => {
    const client = await openMqtt(broker);
    broker.vhost.setFaults({ ...NO_FAULTS, memoryAlarm: true });
    const answer = client.publish('a');
    await expect.poll(() => [...broker.core.clients].map(({ state }) => state)).toEqual(['blocked']);
    broker.vhost.setFaults(NO_FAULTS);
    expect(await answer).toBe(16);
  });
});

test.for([3, 4, 5])(
  'mqtt.js at level %i gets large and small messages whole, over TCP and a WebSocket',
  async (protocolVersion, { broker }) => {
    const options = { protocolVersion, protocolId: protocolVersion === 3 ? 'MQIsdp' : 'MQTT', reconnectPeriod: 0 };
    const urls = [`mqtt://127.0.0.1:${broker.ports.mqtt}`, `ws://127.0.0.1:${broker.ports['web-mqtt']}/ws`];
    const clients = await Promise.all(urls.map((url) => mqtt.connectAsync(url, options)));
    onTestFinished(() => clients.forEach((client) => client.end(true)));
    const payloads = [0, 100, 16_380, 40_000, 2_200_000, 1].map((size) => Buffer.alloc(size, `${size},`));
    const inboxes = clients.map((client) => {
      const inbox = [];
      client.on('message', (_, payload) => inbox.push(payload));
      return inbox;
    });
    for (const [qos, client] of clients.entries()) await client.subscribeAsync('a/+', { qos });
    for (const [index, payload] of payloads.entries())
      await clients[index % 2].publishAsync('a/b', payload, { qos: 1 });
    await expect.poll(() => inboxes.map(({ length }) => length)).toEqual([6, 6]);
    for (const inbox of inboxes)
      expect(inbox.map((payload, index) => payload.equals(payloads[index]))).not.toContain(false);
    const version = ['3-1', '3-1-1', '5-0'][protocolVersion - 3];
    expect([...broker.core.clients].map(({ protocol }) => protocol).sort()).toEqual([
      `MQTT ${version}`,
      `Web MQTT ${version}`,
    ]);
  },
);

describe('limits', () => {
  const user = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [index, 'v'.repeat(1000)]));
  const filters = (count) => Array.from({ length: count }, () => ({ topic: 'a', qos: 0 }));

  test.for([
    ['a topic', { cmd: 'publish', topic: '温'.repeat(86), payload: '' }, [144]],
    ['properties', { cmd: 'publish', topic: 'a', payload: '', properties: { userProperties: user(131) } }, [151]],
    ['filters', { cmd: 'subscribe', messageId: 1, subscriptions: filters(10_001) }, [151]],
    ['a topic that is not UTF-8', '30 04 0001ff 00', []],
    ['a packet identifier of 0', '32 06 000161 0000 00', []],
  ])('ends the connection over %s', async ([, packet, codes], { broker }) => {
    const client = await openMqtt(broker);
    client.send(packet);
    expect(await client.ending()).toEqual([...codes.map((code) => ({ cmd: 'disconnect', code })), 'closed']);
  });

  test('asking for one large retained message many times takes no more memory than the socket holds', async ({
    broker,
  }) => {
    const client = await openMqtt(broker);
    await client.publish('a', Buffer.alloc(2 ** 20), { retain: true });
    client.socket.pause();
    client.send({ cmd: 'subscribe', messageId: 1, subscriptions: filters(2000) });
    const [{ stream }] = broker.core.clients;
    await expect.poll(() => stream.output.pendingBytes).toBeGreaterThan(2 ** 20);
    expect(stream.output.bytesOut + stream.output.pendingBytes).toBeLessThan(50 * 2 ** 20);
  });

  test('no damaged conversation makes the broker fail', async ({ broker, insight }) => {
    await fuzzMqtt(broker.ports.mqtt, 1, 60);
    expect(insight.findings().map(({ code }) => code)).toContain('mqtt-bad-packet');
    expect(await (await openMqtt(broker)).ping()).toBe('pingresp');
  });
});

describe('configuration', () => {
  const chosen = { 'mqtt.exchange': 'x', 'mqtt.vhost': 'v', 'mqtt.prefetch': 1, 'mqtt.durable_queue_type': 'quorum' };
  withKeys(
    { ...chosen, 'mqtt.sparkplug': true, 'mqtt.max_session_expiry_interval_seconds': 'infinity' },
    { defaultVhost: 'v' },
  )('chooses the vhost, the exchange, the prefetch and the queue, and spares Sparkplug’s dot', async ({ broker }) => {
    await (await broker.channel({ vhost: 'v' })).assertExchange('x', 'topic');
    const client = await openMqtt(broker, { version: 4, clientId: 's', clean: false });
    await client.subscribe('spBv1.0/+');
    for (const topic of ['spBv1.0/a', 'spBv1.0/b']) await client.publish(topic);
    expect((await client.messages(1)).map(({ topic }) => topic)).toEqual(['spBv1.0/a']);
    const { type, settings } = broker.core.vhosts.get('v').queue('mqtt-subscription-sqos1');
    expect([type, settings.expiresMs]).toEqual(['quorum', Infinity]);
  });

  withKeys({ 'mqtt.disconnect_on_unauthorized': false })('can keep a client that is refused', async ({ broker }) => {
    const login = addUser(broker);
    broker.core.users.setTopicPermission(broker.core.users.get('u'), '/', 'amq.topic', { write: '^ok$', read: '^ok$' });
    const client = await openMqtt(broker, login);
    expect(await client.subscribe(['no', 'ok'])).toEqual([135, 1]);
    expect([await client.publish('no', 'x', { retain: true }), await client.publish('ok')]).toEqual([135, 0]);
    expect(broker.vhost.retainedMessages.keys(1)).toEqual([]);
  });

  withKeys({ 'mqtt.mailbox_soft_limit': 2 })('bounds a clean session’s QoS 0 queue', async ({ broker }) => {
    const client = await openMqtt(broker);
    await client.subscribe('a', 0);
    broker.vhost.pause();
    for (const payload of '1234') await client.publish('a', payload);
    broker.vhost.resume();
    expect(await client.payloads(2)).toEqual(['3', '4']);
  });

  withKeys({}, { anonymousUser: 'none' })('can forbid an anonymous login', async ({ broker }) => {
    expect((await openMqtt(broker)).connack.code).toBe(134);
  });

  test('maps a port to a vhost', async ({ broker }) => {
    const name = 'mqtt_port_to_vhost_mapping';
    broker.core.putVhost('v');
    broker.core.store.definitions.put('global-parameters', name, { name, value: { [broker.ports.mqtt]: 'v' } });
    expect((await openMqtt(broker)).connack.code).toBe(135);
    expect((await openMqtt(broker, { username: '/:guest', password: 'guest' })).connack.code).toBeUndefined();
  });
});

test('a subscriber that loses its permission is disconnected', async ({ broker }) => {
  const client = await openMqtt(broker, addUser(broker));
  await client.subscribe('a');
  addUser(broker, { read: '' });
  expect(await client.ending()).toEqual(['closed']);
});

test('a session that is resumed with no expiry ends with that connection', async ({ broker }) => {
  await (await openMqtt(broker, KEPT)).subscribe('a');
  const last = await openMqtt(broker, { ...KEPT, properties: undefined });
  expect([last.connack.sessionPresent, await last.publish('a')]).toEqual([true, 0]);
  expect((await openMqtt(broker, KEPT)).connack.sessionPresent).toBeUndefined();
});

test('a story says what each crossing changed, and correct clients get no finding', async ({
  broker,
  insight,
  channel,
}) => {
  await channel.assertQueue('q');
  await channel.bindQueue('q', 'amq.topic', '#');
  const received = await collect(channel, 'q', { noAck: true });
  const [sender, old] = [await openMqtt(broker), await openMqtt(broker, { version: 4, clean: false })];
  await old.subscribe([{ topic: 'a/+', qos: 0 }, 'c']);
  await sender.publish('a/b', 'x', { properties: { userProperties: { n: 'v' } } });
  await old.messages(1);
  await expect.poll(() => received.length).toBe(1);
  const story = JSON.stringify(await insight.get('messages/%2F/1'));
  for (const change of [
    { field: 'topic', value: 'a/b', becomes: 'routing_key', newValue: 'a.b' },
    { field: 'User Property n', becomes: 'headers.n' },
    { field: 'routing_key', value: 'a.b', becomes: 'topic', newValue: 'a/b' },
    { field: 'headers.n', becomes: null },
  ])
    expect(story).toContain(JSON.stringify(change));
  old.drop();
  await sender.disconnect();
  expect(insight.findings()).toEqual([]);
});
