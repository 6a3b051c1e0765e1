import { expect } from 'vitest';
import { subBatch, text } from '../../conformance/client/stream.js';
import { numbered, openStreams, STREAM_PLUGIN } from '../../support/stream-client.ts';
import type { Row } from './row.ts';
import { declare, fill, receive, STREAM } from './world.ts';

const connect = (world, name = 'app') => openStreams(world.broker, { properties: { connection_name: name } });
const withStream = ({ other }) => declare(other, STREAM);

/** The row's program is a stream client. */
const streamRow = ({ run, ...row }: Row): Row => ({
  ...row,
  brokerOptions: STREAM_PLUGIN,
  run: async (channel, change, world) => run?.(await connect(world), change, { ...world, channel }),
});

export const streamProtocol: Row[] = [
  streamRow({
    finding: { code: 'missing-stream', queue: 'typo', reply: { code: 2, text: "no stream 'typo' in vhost '/'" } },
    setup: withStream,
    async run(client, { creates, name = 'typo' }) {
      if (creates) await client.create(name);
      expect(await client.declare(0, name)).toBe('ok');
    },
    remedies: { 'create the stream first': { creates: true }, 'correct the name': { name: 'q' } },
    ends: ({ other }) => other.assertQueue('typo', { arguments: STREAM }),
  }),
  streamRow({
    finding: { code: 'missing-stream', variant: 'other-type', facts: { type: 'classic' } },
    setup: ({ other }) => declare(other),
    async run(client, { name, overAmqp }, { channel }) {
      if (overAmqp) return receive(channel, 0);
      if (name) await client.create(name);
      expect(await client.subscribe(0, name ?? 'q')).toBe('ok');
    },
    remedies: { 'create a stream of another name': { name: 's' }, 'use this queue over AMQP': { overAmqp: true } },
  }),
  streamRow({
    finding: { code: 'missing-stream', variant: 'super', exchange: 'typo' },
    setup: async (world) => (await connect(world, 'other')).createSuper('x', ['x-0'], ['0']),
    async run(client, { creates, name = 'typo' }) {
      if (creates) await client.createSuper(name, ['typo-0'], ['0']);
      expect((await client.call('partitions', text(name))).code).toBe('ok');
    },
    remedies: { 'create the super stream first': { creates: true }, 'correct the name': { name: 'x' } },
  }),
  streamRow({
    finding: { code: 'nameless-active-consumer', queue: 'q' },
    setup: withStream,
    run: async (client, change) =>
      expect(await client.subscribe(0, 'q', 'first', 1, { 'single-active-consumer': 'true', ...change })).toBe('ok'),
    remedies: { 'give every instance of the consumer the same name': { name: 'billing' } },
  }),
  streamRow({
    finding: { code: 'stream-frame-too-large', facts: { limit: 2 ** 20 } },
    setup: withStream,
    async run(client, { size = 2 ** 20 }) {
      await client.declare(0, 'q');
      client.publish(0, numbered(1, 1, size));
      await expect.poll(() => client.events.length, { interval: 2 }).toBe(1);
      expect(client.events[0].name).toBe('confirm');
    },
    remedies: {
      'send smaller messages or batches': { size: 100 },
    },
  }),
  streamRow({
    finding: { code: 'stream-request-refused', facts: { reason: expect.stringContaining('invalid_max_age') } },
    run: async (client, { age = '7 days' }) => expect(await client.create('q', { 'max-age': age })).toBe('ok'),
    remedies: { 'correct what the reason names': { age: '7D' } },
  }),
  streamRow({
    finding: { code: 'repeats-dropped', queue: 'q', count: 2, facts: { reference: 'orders', id: '1', highest: '5' } },
    async setup(world) {
      await withStream(world);
      const earlier = await connect(world, 'other');
      await earlier.declare(0, 'q', 'orders');
      await earlier.confirmed(0, numbered(1, 5));
    },
    async run(client, { asks, reference = 'orders' }, { broker }) {
      const before = broker.vhost.queue('q').ready;
      await client.declare(0, 'q', reference);
      await client.confirmed(0, numbered(asks ? (await client.sequence(reference, 'q')).value + 1 : 1, 2));
      expect(broker.vhost.queue('q').ready).toBe(before + 2);
    },
    remedies: { 'ask for the last publishing id': { asks: true }, 'publish with no name': { reference: '' } },
  }),
  streamRow({
    finding: { code: 'compressed-batch-skipped', queue: 'q', count: 2 },
    async run(client, { compression = 1, isStreamClient }, { channel }) {
      await declare(channel, STREAM);
      await channel.prefetch(10);
      const received = isStreamClient ? [] : await receive(channel, 0, { arguments: { 'x-stream-offset': 'next' } });
      await client.declare(0, 'q');
      await client.confirmed(0, [[1, subBatch(['a', 'b'], compression)]]);
      await channel.checkQueue('q');
      if (!isStreamClient) return expect(received).toHaveLength(2);
      await client.subscribe(0, 'q', 'last');
      expect((await client.take('deliver'))[0].messages).toHaveLength(2);
    },
    remedies: {
      'publish without compression': { compression: 0 },
      'read with a stream client': { isStreamClient: true },
    },
  }),
  streamRow({
    finding: { code: 'stream-starts-at-end', variant: 'next', facts: { messages: 3 } },
    setup: ({ other }) => declare(other, STREAM).then(() => fill(other, 3)),
    async run(client, { from = 'next' }) {
      await client.subscribe(0, 'q', from);
      if (from !== 'next') expect(await client.take('deliver')).not.toEqual([]);
    },
    remedies: { 'subscribe from first': { from: 'first' }, 'from an offset that it has stored': { from: 1 } },
  }),
];
