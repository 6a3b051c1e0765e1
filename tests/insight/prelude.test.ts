import { EventEmitter } from 'node:events';
import { expect } from 'vitest';
import { applyEvents, stateOf } from '#broker/contract';
import { settle } from '../../broker/core/index.ts';
import { collect, flood, send, test } from './support.ts';

/** What a studio is sent when it opens now. */
function opening(broker, insight, user = 'guest') {
  let first;
  const socket = Object.assign(new EventEmitter(), { bufferedAmount: 0, send: (text) => (first ??= JSON.parse(text)) });
  insight.serveFeed(socket, broker.core.users.get(user), '/', { studio: true });
  socket.emit('close');
  return first;
}

function expectToLeadUp({ prelude, snapshot }) {
  const { seq, at, findings, ...present } = stateOf(snapshot);
  expect(applyEvents(stateOf(prelude.base), prelude.events)).toMatchObject(present);
}

test('a studio that opens late gets what happened before, as far as its user may read', async ({
  broker,
  insight,
  channel,
}) => {
  for (const queue of ['secret', 'open']) {
    await channel.assertQueue(queue);
    await send(channel, '', queue, `for ${queue}`);
  }
  const received = await collect(channel, 'open', { noAck: true });
  await expect.poll(() => received.length).toBe(1);
  await channel.model.close();

  const first = opening(broker, insight);
  expect(first.prelude.base.queues).toEqual([]);
  expect(first.prelude.events.filter(({ message }) => message === 2).map(({ type }) => type)).toEqual([
    'published',
    'confirmed',
    'delivered',
  ]);
  expectToLeadUp(first);

  insight.addUser('reader', { read: '^open$' });
  const filtered = JSON.stringify(opening(broker, insight, 'reader').prelude);
  expect(filtered).toContain('for open');
  expect(filtered).not.toContain('for secret');
});

test('after a flood the past is bounded, and still adds up to the present', async ({ broker, insight, channel }) => {
  await channel.assertQueue('busy');
  await flood(channel, '', 'busy', 2000);

  const first = opening(broker, insight);
  expect(first.prelude.events.length).toBeLessThanOrEqual(3000);
  expectToLeadUp(first);
});

test('no past is offered across events that were dropped', async ({ broker, insight, channel }) => {
  await channel.assertQueue('q');
  await send(channel, '', 'q');
  const queue = broker.vhost.queue('q');
  for (let round = 0; round < 30_000; round++) settle([queue.get(false)], 'requeue');

  expect(opening(broker, insight).prelude?.events ?? []).toEqual([]);
  await expect
    .poll(() => opening(broker, insight).prelude?.base.queues)
    .toMatchObject([{ counts: { requeued: 30_000 } }]);
});

test('a large vhost is not recorded', async ({ broker, insight, channel }) => {
  for (let index = 0; index < 1000; index++) await channel.assertQueue(`q${index}`, { durable: false });

  const { prelude, snapshot } = opening(broker, insight);
  expect([prelude, snapshot.queues.length]).toEqual([undefined, 1000]);
});
