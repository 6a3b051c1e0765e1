import { expect, vi } from 'vitest';
import { publishOnce } from '../../broker/core/index.ts';
import { Recorder, Recorders } from '../../broker/insight/feed/recorder.ts';
import { MemoryRelief } from '../../broker/insight/memory-relief.ts';
import { test } from './support.ts';

const LARGE = Buffer.alloc(16_000);

async function fill(broker, name, count, body = LARGE) {
  const vhost = broker.core.putVhost(name);
  const user = broker.core.users.get('guest');
  broker.core.users.setPermission(user, name, { configure: '.*', write: '.*', read: '.*' });
  for (let sent = 0; sent < count; sent++) await publishOnce(vhost, { user }, 'amq.direct', 'k', {}, body);
}

test('all vhosts share one history, in which floods elsewhere leave a single message alone', async ({
  broker,
  insight,
}) => {
  insight.historyLimits.disk = 16 * 2 ** 20;
  const kept = async (name) => (await insight.get(`messages/${name}`)).total;
  await fill(broker, 'quiet', 1, Buffer.from('only one'));
  const floods = ['a', 'b', 'c', 'd'];
  for (const name of floods) await fill(broker, name, 1000);
  const counts = await Promise.all(floods.map(kept));
  expect(counts.reduce((sum, count) => sum + count) * LARGE.length).toBeLessThan(18 * 2 ** 20);
  expect(Math.min(...counts)).toBeGreaterThan(0);
  expect(await kept('quiet')).toBe(1);

  for (const name of floods) await broker.core.deleteVhost(name);
  await fill(broker, 'after', 900);
  expect(await kept('after')).toBe(900);
});

test('a memory alarm that the history could be holding up empties it', async ({ broker, insight }) => {
  await fill(broker, 'a', 60, Buffer.alloc(250_000));
  const { alarms, settings } = broker.core;
  // The test's own heap would blur the figure, so the limit follows it.
  Object.defineProperty(settings, 'memoryLimitBytes', { get: () => alarms.memoryUsedBytes - 2 ** 17 });
  await expect.poll(() => insight.get('messages/a'), { timeout: 15_000 }).toMatchObject({ total: 0, forgotten: 60 });
});

test('an alarm with a larger cause leaves the history alone until the rest has gone', () => {
  vi.useFakeTimers();
  const alarms = { active: ['memory'], memoryUsedBytes: 900 };
  const kept = { bytes: 10, forgetAll: () => (kept.bytes = 0) };
  new MemoryRelief({ alarms, settings: { memoryLimitBytes: 100 } }, [kept]).alarmsChanged();
  vi.runOnlyPendingTimers();
  const whileLarge = kept.bytes;
  alarms.memoryUsedBytes = 105;
  vi.runOnlyPendingTimers();
  vi.useRealTimers();
  expect([whileLarge, kept.bytes]).toEqual([10, 0]);
});

test('the recordings for rewinding share a budget too, and the longest quiet gives way', async ({ insight }) => {
  const snapshot = await insight.get('snapshot/%2F');
  const events = Array.from({ length: 1000 }, (_, seq) => ({ type: 'confirmed', message: seq, ack: true, seq, at: 0 }));
  const all = new Recorders();
  const recorders = Array.from({ length: 100 }, () => new Recorder(all));
  for (const recorder of recorders) for (const batch of [[], events]) recorder.record(batch, () => snapshot);
  expect(all.bytes).toBeLessThan(16 * 2 ** 20);
  expect(recorders[0].prelude).toBeUndefined();
  expect(recorders[99].prelude.events).toHaveLength(1000);
});
