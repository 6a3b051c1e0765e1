import { expect } from 'vitest';
import { send } from '../support.ts';
import type { Row } from './row.ts';
import { declare, depth, fill, holds, PARKING_POLICY, QUORUM, TO_PARKING } from './world.ts';

const AT_LEAST_ONCE = { ...QUORUM, 'x-dead-letter-strategy': 'at-least-once', 'x-overflow': 'reject-publish' };
const FULL = { 'max-length': 0, overflow: 'reject-publish' };

const via = (exchange, key?) => ({ 'x-dead-letter-exchange': exchange, 'x-dead-letter-routing-key': key });
const parkingQueue = ({ other }) => other.assertQueue('parked');
const declareDlx = ({ other, bind }) => other.assertExchange('dlx', 'direct').then(() => bind('dlx', 'q', 'parked'));

/** Rejects one message, which must then be kept in `parked`, or wherever the change says. */
const rejecting =
  (declared) =>
  async (channel, { args = declared, keptIn = 'parked' }) => {
    await declare(channel, args);
    await fill(channel);
    channel.reject(await channel.get('q'), false);
    await holds(channel, keptIn);
  };

const missingExchange = (code): Row[] => [
  {
    finding: { code, fix: { action: 'declare-exchange', exchange: 'dlx', queue: 'dlx.dead-letters' } },
    run: rejecting(via('dlx')),
    remedies: { 'declare the exchange, and bind a queue to it': declareDlx },
    button: { keptIn: 'dlx.dead-letters' },
    ends: 'declare the exchange, and bind a queue to it',
  },
  {
    finding: { code, variant: 'reserved', fix: null },
    hints: ['set-by-argument'],
    setup: ({ bind }) => bind('amq.fanout', '', 'parked'),
    run: rejecting(via('amq.dlx')),
    remedies: { 'name another exchange': (world) => world.redeclare({ args: via('amq.fanout') }) },
  },
];

/** A message that fails every time, until the program or the broker gives it up. */
function failing(variant, declared, fail, hints, remedies): Row {
  return {
    finding: { code: 'requeue-loop', variant },
    hints,
    setup: parkingQueue,
    async run(channel, { args = declared, settle = fail, keptIn = 'parked' }) {
      await declare(channel, args);
      await channel.purgeQueue('q');
      await fill(channel);
      for (let round = 0; round < 25 && (await depth(channel)) > 0; round++) {
        const worker = await channel.model.createChannel();
        settle(worker, await worker.get('q'));
        await worker.close();
      }
      expect(await depth(channel)).toBe(0);
      if (keptIn) await holds(channel, keptIn);
    },
    remedies,
    ends: ({ other }) => other.purgeQueue('q'),
  };
}

const nack = (channel, message) => channel.nack(message);
const reject = (channel, message) => channel.reject(message, true);
const giveUp = (channel, message) => channel.reject(message, false);

function circling(variant, phrase): Row {
  return {
    finding: { code: 'retry-loop', variant, queue: 'q' },
    setup: parkingQueue,
    async run(channel, { most = Infinity }) {
      await channel.assertQueue('wait', { arguments: { ...via('', 'q'), 'x-message-ttl': 0 } });
      await declare(channel, via('', 'wait'));
      await channel.purgeQueue('q');
      await fill(channel);
      for (let lap = 0, message; lap < 30 && (message = await channel.get('q')); lap++) {
        const { headers } = message.properties;
        const tries = variant
          ? (headers.tries ?? 0)
          : (headers['x-death']?.find(({ queue }) => queue === 'q').count ?? 0);
        if (!variant && tries < most) giveUp(channel, message);
        else {
          await send(channel, '', tries < most ? 'wait' : 'parked', message.content, {
            headers: { ...headers, tries: tries + 1 },
          });
          channel.ack(message);
        }
      }
      await holds(channel, 'parked');
    },
    remedies: { [phrase]: { most: 3 } },
  };
}

/** One dead letter is stuck in a queue that dead-letters at least once, and must reach `parked`. */
const retained = (variant, definition, setup, remedies): Row => ({
  finding: { code: 'dead-letters-retained', variant, facts: { retained: 1 } },
  async setup(world) {
    const { other, policy } = world;
    await parkingQueue(world);
    policy(definition);
    await setup?.(world);
    await declare(other, AT_LEAST_ONCE);
    await fill(other, 1, { expiration: '0' });
    if (variant === 'unset') policy({ 'max-length': 100 });
  },
  async run(channel, { isFixed }, { broker }) {
    if (isFixed) await expect.poll(() => broker.vhost.queue('q').retained.count).toBe(0);
    else await expect.poll(() => broker.vhost.queue('q').retained.obstacle?.cause).toBe(variant ?? 'no-exchange');
    expect(broker.vhost.queue('parked').counts.enqueued).toBeGreaterThan(0);
    await depth(channel);
  },
  remedies: Object.fromEntries(
    Object.entries(remedies).map(([phrase, remedy]) => [
      phrase,
      async (world) => (await remedy(world), { isFixed: true }),
    ]),
  ),
});

const limitParking = ({ policy }, definition) => policy(definition, { name: 'parking', pattern: '^parked$' });
const roomForOne = async (world) => {
  limitParking(world, { ...FULL, 'max-length': 1 });
  await world.other.assertQueue('parked');
  await send(world.other, '', 'parked');
};
const consumeParked = ({ other }) => other.consume('parked', () => undefined, { noAck: true });
const toParking = ({ policy }) => policy(PARKING_POLICY);

const unkept = (code, declared, run): Row => ({
  finding: { code },
  hints: ['add-policy'],
  setup: ({ bind }) => bind('amq.fanout', '', 'parked'),
  run: (channel) =>
    declare(channel, declared)
      .then(() => fill(channel))
      .then(() => run(channel))
      .then(() => holds(channel, 'parked')),
  remedies: {
    'give the queue a dead-letter exchange that has a queue bound': ({ policy }) =>
      policy({ 'dead-letter-exchange': 'amq.fanout' }),
  },
});

export const deadLetters: Row[] = [
  ...missingExchange('dead-letter-no-exchange'),
  ...missingExchange('missing-dead-letter-exchange'),
  {
    finding: { code: 'dead-letter-unroutable' },
    hints: ['add-policy'],
    setup: ({ bind }) => bind('amq.direct', 'q.dead', 'parked'),
    run: rejecting(via('amq.direct')),
    remedies: {
      'bind a queue with that key': ({ bind }) => bind('amq.direct', 'q', 'parked'),
      'a dead-letter routing key that is bound': ({ policy }) => policy({ 'dead-letter-routing-key': 'q.dead' }),
    },
    button: {},
  },
  {
    name: 'whose nearest binding leads back, which is not offered',
    finding: { code: 'dead-letter-unroutable', variant: 'key-set', fix: null },
    hints: ['set-by-policy'],
    async setup({ other, policy, bind }) {
      policy({ 'dead-letter-exchange': 'amq.direct', 'dead-letter-routing-key': 'jobs.dead' });
      await other.assertQueue('parked');
      await bind('amq.direct', 'jobs.new');
    },
    run: rejecting({}),
    remedies: {
      'bind a queue with that key': ({ bind }) => bind('amq.direct', 'jobs.dead', 'parked'),
      'correct the dead-letter routing key': ({ policy, bind }) => {
        policy({ 'dead-letter-exchange': 'amq.direct', 'dead-letter-routing-key': 'parked' });
        return bind('amq.direct', 'parked', 'parked');
      },
    },
  },
  {
    finding: { code: 'dead-letter-unroutable', variant: 'keyless' },
    run: rejecting(via('amq.fanout')),
    remedies: { 'bind a queue to that exchange': ({ bind }) => bind('amq.fanout', '', 'parked') },
  },
  {
    finding: { code: 'dead-letter-unroutable', variant: 'by-name' },
    setup: ({ other }) => other.assertQueue('spare'),
    run: rejecting(TO_PARKING),
    remedies: {
      'declare that queue': parkingQueue,
      'set the dead-letter routing key to the name of another': (world) =>
        world.redeclare({ args: via('', 'spare'), keptIn: 'spare' }),
    },
    button: {},
  },
  {
    finding: { code: 'dead-letter-cycle' },
    setup: parkingQueue,
    run: (channel) =>
      declare(channel, { ...via(''), 'x-max-length': 0 })
        .then(() => fill(channel))
        .then(() => holds(channel, 'parked')),
    remedies: {
      'send dead letters to a queue that does not lead back': ({ policy }) =>
        policy({ 'dead-letter-routing-key': 'parked' }),
    },
  },
  failing(undefined, {}, nack, ['needs-dead-letter-exchange'], {
    'reject it without requeue': { settle: giveUp, keptIn: '' },
    'use a quorum queue and requeue with basic.reject': (world) =>
      world.redeclare({ args: { ...QUORUM, ...TO_PARKING }, settle: reject }),
    'give it one to keep what is rejected': (world) => (toParking(world), { settle: giveUp }),
  }),
  failing('nack', { ...QUORUM, ...TO_PARKING, 'x-delivery-limit': 20 }, nack, [], {
    'requeue with basic.reject': { settle: reject },
    'reject it without requeue': { settle: giveUp },
  }),
  failing('unlimited', { ...QUORUM, ...TO_PARKING, 'x-delivery-limit': -1 }, nack, [], {
    'reject it without requeue': { settle: giveUp },
    'set a delivery limit and requeue with basic.reject': (world) =>
      world.redeclare({ args: { ...QUORUM, ...TO_PARKING, 'x-delivery-limit': 3 }, settle: reject }),
  }),
  failing('closed', TO_PARKING, () => undefined, [], {
    'ack it when its work is done': { settle: (channel, message) => channel.ack(message), keptIn: '' },
    'reject it without requeue': { settle: giveUp },
  }),
  circling(undefined, 'read count in its x-death header'),
  circling('republished', 'count the tries in a header of your own'),
  unkept('delivery-limit', { ...QUORUM, 'x-delivery-limit': 0 }, async (channel) =>
    reject(channel, await channel.get('q')),
  ),
  unkept('rejected-for-good', {}, async (channel) => giveUp(channel, await channel.get('q'))),
  unkept('expired-for-good', { 'x-message-ttl': 0 }, depth),
  {
    finding: { code: 'dead-letter-refused' },
    setup: roomForOne,
    async run(channel, _change, { broker }) {
      await rejecting(TO_PARKING)(channel, {}).catch(() => undefined);
      expect(broker.vhost.queue('parked').counts.enqueued).toBe(2);
    },
    remedies: {
      'raise the length limit of {full}': (world) => limitParking(world, { ...FULL, 'max-length': 9 }),
      'keep a consumer on it': (world) => consumeParked(world).then(() => ({})),
    },
  },
  {
    finding: { code: 'dead-letters-multiply' },
    async run(channel, { exchange = 'amq.fanout' }, { broker, insight }) {
      await channel.assertQueue('parked');
      await channel.bindQueue('parked', 'amq.topic', '#');
      const names = Array.from({ length: 14 }, (_, index) => `copy${index}`);
      for (const name of names) {
        await channel.assertQueue(name, { arguments: { ...via(exchange), 'x-max-length': 0 } });
        await channel.bindQueue(name, 'amq.fanout', '');
      }
      await send(channel, 'amq.fanout', '');
      const isShed = () => insight.findings().some(({ code }) => code === 'dead-letters-multiply');
      await expect.poll(() => broker.vhost.deadLetters.idle || isShed(), { timeout: 100_000 }).toBe(true);
      for (const name of names) await channel.deleteQueue(name);
      await expect.poll(() => broker.vhost.deadLetters.idle, { timeout: 100_000 }).toBe(true);
      expect(await depth(channel, 'parked')).toBe(14);
    },
    remedies: { 'a queue that has no dead-letter exchange of its own': { exchange: 'amq.topic' } },
    isSlow: true,
  },
  retained(undefined, { 'dead-letter-exchange': 'dlx' }, undefined, {
    'declare the exchange, and bind a queue to it': declareDlx,
  }),
  retained('unroutable', { 'dead-letter-exchange': 'amq.direct' }, undefined, {
    'add a queue that {exchange} routes that key to': ({ bind }) => bind('amq.direct', 'q', 'parked'),
  }),
  retained('cycle', { 'dead-letter-exchange': '' }, undefined, { 'that leads to another queue': toParking }),
  retained('full', PARKING_POLICY, roomForOne, {
    'consume from {target}': consumeParked,
    'raise its length limit': (world) => limitParking(world, { ...FULL, 'max-length': 9 }),
  }),
  retained('unset', { 'dead-letter-exchange': 'dlx' }, undefined, {
    'give it a dead-letter exchange again': toParking,
  }),
  {
    finding: { code: 'at-least-once-ignored' },
    async run(channel, _change, { broker }) {
      await declare(channel, { ...AT_LEAST_ONCE, ...via('amq.fanout'), 'x-overflow': 'drop-head' });
      expect(broker.vhost.queue('q').settings.atLeastOnce).toBe(true);
    },
    hints: ['add-policy'],
    remedies: { 'set the overflow to reject-publish': ({ policy }) => policy({ overflow: 'reject-publish' }) },
  },
];
