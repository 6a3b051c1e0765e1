import { expect } from 'vitest';
import { collect, send } from '../support.ts';
import type { Row } from './row.ts';
import { declare, depth, fill, holds, QUORUM, STREAM, TO_PARKING } from './world.ts';

/** A queue is declared with a bad value, and then with each of the values that the advice allows. */
function badValue(finding, argument, bad, phrase, good: (facts) => unknown[], others = {}): Row {
  return {
    name: `${argument} = ${JSON.stringify(bad)}`,
    finding: { code: 'invalid-argument', ...finding },
    async run(channel, { values = [bad] }) {
      for (const [index, value] of values.entries())
        await channel.assertQueue(`q${index}`, { arguments: { ...others, [argument]: value } });
    },
    remedies: { [phrase]: ({ finding: { facts } }) => ({ values: good(facts) }) },
  };
}

const choices = (facts) => facts.choices.split(', ');
const ttlOf = ({ broker }) => broker.vhost.queue('q').settings.messageTtlMs;

export const argumentRows: Row[] = [
  badValue({ code: 'text-for-number' }, 'x-max-length', '10', 'pass a plain integer', () => [10]),
  badValue({ code: 'text-for-number', variant: 'time' }, 'x-message-ttl', '5s', 'plain integer of milliseconds', () => [
    5000,
  ]),
  badValue({ variant: 'integer' }, 'x-expires', 0, 'an integer of at least {min}', ({ min }) => [min]),
  badValue({ variant: 'integer' }, 'x-message-ttl', 1.5, 'an integer of at least {min}', ({ min }) => [min]),
  badValue(
    { variant: 'integer' },
    'x-stream-filter-size-bytes',
    8,
    'an integer of at least {min}',
    ({ min }) => [min],
    STREAM,
  ),
  badValue({ variant: 'too-large' }, 'x-max-priority', 256, 'an integer of at most {max}', ({ max }) => [max]),
  badValue({ variant: 'too-large' }, 'x-message-ttl', Date.now(), 'an integer of at most {max}', ({ max }) => [max]),
  badValue({ variant: 'choice' }, 'x-overflow', 'reject', 'one of these strings', choices),
  badValue({ variant: 'choice' }, 'x-queue-type', 'Quorum', 'one of these strings', choices),
  badValue({ variant: 'boolean' }, 'x-single-active-consumer', 'true', 'pass a boolean', () => [true, false]),
  badValue({ variant: 'text' }, 'x-dead-letter-exchange', 7, 'a string of at most 255 bytes', () => ['x'.repeat(255)]),
  badValue(
    { variant: 'age' },
    'x-max-age',
    '7d',
    'a string such as 7D',
    () => [...'YMDhms'].map((unit) => `7${unit}`),
    STREAM,
  ),
  {
    finding: { code: 'invalid-argument' },
    run: (channel, { args = { 'x-queue-version': 3 } }) => declare(channel, args),
    remedies: {
      'correct what the reply names': { args: { 'x-queue-version': 2 } },
      'leave the argument out': { args: {} },
    },
  },
  {
    finding: { code: 'invalid-argument', variant: 'needs-exchange' },
    async run(channel, { args = { 'x-dead-letter-routing-key': 'parked' } }) {
      await channel.assertQueue('parked');
      await declare(channel, { ...args, 'x-max-length': 0 });
      await fill(channel);
      await holds(channel, 'parked');
    },
    remedies: { 'set x-dead-letter-exchange too, to ""': { args: TO_PARKING } },
  },
  {
    finding: { code: 'invalid-argument', variant: 'absent', exchange: 'later0' },
    async run(channel, { types = [undefined] }) {
      for (const [index, type] of types.entries())
        await channel.assertExchange(`later${index}`, 'x-delayed-message', { arguments: { 'x-delayed-type': type } });
    },
    remedies: { 'set it to one of these strings': ({ finding }) => ({ types: choices(finding.facts) }) },
  },
  {
    finding: { code: 'invalid-argument', variant: 'offset' },
    async run(channel, { offsets = ['beginning'] }) {
      await declare(channel, STREAM);
      await channel.prefetch(1);
      for (const offset of offsets) await collect(channel, 'q', { arguments: { 'x-stream-offset': offset } });
    },
    remedies: {
      'pass first, last, next': { offsets: ['first', 'last', 'next', 3, { '!': 'timestamp', value: 1 }, '7D'] },
    },
  },
  {
    finding: { code: 'argument-of-other-type', facts: { type: 'quorum', other: 'classic' } },
    hints: ['default-queue-type'],
    setup: ({ broker }) => broker.core.putVhost('/', { defaultQueueType: 'quorum' }),
    run: (channel, { args = { 'x-max-priority': 5 } }) => declare(channel, args),
    remedies: {
      'leave the argument out': { args: {} },
      'with x-queue-type set to {other}': ({ finding }) => ({
        args: { 'x-max-priority': 5, 'x-queue-type': finding.facts.other },
      }),
    },
  },
  {
    finding: { code: 'argument-of-other-type', variant: 'consumer' },
    setup: ({ other }) => declare(other),
    run: (channel, { args = { 'x-stream-offset': 'first' } }) => collect(channel, 'q', { arguments: args }),
    remedies: { 'consume without that argument': { args: {} } },
  },
  ...[{ autoDelete: true }, { exclusive: true }, { durable: false }, { name: '' }].map((unfit): Row => ({
    name: JSON.stringify(unfit),
    finding: { code: 'unfit-for-queue-type', facts: { type: 'quorum' } },
    run: (channel, { options = unfit, args = QUORUM }) =>
      channel.assertQueue(options.name ?? 'q', { ...options, arguments: args }),
    remedies: {
      'declare it durable, with a name': { options: {} },
      'set x-queue-type to classic': { args: { 'x-queue-type': 'classic' } },
    },
  })),
  {
    finding: { code: 'invalid-hash-setting' },
    setup: ({ other }) => other.assertExchange('spread', 'x-consistent-hash').then(() => declare(other)),
    run: (channel, { keys = ['orders'] }) => Promise.all(keys.map((key) => channel.bindQueue('q', 'spread', key))),
    remedies: { 'a whole number from 1 to 10000': { keys: ['1', '10000'] } },
  },
  {
    finding: { code: 'invalid-hash-setting', variant: 'hashed' },
    run: (channel, { args = { 'hash-header': 'user', 'hash-property': 'message_id' } }) =>
      channel.assertExchange('spread', 'x-consistent-hash', { arguments: args }),
    remedies: {
      'set only hash-header': { args: { 'hash-header': 'user' } },
      'set only hash-property': { args: { 'hash-property': 'message_id' } },
    },
  },
  {
    finding: { code: 'invalid-local-random-binding' },
    setup: ({ other }) => other.assertExchange('any', 'x-local-random').then(() => declare(other)),
    run: (channel, { key = 'orders' }) => channel.bindQueue('q', 'any', key),
    remedies: { 'bind with "" as the key': { key: '' } },
  },
  {
    finding: { code: 'invalid-local-random-binding', variant: 'destination' },
    setup: ({ other }) => other.assertExchange('any', 'x-local-random'),
    run: (channel, { args = QUORUM }) => declare(channel, args).then(() => channel.bindQueue('q', 'any', '')),
    remedies: { 'bind a classic queue': (world) => world.redeclare({ args: {} }) },
  },
  {
    finding: { code: 'misspelt-argument' },
    async run(channel, { name = 'x-messsage-ttl' }, world) {
      await declare(channel, { [name]: 5000 });
      if (ttlOf(world) !== 5000) await world.redeclare().then(() => declare(channel, { [name]: 5000 }));
      expect(ttlOf(world)).toBe(5000);
    },
    remedies: {
      'correct the spelling, then delete {name}': (world) => world.redeclare({ name: world.finding.facts.meant }),
    },
  },
  {
    finding: { code: 'ignored-value', facts: { value: '"3"', limit: 20 } },
    async run(channel, { limit = '3' }, { broker }) {
      await channel.deleteQueue('q');
      await declare(channel, { ...QUORUM, 'x-delivery-limit': limit });
      expect(broker.vhost.queue('q').settings.deliveryLimit).toBe(3);
    },
    remedies: { 'pass a plain integer, after draining and deleting': { limit: 3 } },
  },
  {
    finding: { code: 'misplaced-argument' },
    async run(channel, { onQueue }, world) {
      const args = { 'x-message-ttl': 5000 };
      await channel.deleteExchange('jobs');
      await channel.assertExchange('jobs', 'direct', { arguments: onQueue ? {} : args });
      await declare(channel, onQueue ? args : {});
      expect(ttlOf(world)).toBe(5000);
    },
    remedies: {
      'pass it when declaring the queue, which must be deleted first': (world) => world.redeclare({ onQueue: true }),
    },
  },
  {
    finding: { code: 'misplaced-argument', variant: 'binding' },
    async run(channel, { onQueue }, world) {
      const args = { 'x-message-ttl': 5000 };
      await declare(channel, onQueue ? args : {});
      await channel.unbindQueue('q', 'amq.direct', 'q', args);
      await channel.bindQueue('q', 'amq.direct', 'q', args);
      expect(ttlOf(world)).toBe(5000);
    },
    remedies: { 'pass it when declaring the queue': (world) => world.redeclare({ onQueue: true }) },
  },
  {
    finding: { code: 'misplaced-argument', variant: 'queue' },
    setup: ({ bind }) => bind('amq.fanout', '', 'parked'),
    async run(channel, { onExchange }) {
      const args = { 'alternate-exchange': 'amq.fanout' };
      await channel.deleteQueue('q');
      await declare(channel, onExchange ? {} : args);
      await channel.assertExchange('jobs', 'direct', { arguments: onExchange ? args : {} });
      await send(channel, 'jobs', 'nobody');
      await holds(channel, 'parked');
    },
    remedies: {
      'pass it when declaring the exchange, which must be deleted first': ({ other }) =>
        other.deleteExchange('jobs').then(() => ({ onExchange: true })),
    },
  },
  {
    finding: { code: 'misplaced-argument', variant: 'header' },
    async run(channel, { options = { headers: { 'x-message-ttl': 0 } } }) {
      await channel.deleteQueue('q');
      await declare(channel);
      await fill(channel, 1, options);
      expect(await depth(channel)).toBe(0);
    },
    remedies: { 'set the message’s expiration property instead': { options: { expiration: '0' } } },
  },
];
