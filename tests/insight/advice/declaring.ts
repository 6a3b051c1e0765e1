import { expect } from 'vitest';
import { collect, send } from '../support.ts';
import type { Row } from './row.ts';
import { declare, fill, holds, QUORUM, receive } from './world.ts';

const queueMismatch = (name, policy, hint, phrase, remedy): Row => ({
  name,
  finding: { code: 'queue-mismatch' },
  hints: ['use-policy', hint],
  async setup(world) {
    await declare(world.other);
    if (policy) world.policy(policy);
  },
  async run(channel, { args = { 'x-message-ttl': 5000 } }, { broker }) {
    await declare(channel, args);
    expect(broker.vhost.queue('q').settings).toMatchObject({ messageTtlMs: 5000, maxLength: policy ? 9 : Infinity });
  },
  remedies: Object.fromEntries(
    ['leave x-{key} out of the declaration', phrase].map((words) => [words, (world) => (remedy(world), { args: {} })]),
  ),
});

const probing = (code, variant, check, create, name): Row => ({
  finding: { code, variant },
  async run(channel, { passive = true, target = name }, { open }) {
    for (let probe = 0; probe < 2 && passive; probe++) await check(await open('app'), target).catch(() => undefined);
    await (passive ? check : create)(channel, target);
  },
  setup: ({ other }) => create(other, 'real'),
  remedies: { 'declare it without passive': { passive: false }, 'correct its name': { target: 'real' } },
});

export const declaring: Row[] = [
  queueMismatch(
    'under a policy for all queues',
    { 'max-length': 9 },
    'add-to-policy',
    'add it to a copy that has a higher priority',
    (world) => world.policy({ 'max-length': 9, 'message-ttl': 5000 }, { name: 'copy', priority: 1 }),
  ),
  {
    finding: { code: 'queue-mismatch', facts: { messages: 1 } },
    setup: ({ other }) => declare(other).then(() => fill(other)),
    run: (channel, { name = 'q', autoDelete = true }) => channel.assertQueue(name, { autoDelete }),
    remedies: {
      'declare it as it is': { autoDelete: false },
      'use another name': { name: 'q2' },
      'delete it first': (world) => world.redeclare(),
    },
    ends: 'delete it first',
  },
  queueMismatch('with no policy', undefined, 'add-policy', 'a policy can set {key}', (world) =>
    world.policy({ 'message-ttl': 5000 }),
  ),
  queueMismatch('under a policy', { 'max-length': 9 }, 'add-to-policy', 'add {key} to policy {policy}', (world) =>
    world.policy({ 'max-length': 9, 'message-ttl': 5000 }),
  ),
  {
    name: 'that only the vhost’s default makes differ',
    finding: { code: 'queue-mismatch', facts: { field: 'x-queue-type' } },
    hints: ['default-queue-type'],
    setup: ({ other, broker }) => declare(other).then(() => broker.core.putVhost('/', { defaultQueueType: 'quorum' })),
    run: (channel, { args }) => declare(channel, args),
    remedies: { 'declare it as it is': { args: { 'x-queue-type': 'classic' } } },
  },
  {
    finding: { code: 'exchange-mismatch' },
    setup: ({ other }) => other.assertExchange('logs', 'fanout'),
    run: (channel, { name = 'logs', type = 'direct' }) => channel.assertExchange(name, type),
    remedies: {
      'declare it as it is': { type: 'fanout' },
      'use another name': { name: 'logs2' },
      'delete it first': ({ other }) => other.deleteExchange('logs'),
    },
    ends: 'delete it first',
  },
  {
    finding: { code: 'exchange-mismatch', variant: 'built-in' },
    run: (channel, { name = 'amq.topic', skip }) => skip ?? channel.assertExchange(name, 'direct'),
    remedies: { 'leave this built-in exchange undeclared': { skip: true }, 'use another name': { name: 'mine' } },
  },
  {
    finding: { code: 'exclusive-mismatch' },
    setup: ({ other }) => declare(other),
    run: (channel, { name = 'q', exclusive = true }) => channel.assertQueue(name, { exclusive }),
    remedies: { 'declare it as it is': { exclusive: false }, 'use another name': { name: 'q2' } },
    ends: (world) => world.redeclare(),
  },
  {
    finding: { code: 'exclusive-queue' },
    setup: ({ other }) => declare(other, {}, { exclusive: true }),
    run: (channel, { name = 'q', exclusive = true }) => channel.assertQueue(name, { exclusive }),
    remedies: {
      async 'drop exclusive wherever it is declared and restart {owner}'({ end, open }) {
        end('other');
        await declare(await open('other'));
        return { exclusive: false };
      },
      'declare with an empty name': { name: '' },
    },
    ends: ({ end }) => end('other'),
  },
  {
    finding: { code: 'missing-exchange' },
    setup: ({ other }) => declare(other),
    run: (channel, { name = 'logs' }) => channel.bindQueue('q', name, ''),
    remedies: {
      'declare the exchange first': ({ other }) => other.assertExchange('logs', 'fanout'),
      'correct its name': { name: 'amq.fanout' },
    },
    ends: 'declare the exchange first',
  },
  {
    finding: { code: 'missing-exchange', variant: 'publish' },
    hints: ['is-a-queue'],
    setup: ({ other }) => declare(other),
    run: (channel, { address = ['q', ''] }) => send(channel, ...address).then(() => holds(channel)),
    remedies: { 'publish to the exchange "" with {name} as the key': { address: ['', 'q'] } },
  },
  probing(
    'missing-exchange',
    'passive',
    (channel, name) => channel.checkExchange(name),
    (channel, name) => channel.assertExchange(name, 'topic'),
    'logs',
  ),
  {
    finding: { code: 'missing-exchange', variant: 'reserved' },
    hints: ['did-you-mean'],
    setup: ({ other }) => declare(other),
    run: (channel, { name = 'amq.topics' }) => channel.bindQueue('q', name, ''),
    remedies: { 'correct the name': { name: 'amq.topic' } },
  },
  {
    finding: { code: 'missing-queue', fix: { action: 'declare-queue' } },
    // The button says that a program must then declare it durable, with no arguments.
    run: (channel, { declares }) => Promise.all([declares && declare(channel), collect(channel, 'q')]),
    remedies: { 'declare the queue before using it': { declares: true } },
    button: { declares: true },
    ends: ({ other }) => declare(other),
  },
  {
    name: 'that was auto-delete, for which a durable one is not offered',
    finding: { code: 'missing-queue', fix: null },
    hints: ['was-auto-deleted'],
    async setup({ other }) {
      await declare(other, {}, { autoDelete: true });
      await other.cancel((await other.consume('q', () => undefined)).consumerTag);
    },
    run: (channel, { declares }) =>
      Promise.all([declares && declare(channel, {}, { autoDelete: true }), collect(channel, 'q')]),
    remedies: { 'with the same settings': { declares: true } },
  },
  {
    name: 'that is an exchange',
    finding: { code: 'missing-queue' },
    hints: ['needs-a-queue'],
    setup: ({ other }) => other.assertExchange('logs', 'fanout'),
    async run(channel, { name = 'logs' }) {
      const received = await collect(channel, name);
      await send(channel, 'logs', '');
      await expect.poll(() => received.length).toBe(1);
    },
    remedies: { 'bind a queue to it and consume from that': ({ bind }) => bind('logs').then(() => ({ name: 'q' })) },
  },
  probing(
    'missing-queue',
    'passive',
    (channel, name) => channel.checkQueue(name),
    (channel, name) => channel.assertQueue(name),
    'q',
  ),
  {
    finding: { code: 'missing-queue', variant: 'reserved', fix: null },
    async run(channel, { declares }) {
      await collect(
        channel,
        declares ? (await channel.assertQueue('', { exclusive: true })).queue : 'amq.gen-of-yesterday',
      );
    },
    remedies: { 'declare a queue with an empty name after each connect': { declares: true } },
  },
  {
    finding: { code: 'empty-queue-name' },
    setup: ({ other }) => declare(other),
    run: (channel, { name = '' }) => collect(channel, name),
    remedies: { 'pass the queue’s name': { name: 'q' } },
  },
  {
    finding: { code: 'default-exchange' },
    async run(channel, { exchange = '', binds = true }) {
      await declare(channel);
      if (exchange) await channel.assertExchange(exchange, 'direct');
      if (binds) await channel.bindQueue('q', exchange, 'q');
      await send(channel, exchange, 'q');
      await holds(channel);
    },
    remedies: {
      'remove that call and publish to ""': { binds: false },
      'declare an exchange of your own': { exchange: 'mine' },
    },
  },
  {
    finding: { code: 'reserved-name' },
    run: (channel, { name = 'amq.mine' }) => channel.assertQueue(name),
    remedies: { 'choose another name': { name: 'mine' }, 'declare with an empty one': { name: '' } },
  },
  {
    finding: { code: 'reserved-name', variant: 'exchange' },
    run: (channel, { name = 'amq.mine' }) => channel.assertExchange(name, 'topic'),
    remedies: { 'choose another name': { name: 'mine' } },
  },
  {
    finding: { code: 'reserved-name', variant: 'delete' },
    setup: ({ bind }) => bind('amq.topic'),
    run: (channel, { unbinds }) =>
      unbinds ? channel.unbindQueue('q', 'amq.topic', '') : channel.deleteExchange('amq.topic'),
    remedies: { 'unbind your queues from it instead': { unbinds: true } },
  },
  {
    finding: { code: 'unknown-exchange-type' },
    async run(channel, { types = ['x-recent-history'] }) {
      for (const type of types) await channel.assertExchange(type, type, { arguments: { 'x-delayed-type': 'direct' } });
    },
    remedies: { 'use one of these: {choices}': ({ finding }) => ({ types: finding.facts.choices.split(', ') }) },
  },
  {
    finding: { code: 'delete-refused' },
    setup: ({ other }) => declare(other).then(() => fill(other)),
    run: (channel, { ifEmpty = true }) => channel.deleteQueue('q', { ifEmpty }),
    remedies: {
      'consume its messages first': ({ other }) =>
        receive(other, 1, { noAck: true, consumerTag: 'a' }).then(() => other.cancel('a')),
      'delete it without if-empty': { ifEmpty: false },
    },
  },
  {
    finding: { code: 'delete-refused', variant: 'in-use' },
    setup: ({ other }) => declare(other).then(() => collect(other, 'q', { consumerTag: 'a' })),
    run: (channel) => channel.deleteQueue('q', { ifUnused: true, ifEmpty: true }),
    remedies: { 'cancel its consumers first': ({ other }) => other.cancel('a') },
  },
  {
    finding: { code: 'delete-refused', variant: 'bound' },
    setup: ({ other, bind }) => other.assertExchange('logs', 'fanout').then(() => bind('logs')),
    run: (channel, { ifUnused = true }) => channel.deleteExchange('logs', { ifUnused }),
    remedies: {
      'remove its bindings first': ({ other }) => other.unbindQueue('q', 'logs', ''),
      'delete it without if-unused': { ifUnused: false },
    },
  },
  {
    finding: { code: 'delete-refused', variant: 'quorum' },
    setup: ({ other }) => declare(other, QUORUM),
    async run(channel, { ifEmpty = true }) {
      expect(await channel.checkQueue('q')).toMatchObject({ messageCount: 0, consumerCount: 0 });
      await channel.deleteQueue('q', { ifEmpty });
    },
    remedies: { 'delete it without either flag': { ifEmpty: false } },
  },
  {
    finding: { code: 'configured-limit', facts: { argument: 'cluster_queue_limit' } },
    setup: ({ other, settings }) => other.assertQueue('old').then(() => Object.assign(settings, { maxQueues: 1 })),
    run: (channel) => declare(channel),
    remedies: {
      'delete what is no longer used': ({ other }) => other.deleteQueue('old'),
      'raise {argument}': ({ settings }) => void Object.assign(settings, { maxQueues: 2 }),
    },
  },
  {
    finding: { code: 'disabled-type' },
    setup: ({ settings }) => Object.assign(settings, { disabledTypes: ['quorum'] }),
    run: (channel, { args = QUORUM }) => declare(channel, args),
    remedies: {
      'declare it with another type': { args: {} },
      'remove that line': ({ settings }) => void Object.assign(settings, { disabledTypes: [] }),
    },
  },
  {
    finding: { code: 'queue-limit', facts: { limit: 1 } },
    setup: ({ other, limitVhost }) => other.assertQueue('old').then(() => limitVhost({ 'max-queues': 1 })),
    run: (channel) => declare(channel),
    remedies: {
      'delete queues that are no longer used': ({ other }) => other.deleteQueue('old'),
      'raise the vhost’s max-queues limit': ({ limitVhost }) => limitVhost({ 'max-queues': 2 }),
    },
  },
];
