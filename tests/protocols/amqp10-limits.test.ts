import { expect } from 'vitest';
import { frame } from '../conformance/client/amqp10.js';
import { test } from '../insight/support.ts';
import { fuzzAmqp10 } from '../support/amqp10-fuzz.ts';
import { openSession } from '../support/amqp10.ts';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const u32 = (number) => number.toString(16).padStart(8, '0');
const nested = (depth) =>
  depth === 0 ? '45' : ((inner) => `d0${u32(4 + inner.length / 2)}${u32(1)}${inner}`)(nested(depth - 1));

const BOMBS = {
  'deep lists': [nested(70), 'nested deeper than the limit of 64'],
  'descriptors of descriptors': ['00'.repeat(100_000), 'nested deeper than the limit of 64'],
  'a count of four billion': [`d0 ${u32(4)} ffffffff`, 'more than the limit of 65536 items'],
  'an array of nothings': [`f0 ${u32(5)} ${u32(60_000)} 40`, 'more than the limit of 256 items'],
  'a size past the frame': ['b1 7fffffff 00', 'runs past the end'],
};

test('spoilt conversations harm nobody else, and leave nothing held', async ({ broker, insight }) => {
  expect(await fuzzAmqp10(broker, 1, 150)).toBeGreaterThan(0);
  for (const { id } of await insight.api('GET', 'wire/%2F')) await insight.api('GET', `wire/%2F/${id}`);
});

test('a value past a limit ends the connection in a performative, and the link in a message', async ({ broker }) => {
  for (const [value, reason] of Object.values(BOMBS)) {
    const session = await openSession(broker.port);
    const link = await session.sender('/exchanges/amq.fanout');
    const detach = await link.send(hex(`005374 ${value} 005375 a000`));
    session.connection.write(frame(0, hex(`005313 ${value}`)));
    for (const { error } of [detach, await session.connection.ended()])
      expect(error).toMatchObject({ condition: ':amqp:decode-error', description: expect.stringContaining(reason) });
  }
});

test.extend({ brokerOptions: { settings: { maxMessageSize: 1000 } } })(
  'a message is refused as soon as its pieces pass the limit',
  async ({ broker }) => {
    const session = await openSession(broker.port);
    const link = await session.sender('/exchanges/amq.fanout');
    link.transfer(Buffer.alloc(600), { more: true });
    session.send({ $: 'transfer', handle: link.handle, more: true }, Buffer.alloc(600));
    expect((await session.ended()).error.description).toBe(
      'message size (1200 bytes) > maximum message size (1000 bytes)',
    );
  },
);

test('a connection has at most 64 sessions', async ({ broker }) => {
  const { connection } = await openSession(broker.port);
  expect((await connection.session({}, 63)).begun.$).toBe('begin');
  expect((await connection.session({}, 64)).begun.error.description).toContain('maximum channel number (63)');
});

test('management requests get credit again once the window lets their replies out', async ({ broker }) => {
  const session = await openSession(broker.port, { begin: { incomingWindow: 0 } });
  const { requests } = await session.management();
  const request = { properties: { to: '/queues/q', subject: 'GET', replyTo: '$me' }, value: null };
  for (let left = 68; left > 0; left--) requests.transfer(request, { settled: true });
  session.flow({ incomingWindow: 100 });
  expect(await requests.next(({ deliveryCount }) => deliveryCount === 68)).toMatchObject({ linkCredit: 8 });
});

test('replies do not pile up for a client that keeps its window closed', async ({ broker }) => {
  const session = await openSession(broker.port, { begin: { incomingWindow: 0 } });
  const { requests } = await session.management();
  const request = { properties: { to: '/queues/q', subject: 'GET', replyTo: '$me' }, value: null };
  for (let left = 100; left > 0; left--) requests.transfer(request, { settled: true });
  expect((await session.ended()).$).toBe('end');
  expect(requests.ending.error.condition).toBe(':amqp:link:transfer-limit-exceeded');
});
