import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { describeLeftOut } from '#broker/contract';
import { sharedWarren } from './support.ts';

const { warren, http, api, newVhost, newUser, client } = sharedWarren();
const FROM_RABBITMQ_3 = readFileSync(new URL('fixtures/rabbitmq-3.json', import.meta.url), 'utf8');

const queue = (name: string, more = {}) => ({ name, durable: true, auto_delete: false, arguments: {}, ...more });
const binding = (source: string, destination: string, key = '') => ({
  source,
  destination,
  destination_type: 'queue',
  routing_key: key,
  arguments: {},
});

test("RabbitMQ 3's file is previewed, then imported, and says what it left out", async () => {
  const before = await api('GET', 'definitions');
  const preview = await api('POST', 'warren/definitions?preview=true', FROM_RABBITMQ_3);
  expect(await api('GET', 'definitions')).toEqual(before);
  expect(preview.counts).toMatchObject({
    vhosts: { created: 1 },
    queues: { created: 2 },
    bindings: { created: 2 },
    policies: { created: 2 },
  });
  expect(preview.leftOut.map(describeLeftOut).map((line: string) => line.split(' in vhost')[0])).toEqual([
    "x-random exchange 'lottery'",
    "queue 'amq.gen-left-behind'",
    "binding 'orders → amq.gen-left-behind'",
    "binding 'lottery → mail'",
    "policy 'mirrored'",
    "shovel 'to-archive'",
  ]);

  expect(await api('POST', 'warren/definitions', FROM_RABBITMQ_3)).toEqual(preview);
  const { channel } = await client('商店', 'shop:open sesame');
  channel.publish('orders', 'order.new', Buffer.from('one'));
  expect(await channel.get('packing')).toMatchObject({ content: Buffer.from('one') });
  expect((await api('GET', 'queues/商店/packing')).effective_policy_definition).toEqual({
    'message-ttl': 60000,
    'max-length': 5000,
  });

  const again = await api('POST', 'warren/definitions', FROM_RABBITMQ_3);
  expect(Object.values(again.counts).map(({ created, replaced }) => created + replaced)).toEqual(Array(9).fill(0));
});

test('an export imports into another vhost as the same', async () => {
  const [from, to] = [await newVhost(), await newVhost()];
  await api('POST', `definitions/${from}`, FROM_RABBITMQ_3);
  const exported = await api('GET', `definitions/${from}`);
  const form = new FormData();
  form.set('file', new Blob([JSON.stringify(exported)]), 'definitions.json');
  await api('POST', `definitions/${to}`, form);
  expect(await api('GET', `definitions/${to}`)).toEqual({ ...exported, original_vhost_name: to });
  expect(exported.queues).toHaveLength(2);
  expect(warren().output).toContain("The import left out user 'shop'");
});

test("RabbitMQ 4's file gives a queue its type in a field of its own", async () => {
  const file = {
    rabbitmq_definition_format: 'cluster',
    vhosts: [{ name: 'four', limits: { 'max-queues': 9 }, metadata: { default_queue_type: 'quorum' } }],
  };
  await api('POST', 'definitions', {
    ...file,
    queues: [queue('plain', { vhost: 'four', type: 'classic' }), queue('usual', { vhost: 'four' })],
  });
  expect(await api('GET', 'queues/four?columns=type')).toEqual([{ type: 'classic' }, { type: 'quorum' }]);
  expect(await api('GET', 'vhost-limits/four')).toMatchObject([{ value: { 'max-queues': 9 } }]);
});

test.each([
  [
    { bindings: [{ ...binding('amq.direct', 'absent'), vhost: 'new' }] },
    "bindings[0] ('amq.direct'): queue 'absent' in vhost 'new' is neither",
  ],
  [{ exchanges: [{ name: 'x', type: 'topik', vhost: 'new' }] }, "exchanges[0] ('x'): unknown exchange type"],
  [{ policies: [{ name: 'p', vhost: 'new', pattern: '(', definition: { expires: 5 } }] }, 'not a regular expression'],
  [
    { policies: [{ name: 'p', vhost: 'new', pattern: '.', definition: { expires: 'soon' } }] },
    'is not a valid queue expiry',
  ],
  [{ permissions: [{ user: 'nobody', vhost: 'new', configure: '', write: '', read: '' }] }, "user 'nobody' is neither"],
  [{ exchanges: [{ name: 'x', type: 'direct' }] }, 'names no vhost'],
  [{ exchanges: {} }, '"exchanges" must be a list'],
  [{ users: [{ name: 'warren-studio' }] }, 'is reserved'],
  [{ queues: [{ vhost: '/' }] }, "queues[0]: 'name' is missing"],
])('one bad item stops the whole import: %#', async (bad, reason) => {
  const before = await api('GET', 'definitions');
  const good = {
    vhosts: [{ name: 'new' }],
    users: [{ name: 'newcomer', password: 'x', tags: [] }],
    queues: [queue('q', { vhost: 'new' })],
  };
  expect(await http('POST', 'definitions', { ...good, ...bad })).toMatchObject({
    status: 400,
    body: { reason: expect.stringContaining(reason) },
  });
  expect(await api('GET', 'definitions')).toEqual(before);
});

test('a pattern that is too slow on a new name refuses the whole import', async () => {
  const vhost = await newVhost();
  // Quick on every name there is, and too slow on the second one to come.
  await api('PUT', `policies/${vhost}/slow`, { pattern: '^(z+)+$', definition: { expires: 60000 } });
  const file = { exchanges: [{ name: 'x', type: 'fanout' }], queues: [queue('first'), queue(`${'z'.repeat(60)}!`)] };
  expect((await http('POST', `definitions/${vhost}`, file)).body.reason).toContain('took longer');
  expect(await api('GET', `definitions/${vhost}`)).toMatchObject({ exchanges: [], queues: [] });
});

test('what exists is kept, and a difference is reported', async () => {
  const vhost = await newVhost();
  await api('PUT', `queues/${vhost}/q`, { durable: false });
  expect((await api('POST', `warren/definitions/${vhost}`, { queues: [queue('q')], queus: [] })).leftOut).toEqual([
    { kind: 'section', name: 'queus', why: 'unknown-section' },
    { kind: 'queue', name: 'q', vhost, why: 'differs', keys: ['durable'] },
  ]);
});

test('a file is read as people save it, or the cause is named', async () => {
  const path = `warren/definitions/${await newVhost()}?preview=true`;
  const clean = await api('POST', path, FROM_RABBITMQ_3);
  expect(await api('POST', path, `\uFEFF${FROM_RABBITMQ_3.replaceAll('\n', '\r\n')}\r\n`)).toEqual(clean);
  const reason = async (body: string | Buffer) => (await http('POST', path, body)).body.reason;
  expect(await reason(Buffer.from(`\uFEFF${FROM_RABBITMQ_3}`, 'utf16le'))).toContain('save the file again as UTF-8');
  expect(await reason('{\n"queues": [],\n}')).toContain('not JSON on line 3');
  expect(await reason(FROM_RABBITMQ_3.replace('"3.10.8"', 'NaN'))).toContain('not JSON on line 2');
  expect(await reason('{"users": [{"password": hunter2}]}')).not.toContain('hunter2');
  expect(await reason('{"name": "some-package"}')).toContain('not a definitions file');
});

test('a large file goes in and comes out whole', async () => {
  const vhost = await newVhost();
  const queues = Array.from({ length: 300 }, (_, index) => queue(`q${index}`));
  const bindings = Array.from({ length: 3000 }, (_, index) =>
    binding('amq.topic', `q${index % 300}`, `key.${index}.#`),
  );
  await api('POST', `definitions/${vhost}`, { queues, bindings });
  expect((await api('GET', `definitions/${vhost}`)).bindings).toEqual(bindings);
  expect(await api('GET', `bindings/${vhost}`)).toHaveLength(3300);
});

test('taking a vhost to RabbitMQ names what 4.3 would refuse, and changes only the export', async () => {
  const vhost = await newVhost();
  const login = await newUser('', vhost);
  await api('POST', `definitions/${vhost}`, {
    queues: [
      queue('fleeting', { durable: false }),
      queue('ranked', { arguments: { 'x-max-priority': 5, 'x-queue-master-locator': 'random' } }),
    ],
    exchanges: [
      { name: 'later', type: 'x-delayed-message', arguments: { 'x-delayed-type': 'topic' } },
      { name: 'ring', type: 'x-consistent-hash' },
    ],
  });
  await (await client(vhost)).channel.assertQueue('private', { exclusive: true });
  const concerns = await api('GET', `warren/takeaway/${vhost}`);
  expect(concerns.map(({ code, severity, names }) => `${severity} ${code} ${names}`)).toEqual([
    'refused transient-queue fleeting',
    'refused delayed-exchange later',
    'refused master-locator ranked',
    'advice classic-queue fleeting',
    'note hash-exchange ring',
    'note exclusive-queue private',
  ]);

  const response = await warren().request('POST', `/api/warren/takeaway/${vhost}`, {
    changes: concerns.map(({ code }) => code),
  });
  const files = unzipSync(new Uint8Array(await response.arrayBuffer()));
  const definitions = JSON.parse(strFromU8(files['definitions.json']));
  expect(definitions.queues.map((item) => [item.durable, item.arguments])).toEqual([
    [true, { 'x-queue-type': 'quorum' }],
    [true, { 'x-queue-type': 'classic', 'x-max-priority': 5 }],
  ]);
  expect(definitions.exchanges[0]).toMatchObject({ name: 'later', type: 'topic' });
  expect(definitions.users.map(({ name }) => name)).toEqual(['warren-admin', login.split(':')[0]]);
  expect(strFromU8(files.enabled_plugins)).toContain('rabbitmq_consistent_hash_exchange');
  expect(strFromU8(files['compose.yaml']).match(/hostname: /g)).toHaveLength(3);
  expect(await api('GET', `queues/${vhost}/fleeting`)).toMatchObject({ durable: false, type: 'classic' });
});
