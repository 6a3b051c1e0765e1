import { describe, expect } from 'vitest';
import { test } from '../support/broker.ts';
import { seededRandom } from '../support/random.ts';

const TYPES = ['classic', 'quorum', 'stream'];
const policy = (name, definition, more = {}) => ({
  name,
  pattern: '.*',
  applyTo: 'all',
  priority: 0,
  definition,
  ...more,
});

async function oneOfEach(broker) {
  const channel = await broker.channel({ confirm: true });
  for (const type of TYPES) await channel.assertQueue(type, { arguments: { 'x-queue-type': type } });
  await channel.assertExchange('exchange', 'direct');
  const under = (name) =>
    [...broker.vhost.queues.values(), broker.vhost.exchange('exchange')]
      .filter((target) => target.policy.name === name)
      .map((target) => target.name)
      .join(' ');
  return { channel, under };
}

async function fill(channel, queue, count) {
  for (let n = 0; n < count; n++) channel.sendToQueue(queue, Buffer.from(`${n}`), { persistent: true });
  await channel.waitForConfirms().catch(() => undefined);
}

/** A valid value, an invalid one, and the types of queue that a policy with the key applies to. */
const KEYS = {
  'alternate-exchange': ['x', 1, 'classic quorum stream'],
  'consumer-disconnected-timeout': [0, -1, 'classic quorum stream'],
  'consumer-timeout': [60_000, '60000', 'classic quorum stream'],
  'dead-letter-exchange': ['', false, 'classic quorum'],
  'dead-letter-routing-key': ['k', 1, 'classic quorum'],
  'dead-letter-strategy': ['at-least-once', 'once', 'quorum'],
  'delayed-retry-max': [1, 0, 'classic quorum stream'],
  'delayed-retry-min': [1, 0, 'classic quorum stream'],
  'delayed-retry-type': ['disabled', 'some', 'classic quorum stream'],
  'delivery-limit': [-1, 1.5, 'quorum'],
  expires: [1e15, 0, 'classic quorum'],
  'initial-cluster-size': [0, -1, 'stream'],
  'max-age': ['7D', '7d', 'stream'],
  'max-in-memory-bytes': [0, -1, 'quorum'],
  'max-in-memory-length': [0, -1, 'quorum'],
  'max-length': [0, '5', 'classic quorum'],
  'max-length-bytes': [0, null, 'classic quorum stream'],
  'message-ttl': [1e15, -1, 'classic quorum'],
  overflow: ['reject-publish-dlx', 'drop-tail', 'classic quorum'],
  'queue-leader-locator': ['balanced', 'min-masters', 'classic quorum stream'],
  'queue-master-locator': ['min-masters', 'any', 'classic'],
  'queue-mode': ['lazy', 'eager', 'classic'],
  'queue-version': [1, 3, 'classic quorum stream'],
  'stream-filter-size-bytes': [16, 256, 'classic quorum stream'],
  'stream-max-segment-size-bytes': [3e9, 3e9 + 1, 'stream'],
  'target-group-size': [3, 0, 'quorum'],
};

test('checks each key, and applies a policy only to the types that support all of its keys', async ({ broker }) => {
  const { under } = await oneOfEach(broker);
  const { policies } = broker.vhost;
  policies.put('policy', policy('fallback', { 'max-length-bytes': 9 }, { priority: -1 }));
  for (const [key, [valid, invalid, types]] of Object.entries(KEYS)) {
    expect(() => policies.put('policy', policy('p', { [key]: invalid })), key).toThrow('is not a valid');
    policies.put('policy', policy('p', { [key]: valid }));
    expect(under('p'), key).toBe(`${types} exchange`);
    expect(under('fallback'), key).toBe(TYPES.filter((type) => !types.includes(type)).join(' '));
  }
  const retrying = (definition) => () => policies.put('policy', policy('p', definition));
  expect(retrying({ 'delayed-retry-type': 'all' })).toThrow('delayed-retry-min is required');
  expect(retrying({ 'delayed-retry-min': 2, 'delayed-retry-max': 1 })).toThrow('must not be smaller');
  expect(() => policies.put('operator-policy', policy('p', { 'max-age': '1h' }))).toThrow(
    '[{<<"max-age">>,<<"1h">>}] are not recognised policy settings',
  );
});

test('applies a policy to what its apply-to names', async ({ broker }) => {
  const { under } = await oneOfEach(broker);
  for (const [applyTo, names] of Object.entries({
    all: 'classic quorum stream exchange',
    exchanges: 'exchange',
    queues: 'classic quorum stream',
    classic_queues: 'classic',
    quorum_queues: 'quorum',
    streams: 'stream',
  })) {
    broker.vhost.policies.put('policy', policy('p', { 'max-length-bytes': 9 }, { applyTo }));
    expect(under('p')).toBe(names);
  }
});

test('gives a tie to the first name, whichever came first, and after a restart', async ({ broker }) => {
  const { under } = await oneOfEach(broker);
  for (const name of ['mid', 'alpha', 'zeta'])
    broker.vhost.policies.put('policy', policy(name, { 'queue-version': 2 }));
  expect(under('alpha')).toBe('classic quorum stream exchange');
  await broker.restart();
  expect(under('alpha')).toBe('classic quorum stream exchange');
});

test('merges an operator policy with a user policy key by key', async ({ broker }) => {
  await oneOfEach(broker);
  const merged = (key, own, cap) => {
    broker.vhost.policies.put('policy', policy('p', { [key]: own }));
    broker.vhost.policies.put('operator-policy', policy('o', { [key]: cap }));
    return broker.vhost.queue('quorum').policy.definition[key];
  };
  expect([merged('max-length', 5, 9), merged('max-length', 9, 5)]).toEqual([5, 5]);
  expect([merged('delivery-limit', 5, -1), merged('delivery-limit', -1, 5)]).toEqual([5, 5]);
  expect(merged('target-group-size', 5, 3)).toBe(5);
  expect(merged('overflow', 'drop-head', 'reject-publish')).toBe('reject-publish');
});

describe('a policy against an argument', () => {
  test('sets the overflow of a quorum queue, but not of a classic one', async ({ broker }) => {
    const channel = await broker.channel({ confirm: true });
    broker.vhost.policies.put('policy', policy('p', { overflow: 'reject-publish' }));
    const heads = [];
    for (const type of ['classic', 'quorum']) {
      await channel.assertQueue(type, { maxLength: 2, arguments: { 'x-queue-type': type, 'x-overflow': 'drop-head' } });
      await fill(channel, type, 6);
      heads.push(String((await channel.get(type)).content));
    }
    expect(heads).toEqual(['4', '0']);
  });

  test("lengthens a stream's retention", async ({ broker }) => {
    const channel = await broker.channel({ confirm: true });
    broker.vhost.policies.put('policy', policy('p', { 'max-length-bytes': 1e6 }));
    const limits = { 'x-max-length-bytes': 10, 'x-stream-max-segment-size-bytes': 10 };
    await channel.assertQueue('log', { arguments: { 'x-queue-type': 'stream', ...limits } });
    await fill(channel, 'log', 50);
    expect(broker.vhost.queue('log').ready).toBe(50);
  });
});

test("lifts a dead-letter queue's limit before the same change trims another queue into it", async ({ broker }) => {
  const channel = await broker.channel({ confirm: true });
  await channel.assertQueue('work', { deadLetterExchange: '', deadLetterRoutingKey: 'parked' });
  await channel.assertQueue('parked');
  broker.vhost.policies.put('policy', policy('short', { 'max-length': 1 }, { pattern: '^parked$' }));
  await fill(channel, 'work', 20);
  broker.vhost.policies.put('policy', policy('short', { 'max-length': 1 }, { pattern: '^work$' }));
  await expect.poll(() => broker.vhost.queue('parked').ready).toBe(19);
});

test('picks the policy that trying every one in turn would', async ({ broker }) => {
  const random = seededRandom('policies');
  const channel = await broker.channel();
  const word = () => random.pick(['a', 'ab', 'b', 'B', 'c1', 'c12']);
  const shapes = [
    () => `^${word()}\\.${word()}`,
    () => `${word()}$`,
    () => `^(${word()}|${word()})\\.`,
    () => `^${word()}\\.(.*\\.)?${word()}$`,
    () => `^(?!${word()})`,
  ];
  const { policies, queues } = broker.vhost;
  for (let round = 0; round < 150; round++) {
    const name = `p${random.below(20)}`;
    const more = { pattern: random.pick(shapes)(), priority: random.below(3) };
    if (random() < 0.2) policies.delete('policy', name);
    else policies.put('policy', policy(name, { 'max-length': 5 }, more));
    await channel.assertQueue(`${word()}.${word()}.${word()}`, { durable: false });
    const ranked = [...policies.of('policy').values()].sort(
      (a, b) => b.priority - a.priority || (a.name < b.name ? -1 : 1),
    );
    expect([...queues.values()].map((queue) => queue.policy.name)).toEqual(
      [...queues.keys()].map((queue) => ranked.find(({ pattern }) => new RegExp(pattern).test(queue))?.name),
    );
  }
});
