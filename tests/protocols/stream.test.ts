import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { FULL_PERMISSION, hashPassword } from '../../broker/core/index.ts';
import { FRAMING } from '../../broker/protocols/stream/framing.ts';
import {
  blob,
  data,
  frame,
  list,
  map,
  StreamClient,
  subBatch,
  text,
  u8,
  u16,
  u32,
  u64,
} from '../conformance/client/stream.js';
import { collect, test as base } from '../support/broker.ts';
import { numbered, openStreams, publishing, readStream, STREAM_PLUGIN } from '../support/stream-client.ts';

const test = base.extend({ brokerOptions: STREAM_PLUGIN });
const withKeys = (keys) => base.extend({ brokerOptions: { ...STREAM_PLUGIN, keys } });
const fault = ({ vhost }, faults) => vhost.setFaults({ ...vhost.faults, ...faults });
const roundTrip = (client) => client.call('stats', text('s'));

test('a flood arrives whole and in order, with frames that take many turns and messages that take many reads', async ({
  broker,
}) => {
  const [client, reader] = [await publishing(broker, { reference: 'app' }), await openStreams(broker)];
  await reader.subscribe(0, 's', 'first', 65_535);
  const batches = [numbered(1, 9000), numbered(9001, 2, 300_000), numbered(9003, 50, 5000)];
  for (const batch of batches) expect(await client.confirmed(0, batch)).toEqual(batch.map(([id]) => id));
  const expected = batches.flat().map(([, body], offset) => `${offset} ${body}`);
  expect(await reader.read(expected.length)).toEqual(expected);
  expect((await readStream(broker, 52, 9000)).map(({ body }) => body.length).slice(0, 3)).toEqual([
    300_000, 300_000, 5000,
  ]);
});

test('untraced messages are stored in batches, which nobody who reads them can tell', async ({ broker }) => {
  const client = await publishing(broker, { reference: 'app' });
  await client.confirmed(0, [...numbered(1, 4), [3, 'repeat'], [5, subBatch(['5', '6'])], [7, blob('7')]]);
  await broker.restart();
  const stream = broker.vhost.queue('s');
  expect(Array.from(stream.browse(2), ({ message }) => message.body.toString())).toEqual(['3', '4', '5', '6', '7']);
  const channel = await broker.channel();
  await channel.prefetch(1);
  const received = [];
  const take = (message) => (
    received.push(`${message.properties.headers['x-stream-offset']} ${message.content}`),
    channel.ack(message)
  );
  await channel.consume('s', take, { arguments: { 'x-stream-offset': 2 } });
  await expect.poll(() => received).toEqual(['2 3', '3 4', '4 5', '5 6', '6 7']);
  const again = await publishing(broker, { reference: 'app' });
  await again.confirmed(0, numbered(7, 4));
  expect([stream.ready, broker.vhost.counts.published, broker.vhost.defaultExchange.counts.routed]).toEqual([10, 3, 3]);
});

test('a publisher that is deleted at once still gets its confirms', async ({ broker }) => {
  const client = await publishing(broker);
  client.publish(0, numbered(1, 2));
  expect(await client.call('deletePublisher', u8(0))).toBe('ok');
  expect(client.events).toMatchObject([{ name: 'confirm', ids: [1, 2] }]);
});

test('an offset is resolved to that of the message that a subscription would start at', async ({ broker }) => {
  const client = await publishing(broker);
  await client.confirmed(0, numbered(1, 2));
  await client.confirmed(0, numbered(3, 2));
  const offsets = [];
  for (const from of ['first', 'last', 'next', 1, 99, new Date(0)])
    offsets.push((await client.resolve('s', from)).value);
  expect(offsets).toEqual([0, 2, 4, 1, 4, 0]);
});

test('a reader that retention overtakes goes on from the oldest message left', async ({ broker }) => {
  const client = await publishing(broker, {
    args: { 'max-length-bytes': '2000', 'stream-max-segment-size-bytes': '500' },
  });
  await client.subscribe(0, 's', 'first', 0);
  await client.confirmed(0, [[1, subBatch(['a', 'b', 'c'], 1)], ...numbered(2, 50, 200)]);
  client.credit(0, 1);
  const [{ messages }] = await client.take('deliver');
  expect(messages.at(-1).offset).toBe(52);
  expect(messages).toHaveLength(broker.vhost.queue('s').ready);
  expect((await roundTrip(client)).stats).toMatchObject({ first_chunk_id: messages[0].offset, committed_offset: 52 });
});

test('bytes that are no AMQP message reach a 0-9-1 consumer as the body', async ({ broker }) => {
  await (await publishing(broker, { reference: 'app' })).confirmed(0, [[1, blob('plain'), 'red']]);
  const channel = await broker.channel();
  await channel.prefetch(1);
  const received = await collect(channel, 's', { arguments: { 'x-stream-offset': 0, 'x-stream-filter': 'red' } });
  await expect
    .poll(() => received.map(({ content, fields }) => `${fields.routingKey} ${content}`))
    .toEqual(['s plain']);
});

describe('controls', () => {
  test('a pause holds chunks back, and a step lets one go', async ({ broker }) => {
    const client = await publishing(broker);
    await client.subscribe(0, 's');
    broker.vhost.pause();
    for (const from of [1, 3]) await client.confirmed(0, numbered(from, 2));
    expect(client.events).toEqual([]);
    broker.vhost.step();
    await roundTrip(client);
    expect(await client.take('deliver')).toMatchObject([{ messages: [{ offset: 0 }, { offset: 1 }] }]);
    broker.vhost.resume();
    expect(await client.take('deliver')).toMatchObject([{ messages: [{ offset: 2 }, { offset: 3 }] }]);
  });

  test('an alarm holds publishes until it ends', async ({ broker }) => {
    const client = await publishing(broker);
    fault(broker, { memoryAlarm: true });
    client.publish(0, numbered(1, 2));
    await expect.poll(() => [...broker.core.clients][0].state).toBe('blocked');
    expect(broker.vhost.queue('s').ready).toBe(0);
    fault(broker, { memoryAlarm: false });
    expect(await client.take('confirm')).toEqual([{ publisher: 0, ids: [1, 2] }]);
  });

  test('a publish that a fault refuses gets an error, and is no repeat when it comes again', async ({ broker }) => {
    const client = await publishing(broker, { reference: 'app' });
    fault(broker, { nackNext: 1 });
    client.publish(0, numbered(1, 1));
    expect(await client.take('publishError')).toEqual([{ publisher: 0, errors: [[1, 'internal-error']] }]);
    await client.confirmed(0, numbered(1, 1));
    fault(broker, { nackNext: 2 });
    client.publish(0, numbered(2, 3));
    expect((await client.take('confirm'))[0].ids).toEqual([4]);
    expect((await client.take('publishError'))[0].errors.map(([id]) => id)).toEqual([2, 3]);
    expect((await readStream(broker, 2)).map(({ body }) => body)).toEqual(['1', '4']);
  });

  test('a right that is taken away ends the subscriptions and refuses the publishes that need it', async ({
    broker,
  }) => {
    const { users } = broker.core;
    const user = users.put('app', { credential: hashPassword('app'), tags: [] });
    users.setPermission(user, '/', FULL_PERMISSION);
    const client = await publishing(broker, { user: 'app', password: 'app' });
    await client.subscribe(0, 's', 'next');
    users.setPermission(user, '/', { ...FULL_PERMISSION, write: '' });
    client.publish(0, numbered(1, 1));
    expect((await client.take('publishError'))[0].errors).toEqual([[1, 'access-refused']]);
    users.setPermission(user, '/', { ...FULL_PERMISSION, read: '' });
    expect(await client.take('metadataUpdate')).toEqual([{ code: 'not-available', stream: 's' }]);
    client.store('reader', 's', 1);
    expect((await client.offset('reader', 's')).code).toBe('access-refused');
    expect(broker.vhost.queue('s').tracking.offsets.size).toBe(0);
  });
});

describe('keys', () => {
  const keys = {
    advertised_host: 'streams.test',
    advertised_port: 9,
    frame_max: 9000,
    heartbeat: 5,
    max_connections: 1,
  };
  const prefixed = Object.fromEntries(Object.entries(keys).map(([key, value]) => [`stream.${key}`, value]));

  withKeys(prefixed)('set the address, the terms and the number of connections', async ({ broker }) => {
    const client = await publishing(broker, { tune: { frameMax: 0 } });
    expect(client.offered).toEqual({ frameMax: 9000, heartbeat: 5 });
    expect((await client.call('metadata', list(['s']))).brokers).toEqual([
      { reference: 0, host: 'streams.test', port: 9 },
    ]);
    await expect(openStreams(broker)).rejects.toThrow('vhost-refused');
    client.publish(0, numbered(1, 1, 9000));
    expect(await client.take('close')).toMatchObject([{ code: 'frame-too-large' }]);
  });

  withKeys({ 'stream.initial_credits': 3 })(
    'stop the reading of a connection with too much unconfirmed',
    async ({ broker }) => {
      const client = await publishing(broker);
      fault(broker, { withholdConfirms: true });
      for (const from of [1, 4]) client.publish(0, numbered(from, 3));
      await expect.poll(() => [...broker.core.clients][0].stream.input.stalled).toBe(true);
      expect(broker.vhost.queue('s').ready).toBe(3);
      fault(broker, { withholdConfirms: false });
      await expect.poll(() => client.events.flatMap(({ ids }) => ids)).toEqual([1, 2, 3, 4, 5, 6]);
    },
  );
});

describe('bad input', () => {
  const batch = (compression, count, size, bytes) =>
    Buffer.concat([u8(0x80 | (compression << 4)), u16(count), u32(size), blob(bytes)]);

  test.for([
    ['no messages', batch(1, 0, 10, 'x')],
    ['an unknown compression', batch(7, 1, 10, 'x')],
    ['too large a size', batch(1, 1, 2 ** 30, 'x')],
    ['fewer messages than it claims', batch(0, 2, 8, blob('abcd'))],
  ])('a sub-batch with %s is refused with what follows it', async ([, bad], { broker }) => {
    const client = await publishing(broker);
    client.publish(0, [
      [1, 'a'],
      [2, bad],
      [3, 'c'],
    ]);
    expect((await client.take('confirm'))[0].ids).toEqual([1]);
    expect((await client.take('publishError'))[0].errors).toEqual([2, 3].map((id) => [id, 'precondition-failed']));
  });

  test('a publish that is cut short stores nothing', async ({ broker }) => {
    const client = await publishing(broker);
    client.write(frame(2, 1, u8(0), u32(2), u64(1), blob(data('a')), u64(2), u32(50)));
    expect(await client.take('close')).toMatchObject([{ code: 'unknown-frame' }]);
    expect(broker.vhost.queue('s').ready).toBe(0);
  });

  test('a large frame before the login ends the socket at its first bytes', async ({ broker }) => {
    const client = await StreamClient.dial(broker.ports.stream);
    client.write(Buffer.concat([u32(9000), u16(17), u16(1)]));
    expect(await client.ends()).toBe(true);
  });

  test('damaged frames harm no other client, and the wire can show them all', async ({ broker }) => {
    const bystander = await publishing(broker);
    const sound = [
      frame(1, 1, u32(1), u8(1), text('name'), text('f')),
      frame(2, 1, u8(0), u32(2), u64(1), blob(data('a')), u64(2), subBatch(['b', 'c'])),
      frame(2, 2, u8(0), u32(1), u64(3), text('red'), subBatch(['d'], 1)),
      frame(
        7,
        1,
        u32(1),
        u8(0),
        text('f'),
        u16(5),
        u64(0),
        u16(9),
        map({ 'single-active-consumer': 'true', name: 'g' }),
      ),
      frame(7, 1, u32(1), u8(1), text('f'), u16(4), u64(1), u16(9), map({ 'filter.0': 'red' })),
      frame(0x801a, 1, u32(0), u16(1), u16(1)),
      frame(9, 1, u8(0), u16(1)),
      frame(10, 1, text('r'), text('f'), u64(1)),
      frame(15, 1, u32(1), list(['f', 'x'])),
      frame(19, 1, u32(1), text('PLAIN'), blob('\0guest\0guest')),
      frame(29, 1, u32(1), text('x'), list(['x-0']), list(['0']), map({ 'max-age': '1D' })),
      frame(31, 1, u32(1), text('f'), u16(2), map()),
    ];
    const damaged = fc
      .tuple(fc.constantFrom(...sound), fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 2 }))
      .map(([bytes, changes]) => {
        const copy = Buffer.from(bytes);
        for (const [at, value] of changes) copy[4 + (at % (copy.length - 4))] = value;
        return copy;
      });
    await bystander.create('f');
    const run = fc.asyncProperty(fc.array(damaged, { minLength: 1, maxLength: 8 }), async (frames) => {
      // What it is sent back need not be sound: the broker does not open a compressed batch.
      const client = await (await StreamClient.dial(broker.ports.stream, () => undefined)).open();
      await client.declare(0, 'f');
      for (const bytes of frames) FRAMING.describe(FRAMING.maskSecrets(bytes), false);
      client.write(Buffer.concat(frames));
      expect(await client.call('close', u16(1), text(''))).toMatch(/^(ok|socket closed)$/);
      client.drop();
    });
    await fc.assert(run, { seed: 19, numRuns: Number(process.env.FUZZ_RUNS ?? 60) });
    expect(broker.logged.filter(({ level }) => level === 'error')).toEqual([]);
    expect(await bystander.confirmed(0, numbered(1, 1))).toEqual([1]);
  });
});
