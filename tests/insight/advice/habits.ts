import { expect } from 'vitest';
import { commit, selectTransactions } from '../mistakes.ts';
import { collect, send } from '../support.ts';
import type { Row } from './row.ts';
import { declare, depth, fill, receive, STREAM } from './world.ts';

/** A worker that acks this many of its messages, and is then looked at for a long while. */
function working(name, finding, phrase, { args = {}, prefetch = 2, global = false, acks = 0 }): Row {
  return {
    name,
    finding,
    async run(channel, { toAck = acks }, { later }) {
      await channel.deleteQueue('q');
      await declare(channel, args);
      await fill(channel, 6);
      await channel.prefetch(prefetch, global);
      let received = 0;
      const consumerArgs = args === STREAM ? { 'x-stream-offset': 'first' } : {};
      await channel.consume('q', (message) => ++received <= toAck && channel.ack(message), { arguments: consumerArgs });
      await expect.poll(() => received).toBe(Math.min(6, toAck + (prefetch || 6)));
      await depth(channel);
      await later(20_000);
    },
    remedies: { [phrase]: { toAck: 6 } },
    ends: ({ end }) => end(),
  };
}

const repeat = async (times, work) => {
  for (let done = 0; done < times; done++) await work();
};

const connecting = (code, times, closes): Row => ({
  finding: { code },
  async run(channel, { reuses }, { open, other }) {
    await declare(channel);
    await repeat(times, async () => {
      const sender = reuses ? channel : await open('app');
      await fill(sender);
      if (closes && !reuses) await sender.model.close();
    });
    await depth(other);
  },
  remedies: { 'open one connection when the program starts': { reuses: true } },
  ends: closes ? undefined : ({ end }) => end(),
});

const leakingChannels = (finding): Row => ({
  finding,
  async run(channel, { reuses, closes }) {
    await declare(channel);
    await repeat(200, async () => {
      const sender = reuses ? channel : await channel.model.createConfirmChannel();
      await fill(sender);
      if (closes) await sender.close();
    });
  },
  remedies: { 'open one channel and reuse it': { reuses: true }, 'close each one': { closes: true } },
});

export const habits: Row[] = [
  working(undefined, { code: 'never-acks' }, 'ack each message', {}),
  working('on a stream', { code: 'never-acks' }, 'ack each message', { args: STREAM }),
  working('under a global prefetch', { code: 'never-acks' }, 'ack each message', { global: true }),
  working(undefined, { code: 'never-acks', variant: 'no-prefetch' }, 'ack each message', { prefetch: 0 }),
  working(undefined, { code: 'stopped-acking', facts: { held: 2 } }, 'ack or reject on every path', { acks: 2 }),
  {
    finding: { code: 'never-acks', variant: 'uncommitted' },
    setup: ({ other }) => declare(other).then(() => fill(other, 2)),
    async run(_channel, { commits }, { open, later }) {
      const channel = await open('app', { confirm: false });
      await selectTransactions(channel);
      await channel.prefetch(1);
      channel.ack((await receive(channel))[0]);
      if (commits) await commit(channel);
      const waiting = await depth(channel);
      await later(5000);
      expect(waiting).toBe(0);
    },
    remedies: { 'call tx.commit after acking': { commits: true } },
  },
  {
    finding: { code: 'hoarding' },
    async run(channel, { prefetch = 0 }, { open, later }) {
      await declare(channel);
      await fill(channel, 4);
      await channel.prefetch(prefetch);
      await receive(channel);
      await receive(await open('app'), prefetch && 3, { noAck: true });
      await later(5000);
    },
    remedies: { 'set a prefetch before consuming': { prefetch: 1 } },
  },
  {
    finding: { code: 'unlimited-prefetch' },
    setup: ({ other }) => declare(other).then(() => fill(other, 600)),
    async run(channel, { prefetch = 0 }, { later }) {
      await channel.prefetch(prefetch);
      await receive(channel, prefetch || 600);
      await later(5000);
      expect(await depth(channel)).toBe(599);
    },
    remedies: { 'set a prefetch before consuming': { prefetch: 1 } },
  },
  {
    finding: { code: 'prefetch-too-late' },
    setup: ({ other }) => declare(other).then(() => fill(other, 3)),
    async run(channel, { isFirst }) {
      if (isFirst) await channel.prefetch(1);
      await receive(channel);
      if (!isFirst) await channel.prefetch(1);
      expect(await depth(channel)).toBe(2);
    },
    remedies: { 'call basic.qos before basic.consume': { isFirst: true } },
    ends: ({ end, open }) => (end(), open('app').then((channel) => collect(channel, 'q'))),
  },
  {
    finding: { code: 'prefetch-with-auto-ack' },
    async run(channel, { noAck = true }) {
      await declare(channel);
      await fill(channel, 3);
      await channel.prefetch(1);
      await receive(channel, 1, { noAck });
      expect(await depth(channel)).toBe(2);
    },
    remedies: { 'turn auto-ack off': { noAck: false } },
  },
  {
    finding: { code: 'auto-ack-crash' },
    async run(channel, { noAck = true }, { other, broker }) {
      await declare(channel);
      await fill(channel, 3);
      await receive(channel, 3, { noAck });
      channel.model.connection.stream.destroy();
      await expect.poll(() => broker.core.clients.size).toBe(1);
      expect(await depth(other)).toBe(3);
    },
    remedies: { 'turn auto-ack off and ack after the work': { noAck: false } },
  },
  {
    finding: { code: 'closed-after-consume' },
    async run(channel, { waits }, { other, later }) {
      await declare(channel);
      await later(0);
      const received = await collect(channel, 'q');
      if (waits) await fill(other).then(() => expect.poll(() => received.length).toBe(1));
      await channel.close();
    },
    remedies: { 'keep the channel and the connection open': { waits: true } },
  },
  {
    finding: { code: 'shared-queue' },
    async run(channel, { queues = ['q', 'q'] }, { bind }) {
      const inboxes = [];
      for (const queue of queues) inboxes.push(await bind('amq.fanout', '', queue).then(() => collect(channel, queue)));
      await send(channel, 'amq.fanout', '');
      await channel.checkExchange('amq.fanout');
      expect(inboxes.map(({ length }) => length)).toEqual([1, 1]);
    },
    remedies: { 'give each a queue of its own': { queues: ['a', 'b'] } },
    ends: ({ end }) => end(),
  },
  {
    finding: { code: 'unacked-gets', facts: { held: 2 } },
    async run(channel, { acks }, { later }) {
      await declare(channel);
      await fill(channel, 2);
      for (let message; (message = await channel.get('q'));) if (acks) channel.ack(message);
      await later(20_000);
    },
    remedies: { 'ack each message': { acks: true } },
    ends: ({ end }) => end(),
  },
  {
    finding: { code: 'busy-polling' },
    async run(channel, { consumes }, { later }) {
      await channel.deleteQueue('q');
      await declare(channel);
      await later(0);
      if (consumes) await fill(channel).then(() => receive(channel));
      else await repeat(201, () => channel.get('q'));
    },
    remedies: { 'use basic.consume': { consumes: true } },
  },
  { ...leakingChannels({ code: 'channel-leak' }), ends: ({ end }) => end() },
  { ...leakingChannels({ code: 'channel-limit', variant: 'exhausted' }), login: () => ({ channelMax: 201 }) },
  {
    finding: { code: 'consumer-leak', facts: { consumers: 50 } },
    async run(channel, { times = 50, cancels }) {
      await declare(channel);
      await repeat(times, async () => {
        const { consumerTag } = await channel.consume('q', () => undefined);
        if (cancels) await channel.cancel(consumerTag);
      });
    },
    remedies: { 'consume once when the program starts': { times: 1 }, 'cancel each consumer': { cancels: true } },
  },
  connecting('connection-leak', 100, false),
  connecting('connection-churn', 20, true),
  {
    finding: { code: 'passive-probe' },
    async run(channel, { carriesOn, passive = true }) {
      if (carriesOn) return declare(await channel.model.createChannel());
      await (passive ? channel.checkQueue('q') : declare(channel));
    },
    remedies: { 'open a new channel and carry on': { carriesOn: true }, 'declare without passive': { passive: false } },
    ends: ({ other }) => declare(other),
  },
  {
    name: 'for a caller that has gone, however often',
    finding: { code: 'passive-probe', variant: 'reserved' },
    async run(channel, { carriesOn }, { open }) {
      if (carriesOn) return declare(await channel.model.createChannel());
      await repeat(4, async () => (await open('app')).checkQueue('amq.rabbitmq.reply-to.gone').catch(() => undefined));
    },
    remedies: { 'open a new channel and carry on': { carriesOn: true } },
  },
  {
    finding: { code: 'transient-queue' },
    run: (channel, { options }) => declare(channel, {}, { durable: false, ...options }),
    remedies: {
      'delete it, and declare it durable': (world) => world.redeclare({ options: { durable: true } }),
      exclusive: (world) => world.redeclare({ options: { exclusive: true } }),
    },
    ends: (world) => world.redeclare(),
  },
  {
    finding: { code: 'small-frame-max' },
    login: ({ options = { frameMax: 4096 } }) => options,
    remedies: { 'raise its frame_max to 8192': { options: { frameMax: 8192 } }, 'upgrade the client': { options: {} } },
  },
  {
    finding: { code: 'global-prefetch' },
    run: (channel, { global = true }) => channel.prefetch(1, global),
    remedies: { 'with global false': { global: false } },
  },
];
