import { mqttIn } from '../client/mqtt.js';

const CONTENT = {
  payloadFormatIndicator: true,
  contentType: 'text/plain',
  responseTopic: 'replies/to.me',
  correlationData: Buffer.from('c1'),
  userProperties: { a: ['1', '2'], b: '3', 'x-c': '4' },
};
const byQos = (messages) => messages.sort((a, b) => (a.qos ?? 0) - (b.qos ?? 0));

async function pair(t, filter, fields, qos) {
  const connect = await mqttIn(t);
  const [sender, receiver] = [await connect(), await connect(fields)];
  await receiver.subscribe(filter, qos);
  return { connect, sender, receiver };
}

export default {
  async 'matches filters as topic bindings, where a dot parts levels too'(t) {
    const connect = await mqttIn(t);
    const filters = ['a/b', 'a.b', 'a/+', 'a/#', '+/+', '#', '+', '/+', 'a/*', 'a/+/c', '$share/g/a/b', 'a/#/c', 'a+'];
    const clients = await t.each(filters, async (filter) => {
      const client = await connect({ version: 4 });
      await client.subscribe(filter, 0);
      return client;
    });
    const sender = await connect();
    for (const topic of ['a', 'a/b', 'a.b', 'a/b/c', 'a//c', 'a/', '/b', 'A/b', '$SYS/b', 'a/*', '温度/b'])
      await sender.publish(topic, topic);
    await t.sleep(100);
    const lines = (messages) =>
      messages.map(({ topic, payload }) => (topic === payload ? topic : `${payload} as ${topic}`));
    return Object.fromEntries(
      await Promise.all(filters.map(async (filter) => [filter, lines(await clients[filter].messages(0))])),
    );
  },

  async 'delivers at the lower QoS, and once for each QoS that matches'(t) {
    const { sender, receiver } = await pair(t, [{ topic: 'a/+', qos: 0 }, { topic: 'a/#' }, { topic: 'a/b' }]);
    await sender.publish('a/b', 'one');
    const one = byQos(await receiver.messages(2));
    await sender.publish('a/b', 'zero', { qos: 0 });
    return [one, await receiver.messages(2)];
  },

  async 'grants QoS 1 for 2, and answers a publish with QoS 2 by its version'(t) {
    const connect = await mqttIn(t);
    return t.each({ '3.1.1': 4, 5: 5 }, async (version) => {
      const client = await connect({ version });
      const seen = [await client.subscribe('a', 2), await client.publish('a', 'x', { qos: 2 })];
      return [...seen, version === 5 ? await client.ending() : await client.messages(1)];
    });
  },

  async 'says under version 5 that nobody is subscribed, or was'(t) {
    const connect = await mqttIn(t);
    return t.each({ '3.1.1': 4, 5: 5 }, async (version) => {
      const client = await connect({ version });
      await client.subscribe('a');
      return [await client.publish('a'), await client.unsubscribe('a', 'b'), await client.publish('a')];
    });
  },

  async 'replaces a subscription that has the same filter'(t) {
    const { sender, receiver } = await pair(t, 'a');
    await receiver.subscribe('a', 0);
    await sender.publish('a');
    return receiver.messages(1);
  },

  async 'holds 10 messages in flight, or fewer for a Receive Maximum'(t) {
    const { connect, sender, receiver } = await pair(t, 'a', { version: 4 });
    const modest = await connect({ properties: { receiveMaximum: 2 } });
    await modest.subscribe('a');
    for (let n = 0; n < 12; n++) await sender.publish('a', `m${n}`);
    const [ten, two] = [await receiver.messages(10), await modest.messages(2)];
    modest.puback(two[1]);
    return [ten.length, two.length, await modest.payloads(1)];
  },

  async 'goes on past the prefetch with messages that need no PUBACK'(t) {
    const { sender, receiver } = await pair(t, 'a');
    for (let n = 0; n < 50; n++) await sender.publish('a', `${n}`, { qos: 0 });
    return (await receiver.payloads(50)).join(' ');
  },

  async 'forwards version 5’s properties as they are, and none to an older client'(t) {
    const { connect, sender, receiver } = await pair(t, 'a');
    const old = await connect({ version: 3 });
    await old.subscribe('a');
    await sender.publish('a', 'x', { properties: CONTENT });
    await sender.publish('a', Buffer.from([255, 0]), {
      properties: { correlationData: Buffer.from([0, 255]), userProperties: { CC: 'a' } },
    });
    await sender.publish('a', '');
    return [await receiver.messages(3), await old.messages(3)];
  },

  async 'expires a message that waits, and counts down one that does not'(t) {
    const fields = { clientId: 's', clean: false, properties: { sessionExpiryInterval: 60 } };
    const { connect, sender, receiver } = await pair(t, 'a', fields);
    await receiver.disconnect();
    await t.sleep(100);
    for (const seconds of [1, 100])
      await sender.publish('a', `${seconds} s`, { properties: { messageExpiryInterval: seconds } });
    await sender.publish('kept', 'x', { retain: true, properties: { messageExpiryInterval: 1 } });
    await t.sleep(2100);
    const back = await connect(fields);
    await back.subscribe('kept');
    return (await back.messages(1)).map(({ payload, properties: { messageExpiryInterval: left } }) => [
      payload,
      left < 100 && left > 80,
    ]);
  },

  async 'takes topic aliases, and refuses one that is unknown or too high'(t) {
    const { connect, sender, receiver } = await pair(t, '#');
    for (const topic of ['a/b', '', 'c/d', '']) await sender.publish(topic, 'x', { properties: { topicAlias: 1 } });
    const refused = await t.each({ unknown: ['', 2], high: ['a', 17] }, async ([topic, topicAlias]) => {
      const client = await connect();
      await client.publish(topic, 'x', { properties: { topicAlias } });
      return client.ending();
    });
    return [await receiver.messages(4), refused];
  },

  async 'gives topic aliases to a client that takes them'(t) {
    const { sender, receiver } = await pair(t, '#', { properties: { topicAliasMaximum: 2 } });
    for (const topic of ['a', 'a/b', 'a/b', 'c/d', 'e/f', 'c/d']) await sender.publish(topic);
    return receiver.messages(6);
  },

  async 'marks a message with the identifiers of the subscriptions that it matches'(t) {
    const { sender, receiver } = await pair(t, 'c');
    await receiver.subscribe('a/+', 1, { subscriptionIdentifier: 1 });
    await receiver.subscribe('a/#', 1, { subscriptionIdentifier: 300 });
    for (const topic of ['a/b', 'a', 'c']) await sender.publish(topic);
    return (await receiver.messages(3)).map(({ properties }) =>
      [properties?.subscriptionIdentifier ?? []].flat().sort(),
    );
  },

  async 'keeps a client’s own messages from a subscription with No Local'(t) {
    const { sender, receiver } = await pair(t, [{ topic: 'a/#', nl: true }, 'a/echo']);
    const codes = [
      await receiver.publish('a/b', 'own'),
      await receiver.publish('a/echo', 'echo'),
      await sender.publish('a/b', 'other'),
    ];
    return [codes, await receiver.payloads(2)];
  },

  async 'leaves out a message that is larger than the client takes'(t) {
    const { sender, receiver } = await pair(t, 'a', { properties: { maximumPacketSize: 100, receiveMaximum: 1 } });
    for (const payload of ['x'.repeat(100), 'small']) await sender.publish('a', payload);
    return receiver.payloads(1);
  },

  async 'gives the last retained message to a subscriber of that very topic'(t) {
    const { connect, sender, receiver } = await pair(t, [{ topic: 'a/b' }, { topic: 'c', rap: true }]);
    for (const payload of ['old', 'new']) await sender.publish('a/b', payload, { retain: true, properties: CONTENT });
    await sender.publish('c', 'zero', { retain: true, qos: 0 });
    const live = (await receiver.messages(3)).map(({ payload, retain }) => [payload, retain]);
    const later = await t.each(
      { exact: ['a/b', 1], lower: ['a/b', 0], zero: ['c', 1], wildcard: ['a/+', 1] },
      async ([filter, qos], label) => {
        const client = await connect();
        await client.subscribe(filter, qos);
        return client.messages(label === 'wildcard' ? 0 : 1);
      },
    );
    await sender.publish('a/b', '', { retain: true });
    const cleared = await receiver.payloads(1);
    await receiver.subscribe('a/b');
    return { live, later, cleared, afterwards: await receiver.messages(0) };
  },

  async 'sends a retained message as Retain Handling says'(t) {
    const connect = await mqttIn(t);
    await (await connect()).publish('a', 'x', { retain: true });
    return t.each({ always: 0, 'if new': 1, never: 2 }, async (rh) => {
      const client = await connect();
      for (let times = 0; times < 2; times++) await client.subscribe({ topic: 'a', rh });
      return (await client.messages(2 - rh)).length;
    });
  },

  async 'dead-letters a message whose PUBACK says that it failed'(t) {
    const connect = await mqttIn(t);
    const policy = { pattern: '^mqtt-', 'apply-to': 'queues', definition: { 'dead-letter-exchange': 'amq.fanout' } };
    await t.api('PUT', `policies/${connect.vhost}/p`, policy);
    const channel = await t.channel();
    const queue = await channel.boundQueue('dead', 'amq.fanout', '');
    const client = await connect();
    await client.subscribe('a');
    for (const payload of ['good', 'bad']) await client.publish('a', payload);
    (await client.messages(2)).forEach((message, place) => client.puback(message, place * 128));
    return t.bodies(
      await t.poll(
        () => channel.drain(queue),
        (found) => found.length > 0,
      ),
    );
  },

  async 'converts a message for AMQP 0-9-1'(t) {
    const connect = await mqttIn(t);
    const channel = await t.channel();
    const queue = await channel.boundQueue('q', 'amq.topic', '#');
    const [old, sender] = [await connect({ version: 4 }), await connect()];
    await sender.publish('a/b.c', 'zero', { qos: 0 });
    await sender.publish('a/b', 'all', { properties: CONTENT, retain: true });
    const odd = {
      contentType: 'text/纯',
      correlationData: Buffer.alloc(256, 'c'),
      userProperties: { ['n'.repeat(256)]: 'v' },
    };
    await sender.publish('a', 'odd', { properties: odd });
    await old.publish('a/b', 'old');
    return t.pick(await channel.drain(queue), 'exchange key properties body');
  },

  async 'converts a message from AMQP 0-9-1'(t) {
    const { receiver } = await pair(t, '#');
    const channel = await t.channel();
    const { typed } = t;
    const headers = {
      a: 'text',
      b: typed('I', -5),
      c: true,
      d: typed('d', 1.5),
      e: typed('T', 7),
      f: [1],
      g: { h: 1 },
      i: null,
    };
    const properties = {
      deliveryMode: 2,
      contentType: 'text/plain',
      correlationId: 'c1',
      replyTo: 'q',
      messageId: 'm',
      expiration: '60000',
    };
    channel.publish('amq.topic', 'a.b/c', 'bare');
    channel.publish('amq.topic', 'a.*', 'all', { ...properties, headers: { ...headers, 'x-reply-to-topic': 'r.s' } });
    channel.publish('amq.topic', 'a', 'long id', { headers: { 'x-correlation-id': 'c2' } });
    return receiver.messages(3);
  },
};
