import { expect } from 'vitest';
import { collect, send } from '../support.ts';
import type { Row } from './row.ts';
import { declare, depth, fill, holds, PARKING_POLICY, receive, STREAM, TO_PARKING } from './world.ts';

const OPERATOR = { kind: 'operator-policy', name: 'caps' };
const HOUR_MS = 3_600_000;

const vanishing = (code, bad, phrase): Row => ({
  finding: { code },
  async run(channel, { options = bad }, { other }) {
    await declare(channel, {}, options);
    await fill(channel);
    await receive(channel);
    await channel.model.close();
    await depth(other, 'amq.absent').catch(() => undefined);
  },
  remedies: { [phrase]: { options: {} } },
});

const temporary = (code, bad): Row => ({
  finding: { code, variant: 'temporary', count: 1 },
  async run(channel, { name = '', options = bad }) {
    const { queue } = await channel.assertQueue(name, options);
    for (const body of 'ab') await send(channel, '', queue, body);
    await channel.prefetch(1);
    await collect(channel, queue);
    await channel.model.close();
  },
  remedies: { 'give the queue a name of your own, and make it durable': { name: 'q', options: {} } },
});

/** The queue goes unused for a moment, with a message in it. */
const expiring = (variant, declared, hints, setup, remedies): Row => ({
  name: hints[0],
  finding: { code: 'queue-expired', variant },
  hints,
  setup,
  async run(channel, { args = declared }, { broker, later }) {
    await later(0);
    await declare(channel, args);
    await fill(channel);
    await later(1000);
    const { expiresMs } = broker.vhost.queues.get('q')?.settings ?? {};
    if (!(expiresMs > 1000)) await expect.poll(() => broker.vhost.queues.size).toBe(0);
    await holds(channel);
  },
  remedies,
});

const restarting = (finding, bad, phrase): Row => ({
  finding,
  async run(channel, { durable = bad.durable, persistent = false }, world) {
    await declare(channel, {}, { durable });
    await fill(channel, 1, { persistent });
    await world.restart();
    await holds(world.other);
  },
  remedies: { [phrase]: { durable: true, persistent: true } },
});

const delayed = (options = {}) => ({ ...options, arguments: { 'x-delayed-type': 'direct' } });
const delay = (channel, ms) => send(channel, 'later', 'q', 'x', { headers: { 'x-delay': ms }, persistent: true });
const waiting = ({ broker }) => broker.vhost.exchanges.get('later')?.delayLine.count;

async function delayBriefly(channel, _change, world) {
  await channel.assertExchange('later', 'x-delayed-message', delayed());
  await delay(channel, 1);
  await expect.poll(() => waiting(world)).toBe(0);
  expect(world.broker.vhost.queue('q').counts.enqueued).toBe(2);
}

const limitTo = (most) => ({ 'max-length': most, overflow: 'reject-publish' });

export const losses: Row[] = [
  vanishing('auto-deleted', { autoDelete: true }, 'use a durable queue that is not auto-delete'),
  vanishing('owner-left', { exclusive: true }, 'use a durable queue that is not exclusive'),
  temporary('auto-deleted', { autoDelete: true }),
  temporary('owner-left', { exclusive: true }),

  expiring(undefined, { 'x-expires': 20 }, [], undefined, {
    'raise its x-expires': { args: { 'x-expires': HOUR_MS } },
    'remove it': { args: {} },
  }),
  expiring('policy', {}, ['set-by-policy'], ({ policy }) => policy({ expires: 20 }), {
    'change {key} in policy {policy}': ({ policy }) => policy({ expires: HOUR_MS }),
    'remove it': ({ broker }) => broker.vhost.policies.delete('policy', 'rules'),
  }),
  expiring(
    'policy',
    { 'x-expires': HOUR_MS },
    ['set-by-operator-policy'],
    ({ policy }) => policy({ expires: 20 }, OPERATOR),
    {
      'raise its expiry': ({ policy }) => policy({ expires: HOUR_MS }, OPERATOR),
      'change {key} in operator policy {policy}': ({ policy }) => policy({ expires: HOUR_MS }, OPERATOR),
    },
  ),
  {
    finding: { code: 'expires-before-ttl' },
    hints: ['set-by-argument'],
    run: (channel, { expires = { 'x-expires': HOUR_MS } }) =>
      declare(channel, { ...TO_PARKING, 'x-message-ttl': 2 * HOUR_MS, ...expires }),
    remedies: { 'remove the queue’s expiry': (world) => world.redeclare({ expires: {} }) },
  },
  restarting(
    { code: 'lost-in-restart' },
    { durable: false },
    'declare the queue durable, and publish with delivery_mode 2',
  ),
  restarting({ code: 'lost-in-restart', variant: 'durable' }, { durable: true }, 'publish with delivery_mode 2'),
  {
    finding: { code: 'transient-messages' },
    async run(channel, { persistent = false }) {
      await declare(channel);
      await channel.purgeQueue('q');
      await fill(channel, 1, { persistent });
    },
    remedies: { 'publish with delivery_mode 2': { persistent: true } },
    ends: ({ other }) => other.purgeQueue('q'),
  },
  {
    finding: { code: 'expired-behind-head' },
    async run(channel, { apart }, { insight }) {
      await channel.assertQueue('parked');
      for (const ttl of [HOUR_MS, 20]) {
        const queue = apart ? `wait-${ttl}` : 'q';
        await channel.assertQueue(queue, { arguments: { ...TO_PARKING, ...(apart && { 'x-message-ttl': ttl }) } });
        await send(channel, '', queue, 'x', apart ? {} : { expiration: ttl });
      }
      await expect
        .poll(
          async () => (await depth(channel, 'parked')) > 0 || insight.findings().some(({ kind }) => kind === 'loss'),
        )
        .toBe(true);
      await holds(channel, 'parked');
    },
    remedies: { 'use one queue for each delay': { apart: true } },
    ends: ({ other }) => other.purgeQueue('q'),
  },
  {
    finding: { code: 'overflow' },
    hints: ['add-to-policy'],
    setup: ({ other, policy }) => (policy({ 'max-length': 1 }), other.assertQueue('parked')),
    async run(channel) {
      await declare(channel);
      await channel.purgeQueue('q');
      const answers = [await send(channel, '', 'q'), await send(channel, '', 'q')];
      expect((await depth(channel)) + (await depth(channel, 'parked')) + answers.filter(Boolean).length).toBe(2);
    },
    remedies: {
      'give the queue a dead-letter exchange': ({ policy }) => policy({ 'max-length': 1, ...PARKING_POLICY }),
      'set its overflow to reject-publish': ({ policy }) => policy(limitTo(1)),
    },
  },
  {
    finding: { code: 'refused-unconfirmed' },
    setup: ({ policy, other }) => (policy(limitTo(1)), declare(other).then(() => fill(other))),
    async run(channel, { confirms }, { open, other }) {
      if (!confirms) {
        const plain = await open('app', { confirm: false });
        plain.sendToQueue('q', Buffer.from('x'));
        return depth(plain);
      }
      expect(await send(channel, '', 'q')).toMatchObject({ message: 'message nacked' });
      await other.get('q', { noAck: true });
      expect(await send(channel, '', 'q')).toBeNull();
    },
    remedies: { 'publish with confirms, and send again': { confirms: true } },
  },
  {
    finding: { code: 'delayed-unroutable' },
    async setup({ other, bind }) {
      await other.assertExchange('later', 'x-delayed-message', delayed());
      await bind('later', 'qq');
      await fill(other);
    },
    run: delayBriefly,
    remedies: { 'bind a queue that the key matches': ({ bind }) => bind('later', 'q') },
    button: {},
  },
  {
    finding: { code: 'delayed-refused' },
    async setup({ other, bind, policy }) {
      policy(limitTo(1));
      await other.assertExchange('later', 'x-delayed-message', delayed());
      await bind('later', 'q');
      await fill(other);
    },
    run: delayBriefly,
    remedies: {
      'raise the length limit of {full}': ({ policy }) => policy(limitTo(9)),
      'keep a consumer on it': ({ other }) => collect(other, 'q', { noAck: true }).then(() => ({})),
    },
  },
  {
    finding: { code: 'delayed-auto-deleted' },
    async run(channel, { autoDelete = true }, world) {
      await channel.assertExchange('later', 'x-delayed-message', delayed({ autoDelete }));
      await world.bind('later', 'q');
      await delay(channel, HOUR_MS);
      await channel.deleteQueue('q');
      expect(waiting(world)).toBe(1);
    },
    remedies: { 'declare the exchange without auto-delete': { autoDelete: false } },
  },
  {
    finding: { code: 'delayed-lost-in-restart' },
    async run(channel, { durable = false }, world) {
      await channel.assertExchange('later', 'x-delayed-message', delayed({ durable }));
      await delay(channel, HOUR_MS);
      await world.restart();
      expect(waiting(world)).toBe(1);
    },
    remedies: { 'declare the exchange durable': { durable: true } },
  },
  {
    finding: { code: 'retention-overtook' },
    async run(channel, { bytes = 2000, isFast }, { other }) {
      await channel.deleteQueue('q');
      await declare(channel, { ...STREAM, 'x-max-length-bytes': bytes, 'x-stream-max-segment-size-bytes': 500 });
      await channel.prefetch(1);
      const received = [];
      let isAcking = isFast;
      await channel.consume('q', (message) => (received.push(message), isAcking && channel.ack(message)));
      for (let sent = 1; sent <= 12; sent++) {
        await send(other, '', 'q', `${sent} `.padEnd(1000));
        if (isFast) await expect.poll(() => received.length).toBe(sent);
      }
      isAcking = true;
      if (!isFast) channel.ack(received[0]);
      await expect.poll(() => received.at(-1).content.toString()).toMatch(/^12 /);
      expect(received).toHaveLength(12);
    },
    remedies: { 'raise the stream’s max-length-bytes': { bytes: 1_000_000 }, 'consume faster': { isFast: true } },
  },
];
