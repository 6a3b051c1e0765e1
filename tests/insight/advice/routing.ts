import { expect } from 'vitest';
import { send } from '../support.ts';
import type { Row } from './row.ts';
import { declare, depth, fill, holds, PARKING_POLICY, QUORUM, TO_PARKING } from './world.ts';

/** Publishes one message, which must reach `q`. */
const sending =
  (to, key, options = {}) =>
  async (channel, change) => {
    await send(channel, change.exchange ?? to, change.key ?? key, 'x', change.options ?? options);
    await holds(channel);
  };

const shadowed = (variant, priority): Row => ({
  finding: { code: 'shadowed-policy', variant, facts: { policy: 'parking', winner: 'lifetime' } },
  setup({ policy }) {
    policy({ 'message-ttl': 5000 }, { name: 'lifetime', priority, pattern: '.*' });
    policy(PARKING_POLICY, { name: 'parking' });
  },
  async run(channel, _change, { broker }) {
    await declare(channel);
    expect(broker.vhost.queue('q').settings).toMatchObject({ messageTtlMs: 5000, deadLetterRoutingKey: 'parked' });
  },
  remedies: {
    'one policy with the keys that you want from both': ({ policy, finding }) =>
      policy({ ...PARKING_POLICY, 'message-ttl': 5000 }, { name: 'both', priority: finding.facts.priority + 1 }),
  },
  ends: ({ broker }) => broker.vhost.policies.delete('policy', 'parking'),
});

export const routing: Row[] = [
  {
    finding: { code: 'unroutable', fix: { action: 'bind' } },
    hints: ['nearest-binding', 'hear-of-drops', 'use-alternate'],
    setup: ({ other, bind }) => other.assertExchange('logs', 'direct').then(() => bind('logs', 'error')),
    async run(channel, change) {
      if (!change.mandatory) return sending('logs', 'eror')(channel, change);
      const returned = new Promise((resolve) => channel.once('return', resolve));
      await send(channel, 'logs', 'eror', 'x', change);
      await returned;
    },
    remedies: {
      'bind a queue before publishing': ({ bind }) => bind('logs', 'eror'),
      'correct the key': { key: 'error' },
      'publish as mandatory': { mandatory: true },
      'give the exchange an alternate exchange': ({ policy, bind }) => (
        policy({ 'alternate-exchange': 'amq.fanout' }, { pattern: '^logs$' }),
        bind('amq.fanout')
      ),
    },
    button: {},
  },
  {
    finding: { code: 'unroutable', variant: 'keyless' },
    hints: ['no-bindings', 'alternate-missing'],
    setup: ({ other }) => other.assertExchange('logs', 'fanout', { alternateExchange: 'absent' }),
    run: sending('logs', 'any'),
    remedies: { 'bind a queue before publishing': ({ bind }) => bind('logs') },
  },
  {
    finding: { code: 'unroutable', variant: 'headers' },
    hints: ['header-type', 'alternate-missed'],
    setup: ({ other, bind }) =>
      other
        .assertExchange('sizes', 'headers', { alternateExchange: 'amq.fanout' })
        .then(() => bind('sizes', '', 'q', { size: 1 })),
    run: sending('sizes', '', { headers: { size: '1' } }),
    remedies: {
      'bind a queue before publishing': ({ bind }) => bind('sizes', '', 'q', { size: '1' }),
      'correct the headers': { options: { headers: { size: 1 } } },
    },
  },
  {
    finding: { code: 'unroutable', variant: 'by-name' },
    async run(channel, { declares }) {
      for (let index = 0; index < 25; index++) {
        if (declares) await channel.assertQueue(`q${index}`);
        await send(channel, '', `q${index}`);
      }
      await holds(channel, 'q24');
    },
    remedies: { 'declare each queue before publishing': { declares: true } },
  },
  {
    finding: { code: 'no-queue-for-key' },
    setup: ({ other }) => other.assertQueue('orders'),
    run: (channel, { key = 'q' }) => send(channel, '', key).then(() => holds(channel, key)),
    remedies: {
      'declare the queue before publishing': ({ other }) => declare(other),
      'correct the key': { key: 'orders' },
    },
    button: {},
    ends: 'declare the queue before publishing',
  },
  {
    finding: { code: 'no-queue-for-key', variant: 'unnamable', fix: null },
    setup: ({ bind }) => bind('amq.fanout'),
    run: sending('', ''),
    remedies: {
      'use the name of a queue as the key': { key: 'q' },
      'name the exchange that you meant': { exchange: 'amq.fanout' },
    },
  },
  {
    finding: { code: 'wildcard-in-word' },
    async run(channel, { pattern = 'china*', key = 'china1' }, { bind }) {
      await channel.deleteQueue('q');
      await bind('amq.topic', pattern);
      await sending('amq.topic', key)(channel, {});
    },
    remedies: { 'put a dot between the word and the wildcard': { pattern: 'china.*', key: 'china.1' } },
    ends: ({ other }) => other.unbindQueue('q', 'amq.topic', 'china*'),
  },
  {
    finding: { code: 'wildcard-on-direct' },
    async run(channel, { exchange = 'amq.direct', pattern = 'china.*' }, { bind }) {
      await channel.deleteQueue('q');
      await bind(exchange, pattern);
      await sending(exchange, 'china.news')(channel, {});
    },
    remedies: { 'use a topic exchange': { exchange: 'amq.topic' }, 'bind each key by name': { pattern: 'china.news' } },
  },
  {
    finding: { code: 'key-ignored', queue: 'errors', facts: { boundKey: 'error' } },
    async run(channel, { exchanges = ['amq.fanout'] }, { bind }) {
      await channel.deleteQueue('errors');
      for (const exchange of exchanges) {
        await bind(exchange, 'error', 'errors');
        await bind(exchange, 'info');
        await sending(exchange, 'info')(channel, {});
      }
      expect(await depth(channel, 'errors')).toBe(0);
    },
    remedies: { 'use a direct or topic exchange': { exchanges: ['amq.direct', 'amq.topic'] } },
    ends: ({ other }) => other.unbindQueue('errors', 'amq.fanout', 'error'),
  },
  {
    finding: { code: 'ignored-header' },
    async run(channel, { header = 'x-kind', mode = 'all' }, { bind }) {
      await declare(channel);
      await channel.unbindQueue('q', 'amq.headers', '', { 'x-kind': 'a', 'x-match': 'all' });
      await channel.purgeQueue('q');
      await bind('amq.headers', '', 'q', { [header]: 'a', 'x-match': mode });
      for (const kind of 'ab')
        await send(channel, 'amq.headers', '', 'x', { headers: { [header]: kind }, mandatory: true });
      expect(await depth(channel)).toBe(1);
    },
    remedies: {
      'bind with another name for the header': { header: 'kind' },
      'with x-match set to all-with-x': { mode: 'all-with-x' },
    },
  },
  {
    finding: { code: 'bindings-add-up' },
    setup: ({ bind, end, open }) => bind('amq.direct', 'old').then(() => (end('other'), open('other'))),
    async run(channel, { unbinds }) {
      await channel.bindQueue('q', 'amq.direct', 'new');
      if (unbinds) await channel.unbindQueue('q', 'amq.direct', 'old');
    },
    remedies: { 'unbind the old one': { unbinds: true } },
  },
  {
    finding: { code: 'missing-alternate-exchange' },
    setup: ({ other }) => other.assertExchange('logs', 'direct', { alternateExchange: 'rest' }),
    run: sending('logs', 'any'),
    remedies: {
      'declare it as a fanout exchange, and bind': ({ other, bind }) =>
        other.assertExchange('rest', 'fanout').then(() => bind('rest')),
    },
    ends: 'declare it as a fanout exchange, and bind',
  },
  {
    finding: { code: 'transient-exchange' },
    async run(channel, { durable = false }, world) {
      await channel.assertExchange('logs', 'fanout', { durable });
      await world.bind('logs');
      if (!durable) return;
      await world.restart();
      await sending('logs', '')(world.other, {});
    },
    remedies: {
      'delete the exchange, declare it durable': ({ other }) =>
        other.deleteExchange('logs').then(() => ({ durable: true })),
    },
  },
  {
    finding: { code: 'delay-ignored' },
    async run(channel, { waits }, { later }) {
      await channel.assertQueue('parked');
      await channel.purgeQueue('parked');
      await declare(channel, { 'x-message-ttl': 60_000, ...TO_PARKING });
      await (waits ? fill(channel) : send(channel, '', 'parked', 'x', { headers: { 'x-delay': 60_000 } }));
      expect(await depth(channel, 'parked')).toBe(0);
      await later(61_000);
      await channel.get('q');
      await holds(channel, 'parked');
    },
    remedies: { 'publish to a queue with x-message-ttl and no consumer': { waits: true } },
  },
  {
    finding: { code: 'plugin-exchange', variant: 'archived' },
    async run(channel, { waits }) {
      if (!waits)
        return channel.assertExchange('later', 'x-delayed-message', { arguments: { 'x-delayed-type': 'direct' } });
      await channel.assertQueue('parked');
      await declare(channel, { 'x-message-ttl': 20, ...TO_PARKING });
      await fill(channel);
      await expect.poll(() => depth(channel, 'parked')).toBe(1);
    },
    remedies: {
      'delete the exchange, and publish to a queue': ({ other }) =>
        other.deleteExchange('later').then(() => ({ waits: true })),
    },
  },
  shadowed(undefined, 1),
  shadowed('tie', 0),
  {
    finding: { code: 'shadowed-policy', variant: 'unsupported', facts: { keys: 'delivery-limit', type: 'classic' } },
    setup: ({ policy }) => policy({ 'max-length': 2, 'delivery-limit': 5 }),
    async run(channel, _change, { broker }) {
      await declare(channel);
      expect(broker.vhost.queue('q').settings.maxLength).toBe(2);
    },
    remedies: {
      'a policy without those keys': ({ policy }) =>
        policy({ 'max-length': 2 }, { name: 'classic', applyTo: 'classic_queues' }),
    },
  },
  {
    finding: { code: 'shadowed-policy', variant: 'operator', facts: { policy: 'short', winner: 'lifetime' } },
    setup({ policy }) {
      policy({ 'message-ttl': 5000 }, { kind: 'operator-policy', name: 'lifetime', priority: 1 });
      policy({ 'max-length': 2 }, { kind: 'operator-policy', name: 'short' });
    },
    async run(channel, _change, { broker }) {
      await declare(channel);
      expect(broker.vhost.queue('q').settings).toMatchObject({ messageTtlMs: 5000, maxLength: 2 });
    },
    remedies: {
      'one operator policy with the keys that you want from both': ({ policy, finding }) =>
        policy(
          { 'message-ttl': 5000, 'max-length': 2 },
          { kind: 'operator-policy', name: 'both', priority: finding.facts.priority + 1 },
        ),
    },
  },
  {
    finding: { code: 'overridden-policy', facts: { key: 'max-length' } },
    setup: ({ policy }) => policy({ 'max-length': 1000 }),
    async run(channel, { args = { 'x-max-length': 10 } }, { broker }) {
      await declare(channel, { ...QUORUM, ...args });
      expect(broker.vhost.queue('q').settings.maxLength).toBe(1000);
    },
    remedies: { 'delete it and declare it without x-{key}': (world) => world.redeclare({ args: {} }) },
  },
];
