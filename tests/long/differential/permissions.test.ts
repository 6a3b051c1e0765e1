// Tries every method as users with each set of permissions, and compares the answers.
import { test } from 'vitest';
import { tableFromJson } from '../../../broker/fields/index.ts';
import { expectAlike } from './known.ts';
import { usePair } from './pair.ts';

const newVhost = usePair();

const queueBinding = { queue: 'q', exchange: 'x', routingKey: 'a.b' };
const exchangeBinding = { source: 'x', destination: 'y', routingKey: 'a.b' };
const naming = (argument) => ({ durable: true, arguments: tableFromJson({ [argument]: 'x' }) });

const METHODS = [
  ['queue.declare', { queue: 'q', durable: true }],
  ['queue.declare', { queue: 'q' }],
  ['queue.declare', { queue: 'amq.q' }],
  ['queue.declare', { queue: 'q-new', ...naming('x-dead-letter-exchange') }],
  ['queue.declare', { queue: 'amq.rabbitmq.reply-to', passive: true }],
  ['exchange.declare', { exchange: 'x', type: 'topic', durable: true }],
  ['exchange.declare', { exchange: 'x', type: 'x-no-such-type' }],
  ['exchange.declare', { exchange: '', type: 'direct' }],
  ['exchange.declare', { exchange: 'amq.x', type: 'direct' }],
  ['exchange.declare', { exchange: 'y-new', type: 'direct', ...naming('alternate-exchange') }],
  ...['queue.bind', 'queue.unbind'].flatMap((name) =>
    [{}, { exchange: '' }, { exchange: 'x-missing' }, { queue: 'q-missing' }].map((end) => [
      name,
      { ...queueBinding, ...end },
    ]),
  ),
  ...['exchange.bind', 'exchange.unbind'].flatMap((name) =>
    [{}, { source: '' }, { destination: '' }].map((end) => [name, { ...exchangeBinding, ...end }]),
  ),
  ...['basic.get', 'basic.consume', 'queue.purge'].flatMap((name) =>
    ['q', 'q-missing', ''].map((queue) => [name, { queue }]),
  ),
  ['basic.consume', { queue: 'amq.rabbitmq.reply-to', noAck: true }],
  ...['q-missing', 'q-new'].map((queue) => ['queue.delete', { queue }]),
  ...['x-missing', 'y-new', 'amq.direct', ''].map((exchange) => ['exchange.delete', { exchange }]),
  ...['q', 'q-missing'].map((queue) => ['queue.declare', { queue, passive: true }]),
  ...['x', 'x-missing'].map((exchange) => ['exchange.declare', { exchange, passive: true }]),
];

const PUBLISHES = [
  ['x', 'a.b', {}],
  ['x', 'b.a', {}],
  ['x', 'a.b', { CC: ['b.a'] }],
  ['x-missing', '', {}],
  ['', 'nowhere', {}],
  ['x', 'a.b', { userId: 'guest' }],
];

const PATTERNS = ['', '^q', '^x', '.*'];

async function tryAll(side, answers, label, user) {
  for (const [name, fields] of METHODS) {
    const what = JSON.stringify({ ...fields, arguments: undefined });
    answers[`${label} ${name} ${what}`] = await side.ask(name, fields, user);
    side.hangUp(user);
  }
  for (const [exchange, key, options] of PUBLISHES) {
    const channel = await side.channel(user);
    await new Promise((resolve) => channel.publish(exchange, key, Buffer.alloc(0), options, resolve));
    answers[`${label} publish ${JSON.stringify([exchange, key, options])}`] = channel.failure ?? 'confirmed';
    await channel.model.close();
  }
}

async function prepare(side, user, permissions) {
  await side.ask('queue.declare', { queue: 'q', durable: true });
  await side.ask('queue.delete', { queue: 'q-new' });
  await side.ask('exchange.delete', { exchange: 'y-new' });
  for (const exchange of ['x', 'y']) await side.ask('exchange.declare', { exchange, type: 'topic', durable: true });
  await side.api('PUT', `users/${user}`, { password: user, tags: '' });
  await side.api('PUT', `permissions/${side.vhost}/${user}`, permissions);
}

test.for(PATTERNS)('a user who may configure "%s"', async (configure) =>
  expectAlike(await newVhost(), async (side, answers) => {
    for (const write of PATTERNS) {
      for (const read of PATTERNS) {
        await prepare(side, 'user', { configure, write, read });
        await tryAll(side, answers, `permissions ${JSON.stringify([configure, write, read])}`, 'user');
      }
    }
  }),
);

test('a user with topic permissions', async () =>
  expectAlike(await newVhost(), async (side, answers) => {
    await prepare(side, 'a', { configure: '.*', write: '.*', read: '.*' });
    for (const pattern of ['', '^a\\.', '^b\\.', '^{username}\\.']) {
      await side.api('PUT', `topic-permissions/${side.vhost}/a`, { exchange: 'x', write: pattern, read: pattern });
      await tryAll(side, answers, `topics "${pattern}"`, 'a');
    }
  }));
