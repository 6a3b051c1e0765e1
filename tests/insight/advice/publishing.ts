import { expect, onTestFinished, vi } from 'vitest';
import { commit, selectTransactions } from '../mistakes.ts';
import { collect, send } from '../support.ts';
import type { Row } from './row.ts';
import { declare, depth, fill, holds, receive } from './world.ts';

const REPLY_TO = 'amq.rabbitmq.reply-to';
const MIB = 2 ** 20;

const publishing = (finding, bad, remedies): Row => ({
  finding,
  async run(channel, { options = bad }) {
    await declare(channel);
    await fill(channel, 1, options);
    await holds(channel);
  },
  remedies: Object.fromEntries(Object.entries(remedies).map(([phrase, options]) => [phrase, { options }])),
});

/** A whole request and reply. `listen` is how the caller gets ready for the reply. */
const calling = (variant, listen, phrase): Row => ({
  finding: { code: 'direct-reply-to', variant },
  async setup({ other }) {
    await declare(other);
    await other.consume('q', ({ properties }) => other.publish('', properties.replyTo, Buffer.from('reply')), {
      noAck: true,
    });
  },
  async run(channel, { isRight }) {
    const replies = await (isRight ? collect(channel, REPLY_TO, { noAck: true }) : listen(channel));
    expect(await send(channel, '', 'q', 'request', { replyTo: REPLY_TO })).toBeNull();
    await expect.poll(() => replies.length).toBe(1);
  },
  remedies: { [phrase]: { isRight: true } },
});

const blocked = (variant, setup, remedies): Row => ({
  finding: { code: 'publisher-blocked', variant },
  async setup(world) {
    await declare(world.other);
    await setup(world);
    await world.broker.core.alarms.check();
  },
  async run(channel) {
    const isBlocked = new Promise((resolve) => channel.model.once('blocked', () => resolve(true)));
    expect(await Promise.race([isBlocked, send(channel, '', 'q')])).toBeNull();
  },
  remedies: Object.fromEntries(
    Object.entries(remedies).map(([phrase, remedy]) => [
      phrase,
      async (world) => {
        await remedy(world);
        await expect.poll(() => world.broker.core.alarms.check().then(() => world.broker.vhost.alarms)).toEqual([]);
      },
    ]),
  ),
  ends: Object.keys(remedies)[0],
});

async function transactional({ open }) {
  const channel = await open('app', { confirm: false });
  await selectTransactions(channel);
  return channel;
}

export const publishingRows: Row[] = [
  publishing({ code: 'invalid-expiration' }, { expiration: '5s' }, { 'a string of digits': { expiration: '5000' } }),
  publishing(
    { code: 'invalid-expiration', variant: 'too-large' },
    { expiration: String(Date.now()) },
    { 'a string of digits': { expiration: '5000' } },
  ),
  publishing(
    { code: 'invalid-extra-keys' },
    { headers: { CC: 'boss@example.com' } },
    {
      'pass an array': { headers: { CC: ['audit'] } },
      'rename the header': { headers: { copyTo: 'boss@example.com' } },
    },
  ),
  publishing({ code: 'wrong-user-id' }, { userId: '42' }, { 'leave user_id out': { headers: { user: '42' } } }),
  {
    finding: { code: 'message-too-large', facts: { size: 1001, limit: 1000 } },
    setup: ({ settings }) => Object.assign(settings, { maxMessageSize: 1000 }),
    async run(channel, { body = Buffer.alloc(1001) }) {
      await declare(channel);
      await send(channel, '', 'q', body);
      await holds(channel);
    },
    remedies: {
      'send a reference to it': { body: 'files/report.pdf' },
      'raise max_message_size': ({ settings }) => void Object.assign(settings, { maxMessageSize: 1001 }),
    },
  },
  {
    finding: { code: 'internal-exchange' },
    setup: ({ other, bind }) => other.assertExchange('inner', 'fanout', { internal: true }).then(() => bind('inner')),
    run: (channel, { exchange = 'inner' }) => send(channel, exchange, '').then(() => holds(channel)),
    remedies: {
      'publish to another exchange, and bind that one to it': ({ other }) =>
        other.bindExchange('inner', 'amq.fanout', '').then(() => ({ exchange: 'amq.fanout' })),
    },
  },
  calling(undefined, () => [], 'consume from it first, with auto-ack'),
  calling('acks', (channel) => collect(channel, REPLY_TO), 'consume from it with auto-ack'),
  calling(
    'twice',
    (channel) => Promise.all([1, 2].map(() => collect(channel, REPLY_TO, { noAck: true }))),
    'consume once for each channel',
  ),
  calling('not-a-queue', (channel) => channel.bindQueue(REPLY_TO, 'amq.direct', 'replies'), 'remove that call'),
  { ...calling('not-a-queue', (channel) => channel.get(REPLY_TO), 'remove that call'), name: 'by basic.get' },
  {
    finding: { code: 'transaction-with-confirms' },
    run: (channel, { only }, world) =>
      only === 'confirms' || (only ? transactional(world) : selectTransactions(channel)),
    remedies: { 'keep only confirms': { only: 'confirms' }, 'keep only the transaction': { only: 'tx' } },
  },
  {
    finding: { code: 'no-transaction' },
    run: async (channel, { selects, skips }, world) => skips ?? commit(selects ? await transactional(world) : channel),
    remedies: { 'call tx.select on that channel first': { selects: true }, 'remove the call': { skips: true } },
  },
  {
    finding: { code: 'transaction-too-large' },
    async run(_channel, { every = Infinity }, world) {
      const channel = await transactional(world);
      await declare(channel, { 'x-max-length': 0, 'x-dead-letter-exchange': 'amq.fanout' });
      await world.bind('amq.fanout', '', 'sink');
      const body = Buffer.alloc(16 * MIB);
      for (let sent = 1; sent <= 18; sent++) {
        channel.sendToQueue('q', body);
        await (sent % every === 0 ? commit(channel).then(() => channel.purgeQueue('sink')) : channel.checkQueue('q'));
      }
    },
    remedies: { 'commit more often': { every: 2 } },
    isSlow: true,
  },
  {
    finding: { code: 'commit-refused' },
    setup: ({ other }) => declare(other, { 'x-max-length': 1, 'x-overflow': 'reject-publish' }).then(() => fill(other)),
    async run(confirming, { confirms }, world) {
      if (confirms) return expect(await send(confirming, '', 'q')).toMatchObject({ message: 'message nacked' });
      const channel = await transactional(world);
      channel.sendToQueue('q', Buffer.from('x'));
      await commit(channel);
    },
    remedies: {
      'let consumers make room': ({ other }) => receive(other, 1, { noAck: true }).then(() => ({})),
      'use confirms in place of the transaction': { confirms: true },
    },
  },
  {
    finding: { code: 'commit-refused', variant: 'queue-gone', queue: 'q' },
    async run(_channel, { isSecondTry }, world) {
      const channel = await transactional(world);
      await declare(channel);
      channel.sendToQueue('q', Buffer.from('x'));
      if (!isSecondTry) await channel.deleteQueue('q');
      await commit(channel);
      await holds(channel);
    },
    remedies: { 'declare the queue again, and publish': { isSecondTry: true } },
  },
  {
    finding: { code: 'uncommitted' },
    async run(confirming, { commits, confirms }, world) {
      const channel = confirms ? confirming : await transactional(world);
      await declare(channel);
      channel.sendToQueue('q', Buffer.from('x'));
      if (commits) await commit(channel);
      await channel.close();
      await holds(world.other);
    },
    remedies: {
      'commit before closing': { commits: true },
      'use confirms in place of transactions': { confirms: true },
    },
  },
  {
    finding: { code: 'publish-after-close' },
    async run(channel, { first }, { other, insight }) {
      await declare(channel);
      await channel.purgeQueue('q');
      for (let sent = 0; sent < 20; sent++) channel.sendToQueue('q', Buffer.from('x'));
      if (first) await channel[first]();
      await channel.model.close();
      if (!first) await expect.poll(() => insight.findings()).toContainEqual(expect.objectContaining({ kind: 'loss' }));
      expect(await depth(other)).toBe(20);
    },
    remedies: {
      'close the channel first and wait': { first: 'close' },
      'wait for confirms': { first: 'waitForConfirms' },
    },
  },
  blocked(
    undefined,
    async (world) => {
      await send(world.other, '', 'q', Buffer.alloc(8 * MIB));
      world.held = await world.other.get('q');
      // The test's own memory is in this process too.
      Object.assign(world.settings, { sharesProcess: true, memoryLimitBytes: 6 * MIB });
    },
    {
      'have consumers ack the messages they hold': ({ other, held }) => other.ack(held),
      'raise vm_memory_high_watermark': ({ settings }) => Object.assign(settings, { memoryLimitBytes: 64 * MIB }),
    },
  ),
  blocked(
    'disk',
    (world) => {
      world.disk = vi.spyOn(world.broker.core.store, 'freeBytes').mockResolvedValue(1);
      onTestFinished(() => world.disk.mockRestore());
    },
    { 'free space on the disk': ({ disk }) => disk.mockRestore() },
  ),
  {
    ...blocked('disk', ({ settings }) => Object.assign(settings, { diskFreeLimitBytes: 1e18 }), {
      'lower disk_free_limit': ({ settings }) => Object.assign(settings, { diskFreeLimitBytes: 50e6 }),
    }),
    name: 'with a limit larger than the disk',
    hints: ['lower-disk-limit'],
  },
  blocked('fault', ({ insight }) => insight.api('PATCH', 'faults/%2F', { memoryAlarm: true }), {
    'clear the fault': ({ insight }) => insight.api('DELETE', 'faults/%2F'),
  }),
  {
    finding: { code: 'java-serialised' },
    run: (channel, { body = Buffer.from('\xac\xed\x00\x05sr\x00\x11java.util.HashMap', 'latin1') }) =>
      declare(channel).then(() => send(channel, '', 'q', body)),
    remedies: { 'send JSON': { body: '{"id":1}' } },
  },
  ...[
    [0, 'priority-ignored', 'declare a new queue with x-max-priority', (world) => world.redeclare({ most: 9 })],
    [3, 'priority-capped', 'publish with priorities from 0 to {maxPriority}', { priorities: [2, 3] }],
  ].map(([maxPriority, code, phrase, remedy]): Row => ({
    finding: { code },
    async run(channel, { most = maxPriority, priorities = [5, 9] }) {
      await declare(channel, most ? { 'x-max-priority': most } : {});
      await channel.purgeQueue('q');
      for (const priority of priorities) await fill(channel, 1, { priority });
      expect((await channel.get('q', { noAck: true })).properties.priority).toBe(priorities[1]);
    },
    remedies: { [phrase]: remedy },
    ends: (world) => world.redeclare().then(() => declare(world.other, { 'x-max-priority': 9 })),
  })),
];
