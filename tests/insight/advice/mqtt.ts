import { once } from 'node:events';
import { connect } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { expect } from 'vitest';
import { MqttClient } from '../../conformance/client/mqtt.js';
import { openMqtt, MQTT_PLUGIN } from '../../support/mqtt.ts';
import type { Row } from './row.ts';

/** The row's program is given the way to connect, as `app` unless it says otherwise. */
const mqttRow = ({ run, ...row }: Row, keys = {}): Row => ({
  ...row,
  brokerOptions: { ...MQTT_PLUGIN, keys },
  async run(_channel, change, world) {
    const clients = [];
    async function open(fields = {}) {
      clients.push(await openMqtt(world.broker, { clientId: 'app', ...fields }));
      return clients.at(-1);
    }
    try {
      await run?.(open, change, world);
    } finally {
      for (const client of clients) if (!client.closed) await client.disconnect();
    }
  },
});

const accepted = async (connecting) => expect((await connecting).connack.code).toBeUndefined();
const KEPT = { clean: false, properties: { sessionExpiryInterval: 60 } };

/** The coach is told of the ports, as the host would tell it. */
const portRow = (row: Row, hidden?: string): Row =>
  mqttRow({
    ...row,
    setup: (world) =>
      world.insight.followListeners(() => ({
        ports: { amqps: 0, http: 0, ...world.broker.ports, ...(hidden && !world.isOn && { [hidden]: undefined }) },
        tls: { state: 'off' },
      })),
  });

async function mqttAt(port) {
  const client = await MqttClient.dial(port);
  await accepted(client.connect({ clientId: 'app' })).finally(() => client.disconnect());
}

export const mqtt: Row[] = [
  mqttRow({
    finding: { code: 'client-id-taken', facts: { name: 'app' } },
    async run(open, { other = 'app' }) {
      const first = await open();
      await open({ clientId: other });
      expect(await first.ping()).toBe('pingresp');
    },
    remedies: { 'give each client an id of its own': { other: 'second' } },
  }),
  ...[5, 4].map((version) =>
    mqttRow({
      finding: { code: 'mqtt-qos-2', variant: version === 4 ? 'older' : undefined },
      setup: (world) => world.bind('amq.topic', 'a'),
      run: async (open, { qos = 2 }) => expect(await (await open({ version })).publish('a', 'x', { qos })).toBe(0),
      remedies: { 'publish with QoS 1': { qos: 1 } },
    }),
  ),
  mqttRow({
    finding: { code: 'mqtt-qos-2', variant: 'will' },
    run: (open, { qos = 2 }) => accepted(open({ will: { topic: 'a', payload: 'x', qos } })),
    remedies: { 'give the will QoS 1': { qos: 1 } },
  }),
  mqttRow({
    finding: { code: 'invalid-client-id' },
    run: async (open, { bytes = 234 }) =>
      expect(await (await open({ clientId: 'x'.repeat(bytes) })).subscribe('a')).toEqual([1]),
    remedies: { 'an id of at most 233 bytes': { bytes: 233 } },
  }),
  mqttRow(
    {
      finding: { code: 'login-missing' },
      run: (open, login) => accepted(open(login)),
      remedies: { 'give both a user name and a password': { username: 'guest', password: 'guest' } },
    },
    { 'mqtt.allow_anonymous': false },
  ),
  mqttRow({
    finding: { code: 'unknown-vhost', variant: 'mqtt', facts: { name: 'typo' } },
    run: (open, { username = 'typo:guest' }) => accepted(open({ username, password: 'guest' })),
    remedies: { 'correct the vhost': { username: '/:guest' } },
  }),
  mqttRow({
    finding: { code: 'mqtt-bad-packet', facts: { reason: 'a field runs past the end of its frame' } },
    async run(open, { packet = '82 07 0001 00 0009 61 00' }) {
      const client = await open();
      client.send(packet);
      expect(await client.ping()).toBe('pingresp');
    },
    remedies: { 'correct that packet': { packet: '82 07 0001 00 0001 61 00' } },
  }),
  mqttRow({
    finding: { code: 'mqtt-limit', facts: { reason: 'the limit on the bytes of a topic is 255' } },
    run: async (open, { bytes = 256 }) => expect(await (await open()).publish('x'.repeat(bytes))).toBe(16),
    remedies: { 'keep within that limit': { bytes: 255 } },
  }),
  mqttRow(
    {
      finding: { code: 'mqtt-limit', variant: 'retained' },
      setup: async ({ broker }) => (await openMqtt(broker)).publish('old', 'x', { retain: true }),
      async run(open, { clears, retain = true }) {
        const client = await open();
        if (clears) await client.publish('old', '', { retain: true });
        expect(await client.publish('new', 'x', { retain })).toBe(16);
      },
      remedies: { 'publishing an empty one': { clears: true }, 'publish without the retain flag': { retain: false } },
    },
    { 'mqtt.retained_message_store.max_messages': 1 },
  ),
  mqttRow({
    finding: { code: 'missed-heartbeats', variant: 'mqtt' },
    isSlow: true,
    async run(open, { pings }) {
      const client = await open({ keepalive: 1 });
      if (!pings) return client.ending();
      for (const until = Date.now() + 3000; Date.now() < until;) expect(await client.ping()).toBe('pingresp');
    },
    remedies: { 'keep the client’s network loop running': { pings: true } },
  }),
  mqttRow({
    finding: { code: 'mqtt-missed', count: 2, facts: { topic: 'a/+' } },
    setup: (world) => world.bind('amq.topic', '#'),
    async run(open, session) {
      const [sender, first] = [await open({ clientId: 'sender' }), await open(session)];
      await first.subscribe('a/+');
      await first.disconnect();
      for (const topic of ['a/b', 'b', 'a/c']) await sender.publish(topic);
      const second = await open(session);
      await second.subscribe('a/+');
      expect(await second.payloads(0)).toHaveLength(2);
    },
    remedies: { 'connect with a fixed client id and a persistent session': KEPT },
  }),
  mqttRow({
    finding: { code: 'mqtt-missed', variant: 'discarded', count: 1 },
    async run(open, second) {
      const [sender, first] = [await open({ clientId: 'sender' }), await open(KEPT)];
      await first.subscribe('a');
      await first.disconnect();
      await sender.publish('a');
      expect(await (await open(second)).payloads(0)).not.toEqual([]);
    },
    remedies: { 'connect with a fixed client id and a persistent session': KEPT },
  }),
  mqttRow({
    finding: { code: 'mqtt-dot-in-topic', exchange: 'amq.topic', facts: { key: 'a.v1.2', arrives: 'a/v1/2' } },
    async run(open, { topic = 'a/v1.2' }) {
      const client = await open();
      await client.subscribe('a/+');
      expect(await client.publish(topic)).toBe(0);
    },
    remedies: { 'keep dots out of topics': { topic: 'a/v1-2' } },
  }),
  mqttRow({
    finding: { code: 'mqtt-qos-lowered', queue: 'mqtt-subscription-appqos1' },
    run: async (open, { qos = 2 }) => expect(await (await open()).subscribe('a', qos)).toEqual([qos]),
    remedies: { 'subscribe with QoS 1': { qos: 1 } },
  }),
  mqttRow({
    finding: { code: 'mqtt-retained-wildcard', facts: { topic: 'a/#', retained: 'a/b' } },
    setup: async ({ broker }) => (await openMqtt(broker)).publish('a/b', 'x', { retain: true }),
    async run(open, { filter = 'a/#' }) {
      const client = await open();
      await client.subscribe(filter);
      expect(await client.payloads(0)).toEqual(['x']);
    },
    remedies: { 'subscribe to each retained topic by its full name': { filter: 'a/b' } },
  }),
  mqttRow({
    finding: { code: 'mqtt-shared-subscription' },
    async run(open, { overAmqp }, world) {
      const client = await open();
      await (overAmqp ? world.bind('amq.topic', 'a') : client.subscribe('$share/workers/a'));
      expect(await client.publish('a')).toBe(0);
    },
    remedies: { 'bind one queue to the exchange': { overAmqp: true } },
  }),
  portRow({
    finding: { code: 'wrong-port', facts: { spoken: 'MQTT', listener: 'AMQP', right: 'MQTT' } },
    run: (_open, { port }, { broker }) => mqttAt(port ?? broker.port),
    remedies: { 'point the client at port {rightPort}': ({ finding }) => ({ port: finding.facts.rightPort }) },
  }),
  portRow(
    {
      finding: { code: 'wrong-port', variant: 'off', facts: { spoken: 'HTTP', plugin: 'rabbitmq_web_mqtt' } },
      async run(_open, _change, { broker, isOn }) {
        const socket = connect(broker.ports[isOn ? 'web-mqtt' : 'mqtt'], '127.0.0.1');
        await once(socket.resume().end('GET /ws HTTP/1.1\r\nHost: localhost\r\n\r\n'), 'close');
      },
      remedies: { 'turn on {plugin} in Settings': (world) => void (world.isOn = true) },
    },
    'web-mqtt',
  ),
  portRow({
    finding: { code: 'wrong-port', variant: 'no-tls', facts: { spoken: 'TLS', listener: 'MQTT' } },
    run: (_open, { isPlain }, { broker: { ports } }) =>
      isPlain ? mqttAt(ports.mqtt) : once(connectTls(ports.mqtt, '127.0.0.1'), 'secureConnect'),
    remedies: { 'connect without TLS': { isPlain: true } },
  }),
];
