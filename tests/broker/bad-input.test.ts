import { expect } from 'vitest';
import { FULL_PERMISSION, hashPassword } from '../../broker/core/index.ts';
import { ByteWriter, tableFromJson, writeProperties } from '../../broker/fields/index.ts';
import { FRAME_BODY, FRAME_METHOD, PROTOCOL_HEADER } from '../../broker/protocols/amqp091/codec/index.ts';
import { bodies, drain, test } from '../support/broker.ts';
import { filesUnder } from '../support/files.ts';
import { seededRandom } from '../support/random.ts';
import { dial, frame, headerFrame, methodFrame, rawClient } from '../support/raw-client.ts';

const publish = (routingKey, channel = 1) => methodFrame(channel, 'basic.publish', { routingKey });

function properties(values) {
  const writer = new ByteWriter();
  writeProperties(writer, values);
  return writer.view();
}

test('a message over the limit is refused from its header, before its body comes', async ({ broker }) => {
  const client = await rawClient(broker.port);
  client.write(publish('q'), headerFrame(1, 2 ** 24 + 1));
  expect(await client.next()).toMatchObject({
    name: 'channel.close',
    replyText: 'PRECONDITION_FAILED - message size 16777217 is larger than configured max size 16777216',
  });
});

test('a message at the limit comes through whole', async ({ broker }) => {
  const channel = await broker.channel();
  const body = Buffer.alloc(2 ** 24, 'abcdefg');
  await channel.assertQueue('q');
  channel.sendToQueue('q', body, { persistent: true });
  await channel.checkQueue('q');
  await broker.restart();
  expect((await (await broker.channel()).get('q')).content.equals(body)).toBe(true);
});

test('headers nested too deep are refused, so that they never reach a consumer', async ({ broker }) => {
  const nest = (depth) => new Map(depth === 0 ? [] : [['k', { type: 'F', value: nest(depth - 1) }]]);
  const client = await rawClient(broker.port);
  client.write(publish('q'), headerFrame(1, 0, properties({ headers: nest(100) })));
  expect((await client.next()).replyText).toContain('nested deeper than the limit of 64');
});

test('unfinished messages cannot claim memory without end', async ({ broker }) => {
  const client = await rawClient(broker.port);
  for (let channel = 2; channel < 22; channel++) await client.call(channel, 'channel.open');
  for (let channel = 2; channel < 22; channel++)
    client.write(publish('q', channel), headerFrame(channel, 2 ** 24), frame(FRAME_BODY, channel, Buffer.of(1)));
  expect((await client.next()).replyText).toContain('unfinished messages hold more than the limit');
});

test('a transaction cannot grow without end', async ({ broker }) => {
  const client = await rawClient(broker.port);
  await client.call(1, 'tx.select');
  const one = Buffer.concat([publish('q'), headerFrame(1, 0)]);
  client.write(Buffer.alloc(one.length * 250_001, one));
  expect((await client.next()).replyText).toContain('a transaction may hold at most 250000 messages');
});

test('a connection over the limit is told so', async ({ broker }) => {
  broker.core.settings.maxConnections = 1;
  await broker.connect();
  expect((await rawClient(broker.port)).opened.replyText).toBe(
    'NOT_ALLOWED - connection refused: node connection limit (1) is reached',
  );
});

test('a handshake that is never finished is ended', async ({ broker }) => {
  broker.core.settings.handshakeTimeoutMs = 100;
  await (
    await dial(broker.port)
  ).closed;
  expect(broker.logged.at(-1).text).toContain('not finished within the limit of 100 ms');
});

test.for([
  ['PLAIN', Buffer.from('no separators')],
  ['AMQPLAIN', Buffer.alloc(0)],
  ['PLAIN', Buffer.from('\0guest\0hunter2')],
])('a bad %s response is a refused login, whose password is not logged', async ([mechanism, response], { broker }) => {
  const client = await dial(broker.port);
  client.write(PROTOCOL_HEADER);
  await client.next();
  const clientProperties = tableFromJson({ capabilities: { authentication_failure_close: true } });
  expect(await client.call(0, 'connection.start-ok', { mechanism, response, clientProperties })).toMatchObject({
    replyCode: 403,
  });
  expect(JSON.stringify(broker.logged)).not.toContain('hunter2');
});

test('guest logs in from this machine alone, and equal passwords hash differently', ({ broker }) => {
  const { users } = broker.core;
  expect([users.authenticate('guest', 'guest', true)?.name, users.authenticate('guest', 'guest', false)]).toEqual([
    'guest',
    undefined,
  ]);
  expect(hashPassword('same').passwordHash).not.toBe(hashPassword('same').passwordHash);
});

test.for(['__proto__', 'constructor', '../x', 'CON', 'a\0b', '..', '名字 "\\'])(
  '%j is just a name, for a vhost, a queue, an exchange or a key',
  async (name, { broker }) => {
    broker.core.putVhost(name);
    broker.core.users.setPermission(broker.core.users.get('guest'), name, FULL_PERMISSION);
    const open = () => broker.channel({ vhost: encodeURIComponent(name) });
    const channel = await open();
    await channel.assertExchange(name, 'topic');
    await channel.assertQueue(name);
    await channel.bindQueue(name, name, name);
    channel.publish(name, name, Buffer.from('before'), { persistent: true });
    await channel.checkQueue(name);
    await broker.restart();
    const after = await open();
    after.publish(name, name, Buffer.from('after'));
    expect(bodies(await drain(after, name))).toEqual(['before', 'after']);
    for (const path of filesUnder(broker.dataDir))
      expect(path).toMatch(/(format-version|definitions\.log|[0-9a-f]{32}.\d{16}\.log)$/);
  },
);

test('a key that is not UTF-8 is carried, even through dead lettering, but a name must be UTF-8', async ({
  broker,
}) => {
  const channel = await broker.channel();
  await channel.assertQueue('dead');
  await channel.bindQueue('dead', 'amq.topic', '#');
  await channel.assertQueue('q', { maxLength: 0, deadLetterExchange: 'amq.topic' });
  await channel.bindQueue('q', 'amq.fanout', '');
  const client = await rawClient(broker.port);
  const bytes = Buffer.alloc(255, 0xff);
  client.write(
    methodFrame(1, 'basic.publish', { exchange: 'amq.fanout', routingKey: bytes }),
    headerFrame(1, 0, properties({ correlationId: bytes })),
  );
  expect((await client.call(1, 'queue.declare', { queue: bytes })).replyText).toBe(
    'FRAME_ERROR - Malformed UTF-8 in shortstr',
  );
  const [{ message }] = broker.vhost.queue('dead').browse(0);
  expect([message.rawRoutingKey, message.properties.correlationId]).toEqual([bytes, bytes]);
});

test('any bytes end in a protocol error on their own connection, and nowhere else', async ({ broker }) => {
  const bystander = await broker.channel();
  await bystander.assertQueue('bystander');
  const args = tableFromJson({ 'x-max-length': 5, 'x-dead-letter-exchange': 'x', list: [1, { a: 'b' }] });
  const session = [
    methodFrame(1, 'exchange.declare', { exchange: 'x', type: 'headers' }),
    methodFrame(1, 'queue.declare', { queue: 'q', exclusive: true, arguments: args }),
    methodFrame(1, 'queue.bind', { queue: 'q', exchange: 'x', arguments: args }),
    methodFrame(1, 'confirm.select'),
    methodFrame(1, 'basic.consume', { queue: 'q' }),
    Buffer.concat([
      publish('q'),
      headerFrame(1, 3, properties({ headers: args, expiration: '99', priority: 1 })),
      frame(FRAME_BODY, 1, Buffer.from('abc')),
    ]),
    methodFrame(1, 'basic.nack', { deliveryTag: 1 }),
    methodFrame(1, 'channel.close'),
  ];
  const memoryBefore = process.memoryUsage.rss();
  for (let seed = 0; seed < 500; seed++) {
    const random = seededRandom(seed);
    const frames = session.map((bytes) => Buffer.from(bytes));
    for (let edits = 1 + random.below(3); edits > 0; edits--) {
      const target = random.pick(frames);
      const noise = Buffer.from(Array.from({ length: random.below(20) }, () => random.below(256)));
      if (random() < 0.7) target[random.below(target.length)] = random.pick([0, 0xff, random.below(256)]);
      else
        frames.splice(
          random.below(frames.length),
          random.below(2),
          random.pick([target, noise, frame(FRAME_METHOD, random.below(3), noise)]),
        );
    }
    const client = await rawClient(broker.port);
    client.socket.end(Buffer.concat(frames));
    await client.closed;
  }
  expect(broker.logged.filter(({ level }) => level === 'error')).toEqual([]);
  expect(broker.logged.length).toBeGreaterThan(250);
  expect([(await bystander.checkQueue('bystander')).queue, broker.core.clients.size]).toEqual(['bystander', 1]);
  expect(process.memoryUsage.rss() - memoryBefore).toBeLessThan(300 * 2 ** 20);
});
