import { once } from 'node:events';
import { expect } from 'vitest';
import { collect, send } from '../support.ts';
import type { Row } from './row.ts';
import { declare, depth, fill, QUORUM, receive, STREAM } from './world.ts';

const LONG_MS = 60_000;

function timingOut(variant, name, hints, { queue = {}, consumer = {}, setup }, remedies): Row {
  return {
    name,
    finding: { code: 'ack-timeout', variant },
    hints,
    setup,
    async run(channel, { acks, queueArgs = queue, consumerArgs = consumer }, world) {
      await declare(channel, { ...QUORUM, ...queueArgs });
      await fill(channel);
      const received = await receive(channel, 1, { arguments: consumerArgs });
      if (acks) channel.ackAll();
      await depth(channel);
      await world.later(2 * LONG_MS);
      for (const connection of world.broker.core.clients) connection.tick(0);
      await depth(channel);
      expect(received).not.toContain(null);
    },
    remedies: { 'ack sooner': { acks: true }, ...remedies },
  };
}

const timeout = (ms) => ({ 'x-consumer-timeout': ms });

const streamReading = (variant, bad, phrase): Row => ({
  name: String(bad),
  finding: { code: 'stream-misused', variant },
  setup: ({ other }) => declare(other, STREAM).then(() => fill(other, 3)),
  async run(channel, { isRight }) {
    if (!isRight) await bad(channel);
    await channel.prefetch(1);
    let read = 0;
    await channel.consume('q', (message) => (read++, channel.ack(message)), {
      arguments: { 'x-stream-offset': 'first' },
    });
    await expect.poll(() => read).toBe(3);
  },
  remedies: { [phrase]: { isRight: true } },
});

export const consuming: Row[] = [
  {
    finding: { code: 'double-ack' },
    async run(
      channel,
      {
        acks = [
          [1, true],
          [0, false],
        ],
      },
    ) {
      await declare(channel);
      await fill(channel, 2);
      const received = await receive(channel, 2);
      for (const [index, multiple] of acks) channel.ack(received[index], multiple);
      await depth(channel);
    },
    remedies: {
      'settle each delivery once': { acks: [[1, true]] },
      'ack without multiple': {
        acks: [
          [1, false],
          [0, false],
        ],
      },
    },
  },
  {
    finding: { code: 'ack-with-auto-ack' },
    async run(channel, { noAck = true, acks = true }) {
      await declare(channel);
      await fill(channel);
      const [message] = await receive(channel, 1, { noAck });
      if (acks) channel.ack(message);
      await depth(channel);
    },
    remedies: { 'turn auto-ack off': { noAck: false }, 'remove the ack': { acks: false } },
  },
  {
    finding: { code: 'ack-with-auto-ack', variant: 'reply' },
    async run(channel, { acks = true }, { other }) {
      await declare(channel);
      const replies = await collect(channel, 'amq.rabbitmq.reply-to', { noAck: true });
      await fill(channel, 1, { replyTo: 'amq.rabbitmq.reply-to' });
      await send(other, '', (await other.get('q', { noAck: true })).properties.replyTo);
      await expect.poll(() => replies.length).toBe(1);
      if (acks) channel.ack(replies[0]);
      await depth(channel);
    },
    remedies: { 'remove the ack': { acks: false } },
  },
  {
    finding: { code: 'ack-on-wrong-channel' },
    async run(channel, { isSame }, { open }) {
      await declare(channel);
      await fill(channel);
      const acker = isSame ? channel : await open('app');
      acker.ack((await receive(channel))[0]);
      await depth(acker);
    },
    remedies: { 'ack on the channel that the message arrived on': { isSame: true } },
  },
  timingOut(
    undefined,
    undefined,
    [],
    { setup: ({ settings }) => Object.assign(settings, { consumerTimeoutMs: LONG_MS }) },
    {
      // The setting is read at the start, when queues are recovered.
      'raise the broker’s consumer_timeout': (world) => (
        Object.assign(world.settings, { consumerTimeoutMs: 3 * LONG_MS }),
        world.restart()
      ),
    },
  ),
  timingOut(
    'queue',
    'by its argument',
    ['set-by-argument'],
    { queue: timeout(LONG_MS) },
    {
      'delete it and declare it again': (world) => world.redeclare({ queueArgs: timeout(3 * LONG_MS) }),
    },
  ),
  timingOut(
    'queue',
    'by a policy',
    ['set-by-policy'],
    { setup: ({ policy }) => policy({ 'consumer-timeout': LONG_MS }) },
    {
      'raise the queue’s timeout': ({ policy }) => policy({ 'consumer-timeout': 3 * LONG_MS }),
    },
  ),
  timingOut(
    'consumer',
    undefined,
    [],
    { consumer: timeout(LONG_MS) },
    {
      'raise the x-consumer-timeout that it passes': { consumerArgs: timeout(3 * LONG_MS) },
    },
  ),
  {
    finding: { code: 'exclusive-consumer' },
    setup: ({ other }) => declare(other).then(() => collect(other, 'q', { exclusive: true, consumerTag: 'a' })),
    run: (channel, { queue = 'q', exclusive = true }) => collect(channel, queue, { exclusive }),
    remedies: {
      'stop the other consumers': ({ other }) => other.cancel('a'),
      'drop exclusive from both': ({ other }) =>
        other
          .cancel('a')
          .then(() => collect(other, 'q'))
          .then(() => ({ exclusive: false })),
      async 'use a new queue with x-single-active-consumer'({ other }) {
        await other.assertQueue('q2', { arguments: { 'x-single-active-consumer': true } });
        await collect(other, 'q2');
        return { queue: 'q2', exclusive: false };
      },
    },
  },
  {
    finding: { code: 'exclusive-consumer', variant: 'single-active' },
    setup: ({ other }) => declare(other, { 'x-single-active-consumer': true }),
    run: (channel, { exclusive = true }) => collect(channel, 'q', { exclusive }),
    remedies: { 'consume without exclusive': { exclusive: false } },
  },
  {
    finding: { code: 'duplicate-consumer-tag' },
    async run(channel, { consumerTag = 'a', cancels }) {
      await declare(channel);
      await collect(channel, 'q', { consumerTag });
      if (cancels) await channel.cancel(consumerTag);
      await collect(channel, 'q', { consumerTag });
    },
    remedies: { 'leave the tag empty': { consumerTag: '' }, 'cancel the first consumer': { cancels: true } },
  },
  streamReading(
    undefined,
    (channel) => collect(channel, 'q', { noAck: true }),
    'call basic.qos first, consume with auto-ack off',
  ),
  streamReading(
    undefined,
    (channel) => channel.prefetch(1).then(() => collect(channel, 'q', { noAck: true })),
    'and ack each message',
  ),
  streamReading('get', (channel) => channel.get('q'), 'consume with a prefetch, manual acks'),
  {
    finding: { code: 'stream-misused', variant: 'purge' },
    setup: ({ other }) => declare(other, STREAM).then(() => fill(other)),
    async run(channel, { deletes }) {
      await (deletes ? channel.deleteQueue('q').then(() => declare(channel, STREAM)) : channel.purgeQueue('q'));
      expect(await depth(channel)).toBe(0);
    },
    remedies: { 'delete it, declare it again': { deletes: true } },
  },
  {
    finding: { code: 'stream-starts-at-end', facts: { messages: 3 } },
    setup: ({ other }) => declare(other, STREAM).then(() => fill(other, 3)),
    async run(channel, { args }) {
      await channel.prefetch(5);
      await receive(channel, args ? 3 : 0, { arguments: args });
    },
    remedies: { 'with x-stream-offset set to first': { args: { 'x-stream-offset': 'first' } } },
  },
  {
    finding: { code: 'get-on-single-active' },
    setup: ({ other }) => declare(other, { ...QUORUM, 'x-single-active-consumer': true }).then(() => fill(other)),
    run: (channel, { consumes }) => (consumes ? receive(channel) : channel.get('q')),
    remedies: { 'use basic.consume': { consumes: true } },
  },
  {
    finding: { code: 'queue-deleted-under-consumer', facts: { deleter: 'other' } },
    async run(channel, { cancels, resumes }, { other, insight }) {
      await declare(channel);
      const received = await collect(channel, 'q', { consumerTag: 'a' });
      if (cancels) await channel.cancel('a');
      await other.deleteQueue('q');
      if (!resumes) return;
      await expect.poll(() => received).toEqual([null]);
      await declare(channel);
      await fill(channel);
      await receive(channel);
      expect(insight.findings().filter(({ kind }) => kind === 'error')).toEqual([]);
    },
    remedies: {
      'cancel consumers before deleting': { cancels: true },
      'by declaring and consuming again': { resumes: true },
    },
  },
  {
    finding: { code: 'consumer-revoked' },
    setup: ({ insight, other }) => (insight.addUser('clerk', {}), declare(other)),
    login: () => ({ username: 'clerk', password: 'clerk' }),
    async run(channel, { isRestored }, { permit, other }) {
      if (isRestored) return fill(other).then(() => receive(channel));
      permit('clerk');
      await collect(channel, 'q');
      permit('clerk', { read: '^$' });
    },
    remedies: {
      'give the permission back, and have the program consume again': ({ permit }) => (
        permit('clerk'),
        { isRestored: true }
      ),
    },
  },
  {
    finding: { code: 'missed-heartbeats' },
    hints: ['work-interrupted'],
    login: () => ({ heartbeat: 1 }),
    async run(channel, { isFree }, { broker }) {
      await declare(channel);
      await fill(channel);
      await receive(channel);
      const [connection] = [...broker.core.clients].slice(-1);
      const { heartbeater } = channel.model.connection;
      heartbeater.clear();
      // Three intervals pass on the broker's side, in which a free thread sends its heartbeats.
      for (let tick = 0; tick < 6; tick++) {
        const { bytesIn } = connection.stream;
        if (isFree) channel.model.connection.sendHeartbeat();
        if (isFree) await expect.poll(() => connection.stream.bytesIn).toBeGreaterThan(bytesIn);
        connection.stream.liveness.tick();
      }
      if (!isFree) await once(channel.model, 'close');
    },
    remedies: {
      'keep the connection’s thread free': { isFree: true },
      'do the work on another thread': { isFree: true },
    },
  },
];
