import { expect } from 'vitest';
import { publishOnce } from '../../broker/core/index.ts';
import { AWKWARD, AWKWARD_JSON, tableOf } from '../support/exact-values.ts';
import { send, test } from './support.ts';

const HEADERS = {
  long: { '!': 'long', value: 9007199254740993n },
  bytes: Buffer.of(0xff, 0xfe, 1),
  price: { '!': 'decimal', value: { places: 2, digits: 1990 } },
  whole: { '!': 'double', value: 7 },
  ratio: { '!': 'float', value: 0.3 },
  when: { '!': 'timestamp', value: 1700000000 },
  nested: { tries: { '!': 'int', value: 2 }, path: 'C:\\new "file"' },
};

const found = async (insight, text) => {
  const { messages } = await insight.get(`messages/%2F?text=${encodeURIComponent(text)}`);
  return messages.map(({ routingKey }) => routingKey);
};
const readyIn = (broker, queue) => [...broker.vhost.queue(queue).browse(0)].map(({ message }) => message.properties);

test('a header is found by what is shown of it', async ({ channel, insight }) => {
  await send(channel, '', 'typed', 'x', { headers: HEADERS });
  await send(channel, '', 'near', 'x', { headers: { long: { '!': 'long', value: 9007199254740992n }, whole: 7 } });
  const queries = [
    '9007199254740993',
    '//4B',
    'ff fe 01',
    '19.90',
    '7.0',
    '"ratio": 0.3',
    '1700000000',
    'C:\\new "file"',
    '"tries":2',
  ];
  for (const text of queries) expect(await found(insight, text), text).toEqual(['typed']);
  for (const text of ['decimal', '\ufffd']) expect(await found(insight, text), text).toEqual([]);
});

test('a body is found through JSON escapes and stray spaces, and a cut one is counted', async ({
  channel,
  insight,
}) => {
  await send(channel, '', 'escaped', String.raw`{"city":"\u5317\u4EAC \ud83d\udc07","url":"a\/b","not":"\\u4e0a"}`);
  await send(channel, '', 'plain', 'order-42');
  await send(channel, '', 'binary', Buffer.of(0xca, 0xfe, 0xba, 0xbe));
  await send(channel, '', 'large', `start ${'.'.repeat(300 * 1024)}needle`);
  for (const text of ['北京', '🐇', 'a/b', '\\u5317']) expect(await found(insight, text), text).toEqual(['escaped']);
  expect(await found(insight, '上')).toEqual([]);
  expect(await found(insight, ' order-42 ')).toEqual(['plain']);
  expect(await found(insight, 'FE BA')).toEqual(['binary']);
  expect(await insight.get('messages/%2F?text=needle')).toMatchObject({ total: 0, partlySearched: 1 });
  expect(await insight.get('messages/%2F?text=start')).toMatchObject({ total: 1, partlySearched: 0 });
  expect(await insight.get('messages/%2F?text=needle&key=plain')).toMatchObject({ partlySearched: 0 });
});

test('editing one value for Send again changes no other, nor its own width', async ({ broker, channel, insight }) => {
  await channel.assertQueue('q');
  await send(channel, '', 'q', 'x', { headers: HEADERS });
  const headers = tableOf((await insight.get('messages/%2F/1')).headers);
  headers.nested.tries = 3;
  await insight.api('POST', 'messages/%2F/1/republish', { headers });
  const [first, second] = readyIn(broker, 'q');
  const expected = new Map(first.headers);
  expected.set('nested', {
    type: 'F',
    value: new Map(first.headers.get('nested').value).set('tries', { type: 'I', value: 3 }),
  });
  expect([...second.headers]).toEqual([...expected]);
});

test('a time in nanoseconds and an id of bytes survive an edit of the properties', async ({
  broker,
  channel,
  insight,
}) => {
  await channel.assertQueue('q');
  const original = { timestamp: 1700000000123456789n, correlationId: Buffer.of(0xff, 0, 1) };
  await publishOnce(broker.vhost, { user: broker.core.users.get('guest') }, '', 'q', original, Buffer.from('x'));
  expect(await found(insight, '1700000000123456789')).toEqual(['q']);
  const { properties } = await insight.get('messages/%2F/1');
  await insight.api('POST', 'messages/%2F/1/republish', { properties: { ...properties, type: 'again' } });
  expect(readyIn(broker, 'q')).toEqual([original, { ...original, type: 'again' }]);
});

test('a routing key that is not UTF-8 is sent again as it was', async ({ broker, channel, insight }) => {
  await channel.assertQueue('q');
  await channel.bindQueue('q', 'amq.fanout', '');
  const key = Buffer.from('café', 'latin1');
  await publishOnce(broker.vhost, { user: broker.core.users.get('guest') }, 'amq.fanout', key, {}, Buffer.of());
  await insight.api('POST', 'messages/%2F/1/republish', {});
  expect([...broker.vhost.queue('q').browse(0)].map(({ message }) => message.rawRoutingKey)).toEqual([key, key]);
});

test('the firehose copies a time in nanoseconds', async ({ broker, channel }) => {
  await channel.assertQueue('q');
  await channel.bindQueue('q', 'amq.rabbitmq.trace', 'publish.#');
  broker.core.putVhost('/', { tracing: true });
  const timestamp = 1700000000123456789n;
  await publishOnce(
    broker.vhost,
    { user: broker.core.users.get('guest') },
    'amq.direct',
    'k',
    { timestamp },
    Buffer.of(),
  );
  expect(readyIn(broker, 'q')[0].headers.get('properties').value.get('timestamp').value).toBe(timestamp);
});

test.for([
  [{ body: { encoding: 'base64', data: 'not base64!!' } }, 'base64'],
  [{ body: { encoding: 'utf8', data: '\ud83d' } }, 'holds half of a character'],
  [{ properties: { contentType: 'text/plain' } }, "'contentType' is not a property"],
  [{ headers: { key: { '!': 'bytes', value: '%%' } } }, '\'key\': "%%" is not a valid bytes value'],
])('Send again refuses %j, and sends nothing', async ([edits, reason], { broker, channel, insight }) => {
  await channel.assertQueue('q');
  await send(channel, '', 'q');
  await expect(insight.api('POST', 'messages/%2F/1/republish', edits)).rejects.toThrow(reason);
  expect(broker.vhost.queue('q').ready).toBe(1);
});

test("asking about a message's own headers gives the route that it took", async ({ channel, insight }) => {
  for (const [name, value] of Object.entries({ ...HEADERS, integer: 7 })) {
    await channel.assertQueue(name);
    await channel.bindQueue(name, 'amq.headers', '', { [name === 'integer' ? 'whole' : name]: value });
  }
  await send(channel, 'amq.headers', '', 'x', { headers: HEADERS });
  const headers = tableOf((await insight.get('messages/%2F/1')).headers);
  const { queues, bindings } = await insight.api('POST', 'explain/%2F/amq.headers', { routing_key: '', headers });
  expect(queues.toSorted()).toEqual(Object.keys(HEADERS).sort());
  expect(bindings.flatMap(({ detail }) => detail.headers.map(({ result }) => result))).toContain('type');
});

test('the wire, the trace and the export have every digit', async ({ channel, insight }) => {
  const trace = (await insight.request('GET', 'trace/%2F')).body.getReader();
  await send(channel, '', 'q', 'x', { headers: AWKWARD });
  const traced = JSON.parse(Buffer.from((await trace.read()).value).toString()).message;
  await trace.cancel();
  const exported = await insight.get('messages/%2F/export');
  expect([tableOf(traced.headers), tableOf(exported.headers)]).toEqual([AWKWARD_JSON, AWKWARD_JSON]);

  const [{ id }] = await insight.get('wire/%2F');
  const fields = (await insight.get(`wire/%2F/${id}`)).frames.flatMap((frame) => frame.fields);
  expect(fields.find(({ name }) => name === 'headers').value).toContain(
    '{"long": 9007199254740993, "least": -9223372036854775808, "bytes": base64(//4B), "price": 19.90, "whole": 1.0,',
  );
});
