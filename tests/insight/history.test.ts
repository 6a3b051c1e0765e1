import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, vi } from 'vitest';
import { FlowIndex, Message, Publisher } from '../../broker/core/index.ts';
import { Bodies } from '../../broker/insight/bodies/bodies.ts';
import { send, test } from './support.ts';

/** Publishes as the HTTP API does, on a clock of the test's own, which is far quicker than any client. */
function pacing(broker) {
  let now = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const publisher = new Publisher(broker.vhost, { user: broker.core.users.get('guest') });
  return (count, perSecond, bodyOf = (n) => Buffer.from(`{"n":${n}}`)) => {
    for (let n = 0; n < count; n++, now += 1000 / perSecond) publisher.publish('', 'q', {}, bodyOf(n));
  };
}

test('at 20,000 a second all are traced, the last 100,000 stay, and so does a quiet client’s one', async ({
  broker,
  insight,
  channel,
}) => {
  await channel.assertQueue('q');
  await send(channel, '', 'q', 'single');
  pacing(broker)(160_000, 20_000);

  const { total, untraced, forgotten } = await insight.get('messages/%2F?queue=q&fate=waiting');
  expect([untraced, total + forgotten, forgotten > 0]).toEqual([0, 160_001, true]);
  expect((await insight.get('messages/%2F?field=n>=60000')).total).toBe(100_000);
  expect((await insight.get('messages/%2F?text=single')).messages).toMatchObject([{ id: 1, fate: 'waiting' }]);
  await channel.purgeQueue('q');
  expect((await insight.get('messages/%2F?fate=discarded')).total).toBe(total);
});

test('a flood is sampled until it slows, while another client is traced in full', async ({
  broker,
  insight,
  channel,
}) => {
  await channel.assertQueue('q');
  const publish = pacing(broker);
  const untraced = async () => (await insight.get('messages/%2F?limit=1')).untraced;
  const stretches = [];
  insight.onFlood((ms) => stretches.push(ms));
  publish(1000, 200_000);
  expect(stretches).toEqual([]);
  publish(40_000, 200_000);
  await expect.poll(() => stretches).toEqual([0, 50]);
  const missed = await untraced();
  expect(missed).toBeGreaterThan(10_000);

  await Promise.all(Array.from({ length: 1000 }, () => send(channel, '', 'q', 'steady')));
  expect([(await insight.get('messages/%2F?text=steady')).total, await untraced()]).toEqual([1000, missed]);
  await expect
    .poll(async () => {
      const before = await untraced();
      publish(1000, 2000);
      return (await untraced()) - before;
    })
    .toBe(0);
});

test('a burst of long bodies is traced whole, and past their allowance only their start is kept', async ({
  broker,
  insight,
}) => {
  const publish = pacing(broker);
  const body = () => Buffer.alloc(40_000, 'x');
  publish(1000, 10_000, body);
  publish(2, 1, body);
  const isCut = async (id) => (await insight.get(`messages/%2F/${id}`)).body.truncated;
  expect([await isCut(300), await isCut(990), await isCut(1002)]).toEqual([false, true, false]);
  const { untraced, partlySearched } = await insight.get('messages/%2F?text=absent');
  expect([untraced, partlySearched > 600]).toEqual([0, true]);
  await expect(insight.api('POST', 'messages/%2F/990/republish', {})).rejects.toThrow(/only the first 1024 bytes/);
});

test('many compressed bodies are unpacked ahead of a search, and no others', async ({ broker, insight }) => {
  const unpacking = vi.spyOn(Bodies.prototype, 'searchable');
  onTestFinished(() => unpacking.mockRestore());
  const publish = pacing(broker);
  publish(5000, 10_000, (n) => Buffer.of(0xff, n >> 8, n));
  publish(5200, 10_000, (n) => gzipSync(JSON.stringify({ n, city: '北京' })));
  await expect.poll(() => unpacking.mock.calls.length).toBeGreaterThanOrEqual(5 * 1024);
  const before = unpacking.mock.calls.length;
  expect(before).toBeLessThan(7000);

  expect((await insight.get('messages/%2F?field=n>=200')).total).toBe(5000);
  expect((await insight.get('messages/%2F?text=北京')).total).toBe(5200);
  // The searches were left the other 5,000, and the newest that were compressed.
  expect(unpacking.mock.calls.length - before).toBeLessThan(5000 + 2 * 1024);
});

test('each reader of a stream counts as a copy', async ({ broker, insight, channel }) => {
  await channel.assertQueue('q', { arguments: { 'x-queue-type': 'stream' } });
  const publish = pacing(broker);
  const untraced = async () => (await insight.get('messages/%2F?limit=1')).untraced;
  publish(2000, 10_000);
  expect(await untraced()).toBe(0);
  await channel.prefetch(1);
  for (let left = 50; left > 0; left--) await channel.consume('q', () => undefined);
  publish(2000, 10_000);
  expect(await untraced()).toBeGreaterThan(500);
});

test('bodies go to scratch files, are read from there, and go with the broker', async ({ broker, insight }) => {
  const padding = Buffer.from(Array.from({ length: 600 }, (_, n) => (n * n) % 251)).toString('hex');
  pacing(broker)(2000, 1000, (n) => gzipSync(JSON.stringify({ name: `order-${n}.`, padding })));
  const spill = join(broker.dataDir, 'spill');
  expect(readdirSync(spill)).not.toEqual([]);
  // The second search reads what the first has unpacked.
  for (const n of [100, 1999, 500])
    expect((await insight.get(`messages/%2F?text=order-${n}.`)).messages).toMatchObject([{ id: n + 1 }]);
  await broker.restart(() => expect(readdirSync(broker.dataDir)).not.toContain('spill'));
});

test('with little disk the history stays in memory, and what flows keep counts towards that', async ({
  broker,
  insight,
  channel,
}) => {
  Object.defineProperty(broker.core.pager, 'diskRoomBytes', { get: () => 2 ** 20, set() {} });
  insight.historyLimits.memory = 2 ** 21;
  const forgotten = async () => (await insight.get('messages/%2F')).forgotten;
  const publish = (name) =>
    Promise.all(
      Array.from({ length: 3000 }, (_, n) => {
        const headers = { [name]: `00-${String(n + 1).padStart(32, '0')}-${'1'.repeat(16)}-01` };
        return send(channel, '', 'q', 'x', { headers });
      }),
    );
  await publish('other-thing');
  expect(await forgotten()).toBe(0);
  await publish('traceparent');
  expect(await forgotten()).toBeGreaterThan(3000);
  expect(readdirSync(broker.dataDir)).not.toContain('spill');
});

test('the feed thins out long before the history does, and says by how many', async ({ broker, insight, channel }) => {
  await channel.assertQueue('q');
  const feed = insight.watch();
  pacing(broker)(5000, 10_000);
  await expect.poll(() => feed.state.counts.published).toBe(5000);
  const { untraced, undrawn } = feed.state.counts;
  expect([untraced, undrawn > 1000, feed.ofType('published').length + undrawn]).toEqual([0, true, 5000]);
  expect(feed.messages.filter(({ type }) => type === 'snapshot')).toHaveLength(1);
});

test('a flow that never ends is given in part, and says so', () => {
  const flows = new FlowIndex();
  const message = Message.compose('', 'tick', {}, Buffer.alloc(0));
  flows.add(1, message, undefined);
  for (let id = 2; id <= 12_000; id++) flows.add(id, message, { client: 'c', onlyHeld: () => flows.memberOf(id - 1) });
  for (let id = 1; id <= 3000; id++) flows.forget(id);
  const ends = (id) => {
    const { messages, incomplete } = flows.flowOf(id, (member) => ({ id: member }));
    return [messages[0].id, messages.at(-1).id, ...incomplete];
  };
  expect([ends(3001), ends(8000)]).toEqual([
    [3001, 7000, 'forgotten', 'long'],
    [6000, 9999, 'forgotten', 'long'],
  ]);
});
