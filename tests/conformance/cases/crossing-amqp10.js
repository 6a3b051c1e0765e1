// Messages that pass between AMQP 0-9-1 and AMQP 1.0, and what the broker does to an AMQP 1.0 message on its way.
import { encodeMessage } from '../client/amqp10-values.js';
import { SETTLED } from '../client/amqp10.js';

const QUORUM = { 'x-queue-type': 'quorum' };
const UUID = '550e8400e29b41d4a716446655440000';
const URN = 'urn:uuid:550e8400-e29b-41d4-a716-446655440000';
const LONG = 'x'.repeat(256);

async function open(t, args) {
  const session = await t.session10();
  const name = t.name('q');
  return { session, name, address: await session.queue(name, args), channel: await t.channel() };
}

/** Publishes each by AMQP 1.0, and returns what a 0-9-1 client gets. */
async function to091(t, messages) {
  const { session, name, address, channel } = await open(t);
  const link = await session.sender(address);
  return t.each(messages, async (message) => {
    await link.send(
      typeof message === 'string' || 'value' in message || 'sequence' in message ? message : { data: '', ...message },
    );
    return t.pick(await channel.next(name), 'properties body');
  });
}

/** Publishes each by 0-9-1, and returns what an AMQP 1.0 client gets. */
async function to10(t, messages) {
  const { session, name, address, channel } = await open(t);
  const link = await session.receiver(address, { ...SETTLED, credit: 100 });
  return t.each(messages, async ({ body = 'b', ...properties }) => {
    channel.publish('', name, body, properties);
    return (await link.delivery()).message;
  });
}

async function receive(session, address) {
  const link = await session.receiver(address, { credit: 1 });
  return link.delivery();
}

/** Whether a time is recent is all that can be recorded of it. */
function timeless(message) {
  const isRecent = (value) => value?.timestamp && Math.abs(value.timestamp - Date.now()) < 300_000;
  return JSON.parse(JSON.stringify(message, (_, value) => (isRecent(value) ? 'now' : value)));
}

export default {
  '1.0 to 0-9-1: the header': (t) =>
    to091(t, {
      none: {},
      transient: { header: { durable: false } },
      all: { header: { durable: true, priority: 7, ttl: 60000, firstAcquirer: true, deliveryCount: 3 } },
      'in the annotations of RabbitMQ 3': {
        annotations: {
          ':x-basic-priority': { ubyte: 3 },
          ':x-basic-delivery-mode': { ubyte: 2 },
          ':x-basic-expiration': '9000',
        },
      },
      'priority 0': { header: { priority: 0 } },
    }),

  '1.0 to 0-9-1: the properties': (t) =>
    to091(t, {
      all: {
        properties: {
          messageId: 'id',
          userId: { binary: 'guest' },
          to: '/queues/elsewhere',
          subject: 'subject',
          replyTo: '/queues/my%20queue',
          correlationId: 'ask',
          contentType: ':text/plain',
          contentEncoding: ':gzip',
          expiryTime: { timestamp: 4_000_000_000_000 },
          creationTime: { timestamp: 1_700_000_000_999 },
          groupId: 'group',
          groupSequence: 3,
          replyToGroupId: 'other',
        },
      },
      'reply to an exchange': { properties: { replyTo: '/exchanges/x/key' } },
      'too long': { properties: { replyTo: LONG, groupId: LONG } },
    }),

  '1.0 to 0-9-1: ids of each type': (t) => {
    const both = (id) => ({ properties: { messageId: id, correlationId: id } });
    return to091(t, {
      ulong: both({ ulong: 42 }),
      uuid: both({ uuid: UUID }),
      binary: both({ binary: '\x00\x01' }),
      long: both(LONG),
    });
  },

  '1.0 to 0-9-1: application properties of each type': (t) => {
    const numbers = ['ubyte', 'ushort', 'ulong', 'byte', 'short', 'int', 'long', 'float', 'double'];
    const others = {
      uint: 5,
      string: 'text',
      symbol: ':symbol',
      yes: true,
      no: false,
      none: null,
      bytes: { binary: 'abc' },
    };
    return to091(t, {
      numbers: { application: Object.fromEntries(numbers.map((type) => [`a-${type}`, { [type]: 5 }])) },
      others: { application: { ...others, when: { timestamp: 1_700_000_000_999 }, [LONG]: 'dropped', 'x-kept': 1 } },
    });
  },

  '1.0 to 0-9-1: annotations': (t) =>
    to091(t, {
      plain: {
        annotations: {
          ':x-a': 'text',
          ':x-list': [1, 'two'],
          ':x-map': { ':k': true, other: 2 },
          ':x-array': { array: [':a'] },
        },
      },
      "the broker's own": {
        annotations: { ':x-exchange': 'x', ':x-routing-key': 'k', ':x-basic-type': 'order', ':x-death': 'no' },
      },
      'received time': { annotations: { ':x-opt-rabbitmq-received-time': { timestamp: 1_700_000_000_999 } } },
      'beside a property of one name': { annotations: { ':x-a': 'annotation' }, application: { 'x-a': 'property' } },
      'for the delivery': { deliveryAnnotations: { ':x-hop': 1 } },
      'x-cc': { annotations: { ':x-cc': ['nowhere'] } },
    }),

  '1.0 to 0-9-1: bodies': (t) =>
    to091(t, {
      data: 'text',
      empty: '',
      several: { data: ['a', '', 'bc'] },
      'with a footer': { data: 'a', footer: { ':x-hash': 'h' } },
      value: { value: 'text' },
      'value with a footer': { value: 'text', footer: { ':x-hash': 'h' } },
      sequence: { sequence: [1, 'two'] },
    }),

  '0-9-1 to 1.0: the properties': (t) =>
    to10(t, {
      none: {},
      empty: { body: '' },
      all: {
        contentType: 'text/plain',
        contentEncoding: 'gzip',
        deliveryMode: 2,
        priority: 7,
        correlationId: 'ask',
        replyTo: 'my queue/é!',
        expiration: '60000',
        messageId: 'id',
        timestamp: 1_700_000_000,
        type: 'order',
        userId: 'guest',
        appId: 'shop',
        clusterId: 'cluster',
      },
      uuids: { messageId: URN, correlationId: URN },
    }),

  '0-9-1 to 1.0: headers of each type': (t) => {
    const numbers = Object.fromEntries([...'bBsuIilfdT'].map((type) => [`a-${type}`, t.typed(type, 5)]));
    return to10(t, {
      numbers: { headers: numbers },
      others: { headers: { text: 'a', yes: true, none: null, zero: 'a\0b', list: [1], table: { a: 1 } } },
      annotations: {
        headers: { 'x-text': 'a', 'x-list': [1, 'two'], 'x-table': { a: true, b: null }, 'x-exchange': 'forged' },
      },
      'more keys': { headers: { CC: ['nowhere'], BCC: ['secret'] } },
    });
  },

  async 'a body that is not data comes back whole through a 0-9-1 client'(t) {
    const { session, name, address, channel } = await open(t);
    await session.publish(address, { value: { key: [1, ':two'] }, footer: { ':x-hash': 'h' } });
    const { body, properties } = await channel.next(name);
    channel.publish('', name, body, { type: properties.type });
    return (await receive(session, address)).message;
  },

  async '1.0 to 1.0: the bare message keeps its bytes, in every type of queue'(t) {
    const session = await t.session10();
    const bare = encodeMessage({
      properties: { subject: 's' },
      application: { a: { long: 1 } },
      data: ['a', 'b'],
      footer: { ':x-f': 1 },
    });
    const front = encodeMessage({
      header: { durable: true, priority: 3 },
      deliveryAnnotations: { ':x-hop': 1 },
      annotations: { ':x-a': ':b' },
    });
    return t.each(['classic', 'quorum', 'stream'], async (type) => {
      const address = await session.queue(t.name(type), { 'x-queue-type': type });
      const link = await session.receiver(address, { credit: 1 });
      await session.publish(address, Buffer.concat([front, bare]));
      const { bytes, message } = await link.delivery();
      await link.detach();
      await session.request('DELETE', address);
      return [bytes.subarray(-bare.length).equals(bare), message];
    });
  },

  async 'the HTTP API shows a 1.0 message as 0-9-1 does'(t) {
    const { session, name, address } = await open(t);
    await session.publish(address, {
      header: { durable: true },
      properties: { messageId: { ulong: 7 } },
      application: { a: 'b' },
      data: ['a', 'b'],
    });
    const request = { count: 1, ackmode: 'ack_requeue_false', encoding: 'auto' };
    return t.api('POST', `queues/${t.name('v')}/${name}/get`, request);
  },

  async 'a headers exchange routes by application properties, and by annotations if asked'(t) {
    const { session, channel } = await open(t);
    const exchange = await channel.exchange('x', 'headers');
    const bindings = { text: { a: 'b' }, number: { n: 5 }, annotation: { 'x-match': 'all-with-x', 'x-a': 'b' } };
    const queues = await t.each(bindings, (args, label) => channel.boundQueue(label, exchange, '', args));
    await session.publish(
      `/exchanges/${exchange}`,
      { application: { a: 'b' }, data: 'string' },
      { application: { a: ':b' }, data: 'symbol' },
      { application: { n: { ubyte: 5 } }, data: 'ubyte' },
      { application: { n: '5' }, data: 'digits' },
      { annotations: { ':x-a': 'b' }, data: 'annotation' },
    );
    return t.each(queues, async (queue) => t.bodies(await channel.drain(queue)));
  },

  async 'priority orders messages of both protocols together'(t) {
    const { session, name, address, channel } = await open(t, { 'x-max-priority': { int: 9 } });
    channel.publish('', name, '5', { priority: 5 });
    await channel.depth(name, 1);
    await session.publish(
      address,
      { header: { priority: 2 }, data: '2' },
      { header: { priority: 8 }, data: '8' },
      'none',
    );
    return t.bodies(await channel.drain(name));
  },

  async 'a 1.0 message expires, and its dead letter reads in both protocols'(t) {
    const { session, name, address, channel } = await open(t);
    const source = await session.queue(t.name('source'), {
      'x-dead-letter-exchange': '',
      'x-dead-letter-routing-key': name,
    });
    const message = { header: { ttl: 1 }, annotations: { ':x-a': 'b' }, properties: { subject: 's' }, data: 'late' };
    await session.publish(source, message, message);
    return [t.pick(await channel.next(name), 'properties body'), timeless((await receive(session, address)).message)];
  },

  async 'deaths are counted by queue and reason, for a message of either protocol'(t) {
    const { session, channel } = await open(t);
    return t.each(['1.0', '0-9-1'], async (protocol) => {
      const name = t.name(protocol);
      const address = await session.queue(name, { 'x-dead-letter-exchange': '' });
      if (protocol === '1.0') await session.publish(address, 'again');
      else channel.publish('', name, 'again');
      const link = await session.receiver(address, { credit: 3 });
      for (let left = 2; left > 0; left--) session.settle((await link.delivery()).deliveryId, 'rejected');
      const { header, ...others } = timeless((await link.delivery()).message);
      // RabbitMQ 4.3 also counts a rejection in a classic queue as a failed delivery.
      return { ...others, firstAcquirer: header.firstAcquirer };
    });
  },

  async 'a quorum queue keeps the annotations of modified, into the dead letter'(t) {
    const { session, name, address, channel } = await open(t);
    return t.each(['1.0', '0-9-1'], async (protocol) => {
      const source = t.name(protocol);
      const from = await session.queue(source, {
        ...QUORUM,
        'x-dead-letter-exchange': '',
        'x-dead-letter-routing-key': name,
      });
      if (protocol === '1.0')
        await session.publish(from, { annotations: { ':x-a': 'old', ':x-b': 'kept' }, data: 'm' });
      else channel.publish('', source, 'm', { headers: { 'x-a': 'old', 'x-b': 'kept' } });
      const link = await session.receiver(from, { credit: 2 });
      const modify = async (fields) => {
        const { deliveryId, message } = await link.delivery();
        session.settle(deliveryId, { $: 'modified', deliveryFailed: true, ...fields });
        return message;
      };
      await modify({ annotations: { ':x-a': 'new', ':x-tries': { long: 1 } } });
      const again = await modify({ undeliverableHere: true, annotations: { ':x-why': 'bad' } });
      const dead = (await receive(session, address)).message;
      const own = ({ annotations }) => t.pick(annotations, ':x-a :x-b :x-tries :x-why');
      return [again.header, own(again), own(dead)];
    });
  },
};
