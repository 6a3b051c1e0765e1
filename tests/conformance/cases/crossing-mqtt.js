// Messages that pass between MQTT and AMQP 1.0. Those with 0-9-1 are among MQTT's own cases.
import { SETTLED } from '../client/amqp10.js';
import { mqttIn } from '../client/mqtt.js';

const UUID = '550e8400e29b41d4a716446655440000';
const URN = 'urn:uuid:550e8400-e29b-41d4-a716-446655440000';

export default {
  async 'MQTT to 1.0'(t) {
    const connect = await mqttIn(t);
    const queue = await (await t.channel()).boundQueue('q', 'amq.topic', '#');
    const link = await (await t.session10()).receiver(`/queues/${queue}`, { ...SETTLED, credit: 100 });
    const client = await connect();
    const userProperties = { a: ['1', '2'], 'x-b': '3', long: 'v'.repeat(4097) };
    const messages = {
      'QoS 0': { qos: 0 },
      'QoS 1, retained': { retain: true },
      text: { properties: { payloadFormatIndicator: true, contentType: 'text/plain' } },
      request: { properties: { responseTopic: 'replies/a b', correlationData: Buffer.from('c1') } },
      'a UUID': { properties: { correlationData: Buffer.from(URN) } },
      'binary correlation': { properties: { correlationData: Buffer.from([0, 255]) } },
      'user properties': { properties: { userProperties } },
    };
    const seen = await t.each(messages, async (fields) => {
      await client.publish('a/b', 'x', fields);
      return (await link.delivery()).message;
    });
    return JSON.parse(JSON.stringify(seen).replace(userProperties.long, '4097 times v'));
  },

  async '1.0 to MQTT'(t) {
    const connect = await mqttIn(t);
    const client = await connect();
    await client.subscribe('#');
    const link = await (await t.session10()).sender('/exchanges/amq.topic/a.b');
    const messages = {
      transient: { header: { durable: false }, data: 'x' },
      durable: { header: { durable: true, ttl: 60000, priority: 3 }, data: 'x' },
      'no header': { data: 'x' },
      request: {
        properties: {
          replyTo: '/exchanges/amq.topic/r.a%20b',
          correlationId: 'c1',
          contentType: ':text/plain',
          subject: 's',
        },
        data: 'x',
      },
      'a reply queue': { properties: { replyTo: '/queues/q', correlationId: { uuid: UUID } }, data: 'x' },
      'a number to correlate by': { properties: { correlationId: { ulong: 7 } }, data: 'x' },
      'annotations and application properties': {
        annotations: { ':x-a': 'text', ':x-b': [1] },
        application: {
          c: { int: -5 },
          d: true,
          e: { double: 1.5 },
          f: { timestamp: 7500 },
          g: null,
          h: { binary: '00' },
          i: ':s',
        },
        data: 'x',
      },
      'a value': { value: 'text' },
    };
    return t.each(messages, async (message) => {
      await link.send(message);
      const delivered = await client.next('publish');
      if (delivered.qos) client.puback(delivered);
      return delivered;
    });
  },
};
