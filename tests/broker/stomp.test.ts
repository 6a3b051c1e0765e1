import { once } from 'node:events';
import { describe, expect } from 'vitest';
import { frameBytes, StompClient } from '../conformance/client/stomp.js';
import { bodies, drain, test as base } from '../insight/support.ts';
import { seededRandom } from '../support/random.ts';
import { openStomp, STOMP_PLUGINS } from '../support/stomp.ts';

const test = base.extend({ brokerOptions: STOMP_PLUGINS });
const STORED = { destination: '/queue/q', persistent: true };
const WEB = { subprotocols: ['v12.stomp'] };

describe('a receipt for what is stored waits for the sync', () => {
  test.for([
    ['SEND', [['SEND', { ...STORED, receipt: 'r' }]]],
    [
      'COMMIT',
      [
        ['BEGIN', { transaction: 't' }],
        ['SEND', { ...STORED, transaction: 't' }],
        ['COMMIT', { transaction: 't', receipt: 'r' }],
      ],
    ],
    [
      'DISCONNECT',
      [
        ['SEND', STORED],
        ['DISCONNECT', { receipt: 'r' }],
      ],
    ],
  ])('%s', async ([, frames], { broker }) => {
    const [client, other] = [await openStomp(broker), await openStomp(broker)];
    await client.call('SEND', STORED);
    const { messages } = broker.vhost;
    const synced = messages.synced.bind(messages);
    const waiting = [];
    messages.synced = (callback) => waiting.push(callback);
    for (const frame of frames) client.send(...frame);
    await expect.poll(() => waiting.length).toBeGreaterThan(0);
    await other.state();
    expect(client.inbox).toEqual([]);
    messages.synced = synced;
    waiting.forEach(synced);
    expect((await client.next()).headers).toEqual({ 'receipt-id': 'r' });
  });
});

test('a script that writes everything and ends its side still gets its receipts', async ({ broker }) => {
  const client = await openStomp(broker);
  client.send('SEND', { ...STORED, receipt: 'sent' });
  client.socket.end(frameBytes('DISCONNECT', { receipt: 'bye' }));
  expect(await client.next(() => false)).toBe('closed');
  expect(client.inbox.slice(0, -1).map(({ headers }) => headers['receipt-id'])).toEqual(['sent', 'bye']);
});

test('a durable subscription keeps its stored messages through a restart', async ({ broker }) => {
  const durable = { id: 's', destination: '/topic/t', durable: true, 'auto-delete': false };
  const first = await openStomp(broker);
  await first.call('SUBSCRIBE', durable);
  await first.call('UNSUBSCRIBE', { id: 's' });
  await first.call('SEND', { destination: '/topic/t', persistent: true, note: 'a\\cb' }, 'kept');
  await broker.restart();
  const second = await openStomp(broker);
  expect(await second.ask('SUBSCRIBE', durable)).toMatchObject({ body: 'kept', headers: { note: 'a\\cb' } });
});

test('an alarm holds a SEND until it ends, and a subscriber goes on', async ({ broker }) => {
  const [sender, reader] = [await openStomp(broker, {}, WEB), await openStomp(broker)];
  await sender.call('SEND', STORED, 'before');
  broker.vhost.setFaults({ ...broker.vhost.faults, memoryAlarm: true });
  const sending = sender.call('SEND', STORED, 'during');
  await expect.poll(() => [...broker.core.clients].map(({ state }) => state)).toContain('blocked');
  await reader.call('SUBSCRIBE', { id: 's', ...STORED });
  expect((await reader.next()).body).toBe('before');
  expect([await reader.state(), reader.inbox]).toEqual(['open', []]);
  broker.vhost.setFaults({ ...broker.vhost.faults, memoryAlarm: false });
  expect([await sending, (await reader.next()).body]).toEqual(['done', 'during']);
});

test.for([{}, WEB])(
  'a slow reader gets large and binary bodies whole and in order: %o',
  async (options, { broker }) => {
    const [reader, sender] = [await openStomp(broker, {}, options), await openStomp(broker, {}, options)];
    await reader.call('SUBSCRIBE', { id: 's', destination: '/queue/q' });
    reader.socket.pause();
    const sent = Array.from({ length: 60 }, (_, n) => Buffer.alloc(n % 3 ? 300_000 : n, n % 2 ? 200 : 0));
    for (const body of sent)
      await sender.call('SEND', { destination: '/queue/q', 'content-length': body.length }, body);
    expect(broker.vhost.queues.get('q').ready).toBeGreaterThan(0);
    reader.socket.resume();
    expect((await reader.take(60)).every(({ bytes }, n) => bytes.equals(sent[n]))).toBe(true);
    if (options === WEB)
      expect(reader.messages.slice(2, 5).map(({ isBinary }) => isBinary)).toEqual([false, true, false]);
  },
);

test('a WebSocket that is cut gives back what its client held', async ({ broker, channel }) => {
  const client = await openStomp(broker, {}, WEB);
  await client.call('SUBSCRIBE', { id: 's', destination: '/queue/q', ack: 'client' });
  const { headers } = await client.ask('SEND', { destination: '/queue/q' }, 'held');
  await client.call('BEGIN', { transaction: 't' });
  await client.call('ACK', { id: headers.ack, transaction: 't' });
  client.drop();
  await expect.poll(async () => bodies(await drain(channel, 'q'))).toEqual(['held']);
});

test('a WebSocket that is slow to finish closing is given no more of its queue', async ({ broker, channel }) => {
  const client = await openStomp(broker, {}, WEB);
  await client.call('SUBSCRIBE', { id: 's', destination: '/queue/q' });
  client.socket.ping();
  await once(client.socket, 'pong');
  client.socket.pause();
  client.socket.close();
  await expect
    .poll(() => channel.sendToQueue('q', Buffer.alloc(1)) && broker.vhost.queues.get('q').consumers.size)
    .toBe(0);
});

test('limits a frame before the login, and the transactions of a connection', async ({ broker }) => {
  const stranger = await StompClient.dial(broker.ports.stomp);
  stranger.write(`CONNECT\nlogin:${'x'.repeat(66_000)}`);
  expect(await stranger.next()).toBe('closed');
  const client = await openStomp(broker);
  for (let n = 0; n <= 1000; n++) client.send('BEGIN', { transaction: n });
  expect((await client.next()).body).toMatch('at most 1000 open transactions');
});

test('the studio sees a STOMP client, its frames without the password, and what a crossing changed', async ({
  broker,
  insight,
  channel,
}) => {
  const feed = insight.watch();
  const page = await openStomp(broker, { login: 'guest', passcode: 'guest', 'client-id': 'page' }, WEB);
  await page.call('SUBSCRIBE', { id: 's', destination: '/topic/a.*', ack: 'client' });
  channel.publish('amq.topic', 'a.b', Buffer.from('hi'), { headers: { flag: true } });
  await page.call('ACK', { id: (await page.next()).headers.ack });
  await expect.poll(() => feed.ofType('published')).toHaveLength(1);
  const story = JSON.stringify(await insight.get(`messages/%2F/${feed.ofType('published')[0].message}`));
  expect(story).toContain('"newValue":"/topic/a.b"');
  expect(story).toMatch(/"field":"headers.flag"[^}]*"becomes":null/);

  const { id } = (await insight.get('wire/%2F')).find(({ name }) => name === 'page');
  const { frames } = await insight.get(`wire/%2F/${id}`);
  expect(frames.map(({ name }) => name).join(' ')).toBe('CONNECT CONNECTED SUBSCRIBE RECEIPT MESSAGE ACK RECEIPT');
  expect(frames[0].fields).toContainEqual(expect.objectContaining({ name: 'passcode', value: '*****' }));
  expect(frames[4].fields.at(-1)).toMatchObject({ name: 'body', value: 'hi' });
  expect(insight.findings()).toEqual([]);
});

test('no sequence of frames, whole or damaged, harms the broker', async ({ broker, insight }) => {
  const random = seededRandom(61_613);
  const pick = random.pick;
  const destinations = [
    '/queue/q',
    '/topic/#',
    '/topic/a',
    '/exchange/amq.fanout',
    '/temp-queue/t',
    '/amq/queue/q',
    'q',
  ];
  const values = {
    destination: destinations,
    'reply-to': destinations,
    id: ['a', 'b', 'T_a@@s@@1', 'T_b@@s@@2'],
    transaction: ['t', 'u'],
    ack: ['client', 'auto'],
    receipt: ['r'],
    durable: [true],
    persistent: [true],
    'prefetch-count': [1],
    'x-queue-name': ['', 'n'],
    expiration: [0],
    priority: [9],
  };
  const commands = ['SEND', 'SEND', 'SUBSCRIBE', 'UNSUBSCRIBE', 'ACK', 'NACK', 'BEGIN', 'COMMIT', 'ABORT'];
  for (let round = 0; round < Number(process.env.STOMP_FUZZ_ROUNDS ?? 60); round++) {
    const client = await openStomp(broker, {}, round % 4 ? {} : WEB);
    const frames = Array.from({ length: 40 }, () => {
      const headers = Object.entries(values).filter(
        ([name]) => random() < (name === 'destination' || name === 'id' ? 0.9 : 0.3),
      );
      return frameBytes(
        pick(commands),
        headers.map(([name, choices]) => [name, pick(choices)]),
        'x',
      );
    });
    const bytes = Buffer.concat(frames);
    for (let n = 0; n < (round % 3) * 8; n++) bytes[random.below(bytes.length)] = random() * 256;
    client.write(Buffer.concat([bytes, Buffer.from('\n\n\0'), frameBytes('DISCONNECT')]));
    expect(await client.next(() => false)).toBe('closed');
  }
  await expect.poll(() => broker.core.clients.size).toBe(0);
  expect(insight.findings().filter(({ code }) => code === 'internal-error')).toEqual([]);
  expect([...broker.vhost.queues.values()].filter((queue) => queue.unacked > 0 || queue.consumers.size > 0)).toEqual(
    [],
  );
}, 120_000);
