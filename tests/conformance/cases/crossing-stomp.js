// Messages that pass between STOMP and MQTT or AMQP 1.0. Those with 0-9-1 are among STOMP's own cases.
import { SETTLED } from '../client/amqp10.js';
import { mqttIn } from '../client/mqtt.js';
import { openIn, shown } from '../client/stomp.js';

const SENDS = {
  bare: {},
  stored: { persistent: true, priority: 2, 'content-length': 1 },
  request: { 'content-type': 'text/plain', 'correlation-id': 'c', 'reply-to': '/queue/r', 'amqp-message-id': 'm' },
  headers: { a: '1', 'x-b': 'two', type: 't', 'app-id': 'app', timestamp: 12 },
};

async function subscribed(t) {
  const client = await openIn(t);
  await client.call('SUBSCRIBE', { id: 's', destination: '/topic/a.*' });
  return client;
}

export default {
  async 'STOMP to MQTT'(t) {
    const connect = await mqttIn(t);
    t.host = connect.vhost;
    const [sender, reader] = [await openIn(t), await connect()];
    await reader.subscribe('a/+');
    return t.each(SENDS, async (headers) => {
      sender.send('SEND', { destination: '/topic/a.b', ...headers }, 'x');
      const delivered = await reader.next('publish');
      if (delivered.qos) reader.puback(delivered);
      return delivered;
    });
  },

  async 'MQTT to STOMP'(t) {
    const connect = await mqttIn(t);
    t.host = connect.vhost;
    const [sender, reader] = [await connect(), await subscribed(t)];
    const messages = {
      'QoS 0': { qos: 0 },
      'QoS 1': {},
      request: { properties: { responseTopic: 'r/s', correlationData: Buffer.from('c'), contentType: 'text/plain' } },
      'user properties': { properties: { userProperties: { a: ['1', '2'], 'b:c': 'd' } } },
    };
    return t.each(messages, async (fields) => {
      await sender.publish('a/b', 'x', fields);
      return shown(await reader.next());
    });
  },

  async 'STOMP to 1.0'(t) {
    const sender = await openIn(t);
    await sender.call('SUBSCRIBE', { id: 's', destination: '/queue/q' });
    await sender.call('UNSUBSCRIBE', { id: 's' });
    const link = await (await t.session10()).receiver('/queues/q', { ...SETTLED, credit: 100 });
    return t.each(SENDS, async (headers) => {
      sender.send('SEND', { destination: '/queue/q', ...headers }, 'x');
      return (await link.delivery()).message;
    });
  },

  async '1.0 to STOMP'(t) {
    const reader = await subscribed(t);
    const link = await (await t.session10()).sender('/exchanges/amq.topic/a.b');
    const messages = {
      bare: { data: 'x' },
      stored: { header: { durable: true, ttl: 60_000, priority: 3 }, data: 'x' },
      request: { properties: { replyTo: '/queues/r', correlationId: 'c', messageId: 'm' }, data: 'x' },
      application: {
        application: { a: 'text', b: { int: -5 }, c: true, d: { long: 7 }, e: { double: 1.5 } },
        data: 'x',
      },
      value: { value: 'text' },
    };
    return t.each(messages, async (message) => {
      await link.send(message);
      const frame = await reader.next();
      return [shown(frame).headers, frame.bytes.toString('hex')];
    });
  },
};
