import { deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { encode as toMsgpack } from '@msgpack/msgpack';
import { encode as toCbor } from 'cborg';
import fc from 'fast-check';
import protobuf from 'protobufjs';
import rhea from 'rhea';
import { expect } from 'vitest';
import { Bodies } from '../../broker/insight/bodies/bodies.ts';
import { attach, send, test } from './support.ts';

const PROTO = `\ufeffsyntax = "proto3";\r
  package shop; import "money.proto";
  message Placed { Order order = 1; }
  message Order { int64 id = 1; string buyer = 2; Money total = 3; }`;
const MONEY = 'syntax = "proto3"; package shop; message Money { sint32 cents = 4; }';
const Placed = protobuf.parse(PROTO.slice(1), protobuf.parse(MONEY).root).root.lookupType('Placed');

/** It is what `ObjectOutputStream` writes for a class `Placed` with one field, `order`, whose `id` is an int. */
const javaOf = (id) =>
  Buffer.from(
    `\xac\xed\0\x05sr\0\x06Placed${'\0'.repeat(8)}\x02\0\x01L\0\x05ordert\0\x07LOrder;xp` +
      `sr\0\x05Order${'\0'.repeat(8)}\x02\0\x02I\0\x02idL\0\x05buyert\0\x12Ljava/lang/String;xp` +
      `\0\0\0${String.fromCharCode(id)}t\0\x05Ann${id}`,
    'latin1',
  );

/** It cuts off the empty header and properties that rhea writes before every body. */
function amqpValueOf(body) {
  const bytes = rhea.message.encode({ body });
  return bytes.subarray(bytes.indexOf('\0Sw'));
}

function formatsOf(id) {
  const value = { order: { id, buyer: `Ann${id}` } };
  const json = JSON.stringify(value);
  const task = { headers: { task: 'shop.charge', id: 't' } };
  return [
    ['json', json],
    ['gzip,json', gzipSync(json)],
    ['deflate,json', deflateSync(json)],
    ['deflate,json', deflateRawSync(json), { contentEncoding: 'deflate' }],
    ['msgpack', toMsgpack(value), { contentType: 'application/x-msgpack' }],
    ['gzip,msgpack', gzipSync(toMsgpack(value))],
    ['cbor', toCbor(value)],
    ['protobuf', Placed.encode(value).finish(), { contentType: 'application/x-protobuf; messageType="shop.Placed"' }],
    ['java', javaOf(id)],
    ['amqp10', amqpValueOf(value), { type: 'amqp-1.0' }],
    ['amqp10,json', amqpValueOf(json), { type: 'amqp-1.0' }],
    ['deflate,json,celery', deflateSync(JSON.stringify([[], value, { chain: null }])), task],
    ['json,masstransit', JSON.stringify({ messageType: ['urn:message:Shop:Placed'], message: value }, null, 2)],
  ];
}

const search = (insight, query) => insight.get(`messages/%2F?${new URLSearchParams(query)}`);
const keysOf = async (insight, query) => (await search(insight, query)).messages.map((row) => row.routingKey).reverse();
const decoded = async (insight, id) => (await insight.get(`messages/%2F/${id}`)).decoded;
const bodies = new Bodies({ definitions: { values: () => [] } });
const decode = (bytes, contentType?) => bodies.decode(Buffer.from(bytes), false, { contentType, headers: new Map() });

test('every format is decoded, previewed, and found by text and by field', async ({ insight, channel }) => {
  await insight.api('PUT', 'protos/shop.proto', { source: PROTO });
  for (const id of [42, 43])
    for (const [formats, body, options] of formatsOf(id)) await send(channel, '', `${formats}`, body, options);
  const all = formatsOf(42).map(([formats]) => formats);

  for (const [place, formats] of all.entries())
    expect((await decoded(insight, place + 1)).formats.join()).toBe(formats);
  for (const query of [{ field: 'order.id = 42' }, { text: 'order.id=42' }, { text: 'ann42' }, { field: 'id > 42' }])
    expect(await keysOf(insight, query), JSON.stringify(query)).toEqual(all);
  expect(await keysOf(insight, { field: 'order.id = 4' })).toEqual([]);
  expect(await keysOf(insight, { field: 'task = shop.charge', text: 'ann43' })).toEqual(['deflate,json,celery']);
  expect((await search(insight, { key: 'cbor' })).messages[0].preview).toBe('{"order":{"id":43,"buyer":"Ann43"}}');
});

test('a filter by field compares numbers as numbers, and passes through lists', async ({ insight, channel }) => {
  const body = String.raw`{"Order":{"id":9007199254740993,"total":19.90,"big":1.0E7,"note":"a \"b\" \u5317","paid":true,
    "items":[{"sku":"A"},{"sku":"B","n":"7"}],"zip":"007","gone":null,"a.b":1}}`;
  await send(channel, '', 'k', body);
  const fitting = `order.id = 9007199254740993|total == 19.9|total >= 19.90|big = 10000000|note = "a \\"b\\" 北"|paid = true
    |items.sku = B|items[1].n = 7|items.0.sku != B|$.order.gone = null|order."a.b" < 2|sku = 'A'|zip = 7|zip = "007"|total = "19.9"`;
  const others = `order.id = 9007199254740992|total = 19|total > 19.9|items[0].sku = B|$.items.sku = A|sku = a|sku > 5
    |order = 1|absent != 1|order.sku = A|zip = "7"`;
  for (const field of fitting.split('|')) expect(await keysOf(insight, { field }), field).toEqual(['k']);
  for (const field of others.split('|')) expect(await keysOf(insight, { field }), field).toEqual([]);
  await expect(search(insight, { field: 'order.id' })).rejects.toThrow(/400 'field'.*order.id = 42/);
  await expect(search(insight, { routingKey: 'a' })).rejects.toThrow(/400 it has 'routingKey', which it does not take/);
});

test('Protobuf goes by numbers until .proto files name it, and they last', async ({ broker, insight, channel }) => {
  const body = Placed.encode({ order: { id: 42, buyer: 'Ann', total: { cents: -1 } } }).finish();
  await send(channel, '', 'k', body);
  expect(await decoded(insight, 1)).toMatchObject({ value: { 1: { 1: 42, 2: 'Ann', 3: { 4: 1 } } }, isInferred: true });
  expect([await keysOf(insight, { field: '1.1 = 42' }), await keysOf(insight, { text: 'buyer' })]).toEqual([['k'], []]);

  const file = await insight.api('PUT', 'protos/shop.proto', { source: PROTO });
  expect(file).toEqual({ name: 'shop.proto', types: ['shop.Placed', 'shop.Order'], missing: ['Money'] });
  expect(await keysOf(insight, { text: 'buyer' })).toEqual(['k']);
  await insight.api('PUT', 'protos/money.proto', { source: MONEY });
  await expect(insight.api('PUT', 'protos/money.proto', { source: 'message {' })).rejects.toThrow(/400 money.*line 1/);
  await expect(insight.api('PUT', 'protos/again.proto', { source: MONEY })).rejects.toThrow(/400 again.*Money/);
  await expect(insight.addUser('ann', {}).api('DELETE', 'protos/shop.proto')).rejects.toThrow(/^40[13]/);

  await broker.restart();
  const after = await attach(broker);
  const ask = () => after.api('POST', 'decode', { body: { encoding: 'base64', data: body.toString('base64') } });
  expect(await ask()).toMatchObject({ typeName: 'shop.Placed', value: { order: { total: { cents: -1 } } } });
  await after.api('DELETE', 'protos/shop.proto');
  expect((await ask()).typeName).toBeUndefined();
  after.stop();
});

test('a field that lies too deep in JSON is not found, and a search says so', async ({ insight, channel }) => {
  const nested = (levels) => '{"in":'.repeat(levels) + '{"id":56}' + '}'.repeat(levels);
  for (const body of [nested(120), gzipSync(nested(120)), nested(90)]) await send(channel, '', 'k', body);
  expect(await search(insight, { field: 'id = 56' })).toMatchObject({ total: 1, partlySearched: 2 });
  expect(await search(insight, { field: '$.id > 0' })).toMatchObject({ total: 0, partlySearched: 0 });
});

test('a body that swells is unpacked only in part, and a search says so', async ({ insight, channel }) => {
  const member = gzipSync(Buffer.alloc(2 ** 22, 'a'));
  await send(channel, '', 'bomb', Buffer.concat([gzipSync('start '), ...Array(50).fill(member), gzipSync('end')]));
  await send(channel, '', 'torn', gzipSync('some text').subarray(0, 15));
  const { problem, text } = await decoded(insight, 1);
  expect([problem, text.slice(0, 8), text.length <= 2 ** 20]).toEqual(['too-large', 'start aa', true]);
  expect(await search(insight, { text: 'start' })).toMatchObject({ total: 1, partlySearched: 1 });
  expect(await search(insight, { text: 'end' })).toMatchObject({ total: 0, partlySearched: 2 });
  expect(await decoded(insight, 2)).toEqual({ formats: ['gzip'], problem: 'damaged' });
});

test('depth, false lengths and references that multiply are all bounded', () => {
  expect(decode('['.repeat(50_000) + ']'.repeat(50_000)).problem).toBe('too-deep');
  expect(decode([...Array(40_000).fill(0x91), 1], 'application/msgpack').problem).toBe('too-deep');
  expect(decode([...Array(40_000).fill(0x81), 1], 'application/cbor').problem).toBe('too-deep');
  expect(decode(Array(50_000).fill([0xdc, 0xff, 0xff]).flat(), 'application/msgpack').problem).toBe('damaged');
  expect(decode([0x9a, 0xff, 0xff, 0xff, 0xff], 'application/cbor').problem).toBe('damaged');
  expect(decode([0x9f, ...Array(60_000).fill(1), 0xff], 'application/cbor').problem).toBe('too-large');
  const wide = new Bodies({ definitions: { values: () => [], put() {} } });
  const fields = Array.from({ length: 300 }, (_, n) => `string s${n} = ${n + 2};`).join('');
  wide.putProto('wide', `syntax = "proto3"; message A { repeated A a = 1; ${fields} }`);
  const empties = Buffer.alloc(40_000, Buffer.of(10, 0));
  expect(wide.decode(empties, false, { type: 'A', headers: new Map() }).problem).toBe('too-large');

  // Each array holds the next one twice, the second time by its handle.
  const handle = (number) => `q\0\x7e\0${String.fromCharCode(number)}`;
  let arrays = 'pp';
  for (let level = 60; level > 1; level--) arrays = `u${handle(0)}\0\0\0\x02${arrays}${handle(level)}`;
  const stream = `\xac\xed\0\x05ur\0\x04[LA;${'\0'.repeat(8)}\x02\0\0xp\0\0\0\x02${arrays}`;
  expect(decode(Buffer.from(stream, 'latin1')).problem).toBe('too-large');
});

test('any value comes back from MessagePack and CBOR, and no bytes make a decoder throw', () => {
  const values = fc.jsonValue().filter((value) => !/__proto__|\d{16}|e\+/.test(JSON.stringify(value)));
  fc.assert(
    fc.property(values, (any) => {
      const value = JSON.parse(JSON.stringify({ any }));
      expect([decode(toMsgpack(value)).value, decode(toCbor(value)).value]).toEqual([value, value]);
    }),
    { seed: 1 },
  );
  const samples = formatsOf(42).map(([, body, options]) => [Buffer.from(body), options?.contentType]);
  fc.assert(
    fc.property(fc.constantFrom(...samples), fc.array(fc.tuple(fc.nat(), fc.nat(255))), ([body, type], changes) => {
      const bytes = Buffer.from(body);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      const result = decode(bytes, type);
      expect(JSON.parse(JSON.stringify(result)).formats).toEqual(result.formats);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
