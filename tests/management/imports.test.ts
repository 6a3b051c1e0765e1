import { createHash } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { incomingOf } from '../../broker/core/index.ts';
import { importDefinitions } from '#broker/api';
import { describeLeftOut } from '#broker/contract';
import { test as withBroker } from '../support/broker.ts';
import { killDuringImport } from '../support/killed-import.ts';
import { serveWarren } from '../support/serve.ts';
import { sharedWarren } from './support.ts';

const { warren, http, api, newVhost, client } = sharedWarren();

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const policy = (name, pattern, definition, priority = 0) => ({ vhost: '/', name, pattern, definition, priority });
const FULL = { configure: '.*', write: '.*', read: '.*' };
/** Enough for an import to be made in slices. */
const FILLER = many(1500, (n) => ({ vhost: '/', name: `filler${n}` }));

async function fill(channel, queue, count) {
  await channel.assertQueue(queue);
  for (let n = 0; n < count; n++) channel.sendToQueue(queue, Buffer.from(`${n}`), { persistent: true });
  await channel.waitForConfirms();
}

describe.each([
  ['small', []],
  ['large', FILLER],
])('a %s import takes effect as a whole', (_size, filler) => {
  withBroker('a catch-all limit spares the queue that a later policy exempts', async ({ broker }) => {
    await fill(await broker.channel({ confirm: true }), 'orders', 50);
    const policies = [policy('all', '.*', { 'max-length': 1 }), policy('orders', '^orders$', { 'max-length': 99 }, 1)];
    const value = { pattern: '.*', definition: { 'max-length': 2 } };
    const parameters = [
      { vhost: '/', component: 'operator_policy', name: 'all', value },
      {
        vhost: '/',
        component: 'operator_policy',
        name: 'orders',
        value: { ...value, priority: 1, definition: { expires: 1e7 } },
      },
    ];
    const report = await importDefinitions(broker.core, JSON.stringify({ policies, parameters, queues: filler }));
    expect(report.trimmed).toEqual([]);
    expect(broker.vhost.queue('orders').ready).toBe(50);
    await broker.restart();
    expect(broker.vhost.queue('orders')).toMatchObject({ ready: 50, policy: { name: 'orders' } });
  });

  withBroker('what a new limit pushes out reaches the dead-letter queue of the same file', async ({ broker }) => {
    await fill(await broker.channel({ confirm: true }), 'work', 50);
    await importDefinitions(
      broker.core,
      JSON.stringify({ policies: [policy('old', '^parked$', { 'max-length': 1 })] }),
    );
    const file = {
      policies: [
        policy('work', '^work$', { 'max-length': 10, 'dead-letter-exchange': 'dlx' }),
        policy('old', '^parked$', { 'max-length': 1000 }),
      ],
      exchanges: [{ vhost: '/', name: 'dlx', type: 'fanout' }],
      queues: [...filler, { vhost: '/', name: 'parked' }],
      bindings: [{ vhost: '/', source: 'dlx', destination: 'parked', destination_type: 'queue' }],
    };
    const preview = await importDefinitions(broker.core, JSON.stringify(file), { preview: true });
    expect([preview.trimmed, broker.vhost.queue('work').ready]).toEqual([
      [{ vhost: '/', queue: 'work', count: 40 }],
      50,
    ]);
    await importDefinitions(broker.core, JSON.stringify(file));
    await expect.poll(() => ['work', 'parked'].map((name) => broker.vhost.queue(name).ready)).toEqual([10, 40]);
  });
});

withBroker('what clients do during a large import counts as well as the import', async ({ broker }) => {
  const { core, vhost } = broker;
  const channel = await broker.channel();
  await channel.assertExchange('doomed', 'fanout');
  const queues = many(20_000, (n) => ({ vhost: '/', name: `q${n}` }));
  const bindings = [{ vhost: '/', source: 'doomed', destination: 'q0', destination_type: 'queue' }];
  const file = { queues, bindings, policies: [policy('imported', '^q', { 'max-length': 5 })] };
  const importing = importDefinitions(core, JSON.stringify(file));
  while (vhost.queues.size === 0) await new Promise(setImmediate);
  expect(vhost.queues.size).toBeLessThan(queues.length);
  vhost.policies.put('policy', { ...policy('late', '^q1999', { 'max-length': 6 }, 1), applyTo: 'all' });
  vhost.topology.removeExchange(vhost.exchange('doomed'), 'deleted', {});
  await Promise.all([importing, core.restartVhost('/', 'clean')]);
  for (const state of [vhost, broker.vhost]) {
    expect(state.queues.size).toBe(queues.length);
    expect(['q0', 'q19999'].map((name) => state.queue(name).policy.name)).toEqual(['imported', 'late']);
    expect(incomingOf(state.queue('q0')).size).toBe(0);
  }
});

withBroker("a user's permissions in many vhosts are written once, not once each", async ({ broker }) => {
  const vhosts = many(1000, (n) => ({ name: `tenant${n}` }));
  const permissions = vhosts.map(({ name }) => ({ vhost: name, user: 'guest', ...FULL }));
  await importDefinitions(broker.core, JSON.stringify({ vhosts, permissions }));
  expect(broker.core.users.get('guest').permissions.size).toBe(1001);
  expect(statSync(join(broker.dataDir, 'definitions.log')).size).toBeLessThan(1e6);
});

test('a kill during an import leaves all of it or nothing', async () => {
  expect(await killDuringImport(600, 0.02)).toMatch(/^(all|nothing)$/);
  expect(await killDuringImport(600, 0.7)).toBe('all');
});

test('a file given at the start trims no queue in passing', async () => {
  const file = join(warren().dataDir, 'start.json');
  writeFileSync(file, '{}');
  const other = await serveWarren({ args: ['--definitions', file] });
  try {
    await other.api('PUT', '/api/queues/%2F/orders', { durable: true });
    const message = {
      routing_key: 'orders',
      payload: '',
      payload_encoding: 'string',
      properties: { delivery_mode: 2 },
    };
    for (let n = 0; n < 3; n++) await other.api('POST', '/api/exchanges/%2F/amq.default/publish', message);
    const policies = [policy('all', '.*', { 'max-length': 1 }), policy('orders', '^orders$', { 'max-length': 9 }, 1)];
    writeFileSync(file, JSON.stringify({ policies }));
    await other.restart();
    expect(await other.api('GET', '/api/queues/%2F/orders')).toMatchObject({ messages: 3, policy: 'orders' });
  } finally {
    await other.stop();
  }
});

describe('a copy of a vhost', () => {
  async function original() {
    const name = await newVhost();
    await api('PUT', `vhosts/${name}`, { description: 'Shop', tags: ['eu'], default_queue_type: 'quorum' });
    for (const queue of ['a', 'b']) await api('PUT', `queues/${name}/${queue}`, { durable: true });
    for (const [tied, length] of [
      ['zeta', 5],
      ['alpha', 7],
    ])
      await api('PUT', `policies/${name}/${tied}`, { pattern: '.*', definition: { 'max-length': length } });
    await api('PUT', `operator-policies/${name}/cap`, { pattern: '^a', definition: { 'max-length': 6 } });
    await api('PUT', `vhost-limits/${name}/max-queues`, { value: 1 });
    return name;
  }
  const behaviourOf = async (name) => [
    await api('GET', `vhosts/${name}?columns=metadata`),
    await api('GET', `queues/${name}?columns=name,type,policy,operator_policy,effective_policy_definition`),
    (await api('GET', `vhost-limits/${name}`))[0].value,
  ];

  test('has its settings, its limits and the same winner among tied policies', async () => {
    const [from, to] = [await original(), await newVhost()];
    const report = await api('POST', `warren/definitions/${to}`, await api('GET', `definitions/${from}`));
    expect(report).toMatchObject({ leftOut: [], counts: { vhosts: { replaced: 1 } } });
    expect(await behaviourOf(to)).toEqual(await behaviourOf(from));
    expect((await api('GET', `queues/${to}/b`)).policy).toBe('alpha');
  });

  test('names the settings that a vhost in use keeps', async () => {
    const [from, to] = [await original(), await newVhost()];
    await api('PUT', `vhosts/${to}`, { description: 'Mine' });
    await api('PUT', `queues/${to}/old`, { durable: true });
    const { leftOut } = await api('POST', `warren/definitions/${to}`, await api('GET', `definitions/${from}`));
    expect(leftOut).toEqual([{ kind: 'vhost', name: to, why: 'differs', keys: ['description', 'default_queue_type'] }]);
    expect((await api('GET', `vhosts/${to}`)).metadata).toEqual({
      description: 'Mine',
      tags: ['eu'],
      default_queue_type: 'classic',
    });
    await (await client(to)).channel.assertQueue('old');
  });
});

test("queues that would pass a vhost's own limit refuse the import", async () => {
  const vhost = await newVhost();
  await api('PUT', `vhost-limits/${vhost}/max-queues`, { value: 1 });
  const { body } = await http('POST', `definitions/${vhost}`, { queues: [{ name: 'a' }, { name: 'b' }] });
  expect(body.reason).toContain('would pass the limit of 1');
});

describe('a password hash', () => {
  const hashOf = (digest, password, salt = 'salt') =>
    Buffer.concat([
      Buffer.from(salt),
      createHash(digest)
        .update(salt + password)
        .digest(),
    ]).toString('base64');
  const importUser = (name, password_hash, more = {}) =>
    api('POST', 'warren/definitions', { ...more, users: [{ name, password_hash, tags: 'management' }] });
  const logsIn = async (login) => (await http('GET', 'whoami', undefined, login)).status === 200;

  test('is MD5 in a file from before RabbitMQ 3.6, and only there', async () => {
    expect((await importUser('old', hashOf('md5', 'sesame'), { rabbit_version: '3.5.7' })).leftOut).toEqual([]);
    expect((await importUser('new', hashOf('sha256', 'sesame'), { rabbit_version: '3.10.8' })).leftOut).toEqual([]);
    expect([await logsIn('old:sesame'), await logsIn('new:sesame')]).toEqual([true, true]);
  });

  test('is named if no password can match it, and works once it is made as the report says', async () => {
    const { leftOut } = await importUser('clerk', createHash('sha256').update('sesame').digest('hex'));
    expect(leftOut.map(describeLeftOut)).toEqual([expect.stringMatching(/'clerk': no password can match.*sha256$/)]);
    expect(await logsIn('clerk:sesame')).toBe(false);
    expect((await importUser('clerk', hashOf('sha256', 'sesame'))).leftOut).toEqual([]);
    expect(await logsIn('clerk:sesame')).toBe(true);
    expect((await importUser('certificate-only', '')).leftOut).toEqual([]);
  });

  test("of another broker's guest keeps the session, and any other says that it will end", async () => {
    const { token } = await api('POST', 'warren/session', { username: 'guest', password: 'guest' });
    const file = (password) => ({
      users: [{ name: 'guest', password_hash: hashOf('sha256', password), tags: 'administrator' }],
    });
    expect(await api('POST', 'warren/definitions', file('guest'))).toMatchObject({
      replacedUsers: [],
      endsOwnLogin: false,
    });
    const headers = { authorization: `Bearer ${token}` };
    expect((await fetch(`${warren().httpUrl}/api/users`, { headers })).status).toBe(200);
    expect(await api('POST', 'warren/definitions?preview=true', file('other'))).toMatchObject({
      replacedUsers: ['guest'],
      endsOwnLogin: true,
    });
  });
});

test("global parameters come with a whole broker's file, but not into one vhost", async () => {
  const global_parameters = [{ name: 'motd', value: { text: 'hello' } }];
  const file = { global_parameters: [...global_parameters, { name: 'internal_cluster_id', value: 'x' }] };
  const { leftOut } = await api('POST', `warren/definitions/${await newVhost()}`, file);
  expect(leftOut).toEqual([{ kind: 'global parameter', name: 'motd', why: 'whole-broker-only' }]);
  await api('POST', 'definitions', file);
  expect((await api('GET', 'definitions')).global_parameters).toEqual(global_parameters);
});

withBroker('of two items with one name the later counts, also where it is as things are', async ({ broker }) => {
  await fill(await broker.channel({ confirm: true }), 'orders', 5);
  const [tight, roomy] = [1, 9].map((length) => policy('limit', '.*', { 'max-length': length }));
  const permissions = [{ ...FULL, read: '' }, FULL].map((patterns) => ({ vhost: '/', user: 'guest', ...patterns }));
  for (const file of [{ policies: [roomy] }, { policies: [tight, roomy], permissions }])
    await importDefinitions(broker.core, JSON.stringify(file));
  expect(broker.vhost.queue('orders').ready).toBe(5);
  expect(broker.core.users.get('guest').permissions.get('/')).toEqual(FULL);
});

withBroker('a policy drops nothing before its import is on disk', async ({ broker }) => {
  await fill(await broker.channel({ confirm: true }), 'orders', 5);
  const onDisk = [];
  broker.core.observer = { died: () => onDisk.push(readFileSync(join(broker.dataDir, 'definitions.log'), 'utf8')) };
  await importDefinitions(broker.core, JSON.stringify({ policies: [policy('just-four', '.*', { 'max-length': 4 })] }));
  expect(onDisk).toEqual([expect.stringContaining('just-four')]);
});
