import { expect } from 'vitest';
import { collect, send, test } from './support.ts';

/* The story of a message, for each way in which it can end without a consumer's ack. */

const DELAYED = { arguments: { 'x-delayed-type': 'fanout' } };
const LATER = { headers: { 'x-delay': 600_000 } };
const toQueue = (name: string) => ({ deadLetterExchange: '', deadLetterRoutingKey: name });

async function story(insight) {
  const [{ id }] = (await insight.get('messages/%2F')).messages;
  return insight.get(`messages/%2F/${id}`);
}
const ending = async (insight) => {
  const { fate, journey } = await story(insight);
  return { fate, ...journey.findLast(({ type }) => type !== 'confirmed') };
};
const found = async (insight, fate: string) => (await insight.get(`messages/%2F?fate=${fate}`)).total;

test('a message that is retried and then acked is acked, and is found by each of its deaths', async ({
  channel,
  insight,
}) => {
  await channel.assertQueue('work', toQueue('retry'));
  await channel.assertQueue('retry', { ...toQueue('work'), messageTtl: 1 });
  let tries = 0;
  await channel.consume('work', (message) => (++tries < 3 ? channel.reject(message, false) : channel.ack(message)));
  await send(channel, '', 'work');
  await expect.poll(async () => (await story(insight)).fate).toBe('acked');
  const fates = ['rejected', 'expired', 'dead-lettered', 'acked', 'discarded'];
  expect(await Promise.all(fates.map((fate) => found(insight, fate)))).toEqual([1, 1, 1, 1, 0]);
});

test('a dead letter is dead-lettered while it waits, and waiting once it has been moved back', async ({
  channel,
  insight,
}) => {
  await channel.assertQueue('dead');
  await channel.assertQueue('work', toQueue('dead'));
  await send(channel, '', 'work');
  channel.reject(await channel.get('work'), false);
  await expect.poll(async () => (await story(insight)).fate).toBe('dead-lettered');
  await insight.api('POST', 'queues/%2F/dead/move', { to: 'work' });
  expect((await story(insight)).fate).toBe('waiting');
});

test('a dropped dead letter tells a cycle from a missing exchange and from a missing binding', async ({
  channel,
  insight,
}) => {
  const dropped = { fate: 'dropped', type: 'dead-lettered' };
  for (const [queue, options, expected] of [
    ['circle', toQueue('circle'), { isCycle: true }],
    ['orphan', { deadLetterExchange: 'none' }, { isCycle: false, route: { hops: [] } }],
    ['unbound', { deadLetterExchange: 'amq.direct' }, { isCycle: false, route: { hops: [{ matched: [] }] } }],
  ]) {
    await channel.assertQueue(queue, { ...options, messageTtl: 0 });
    await send(channel, '', queue);
    await expect.poll(() => ending(insight)).toMatchObject({ ...dropped, queue, ...expected });
  }
});

test('a retained dead letter says what it waits for, through a restart, until it leaves or is purged', async ({
  broker,
  channel,
  insight,
}) => {
  const strategy = { 'x-dead-letter-strategy': 'at-least-once', 'x-overflow': 'reject-publish' };
  const options = { ...toQueue('dead'), messageTtl: 0, arguments: { 'x-queue-type': 'quorum', ...strategy } };
  await channel.assertQueue('work', options);
  await send(channel, '', 'work');
  await expect.poll(() => ending(insight)).toMatchObject({ fate: 'retained', type: 'retained', cause: 'unroutable' });
  expect((await insight.get('snapshot/%2F')).queues[0]).toMatchObject({
    messages: [],
    counts: { ready: 0, retained: 1 },
  });
  await channel.purgeQueue('work');
  expect(await ending(insight)).toMatchObject({ fate: 'discarded', reason: 'purged' });

  await send(channel, '', 'work');
  await expect.poll(async () => (await story(insight)).fate).toBe('retained');
  await broker.core.restartVhost('/', 'clean');
  await (await broker.channel()).assertQueue('dead');
  await expect.poll(() => ending(insight)).toMatchObject({ fate: 'dead-lettered', route: { queues: ['dead'] } });
});

test('a delayed message is discarded with its exchange', async ({ channel, insight }) => {
  await channel.assertExchange('later', 'x-delayed-message', DELAYED);
  await send(channel, 'later', '', 'x', LATER);
  expect((await story(insight)).fate).toBe('delayed');
  await channel.deleteExchange('later');
  expect(await ending(insight)).toMatchObject({ fate: 'discarded', exchange: 'later', reason: 'deleted' });
});

test('a restart loses what a transient delayed exchange held, and the story of a durable one goes on', async ({
  broker,
  channel,
  insight,
}) => {
  await channel.assertExchange('brief', 'x-delayed-message', { ...DELAYED, durable: false });
  await channel.assertExchange('lasting', 'x-delayed-message', DELAYED);
  await channel.assertQueue('q');
  await channel.bindQueue('q', 'lasting', '');
  broker.vhost.pause();
  await send(channel, 'lasting', '', 'x', { headers: { 'x-delay': 1 } });
  await send(channel, 'brief', '', 'x', LATER);
  await broker.core.restartVhost('/', 'clean');
  expect(await ending(insight)).toMatchObject({ fate: 'discarded', exchange: 'brief', reason: 'restart' });
  await expect.poll(() => found(insight, 'waiting')).toBe(1);
  expect(await found(insight, 'delayed')).toBe(0);
});

test("a stream's retention is not called a purge, and leaves an acked message acked", async ({ channel, insight }) => {
  const retention = { 'x-max-length-bytes': 1000, 'x-stream-max-segment-size-bytes': 500 };
  await channel.assertQueue('log', { arguments: { 'x-queue-type': 'stream', ...retention } });
  await channel.prefetch(1);
  await send(channel, '', 'log', 'read');
  const got = await collect(channel, 'log', { consumerTag: 'c', arguments: { 'x-stream-offset': 'first' } });
  await expect.poll(() => got.length).toBe(1);
  channel.ack(got[0]);
  await channel.cancel('c');
  for (let n = 0; n < 5; n++) await send(channel, '', 'log', Buffer.alloc(600));
  const [second, first] = (await insight.get('messages/%2F')).messages.slice(-2);
  expect([first.fate, second.fate]).toEqual(['acked', 'discarded']);
  expect((await insight.get(`messages/%2F/${second.id}`)).journey.at(-1)).toMatchObject({ reason: 'retention' });
});

test('a moved message still expires, and a move that a full queue stops says how many stay', async ({
  broker,
  channel,
  insight,
}) => {
  await channel.assertQueue('from');
  await channel.assertQueue('to', { maxLength: 3 });
  broker.vhost.pause();
  for (let n = 0; n < 10; n++) await send(channel, '', 'from', 'x', { expiration: '50' });
  expect(await insight.api('POST', 'queues/%2F/from/move', { to: 'to' })).toEqual({ moved: 3, stayed: 7 });
  broker.vhost.resume();
  await expect.poll(() => broker.vhost.queue('to').counts.expired).toBe(3);
});
