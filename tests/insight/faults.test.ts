import { once } from 'node:events';
import { expect } from 'vitest';
import { NO_FAULTS } from '#broker/contract';
import { FULL_PERMISSION } from '../../broker/core/index.ts';
import { collect, send, test } from './support.ts';

test('nacks the next publishes, and shows how many are left', async ({ insight, channel }) => {
  const feed = insight.watch();
  await channel.assertQueue('q');
  await insight.api('PATCH', 'faults/%2F', { nackNext: 2 });

  expect(await send(channel, '', 'q')).toBeInstanceOf(Error);
  await expect.poll(() => feed.state.controls.faults.nackNext).toBe(1);
  expect([await send(channel, '', 'q'), await send(channel, '', 'q')]).toEqual([expect.any(Error), null]);
});

test.for([{ withholdConfirms: true }, { confirmDelayMs: 600_000 }])(
  'holds confirms under %o until it is cleared',
  async (fault, { insight, channel }) => {
    await channel.assertQueue('q');
    await insight.api('PATCH', 'faults/%2F', fault);
    let isConfirmed = false;
    const confirmed = send(channel, '', 'q').then(() => (isConfirmed = true));

    await expect.poll(async () => (await channel.checkQueue('q')).messageCount).toBe(1);
    expect(isConfirmed).toBe(false);
    await insight.api('DELETE', 'faults/%2F');
    await confirmed;
  },
);

test('the memory alarm blocks publishers of that vhost alone, and does not outlive a restart', async ({
  broker,
  insight,
  channel,
}) => {
  broker.core.putVhost('other');
  broker.core.users.setPermission(broker.core.users.get('guest'), 'other', FULL_PERMISSION);
  await insight.api('PATCH', 'faults/%2F', { memoryAlarm: true });

  channel.publish('amq.topic', '', Buffer.from('x'));
  expect(await once(channel.model, 'blocked')).toEqual(['low on memory']);
  expect(await send(await broker.channel({ confirm: true, vhost: 'other' }), 'amq.topic', '')).toBeNull();
  await insight.api('POST', 'faults/%2F/restart', { mode: 'clean' });
  expect(await insight.get('faults/%2F')).toEqual(NO_FAULTS);
});

test('cancels a consumer by its tag, and cuts a connection by its name with no close', async ({ insight, channel }) => {
  await channel.assertQueue('q');
  const received = await collect(channel, 'q', { consumerTag: 'worker' });
  await insight.api('POST', 'faults/%2F/cancel', { consumer: 'worker' });
  await expect.poll(() => received).toEqual([null]);

  await insight.api('POST', 'faults/%2F/cut', { client: 'app' });
  expect((await channel.failure).message).toMatch(/Unexpected close|ECONNRESET/);
  await expect(insight.api('POST', 'faults/%2F/cut', { client: 'app' })).rejects.toThrow(
    "404 there is no connection 'app'",
  );
});

test('refuses a fault that it does not know or that is out of range', async ({ insight }) => {
  await expect(insight.api('PATCH', 'faults/%2F', { memory_alarm: true })).rejects.toThrow(/400.*memory_alarm/);
  await expect(insight.api('PATCH', 'faults/%2F', { nackNext: -1 })).rejects.toThrow("400 'nackNext'");
});

test.for(['clean', 'crash'])('the preview says what a %s restart keeps', async (mode, { broker, insight, channel }) => {
  await channel.assertExchange('brief', 'fanout', { durable: false });
  for (const durable of [true, false]) {
    await channel.assertQueue(`durable-${durable}`, { durable });
    await channel.bindQueue(`durable-${durable}`, 'brief', '');
  }
  for (const persistent of [true, false]) await send(channel, 'brief', '', 'x', { persistent });

  expect(await insight.get('faults/%2F/restart')).toEqual({
    queues: [
      { name: 'durable-true', survives: true, messages: 2, surviving: 1 },
      { name: 'durable-false', survives: false, messages: 2, surviving: 0 },
    ],
    lostExchanges: ['brief'],
    lostBindings: 2,
    connections: 1,
  });
  await insight.api('POST', 'faults/%2F/restart', { mode });
  expect(Array.from(broker.vhost.queues.values(), ({ name, ready }) => [name, ready])).toEqual([['durable-true', 1]]);
});
