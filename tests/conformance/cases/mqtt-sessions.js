import { MqttClient, mqttIn } from '../client/mqtt.js';

const VERSIONS = { 3.1: 3, '3.1.1': 4, 5: 5 };
const lasting = (clientId, seconds = 60) => ({
  clientId,
  clean: false,
  properties: { sessionExpiryInterval: seconds },
});
const will = (fields) => ({ topic: 'gone/a', payload: 'bye', qos: 1, ...fields });
const all = (items, action) =>
  Promise.all(Object.entries(items).map(async ([label, item]) => [label, await action(item)])).then(Object.fromEntries);

async function queues(t, { vhost }, ...names) {
  return t.each(names, async (name) => {
    const { status, body } = await t.http('GET', `queues/${vhost}/${name}`);
    return status === 200 ? t.pick(body, 'type durable exclusive auto_delete arguments') : status;
  });
}

async function watcher(connect) {
  const client = await connect();
  await client.subscribe('gone/#');
  return client;
}

export default {
  async 'accepts each version, and answers a ping'(t) {
    const connect = await mqttIn(t);
    return t.each(VERSIONS, async (version) => {
      const client = await connect({ version });
      return [client.connack, await client.ping(), await client.disconnect()];
    });
  },

  async 'lets a client with no login in as guest'(t) {
    const client = t.adopt(await MqttClient.dial(t.ports.mqtt, 4));
    return (await client.connect({ clientId: t.name('c') })).connack;
  },

  async 'refuses a login with the code of each version'(t) {
    const connect = await mqttIn(t);
    const outsider = await t.user('u', { permissions: null });
    const logins = {
      'wrong password': { password: 'no' },
      'no password': { password: null },
      'unknown vhost': { username: 'nowhere:guest' },
      'no permissions': outsider,
    };
    return all(logins, (login) =>
      all({ '3.1.1': 4, 5: 5 }, async (version) => (await connect({ version, ...login })).connack),
    );
  },

  async 'refuses a client over the vhost’s limit'(t) {
    const connect = await mqttIn(t);
    await t.api('PUT', `vhost-limits/${connect.vhost}/max-connections`, { value: 0 });
    return t.each(VERSIONS, async (version) => (await connect({ version })).connack);
  },

  async 'assigns a client id, but not to a persistent session before version 5'(t) {
    const connect = await mqttIn(t);
    const old = t.adopt(await MqttClient.dial(t.ports.mqtt, 4));
    old.send('10 0c 0004 4d515454 04 00 0000 0000');
    const { connack } = await connect({ clientId: '' });
    return [
      await old.ending(),
      connack.properties.assignedClientIdentifier.length,
      (await connect({ version: 4, clientId: '' })).connack,
    ];
  },

  async 'refuses extended authentication, and a will with QoS 2 under version 5'(t) {
    const connect = await mqttIn(t);
    return [
      (await connect({ properties: { authenticationMethod: 'SCRAM-SHA-1' } })).connack,
      (await connect({ will: will({ qos: 2 }) })).connack,
      (await connect({ version: 4, will: will({ qos: 2 }) })).connack,
    ];
  },

  async 'hangs up at a packet that it cannot take'(t) {
    const connect = await mqttIn(t);
    const first = await t.each(
      { 'level 6': '10 0d 0004 4d515454 06 02 0000 000161', PINGREQ: 'c000 c000 c000 c000' },
      async (hex) => {
        const client = t.adopt(await MqttClient.dial(t.ports.mqtt));
        client.send(hex);
        return client.ending();
      },
    );
    const later = {
      CONNECT: '10 0e 0004 4d515454 05 02 0000 00 000161',
      PUBREL: '62 02 0001',
      'QoS 3': '36 07 000161 0001 00 78',
      'SUBSCRIBE without its flags': '80 07 0001 00 000161 00',
      'a length of five bytes': '30 ffffffff01',
      'over the size limit': '30 ffffff7f',
    };
    return {
      ...first,
      ...(await t.each(later, async (hex) => {
        const client = await connect();
        client.send(hex);
        return client.ending();
      })),
    };
  },

  async 'disconnects a client that is silent past its keep-alive, and publishes its will'(t) {
    const connect = await mqttIn(t);
    const watching = await watcher(connect);
    const silent = await connect({ keepalive: 1, will: will() });
    return [await silent.ending(), await watching.messages(1)];
  },

  async 'keeps a session in two queues, and a subscription in a binding'(t) {
    const connect = await mqttIn(t);
    const sessions = { a: { version: 4 }, b: { version: 4, clean: false }, c: lasting('c', 5) };
    return t.each(sessions, async (fields, clientId) => {
      const client = await connect({ ...fields, clientId });
      await client.subscribe([
        { topic: 'x/+/y', qos: 0 },
        { topic: 'x/#', qos: 2 },
      ]);
      const names = [0, 1].map((qos) => `mqtt-subscription-${clientId}qos${qos}`);
      const bindings = await t.each(names, async (name) =>
        t.pick(await t.api('GET', `bindings/${connect.vhost}/e/amq.topic/q/${name}`), 'routing_key arguments'),
      );
      return [await queues(t, connect, ...names), bindings];
    });
  },

  async 'lists a connection by its protocol and client id'(t) {
    const connect = await mqttIn(t);
    for (const version of [3, 4]) await connect({ version });
    await connect({ keepalive: 30, properties: { userProperties: { a: 'b' } } });
    const listed = await t.poll(
      () => t.api('GET', `vhosts/${connect.vhost}/connections`),
      (list) => list.length === 3,
      100,
    );
    return t
      .pick(listed, 'protocol client_properties auth_mechanism user')
      .sort((a, b) => (a.protocol < b.protocol ? -1 : 1));
  },

  async 'keeps messages for a persistent session, and redelivers what was not acked'(t) {
    const connect = await mqttIn(t);
    const sender = await connect();
    return t.each({ '3.1.1': 4, 5: 5 }, async (version) => {
      const fields = { version, ...lasting(`s${version}`) };
      const first = await connect(fields);
      await first.subscribe(`v${version}`);
      for (const payload of ['acked', 'held']) await sender.publish(`v${version}`, payload);
      first.puback((await first.messages(2))[0]);
      await first.disconnect();
      await t.sleep(100);
      await sender.publish(`v${version}`, 'while away');
      const second = await connect(fields);
      return [first.connack.sessionPresent, second.connack.sessionPresent, await second.messages(2)];
    });
  },

  async 'discards a session at a clean start'(t) {
    const connect = await mqttIn(t);
    const [sender, first] = [await connect(), await connect(lasting('s'))];
    await first.subscribe('a');
    await first.disconnect();
    const before = await sender.publish('a');
    const second = await connect({ clientId: 's' });
    return [before, second.connack.sessionPresent, await sender.publish('a'), await second.messages(0)];
  },

  async 'caps a session’s expiry, and changes it at a CONNECT or a DISCONNECT'(t) {
    const connect = await mqttIn(t);
    const expiry = async () => (await t.api('GET', `queues/${connect.vhost}/mqtt-subscription-sqos1`)).arguments;
    const first = await connect(lasting('s', 2 ** 32 - 1));
    await first.subscribe('a');
    const seen = [first.connack.properties.sessionExpiryInterval, await expiry()];
    await first.disconnect({ properties: { sessionExpiryInterval: 500 } });
    seen.push(await expiry());
    const second = await connect(lasting('s', 70));
    seen.push(await expiry());
    await second.disconnect({ properties: { sessionExpiryInterval: 1 } });
    return [
      ...seen,
      await t.poll(
        () => t.status('GET', `queues/${connect.vhost}/mqtt-subscription-sqos1`),
        (status) => status === 404,
        100,
      ),
    ];
  },

  async 'drops version 5’s options when an older version resumes the session'(t) {
    const connect = await mqttIn(t);
    const first = await connect(lasting('s'));
    await first.subscribe({ topic: 'a', nl: true });
    await first.disconnect();
    const second = await connect({ version: 4, clientId: 's', clean: false });
    await second.publish('a');
    const bindings = await t.api('GET', `bindings/${connect.vhost}/e/amq.topic/q/mqtt-subscription-sqos1`);
    return [await second.messages(1), t.pick(bindings, 'arguments')];
  },

  async 'gives a client id to the newer connection, and publishes the older one’s will'(t) {
    const connect = await mqttIn(t);
    const watching = await watcher(connect);
    return t.each({ '3.1.1': 4, 5: 5 }, async (version) => {
      const older = await connect({ version, clientId: `s${version}`, will: will() });
      const newer = await connect({ version, clientId: `s${version}` });
      return [await older.ending(), await newer.ping(), await watching.payloads(1)];
    });
  },

  async 'publishes a will unless the client disconnects normally'(t) {
    const connect = await mqttIn(t);
    const watching = await watcher(connect);
    await (await connect({ will: will({ payload: 'normal' }) })).disconnect();
    await (await connect({ will: will({ payload: 'asked for' }) })).disconnect({ reasonCode: 4 });
    const asked = await watching.payloads(1);
    const properties = { contentType: 'text/plain', userProperties: { a: 'b' } };
    (await connect({ will: will({ retain: true, properties }) })).drop();
    const dropped = await watching.messages(1);
    await watching.subscribe('gone/a');
    return [asked, dropped, await watching.messages(1)];
  },

  async 'delays a will, and forgets it if the client comes back'(t) {
    const connect = await mqttIn(t);
    const watching = await watcher(connect);
    const delayed = (clientId) => ({
      ...lasting(clientId),
      will: will({ payload: clientId, properties: { willDelayInterval: 1 } }),
    });
    (await connect(delayed('back'))).drop();
    await t.poll(
      () => t.status('GET', `queues/${connect.vhost}/mqtt-will-back`),
      (status) => status === 200,
    );
    await connect(lasting('back'));
    (await connect(delayed('away'))).drop();
    return [await watching.payloads(0), await watching.messages(1)];
  },

  async 'hangs up when a subscriber’s queue is deleted'(t) {
    const connect = await mqttIn(t);
    const client = await connect(lasting('s'));
    await client.subscribe('a');
    await t.api('DELETE', `queues/${connect.vhost}/mqtt-subscription-sqos1`);
    return client.ending();
  },

  async 'hangs up at a refused permission'(t) {
    const connect = await mqttIn(t);
    const rights = { configure: { configure: '' }, write: { write: '' }, read: { read: '' } };
    return t.each(rights, async (permissions, right) => {
      const login = await t.user(right, { permissions });
      return t.each({ '3.1.1': 4, 5: 5 }, async (version) => {
        const [subscriber, publisher] = [await connect({ version, ...login }), await connect({ version, ...login })];
        return [await subscriber.subscribe(['a', 'b']), await subscriber.ending(), await publisher.publish('none')];
      });
    });
  },

  async 'applies topic permissions, with the client id as a variable'(t) {
    const connect = await mqttIn(t);
    const login = await t.user('u');
    const pattern = '^devices\\.{client_id}\\.';
    await t.api('PUT', `topic-permissions/${connect.vhost}/${login.user}`, {
      exchange: 'amq.topic',
      write: pattern,
      read: pattern,
    });
    const [one, two] = [await connect({ ...login, clientId: 'one' }), await connect({ ...login, clientId: 'two' })];
    return [
      await one.subscribe('devices/one/#'),
      await two.publish('devices/two/t'),
      await two.publish('devices/one/t'),
      await one.subscribe(['devices/one/a', 'devices/two/#', 'devices/one/b']),
      await one.ending(),
    ];
  },
};
