import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bodies, collect, drain, startTestBroker } from '../support/broker.ts';
import { scratchDir } from '../support/scratch.ts';

// The fixture was written by the first release and must never be regenerated: every later one has to open it.
test('a data directory of format 1 opens whole', async ({ onTestFinished }) => {
  const dataDir = scratchDir();
  cpSync(new URL('../fixtures/format-1', import.meta.url), dataDir, { recursive: true });
  const broker = await startTestBroker({ dataDir });
  onTestFinished(() => broker.stop());
  const channel = await broker.channel({ username: 'ann', password: 'secret', vhost: encodeURIComponent('商店') });
  const vhost = broker.core.vhosts.get('商店');
  expect(broker.core.store.damage).toEqual([]);
  expect(vhost.options).toMatchObject({ description: 'A shop', limits: { 'max-queues': 50 } });
  expect(broker.core.users.get('ann').topicPermissions.get('商店').get('orders')).toEqual({ write: '^eu', read: '.*' });
  expect(vhost.queue('audit').settings.maxLength).toBe(100);
  await expect.poll(() => vhost.queue('reminders').ready).toBe(1);

  channel.publish('orders', 'eu.new', Buffer.from('today'));
  const work = await drain(channel, 'work');
  expect(work.map(({ content, fields }) => [content.toString(), fields.redelivered])).toEqual([
    ['held', true],
    ['waiting', false],
    ['today', false],
  ]);
  expect(work[0].properties).toMatchObject({ contentType: 'text/plain', headers: { n: 7, 名: '值' } });
  expect(bodies(await drain(channel, 'audit'))).toEqual(['acked', 'held', 'waiting', 'today']);
  expect((await channel.get('quorum')).properties.headers).toMatchObject({ 'x-delivery-count': 1 });
  await channel.prefetch(5);
  const events = await collect(channel, 'stream', { arguments: { 'x-stream-offset': 1 } });
  await expect.poll(() => bodies(events)).toEqual(['second']);
});

test("policies of format 1 cost no stored message under today's rules", async ({ onTestFinished }) => {
  const dataDir = scratchDir();
  cpSync(new URL('../fixtures/format-1-policies', import.meta.url), dataDir, { recursive: true });
  const broker = await startTestBroker({ dataDir });
  onTestFinished(() => broker.stop());
  const depths = () => ['tied.1', 'capped', 'mixed', 'log'].map((name) => broker.vhost.queue(name).ready);
  const kept = () => broker.vhost.policies.all().filter(([, { name }]) => name.startsWith('kept-'));
  expect(depths()).toEqual([5, 5, 5, 5]);
  expect(broker.vhost.queue('tied.1').settings.maxLength).toBe(100);
  expect(broker.vhost.queue('tied.empty').policy.name).toBe('alpha');
  expect(kept()).toHaveLength(4);

  await broker.restart();
  expect(depths()).toEqual([5, 5, 5, 5]);
  for (const [kind, { name }] of kept()) broker.vhost.policies.delete(kind, name);
  await broker.restart();
  expect([depths(), kept()]).toEqual([[2, 2, 2, 1], []]);
});
