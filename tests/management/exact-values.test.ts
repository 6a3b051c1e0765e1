import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { AWKWARD, AWKWARD_JSON, bindEach, missedQueues, tableOf } from '../support/exact-values.ts';
import { CLI } from '../support/serve.ts';
import { publication, sharedWarren } from './support.ts';

const { warren, http, api, newVhost, client } = sharedWarren();

const GET = { count: 1, ackmode: 'ack_requeue_false', encoding: 'auto' };
const textOf = async (method, path, body?) => (await warren().request(method, `/api/${path}`, body)).text();
const ctl = async (...args) =>
  (await promisify(execFile)(process.execPath, [CLI, 'ctl', '--data-dir', warren().dataDir, ...args])).stdout;

async function boundVhost() {
  const vhost = await newVhost();
  const { channel } = await client(vhost);
  await bindEach(channel);
  return { vhost, channel };
}

test("get answers in RabbitMQ's form, with every digit", async () => {
  const { vhost, channel } = await boundVhost();
  channel.sendToQueue('long', Buffer.from('x'), { headers: AWKWARD });
  await channel.waitForConfirms();
  expect(await textOf('POST', `queues/${vhost}/long/get`, GET)).toContain(
    '"properties":{"headers":{"long":9007199254740993,"least":-9223372036854775808,"bytes":"Not UTF-8, base64 is: //4B",' +
      '"price":19.90,"whole":1.0,"half":0.30000000000000004,"ratio":0.30000001192092896,"when":1700000000,' +
      '"lines":"a\\r\\nb \\\\u5317 北京","nested":{"list":[2.0,"Not UTF-8, base64 is: gA=="]}}}',
  );
});

test('publish takes a long with all its digits, and 1.0 as a double', async () => {
  const { vhost, channel } = await boundVhost();
  const publish = async (properties) => {
    const body = `{"routing_key":"","payload":"x","payload_encoding":"string","properties":${properties}}`;
    return (await api('POST', `exchanges/${vhost}/amq.headers/publish`, body)).routed;
  };
  expect(await publish('{"headers":{"long":9007199254740992,"whole":1}}')).toBe(false);
  expect(await publish('{"headers":{"long":9007199254740993},"timestamp":18446744073709551615}')).toBe(true);
  expect(await textOf('POST', `queues/${vhost}/long/get`, GET)).toContain('"timestamp":18446744073709551615');
  expect(await publish('{"headers":{"whole":1.0}}')).toBe(true);
  expect(await publish(JSON.stringify({ headers: { price: AWKWARD_JSON.price } }))).toBe(true);
  await expect(publish('{"headers":{"n":9223372036854775808}}')).rejects.toThrow(/400.*'n'.*not a valid long/);
  expect((await channel.checkQueue('whole')).messageCount).toBe(1);
});

test.for(['not base64!!', 'YQ', 'YQ==YQ==', '===='])(
  'publish refuses %j as base64, as RabbitMQ does',
  async (payload) => {
    const answer = await http(
      'POST',
      'exchanges/%2F/amq.direct/publish',
      publication('k', payload, { payload_encoding: 'base64' }),
    );
    expect([answer.status, answer.body.reason]).toEqual([400, expect.stringContaining('base64')]);
  },
);

test.for([
  ['the HTTP API', (vhost) => textOf('GET', `definitions/${vhost}`)],
  ['ctl', (vhost) => ctl('export_definitions', '-p', vhost, '-')],
])('bindings exported by %s and imported again keep their types, and match', async ([, exported]) => {
  const [{ vhost }, copy] = [await boundVhost(), await newVhost()];
  const file = await exported(vhost);
  expect(file).toMatch(/"arguments": ?{\s*"long": ?9007199254740993\s*}/);
  await api('POST', `definitions/${copy}`, file);
  expect(await missedQueues((await client(copy)).channel)).toEqual([]);
  const { bindings } = await api('GET', `warren/snapshot/${copy}`);
  expect(Object.assign({}, ...bindings.map((binding) => binding.arguments))).toEqual(AWKWARD_JSON);
  await api('POST', `definitions/${vhost}`, file);
  expect(await api('GET', `exchanges/${vhost}/amq.headers/bindings/source`)).toHaveLength(Object.keys(AWKWARD).length);
});

test('the largest long is a limit like any other, in an argument and in a policy', async () => {
  const vhost = await newVhost();
  await api('PUT', `queues/${vhost}/q`, '{"durable":true,"arguments":{"x-max-length":9223372036854775807}}');
  const { channel } = await client(vhost);
  await channel.assertQueue('q', { arguments: { 'x-max-length': { '!': 'long', value: 2n ** 63n - 1n } } });
  await ctl('set_policy', '-p', vhost, 'p', 'q', '{"max-length":9007199254740995,"max-length-bytes":9}');
  const caps = '{"pattern":"q","definition":{"max-length":9007199254740997,"max-length-bytes":9007199254740993}}';
  await api('PUT', `operator-policies/${vhost}/o`, caps);
  const queue = await textOf('GET', `queues/${vhost}/q`);
  expect(queue).toContain('"x-max-length":9223372036854775807');
  expect(queue).toContain('"effective_policy_definition":{"max-length":9007199254740995,"max-length-bytes":9}');
  expect(await ctl('list_queues', '-p', vhost, 'arguments')).toContain('{"x-max-length",9223372036854775807}');
  expect(await ctl('list_policies', '-p', vhost)).toContain('"max-length":9007199254740995');
  expect(await ctl('list_policies', '-p', vhost, '--formatter', 'json')).toContain('"max-length":9007199254740995');
});

test('a scene and its built-in producer carry every value', async () => {
  const [{ vhost }, copy] = [await boundVhost(), await newVhost()];
  const producer = { kind: 'producer', name: 'p', exchange: 'amq.headers', headers: AWKWARD_JSON };
  await api('POST', `warren/actors/${vhost}`, producer);
  await api('POST', `warren/scene/${copy}`, { scene: await api('GET', `warren/scene/${vhost}`) });
  await api('POST', `warren/actors/${copy}/commands`, { actor: 'p', command: { type: 'send' } });
  await expect.poll(async () => (await api('GET', `warren/messages/${copy}`)).total).toBe(1);
  const { headers, copies } = await api('GET', `warren/messages/${copy}/1`);
  expect(tableOf(headers)).toEqual(AWKWARD_JSON);
  expect(copies).toHaveLength(Object.keys(AWKWARD).length);
});

test.for([
  [{ body: 'not base64!!', bodyEncoding: 'base64' }, /body.*base64/],
  [{ headers: { n: { '!': 'long', value: 'many' } } }, /headers.*not a valid long/],
])('a built-in producer with %j is refused, alone and in a scene', async ([settings, reason]) => {
  const vhost = await newVhost();
  const producer = { kind: 'producer', name: 'p', ...settings };
  await expect(api('POST', `warren/actors/${vhost}`, producer)).rejects.toThrow(reason);
  await expect(api('POST', `warren/scene/${vhost}`, { scene: { version: 1, actors: [producer] } })).rejects.toThrow(
    reason,
  );
  expect((await api('GET', `warren/actors/${vhost}`)).actors).toEqual([]);
});

test('the export for RabbitMQ names what its JSON cannot carry', async () => {
  const { vhost, channel } = await boundVhost();
  await channel.bindQueue('long', 'amq.match', '', { present: null });
  const concerns = await api('GET', `warren/takeaway/${vhost}`);
  const named = (code) => concerns.find((concern) => concern.code === code).names.toSorted();
  expect(named('void-value')).toEqual(['amq.match → long']);
  expect(named('altered-value')).toEqual(
    ['bytes', 'nested', 'price', 'ratio', 'when'].map((name) => `amq.headers → ${name}`),
  );
});
