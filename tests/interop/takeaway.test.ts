import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { Peer } from '../../bench/peers.ts';
import { serveWarren, type ServedWarren } from '../support/serve.ts';
import { QUICK_STATISTICS, rabbitApi, takeAway } from './remote-support.ts';

/** What 4.3 does by default, as far as 4.2 can be told to. */
const AS_4_3 = ['transient_nonexcl_queues', 'queue_master_locator', 'global_qos']
  .map((feature) => `deprecated_features.permit.${feature} = false`)
  .join('\n');

const queue = (name: string, args = {}, more = {}) => ({ name, arguments: args, ...more });
const binding = (source: string, destination: string, key: string) => ({
  source,
  destination,
  destination_type: 'queue',
  routing_key: key,
});
const policy = (name: string, pattern: string, definition) => ({ name, pattern, 'apply-to': 'queues', definition });

let warren: ServedWarren;
let rabbit: Peer;
let made = 0;
beforeAll(async () => void (warren = await serveWarren()));
afterAll(() => warren.stop());

async function vhostWith(definitions, options = {}) {
  const vhost = `taken${++made}`;
  await warren.api('PUT', `/api/vhosts/${vhost}`, options);
  await warren.api('POST', `/api/definitions/${vhost}`, definitions);
  return vhost;
}

const concerns = async (vhost: string) =>
  Object.fromEntries(
    (await warren.api('GET', `/api/warren/takeaway/${vhost}`)).map(({ code, names }) => [code, names]),
  );

/** Loads the export into RabbitMQ, and gives a way to ask it as the export's own login. */
async function load(vhost: string, changes?: string[]) {
  const { files, username, password } = await takeAway(warren, vhost, changes);
  await rabbitApi(rabbit, 'POST', 'definitions', JSON.parse(files['definitions.json']));
  return (method: string, path: string, body?) => rabbitApi(rabbit, method, path, body, `${username}:${password}`);
}

/** RabbitMQ refuses a file for some things, and for a queue that it will not declare it just goes on. */
async function loadsWhole(vhost: string, changes: string[]) {
  const [outcome] = await Promise.allSettled([load(vhost, changes)]);
  if (outcome.status === 'rejected') return false;
  const path = `queues/${vhost}?columns=name`;
  return (await rabbitApi(rabbit, 'GET', path)).length === (await warren.api('GET', `/api/${path}`)).length;
}

const publish = async (ask, vhost: string, exchange: string, key: string) => {
  const message = { routing_key: key, payload: '', payload_encoding: 'string', properties: {} };
  return (await ask('POST', `exchanges/${vhost}/${exchange}/publish`, message)).routed;
};

async function expectSamePolicies(vhost: string) {
  const governed = (queues) =>
    queues.map(({ name, policy, operator_policy }) => [name, policy || null, operator_policy || null]);
  const here = governed(await warren.api('GET', `/api/queues/${vhost}`));
  await expect
    .poll(async () => governed(await rabbitApi(rabbit, 'GET', `queues/${vhost}`)), { timeout: 60_000 })
    .toEqual(here);
}

describe.each(inject('rabbitmqs'))('exported to %s', (name) => {
  const is4 = name === 'RabbitMQ 4';
  beforeAll(async () => {
    const config = `${QUICK_STATISTICS}\n${is4 ? AS_4_3 : ''}`;
    rabbit = await Peer.start(name, { config, plugins: ['rabbitmq_consistent_hash_exchange'] });
  }, 180_000);
  afterAll(() => rabbit?.stop());

  test('a vhost loads, and its login routes a message', async () => {
    const vhost = await vhostWith({
      exchanges: [
        { name: 'later', type: 'x-delayed-message', arguments: { 'x-delayed-type': 'topic' } },
        { name: 'ring', type: 'x-consistent-hash' },
      ],
      queues: [queue('订单', { 'x-message-ttl': 60000 }, { durable: false })],
      bindings: [binding('later', '订单', 'order.*')],
      policies: [policy('short', '.', { 'max-length': 5 })],
    });
    expect((await takeAway(warren, vhost)).files.enabled_plugins).toContain('rabbitmq_consistent_hash_exchange');
    const ask = await load(vhost);
    expect(await publish(ask, vhost, 'later', 'order.new')).toBe(true);
    expect(await ask('GET', `queues/${vhost}?columns=name,type`)).toEqual([{ name: '订单', type: 'quorum' }]);
  });

  test('a vhost keeps its limits and operator policies', async () => {
    const vhost = await vhostWith({ queues: [queue('jobs')], policies: [policy('long', '.', { 'max-length': 9 })] });
    await warren.api('PUT', `/api/operator-policies/${vhost}/cap`, policy('cap', '.', { 'max-length': 5 }));
    await warren.api('PUT', `/api/vhost-limits/${vhost}/max-queues`, { value: 1 });
    const ask = await load(vhost, []);
    await expectSamePolicies(vhost);
    await expect(ask('PUT', `queues/${vhost}/more`, { durable: true })).rejects.toThrow('limit');
  });

  test('a pattern that RabbitMQ refuses is respelled, and matches what it did', async () => {
    const vhost = await vhostWith({
      queues: [queue('订单'), queue('jobs'), queue('é')],
      policies: [policy('chinese', '^[\\u4e00-\\u9fa5]+$', { 'max-length': 1 })],
    });
    await warren.api('PUT', '/api/users/odd', { password: 'odd', tags: '' });
    await warren.api('PUT', `/api/permissions/${vhost}/odd`, { configure: '[]', write: '[^]', read: '\\u0041' });
    expect((await concerns(vhost)).pattern).toEqual(['chinese', 'odd']);
    await expect(load(vhost, [])).rejects.toThrow('400');
    await load(vhost, ['pattern']);
    await expectSamePolicies(vhost);
  });

  // 3.10 has no default queue type, breaks ties its own way, and refuses none of these.
  if (!is4) return;

  test('a limit below the number of queues is raised', async () => {
    const vhost = await vhostWith({ queues: [queue('a'), queue('b')] });
    await warren.api('PUT', `/api/vhost-limits/${vhost}/max-queues`, { value: 0 });
    expect(await concerns(vhost)).toMatchObject({ 'queue-limit': ['max-queues'] });
    expect(await loadsWhole(vhost, [])).toBe(false);
    await rabbitApi(rabbit, 'DELETE', `vhosts/${vhost}`);
    expect(await loadsWhole(vhost, ['queue-limit'])).toBe(true);
  });

  test('a vhost keeps its default queue type, and the winner among tied policies', async () => {
    const tied = ['zeta', 'alpha', 'mid'].map((tie) => policy(tie, '.', { 'max-length': 5 }));
    const definitions = { queues: [queue('old', { 'x-queue-type': 'classic' })], policies: tied };
    const vhost = await vhostWith(definitions, { default_queue_type: 'quorum', description: 'kept' });
    expect((await concerns(vhost))['tied-policies']).toEqual(['alpha']);
    const ask = await load(vhost, []);
    await expectSamePolicies(vhost);
    await ask('PUT', `queues/${vhost}/new`, { durable: true });
    expect((await ask('GET', `queues/${vhost}`)).map(({ type }) => type)).toEqual(['quorum', 'classic']);
    expect(await ask('GET', `vhosts/${vhost}`)).toMatchObject({ description: 'kept' });
  });

  test.each([
    ['transient-queue', { queues: [queue('q', {}, { durable: false })] }],
    [
      'delayed-exchange',
      { exchanges: [{ name: 'x', type: 'x-delayed-message', arguments: { 'x-delayed-type': 'direct' } }] },
    ],
    ['master-locator', { queues: [queue('q', { 'x-queue-master-locator': 'min-masters' })] }],
    ['master-locator', { policies: [policy('p', '.', { 'queue-master-locator': 'min-masters' })] }],
    ['void-value', { queues: [queue('q', { note: null })] }],
  ])('%s is refused as it is, and loads once changed', async (code, definitions) => {
    const vhost = await vhostWith(definitions);
    expect(await concerns(vhost)).toHaveProperty(code);
    expect([await loadsWhole(vhost, []), await loadsWhole(vhost, [code])]).toEqual([false, true]);
  });

  test('no change puts a queue under another policy', async () => {
    const vhost = await vhostWith({
      queues: [queue('placed'), queue('placed-too', { 'x-queue-type': 'quorum' }), queue('lazy'), queue('plain')],
      policies: [
        policy('all', '.', { 'max-length': 1 }),
        { ...policy('place', '^placed', { 'queue-master-locator': 'random' }), priority: 1 },
        { ...policy('lazy', '^lazy', { 'queue-mode': 'lazy' }), priority: 1 },
      ],
    });
    expect((await concerns(vhost))['classic-queue']).toEqual(['plain']);
    await load(vhost);
    await expectSamePolicies(vhost);
  });

  test('neighbouring # are merged and still match, and a binding that keeps three is left out', async () => {
    const keys = ['#.#.a.#', '#.b.#.c.#'];
    const vhost = await vhostWith({
      queues: [queue('q')],
      bindings: keys.map((key) => binding('amq.topic', 'q', key)),
    });
    expect((await concerns(vhost))['topic-wildcards']).toHaveLength(2);
    const ask = await load(vhost);
    expect(await ask('GET', `bindings/${vhost}/e/amq.topic/q/q?columns=routing_key`)).toEqual([
      { routing_key: '#.a.#' },
    ]);
    expect(await publish(ask, vhost, 'amq.topic', 'x.y.a')).toBe(true);
  });
});
