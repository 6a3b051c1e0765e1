import { expect } from 'vitest';
import { openSession, roundTrip } from '../../support/amqp10.ts';
import type { Row } from './row.ts';
import { declare, fill, QUORUM, STREAM } from './world.ts';

const ACCEPTED = [{ $: 'accepted' }];
const FIRST = { ':offset': { described: ':rabbitmq:stream-offset-spec', value: 'first' } };
const sql = (value) => ({ ':sql-filter': { described: ':amqp:sql-filter', value } });

/** The row's program is an AMQP 1.0 client. */
const linkRow = ({ run, ...row }: Row): Row => ({
  setup: ({ other }) => declare(other),
  ...row,
  run: async (_channel, change, world) => run?.(await openSession(world.broker.port), change, world),
});

const filled =
  (args?) =>
  async ({ other }) => {
    await declare(other, args);
    await fill(other, 3);
  };

async function send(session, address, message: unknown = 'x') {
  expect(await session.publish(address, message)).toEqual(ACCEPTED);
}

async function receive(session, options, address = '/queues/q') {
  const link = await session.receiver(address, options);
  expect(link.ending).toBeUndefined();
  await roundTrip(session);
  return link;
}

const oldAddress = (value, meant): Row =>
  linkRow({
    name: value,
    finding: { code: 'bad-address', facts: { value, meant } },
    async setup(world) {
      for (const exchange of ['amq.topic', 'amq.direct']) await world.bind(exchange, 'a/b');
    },
    run: (session, { address = value }) => send(session, address),
    remedies: { 'write it as': ({ finding }) => ({ address: finding.facts.meant }) },
  });

export const amqp10: Row[] = [
  oldAddress('q', '/queues/q'),
  oldAddress('/amq/queue/q', '/queues/q'),
  oldAddress('/topic/a/b', '/exchanges/amq.topic/a%2Fb'),
  oldAddress('/exchange/amq.direct/a%2Fb', '/exchanges/amq.direct/a%2Fb'),
  linkRow({
    finding: { code: 'bad-address', variant: 'exchange-source' },
    setup: (world) => world.bind('amq.fanout'),
    run: (session, { address = '/exchanges/amq.fanout' }) => receive(session, {}, address),
    remedies: { 'bind a queue to the exchange': { address: '/queues/q' } },
  }),
  linkRow({
    finding: { code: 'bad-address', variant: 'malformed' },
    setup: (world) => world.bind('amq.direct', 'a/b'),
    run: (session, { key = 'a/b' }) => send(session, `/exchanges/amq.direct/${key}`),
    remedies: { 'with each name percent-encoded': { key: 'a%2Fb' } },
  }),
  linkRow({
    finding: { code: 'bad-address', variant: 'no-to' },
    run: (session, { to, target }) => send(session, target, { properties: { to }, data: 'x' }),
    remedies: { 'set the message’s `to`': { to: '/queues/q' }, 'give the link a target': { target: '/queues/q' } },
  }),
  linkRow({
    finding: { code: 'amqp10-refused', facts: { method: 'attach', reason: 'rcv-settle-mode second not supported' } },
    run: (session, { rcvSettleMode = 1 }) => receive(session, { rcvSettleMode }),
    remedies: { 'correct what the reply names': { rcvSettleMode: 0 } },
  }),
  linkRow({
    finding: { code: 'amqp10-refused', variant: 'unattached', facts: { method: 'flow' } },
    async run(session, { address = '/queues/missing' }) {
      const link = await session.receiver(address);
      link.flow(1);
      if (link.ending) await expect.poll(() => session.ending).toBeDefined();
      else await roundTrip(session);
      expect(session.ending).toBeUndefined();
    },
    remedies: { 'correct the `attach` that was refused': { address: '/queues/q' } },
  }),
  linkRow({
    finding: {
      code: 'missing-queue',
      variant: 'link',
      queue: 'new',
      reply: { text: "amqp:not-found - no queue 'new' in vhost '/'" },
    },
    async run(session, { declares }) {
      if (declares) await session.queue('new');
      await receive(session, {}, '/queues/new');
    },
    remedies: { 'declare the queue before using it': { declares: true } },
    button: {},
  }),
  linkRow({
    finding: { code: 'missing-exchange', variant: 'link', exchange: 'amq-fanout' },
    setup: (world) => world.bind('amq.fanout'),
    run: (session, { name = 'amq-fanout' }) => send(session, `/exchanges/${name}`),
    remedies: { 'correct its name': { name: 'amq.fanout' } },
  }),
  linkRow({
    finding: { code: 'released', exchange: 'amq.direct', count: 1, facts: { routingKey: 'kye' } },
    hints: ['nearest-binding'],
    setup: (world) => world.bind('amq.direct', 'key'),
    run: (session) => send(session, '/exchanges/amq.direct/kye'),
    remedies: { 'have a queue ready for them': (world) => world.bind('amq.direct', 'kye') },
    button: {},
  }),
  linkRow({
    finding: { code: 'no-credit', facts: { available: 3 } },
    setup: filled(),
    async run(session, { credit }, { later }) {
      await receive(session, { credit, sndSettleMode: 1 });
      await later(2500);
    },
    remedies: { 'grant credit after attaching': { credit: 10 } },
  }),
  linkRow({
    finding: { code: 'no-credit', variant: 'used-up', facts: { available: 2 } },
    setup: filled(),
    async run(session, { more }, { later }) {
      const link = await receive(session, { credit: 1, sndSettleMode: 1 });
      if (more) link.flow(10);
      await roundTrip(session);
      await later(11_000);
    },
    remedies: { 'grant more credit': { more: true } },
  }),
  linkRow({
    finding: { code: 'never-settles', facts: { held: 3 } },
    setup: filled(),
    async run(session, { outcome }, { later }) {
      const link = await receive(session, { credit: 10 });
      for (const { deliveryId } of outcome ? link.frames : []) session.settle(deliveryId, outcome);
      await roundTrip(session);
      await later(11_000);
    },
    remedies: { 'accept each message': { outcome: 'accepted' }, 'reject it': { outcome: 'rejected' } },
  }),
  linkRow({
    finding: { code: 'requeue-loop', variant: 'released' },
    setup: filled(),
    async run(session, { outcome = 'released' }) {
      const link = await receive(session, {});
      for (let left = outcome === 'released' ? 12 : 3; left > 0; left--) {
        link.flow(1);
        session.settle((await link.delivery()).deliveryId, outcome);
      }
      await roundTrip(session);
    },
    remedies: { 'settle it as `rejected`': { outcome: 'rejected' } },
  }),
  linkRow({
    finding: { code: 'ack-timeout', variant: 'link' },
    setup: filled(QUORUM),
    async run(session, { timeout = 60_000, settles }, { later, broker }) {
      const link = await receive(session, { credit: 1, properties: { ':rabbitmq:consumer-timeout': timeout } });
      if (settles) session.settle((await link.delivery()).deliveryId, 'accepted');
      await roundTrip(session);
      await later(61_000);
      for (const client of broker.core.clients) client.tick(0);
    },
    remedies: { 'settle sooner': { settles: true }, 'raise the link’s': { timeout: 600_000 } },
  }),
  linkRow({
    finding: { code: 'stream-starts-at-end', variant: 'link' },
    setup: filled(STREAM),
    run: (session, { filter }) => receive(session, { source: { filter } }),
    remedies: { 'set the filter': { filter: FIRST } },
  }),
  linkRow({
    finding: { code: 'filter-ignored', facts: { filter: 'sql-filter' } },
    setup: ({ other }) => declare(other, STREAM),
    run: (session, { expression = 'size >' }) => receive(session, { source: { filter: sql(expression) } }),
    remedies: { 'correct the filter': { expression: 'size > 1' } },
  }),
  linkRow({
    finding: { code: 'filter-ignored', variant: 'not-a-stream' },
    async run(session, { isStream, filter = sql('size > 1') }) {
      await receive(session, { source: { filter } }, isStream ? await session.queue('s', STREAM) : '/queues/q');
    },
    remedies: { 'read from a stream': { isStream: true }, 'leave the filter out': { filter: null } },
  }),
  linkRow({
    finding: { code: 'window-closed', facts: { alarm: 'memory' } },
    async setup({ other, insight }) {
      await declare(other);
      await insight.api('PATCH', 'faults/%2F', { memoryAlarm: true });
    },
    run: (session) => session.sender('/queues/q'),
    remedies: { 'end the alarm': ({ insight }) => insight.api('PATCH', 'faults/%2F', { memoryAlarm: false }) },
  }),
];
