// Sends messages through time, deaths, limits and each type of exchange and queue, and compares what arrives.
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { expectAlike } from './known.ts';
import { usePair } from './pair.ts';

const newVhost = usePair();
const compare = async (play) => expectAlike(await newVhost(), play);

/** Far longer than any time to live that is meant to pass, and than RabbitMQ takes to move a message. */
const SETTLE_MS = 700;
const HOUR_MS = 3_600_000;
const FIFO_TYPES = ['classic', 'quorum'];

const typed = (type, value) => ({ '!': type, value });
const ofType = (type, args) => ({ arguments: { 'x-queue-type': type, ...args } });
const dyingTo = (queue) => ({ 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': queue });

/** With its keys sorted, and without what differs from run to run. */
function printed(value) {
  const tidy = (key, part) => {
    if (key === 'time' || key === 'x-acquired-count' || key === 'consumerTag' || key === 'deliveryTag')
      return undefined;
    return part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort()) : part;
  };
  return JSON.stringify(value, tidy);
}

const told = ({ content, fields, properties }) => ({ body: content.toString(), ...fields, ...properties });

/** Resolves with whether it was confirmed. */
const send = (channel, exchange, key, body, options) =>
  new Promise((resolve) => channel.publish(exchange, key, Buffer.from(body), options, (error) => resolve(!error)));

async function contents(channel, queue) {
  const messages = [];
  for (let message; (message = await channel.get(queue, { noAck: true }));) messages.push(told(message));
  return messages;
}

async function read(channel, stream, args) {
  const messages = [];
  await channel.prefetch(1000);
  await channel.consume(stream, (message) => messages.push(told(message)), { arguments: args });
  return messages;
}

/** Each has a queue `q` with these arguments, which may name `dead`. It sends, and may then act. */
const LIVES = {
  'queue TTL': { args: { 'x-message-ttl': 50 }, sends: [{}, { expiration: HOUR_MS }, { expiration: 10 }] },
  'expiry behind a live head': { sends: [{ expiration: 10 }, {}, { expiration: 10 }] },
  'TTL 0': { args: { 'x-message-ttl': 0 }, sends: [{}, { persistent: true }] },
  'TTL and a limit': { args: { 'x-max-length': 2 }, sends: [{}, { expiration: 300 }, {}] },
  'CC and BCC': { args: { 'x-message-ttl': 10 }, sends: [{ CC: ['c'], BCC: ['b'] }] },
  "a client's x-death": {
    args: { 'x-message-ttl': 10 },
    sends: [{ headers: { 'x-death': [{ count: 5, queue: 'q', reason: 'expired' }], 'x-first-death-queue': 'old' } }],
  },
  'expiry while unacked': {
    args: { 'x-message-ttl': 400 },
    sends: [{}],
    async act(channel) {
      const held = await channel.get('q');
      await sleep(SETTLE_MS);
      channel.reject(held, true);
    },
  },
  'a requeue into a full queue': {
    args: { 'x-max-length': 1 },
    sends: [{}],
    async act(channel) {
      const held = await channel.get('q');
      await send(channel, '', 'q', 'newer');
      channel.reject(held, true);
    },
  },
  'a purge under a get': {
    sends: [{}, {}],
    async act(channel) {
      const held = await channel.get('q');
      await channel.purgeQueue('q');
      channel.reject(held, true);
    },
  },
  'rejected twice': {
    sends: [{ expiration: HOUR_MS, headers: { k: 1 } }],
    async act(channel) {
      channel.reject(await channel.get('q'), true);
      await sleep(100);
      channel.reject(await channel.get('q'), false);
    },
  },
  'a cycle of expiries': { args: { 'x-message-ttl': 10 }, dead: { 'x-message-ttl': 10, ...dyingTo('q') }, sends: [{}] },
  'a cycle with a rejection': {
    dead: { 'x-message-ttl': 10, ...dyingTo('q') },
    sends: [{}],
    async act(channel) {
      for (let round = 0; round < 2; round++) {
        channel.reject(await channel.get('q'), false);
        await sleep(SETTLE_MS);
      }
    },
  },
  'a full dead-letter queue': {
    args: { 'x-max-length': 0 },
    dead: { 'x-max-length': 1, 'x-overflow': 'reject-publish' },
    sends: [{}, {}],
  },
  'a TTL policy over waiting messages': { sends: [{}], policy: { 'message-ttl': 10 } },
  'a length policy over waiting messages': { sends: [{}, {}, {}], policy: { 'max-length': 1 } },
  'a policy with another dead-letter key': {
    sends: [{}, {}],
    policy: { 'max-length': 1, 'dead-letter-routing-key': 'nowhere' },
  },
  'a policy with another overflow': {
    args: { 'x-overflow': 'reject-publish' },
    sends: [{}, {}],
    policy: { 'max-length': 1, overflow: 'drop-head' },
  },
};

test.for(FIFO_TYPES.flatMap((type) => Object.keys(LIVES).map((life) => [life, type])))(
  '%s, on a %s queue',
  ([life, type]) =>
    compare(async (side, answers) => {
      const { args, dead, sends, policy, act } = LIVES[life];
      const channel = await side.channel();
      await channel.assertQueue('q', ofType(type, { ...dyingTo('dead'), ...args }));
      await channel.assertQueue('dead', ofType('classic', dead));
      const confirmed = [];
      for (const [n, options] of sends.entries()) confirmed.push(await send(channel, '', 'q', `m${n}`, options));
      if (policy) await side.api('PUT', `policies/${side.vhost}/p`, { pattern: '^q$', definition: policy });
      await act?.(channel);
      await sleep(SETTLE_MS);
      answers[`${life} ${type}`] = printed([confirmed, await contents(channel, 'dead'), await contents(channel, 'q')]);
    }),
);

const HEADER_VALUES = {
  byte: typed('int8', 1),
  long: typed('int64', 1),
  thousand: typed('int64', 1000),
  double: typed('double', 1),
  float: typed('float', 1),
  decimal: typed('decimal', { places: 0, digits: 1 }),
  timestamp: typed('timestamp', 1),
  text: '1',
  bytes: Buffer.from('1'),
  true: true,
  array: [1],
  table: { k: 1 },
  void: null,
};

test('a headers exchange compares values of every two types', () =>
  compare(async (side, answers) => {
    const channel = await side.channel();
    for (const [name, k] of Object.entries(HEADER_VALUES)) {
      await channel.assertQueue(name);
      await channel.bindQueue(name, 'amq.headers', '', { k });
    }
    for (const [name, k] of Object.entries(HEADER_VALUES))
      await send(channel, 'amq.headers', '', name, { headers: { k } });
    for (const name of Object.keys(HEADER_VALUES))
      answers[`headers bound to ${name}`] = printed((await contents(channel, name)).map(({ body }) => body));
  }));

const PROPERTIES = {
  ...Object.fromEntries(Object.entries(HEADER_VALUES).map(([name, k]) => [`header ${name}`, { headers: { k } }])),
  every: {
    ...{ contentType: 'a/b', contentEncoding: 'c', persistent: true, priority: 3, correlationId: 'd', replyTo: 'e/f' },
    ...{ expiration: HOUR_MS, messageId: 'g', timestamp: 5, type: 'h', userId: 'guest', appId: 'i' },
  },
  none: {},
  counts: { headers: { 'x-delivery-count': 7, 'x-stream-offset': 9 } },
  ...Object.fromEntries(
    ['', '-1', '+5000', '1.5', ' 5', '5s', '05000', '315360000001', '键'].map((text) => [
      `expiration "${text}"`,
      { expiration: text },
    ]),
  ),
  ...Object.fromEntries(Object.entries(HEADER_VALUES).map(([name, CC]) => [`CC ${name}`, { headers: { CC } }])),
};

test.for([...FIFO_TYPES, 'stream'])('properties through a %s queue', (type) =>
  compare(async (side, answers) => {
    const channel = await side.channel();
    await channel.assertQueue('q', ofType(type));
    // The decimal goes last: RabbitMQ cannot put it in a stream, which would shift the offsets of the rest.
    const { 'header decimal': decimal, ...others } = PROPERTIES;
    for (const [name, options] of Object.entries({ ...others, 'header decimal': decimal })) {
      const publisher = await side.channel();
      await send(publisher, '', 'q', name, options);
      if (publisher.failure) answers[`properties ${type} ${name}`] = publisher.failure;
      else await publisher.model.close();
    }
    const messages = await read(channel, 'q', type === 'stream' ? { 'x-stream-offset': 'first' } : {});
    await sleep(SETTLE_MS);
    for (const message of messages) answers[`properties ${type} ${message.body}`] = printed(message);
  }),
);

test('a stream is read from each kind of place', () =>
  compare(async (side, answers) => {
    const channel = await side.channel();
    await channel.assertQueue('s', ofType('stream'));
    // One at a time, so that each is a chunk of its own in RabbitMQ.
    const sendThree = async (round) => {
      for (const value of ['red', 'blue', undefined])
        await send(channel, '', 's', `${value}${round}`, { headers: { 'x-stream-filter-value': value } });
    };
    await sendThree(1);
    const starts = ['first', 'last', 'next', -1, 0, 2, 4, 99, '1h', typed('timestamp', 1), typed('timestamp', 2 ** 33)];
    const filters = ['red', ['red', 'blue'], [], [5], 5, ''];
    const readings = new Map();
    for (const args of [
      ...starts.map((start) => ({ 'x-stream-offset': start })),
      ...filters.flatMap((filter) =>
        [false, true, 'true'].map((flag) => ({
          'x-stream-offset': 'first',
          'x-stream-filter': filter,
          'x-stream-match-unfiltered': flag,
        })),
      ),
    ]) {
      const reader = await side.channel();
      readings.set(JSON.stringify(args), [reader, await read(reader, 's', args).catch(() => [])]);
    }
    await sendThree(2);
    await sleep(SETTLE_MS);
    for (const [args, [{ failure }, messages]] of readings)
      answers[`read ${args}`] = failure ?? printed(messages.map(({ body }) => body));
  }));

test('a modulus hash gives each key to the same queue', () =>
  compare(async (side, answers) => {
    const channel = await side.channel();
    await channel.assertExchange('x', 'x-modulus-hash');
    const queues = ['a', 'b', 'c', 'd', 'e'];
    for (const queue of queues) {
      await channel.assertQueue(queue);
      await channel.bindQueue(queue, 'x', '');
    }
    for (let n = 0; n < 200; n++) await send(channel, 'x', `键${n}`.repeat(n % 9), `${n}`, n % 5 ? {} : { CC: ['k'] });
    for (const queue of queues)
      answers[`modulus ${queue}`] = printed((await contents(channel, queue)).map(({ body }) => body));
  }));

test.for(['quorum', 'stream'])('a vhost whose default type is %s', (type) =>
  compare(async (side, answers) => {
    await side.api('PUT', `vhosts/${side.vhost}`, { default_queue_type: type });
    for (let bits = 0; bits < 16; bits++) {
      const flags = { durable: !(bits & 1), exclusive: !!(bits & 2), autoDelete: !!(bits & 4) };
      const fields = { queue: bits & 8 ? '' : `q${bits}`, ...flags };
      const classic = new Map([['x-queue-type', { type: 'S', value: 'classic' }]]);
      const first = await side.ask('queue.declare', fields);
      const again = await side.ask('queue.declare', { ...fields, arguments: classic });
      answers[`default ${type} ${JSON.stringify(fields)}`] = `${first}, then ${again}`;
    }
  }),
);

test.for([...FIFO_TYPES, 'stream'])('methods on a %s queue that holds a message', (type) =>
  compare(async (side, answers) => {
    const channel = await side.channel();
    const consume = (fields) => ['basic.consume', { consumerTag: 'c', ...fields }];
    const methods = [
      ['queue.purge', {}],
      ['basic.get', {}],
      ...[{}, { ifEmpty: true }, { ifUnused: true }].map((only) => ['queue.delete', only]),
      ...[{}, { noAck: true }, { exclusive: true }, { noLocal: true }].map(consume),
    ];
    for (const [n, [name, fields]] of methods.entries()) {
      await channel.assertQueue(`q${n}`, ofType(type));
      await send(channel, '', `q${n}`, 'm');
      await side.ask('basic.qos', { prefetchCount: 1 });
      answers[`${name} ${type} ${JSON.stringify(fields)}`] = await side.ask(name, { queue: `q${n}`, ...fields });
      side.hangUp();
    }
  }),
);

test('a reply address, while its caller is there and afterwards', () =>
  compare(async (side, answers) => {
    const [caller, server] = [await side.channel(), await side.channel()];
    await server.assertQueue('rpc');
    await caller.consume('amq.rabbitmq.reply-to', () => undefined, { noAck: true });
    await send(caller, '', 'rpc', 'm', { replyTo: 'amq.rabbitmq.reply-to' });
    const queue = (await server.get('rpc')).properties.replyTo;
    answers.form = String(/^amq\.rabbitmq\.reply-to\.g1h2AA[\w+/]+=*\.[\w+/]{22}==$/.test(queue));
    let returns = 0;
    server.on('return', () => returns++);
    for (const when of ['there', 'gone']) {
      for (const name of ['queue.declare', 'basic.get', 'basic.consume', 'queue.purge', 'queue.delete'])
        answers[`reply ${when} ${name}`] = (await side.ask(name, { queue, noAck: true })).replace(queue, 'ADDRESS');
      answers[`reply ${when}`] = printed([await send(server, '', queue, 'm', { mandatory: true }), returns]);
      if (when === 'there') await caller.model.close();
    }
  }));
